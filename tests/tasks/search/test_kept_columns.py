import datetime
import pickle
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import termbag
from termbag.loading import describe

MOMENT = datetime.datetime(2026, 3, 1, 9, 30)
VALUES = {
    "whole": [1, None, -3],
    "float": [0.1, None, float("inf")],
    "flag": [True, None, False],
    "word": ["é", None, "b"],
    "day": [MOMENT.date(), None, datetime.date(1900, 1, 1)],
    "moment": [MOMENT, None, MOMENT],
    "zoned": [MOMENT.replace(tzinfo=datetime.UTC), None, None],
    "span": [datetime.timedelta(1), None, datetime.timedelta(0)],
    "money": [Decimal("1.10"), None, Decimal("2.00")],
    "tags": [["a", "b"], None, []],
    "record": [{"a": 1}, None, {"a": 2}],
    "nothing": [None, None, None],
}
ARROW = pa.table(
    {
        "text": ["tea"] * 3,
        **VALUES,
        "small": pa.array([1, 255, None], pa.uint8()),
        "large": pa.array([1, 2**64 - 1, 0], pa.uint64()),
        "single": pa.array([0.1, 2, None], pa.float32()),
        "nanoseconds": pa.array([1000, 2000, None], pa.timestamp("ns", "Europe/Paris")),
        "clock": [MOMENT.time(), None, None],
        "category": pa.array(["a", None, "a"]).dictionary_encode(),
    }
)
TABLES = {
    "rows": ARROW.to_pylist(),
    "arrow": ARROW,
    "polars": pl.from_arrow(ARROW),
    "pandas": ARROW.drop(["tags"]).to_pandas(),
    "pandas on arrow": ARROW.to_pandas(types_mapper=pd.ArrowDtype),
    "numpy": pd.DataFrame(
        {
            "text": ["tea"] * 3,
            "small": np.array([1, 255, 0], np.uint8),
            "large": np.array([1, 2**64 - 1, 0], np.uint64),
            "flag": [True, False, True],
            "nullable": pd.array([1, None, 2], "Int32"),
        }
    ),
}


def kept(index):
    hits = index.search("tea", 100)
    return [{name: hit[name] for name in hits.columns[5:]} for hit in hits]


def typed(rows):
    return [{name: (value, type(value)) for name, value in row.items()} for row in rows]


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_types_last_through_segments_merges_pickles_and_files(table, folder):
    index = termbag.Index(table, keep="all", language=None)
    first = kept(index)
    blank = dict.fromkeys(first[0])
    expected = list(first)
    for _ in range(4):
        index.add(table, ids=range(len(index), len(index) + 3)).add({len(index): "tea"})
        expected += [*first, blank]
        assert typed(kept(index)) == typed(expected)
    index.remove(0).save("saved")
    assert typed(kept(pickle.loads(pickle.dumps(index)))) == typed(expected[1:])
    loaded = termbag.load("saved")
    assert kept(loaded) == expected[1:]
    before, after = (each.search("tea", 100).to_arrow().schema for each in (index, loaded))
    for name in first[0].keys() - {"tags", "nothing", "nanoseconds"}:  # whose types Arrow guesses
        assert after.field(name) == before.field(name)


@pytest.mark.parametrize("name", ["rows", "arrow", "polars"])
def test_kept_values_are_those_that_were_given(name, folder):
    termbag.Index(TABLES[name], keep=list(VALUES)).save("saved")
    hits = termbag.load("saved").search("tea")
    assert {name: hits[name] for name in VALUES} == VALUES


def test_arrays_in_cells_are_filtered_past_and_saved_as_lists(folder):
    index = termbag.Index(ARROW.to_pandas(), keep="tags")
    assert index.search("tea", where="tags=")["id"] == [1]
    index.save("saved")
    assert termbag.load("saved").search("tea")["tags"] == VALUES["tags"]


def test_a_value_that_cannot_be_saved_is_named_with_its_column(folder):
    with pytest.raises(termbag.DataError, match="The 'odd' value 1j"):
        termbag.Index([{"text": "tea", "odd": 1j}], keep="odd").save("saved")


def test_the_cells_of_a_csv_file_stay_numbers_in_a_spreadsheet(write):
    index = termbag.Index(termbag.read(write("a.csv", "text,n\ntea,1\ntea,2\n")), keep="n")
    index.add(termbag.read(write("b.csv", "N,text\n3,tea\n"))).add(["tea"]).save("saved")
    for each in (index, termbag.load("saved")):
        each.search("tea").write("hits.xlsx")
        cells = [row[-1] for row in openpyxl.load_workbook("hits.xlsx").active.values]
        assert cells == ["n", 1, 2, 3, None]


@pytest.mark.parametrize("keep", ["all", "Stars"])
def test_later_documents_may_lack_a_column_or_spell_it_otherwise(keep):
    index = termbag.Index([{"text": "tea", "Stars": 1}], keep=keep)
    index.add(["tea"]).add([{"text": "tea"}]).add([{"text": "tea", "stars": 4}])
    assert kept(index) == [{"Stars": stars} for stars in (1, None, None, 4)]
    assert index.search("tea", where="STARS=", keep="stars")["id"] == [1, 2]


def test_a_misspelt_name_is_noticed():
    rows = [{"text": "tea", "stars": 1}]
    for texts in (rows, ["tea"]):
        with pytest.raises(termbag.DataError, match="no column.* 'star'"):
            termbag.Index(texts, keep="star")
    with pytest.warns(termbag.TermbagWarning, match="no column 'star'"):
        termbag.Index(keep="star").add(rows)


def test_an_empty_index_knows_its_columns(folder):
    termbag.Index(keep=["stars", "day"]).save("saved")
    assert {"name": "kept_columns", "value": "stars, day"} in list(describe("saved"))
    index = termbag.load("saved")
    assert index.search("tea", where="stars>1", among=[1]).columns[5:] == ["stars", "day"]
    assert index.add(["tea"])[0] == {"id": 0, "text": "tea", "stars": None, "day": None}
    assert not termbag.Index(keep="all").search("tea", where="stars>1", keep="day")


@pytest.mark.filterwarnings("ignore:The table's column 'id'")
def test_a_name_that_hits_have_too_is_set_apart():
    rows = [{"text": "tea", "score": 7, "id": "x"}, {"text": "tea", "score": 9, "id": "y"}]
    index = termbag.Index(rows, keep="all")
    assert kept(index)[0] == {"input_score": 7, "input_id": "x"}
    assert index[0] == {"id": 0, "text": "tea", "score": 7, "input_id": "x"}
    for name in ("score", "input_score"):
        assert index.search("tea", where=f"{name}>8", keep=name)["input_score"] == [9]
    assert index.search("tea", keep=None).columns[-1] == "text"
