import sqlite3
import sys
from datetime import date

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from support import datasets_stand_in

import termbag
import termbag.sklearn
from termbag.documents import table_documents
from termbag.documents.counting import read_and_count
from termbag.tables.columns import to_list

COLUMNS = {
    "id": ["x", "y", "z"],
    "Comment": ["the parcel came late", None, "would order from here again"],
    "label": [10, 0, 2],
    'odd "name"': [4.5, None, 1.0],
}
TEXTS = [text or "" for text in COLUMNS["Comment"]]


def arrow():
    return pa.table(COLUMNS)


def cursor():
    connection = sqlite3.connect(":memory:")
    pd.DataFrame(COLUMNS).to_sql("reviews", connection, index=False)
    return connection.execute("select * from reviews")


try:
    import datasets
except ImportError:
    datasets = datasets_stand_in


@pytest.fixture(autouse=True)
def _datasets_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", datasets)


def dataset():
    return datasets.Dataset(arrow().take([2, 1, 1, 0])).select([3, 1, 0])


class Exporter:
    def __arrow_c_stream__(self, requested_schema=None):
        return arrow().__arrow_c_stream__(requested_schema)


ONE_SHOT = {"reader": lambda: arrow().to_reader(1), "cursor": cursor}
TABLES = ONE_SHOT | {
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "objects": lambda: pd.DataFrame(COLUMNS, dtype=object),
    "nullable": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "categories": lambda: pd.DataFrame(COLUMNS).astype("category"),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars categories": lambda: pl.DataFrame(COLUMNS).cast({pl.String: pl.Categorical}),
    "lazy": lambda: pl.LazyFrame(COLUMNS),
    "arrow": lambda: pa.concat_tables([arrow()[:1], arrow()[1:]]),
    "batch": lambda: pa.record_batch(COLUMNS),
    "exporter": Exporter,
    "duckdb": lambda: duckdb.connect().from_arrow(arrow()),
    "dicts": lambda: arrow().to_pylist(),
    "dataset": dataset,
    "streamed dataset": lambda: dataset().to_iterable_dataset(),
}


def read_all(table, **options):
    def texts_in(batches):
        return [text for batch in batches for text in batch.to_list()]

    return read_and_count(table, texts_in, **options)


@pytest.mark.parametrize("batch_size", [1, 1 << 20])
@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_gives_its_rows(kind, batch_size, monkeypatch):
    monkeypatch.setattr(table_documents, "BATCH_CHARACTERS", batch_size)
    texts, metadata = read_all(TABLES[kind](), wanted="all")
    assert texts == TEXTS
    assert to_list(metadata.ids()) == [0, 1, 2]
    assert metadata.labels() == COLUMNS["label"]
    assert {name: to_list(each) for name, each in metadata.named_columns().items()} == COLUMNS
    assert read_all(TABLES[kind](), labels="ID")[1].labels() == COLUMNS["id"]
    assert termbag.read(TABLES[kind](), id="id").ids == COLUMNS["id"]
    assert list(termbag.read(TABLES[kind](), text="id")) == COLUMNS["id"]


@pytest.mark.parametrize("kind", sorted(TABLES.keys() - {*ONE_SHOT, "exporter"}))
def test_a_table_can_be_read_again(kind):
    documents = termbag.read(TABLES[kind]())
    assert list(documents) == list(documents) == TEXTS
    matrix = termbag.Vectorizer().fit_transform(documents).matrix
    assert abs(matrix - TfidfVectorizer().fit_transform(TEXTS)).max() < 1e-12
    assert "3 documents from a table; column 'Comment', as no" in str(documents.summary)


@pytest.mark.parametrize("kind", ONE_SHOT)
def test_a_stream_says_when_it_is_used_up(kind):
    stream = ONE_SHOT[kind]()
    documents = termbag.read(stream)
    assert list(documents) == TEXTS
    for again in (documents, termbag.read(stream, text="Comment"), stream):
        with pytest.raises(termbag.DataError, match="only once"):
            read_all(again)


@pytest.mark.parametrize(
    "index",
    [[7, 3, 0], list("abc"), pd.date_range("2026", periods=3), [(1, "a"), (1, "b"), (2, "a")]],
)
def test_ids_subscript_a_frame(index):
    frame = pd.DataFrame(COLUMNS, index=pd.Index(index))
    assert frame.loc[termbag.read(frame).ids].equals(frame)


def test_parts_of_a_row_share_its_columns():
    frame = pd.DataFrame({"text": ["One. Two.", "Three."], "day": [date(2026, 1, 1), None]})
    texts, metadata = read_all(termbag.read(frame, split="sentence"), wanted=("day",))
    assert texts == ["One.", "Two.", "Three."]
    assert to_list(metadata.ids()) == ["0#1.1", "0#1.2", "1#1.1"]
    assert to_list(metadata.column("day")) == [date(2026, 1, 1), date(2026, 1, 1), None]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([{"text": "a"}, "b"], {}, "Row 2 .* Make every row a dict"),
        ([{"text": "a"}, {"text": 5}], {}, "position 1, 'text' holds 5"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), {}, "2 columns named 'text'"),
        (pd.DataFrame({"a": [1], "b": [2]}), {}, "'a', 'b', and none holds prose"),
        (pd.DataFrame(COLUMNS), {"label": "stars"}, "no column named 'stars'"),
        (pd.DataFrame(COLUMNS), {"encoding": "utf-8"}, "encoding is for files"),
        (COLUMNS, {}, "or one table"),
    ],
)
def test_bad_tables_get_clear_errors(table, options, message):
    with pytest.raises(termbag.TermbagError, match=message):
        list(termbag.read(table, **options))


def test_a_cursor_needs_a_query():
    with pytest.raises(termbag.DataError, match="Run a SELECT"):
        termbag.read(sqlite3.connect(":memory:").cursor())


def test_the_drop_in_refuses_a_whole_table():
    with pytest.raises(TypeError, match="whole table"):
        termbag.sklearn.CountVectorizer().fit(pd.DataFrame(COLUMNS))


@pytest.mark.parametrize("kind", TABLES)
def test_a_filter_keeps_the_ids_of_the_whole_table(kind):
    assert termbag.read(TABLES[kind](), where="label<10").ids == [1, 2]


def test_nested_columns_can_be_filtered_and_kept():
    nested = {"tags": [["x"], ["y", "z"]], "shop": [{"town": "a"}, {"town": "b"}]}
    frame = pl.DataFrame({"text": ["aa", "bb"], **nested})
    [row] = termbag.Vectorizer().tokens(frame, keep=list(nested), where="text=bb")
    assert (row["tags"], row["shop"]) == (["y", "z"], {"town": "b"})


def test_one_record_is_not_taken_for_texts_by_id():
    index = termbag.Index({"text": "plain soup"})
    record = {"id": "n2", "text": "wombat stew", "label": "law"}
    with pytest.raises(TypeError, match="Put the record in a list"):
        index.upsert(record)
    with pytest.raises(TypeError, match="Give columns as a DataFrame"):
        index.upsert({"id": ["n2"], "text": ["wombat stew"]})
    assert index.upsert(termbag.read([record], id="id")).ids == ["text", "n2"]


def test_a_reading_notes_a_column_of_ids_that_it_did_not_use():
    def is_noted(texts, **arguments):
        return read_and_count(texts, list, **arguments)[1].has_unused_id_column

    rows = [{"ID": 7, "text": "tea"}]
    assert is_noted(rows)
    assert is_noted(termbag.read(rows), labels=["a"], where="id=7")
    assert not is_noted(rows, ids=[7])
    assert not is_noted(termbag.read(rows, id="id"))
    assert not is_noted(pd.DataFrame(rows).set_index("ID", drop=False))
    assert not is_noted([{"text": "tea"}])
