"""Arrow columns and Parquet: checked before use, and decoded a batch at a time."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import termbag
from termbag.documents import arrow as columns
from termbag.documents.documents import batches_of
from termbag.documents.memory import as_documents
from termbag.reading import decoding
from termbag.reading.formats import packed_pages, parquet
from termbag.reading.formats.grids import cell_rows
from termbag.sklearn import CountVectorizer

BATCH = 1 << 19
DISTINCT = [f"{'long ' * 200}{number}" for number in range(20)]
REPEATED = DISTINCT * 1500
SKEWED = ["a"] * 30_000 + REPEATED


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(columns, "BATCH_CHARACTERS", BATCH)
    monkeypatch.setattr(parquet, "BATCH_CHARACTERS", BATCH)
    monkeypatch.setattr(parquet, "_STEP_BYTES", BATCH // 8)
    monkeypatch.setattr(parquet, "_LONGEST_STEP", 512)


def assert_streams(documents, expected):
    before = pa.total_allocated_bytes()
    texts = []
    for batch in batches_of(documents):
        assert batch.size < 2 * BATCH
        assert pa.total_allocated_bytes() - before < 20 * BATCH
        texts += batch.to_list()
    assert texts == expected


@pytest.mark.usefixtures("small_batches", "folder")
@pytest.mark.parametrize("texts", [REPEATED, SKEWED], ids=["even", "skewed"])
@pytest.mark.parametrize(
    ("build", "options"),
    [
        (pa.array, {}),
        (pa.array, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
        (lambda texts: pa.array(texts).dictionary_encode(), {"row_group_size": 7000}),
        (lambda texts: pa.array(texts).dictionary_encode(), {"store_schema": False}),
        (lambda texts: pa.array(texts, pa.string_view()), {}),
        (lambda texts: pa.array([[text] for text in texts]), {}),
    ],
    ids=["plain", "delta", "dictionary", "no schema", "views", "lists"],
)
def test_parquet_streams(texts, build, options):
    pq.write_table(pa.table({"text": build(texts)}), "x.parquet", **options)
    assert_streams(termbag.read("x.parquet"), texts)


COLUMNS = {
    "dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "views": lambda texts: pa.array(texts, pa.string_view()),
    "polars": pl.Series,
    "categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "dictionary of views": lambda texts: pa.table(
        pl.DataFrame({"text": pl.Series(texts, dtype=pl.Categorical)})
    )["text"],
    "lists": lambda texts: pl.Series([text and [text] for text in texts]),
}


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_in_memory_streams(kind):
    column = COLUMNS[kind](["cut off", "é", None, *REPEATED])[1:]
    assert_streams(as_documents(column), ["é", "", *REPEATED])


def test_every_cell_counts_towards_a_page(write, monkeypatch):
    monkeypatch.setattr(cell_rows, "_PAGE_CHARACTERS", BATCH)
    monkeypatch.setattr(packed_pages, "_PAGE_BYTES", BATCH)
    monkeypatch.setattr(decoding, "_BLOCK", BATCH // 4)
    name = write("x.csv", "title,body\n" + "".join(f"a,{text}\n" for text in DISTINCT * 100))
    expected = [f"a\n\n{text}" for text in DISTINCT * 100]
    assert_streams(termbag.read(name, text=["title", "body"]), expected)


def by_hand(offsets, data):
    buffers = [None, pa.py_buffer(np.array(offsets, np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def bad_view():
    view = pa.py_buffer(np.array([100, 0, 0, 1 << 30], np.int32))
    return pa.Array.from_buffers(pa.string_view(), 1, [None, view, pa.py_buffer(b"text")])


UNSOUND = {
    "far offset": lambda: by_hand([0, 1 << 30, 4], b"text"),
    "negative offset": lambda: by_hand([0, -(1 << 30), 4], b"text"),
    "bad byte": lambda: by_hand([0, 2, 4], b"te\xfft"),
    "split character": lambda: by_hand([0, 2, 4], "aéb".encode()),
    "far index": lambda: pa.DictionaryArray.from_arrays([0, 1 << 30], ["text"], safe=False),
    "bad dictionary": lambda: pa.DictionaryArray.from_arrays([0], UNSOUND["far offset"]()),
    "bad list": lambda: pa.ListArray.from_arrays([0, 2], UNSOUND["far offset"]()),
    "far view": bad_view,
}


@pytest.mark.parametrize("kind", UNSOUND)
def test_an_unsound_array_is_refused(kind):
    for use in (
        termbag.Vectorizer().fit,
        CountVectorizer().fit,
        lambda ids: as_documents(["a", "b"], ids),
    ):
        with pytest.raises(termbag.DataError, match="Arrow column is not valid"):
            use(UNSOUND[kind]())
