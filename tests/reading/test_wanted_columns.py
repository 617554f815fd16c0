"""The other columns that a reading brings along, and several sheets."""

import datetime
import json

import pandas as pd
import pytest

import termbag
from termbag.documents.chunks import Role, values_as_list
from termbag.documents.documents import chunks_of
from termbag.reading import decoding

DAY = datetime.date(2026, 3, 1)
FRAME = pd.DataFrame(
    [[7, "One.\n\nTwo.", 5, 1.5, True, DAY, "north"], [8, "Three.", None, None, None, None, ""]],
    columns=["id", "text", "stars", "price", "kept", "day", "region"],
    dtype=object,
)
SAVERS = {
    "x.csv": lambda name: FRAME.to_csv(name, index=False),
    "x.xlsx": lambda name: FRAME.to_excel(name, index=False),
    "x.parquet": FRAME.to_parquet,
    "x.jsonl": lambda name: FRAME.assign(day=["2026-03-01", None]).to_json(
        name, orient="records", lines=True
    ),
}
FIRST_ROWS = {
    "x.csv": ["5", "1.5", "True", "2026-03-01", "north"],
    "x.xlsx": [5, 1.5, True, DAY, "north"],
    "x.parquet": [5, 1.5, True, DAY, "north"],
    "x.jsonl": [5, 1.5, True, "2026-03-01", "north"],
}
OTHERS = ("Stars", "price", "kept", "day", "region")


def rows_of(documents, wanted, keys=None):
    rows = []
    for batch, columns in chunks_of(documents, wanted):
        blank = [None] * len(batch)
        lists = [values_as_list(columns.get(key, blank)) for key in keys or wanted]
        rows += map(list, zip(*lists, strict=True))
    return rows


@pytest.mark.parametrize("name", SAVERS)
def test_columns_have_the_type_that_their_format_gives(folder, name):
    SAVERS[name](name)
    first = FIRST_ROWS[name]
    assert repr(rows_of(termbag.read(name), OTHERS)) == repr([first, [None] * 5])
    assert rows_of(termbag.read(name, split="paragraph"), OTHERS) == [first, first, [None] * 5]
    assert rows_of(termbag.read(name), "all", [Role.ID, "region"]) == [["7", "north"], ["8", None]]
    assert [set(chunk.columns) for chunk in chunks_of(termbag.read(name))] == [{Role.ID}]


def test_a_key_may_first_appear_late(write, monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", 30)
    records = [{"text": "a"}] * 50 + [{"text": "b", "stars": 4}] * 2
    write("x.jsonl", "\n".join(map(json.dumps, records)))
    for wanted in [("stars",), "all"]:
        assert rows_of(termbag.read("x.jsonl"), wanted, ["stars"]) == [[None]] * 50 + [[4]] * 2
    assert termbag.read("x.jsonl", label="stars").labels[-3:] == [None, "4", "4"]
    with pytest.raises(termbag.DataError, match="no column named 'day'.*'text', 'stars'"):
        rows_of(termbag.read("x.jsonl"), ("day",))


@pytest.mark.parametrize("split", [None, "line"])
def test_a_file_that_is_no_table_has_a_label_and_an_id(write, split):
    write("in/a.txt", "loose")
    write("in/good/b.txt", "plain")
    write("in/good/c.html", "<p>page")
    documents = termbag.read("in", split=split)
    expected = [[None, "a.txt"], ["good", "good/b.txt"], ["good", "good/c.html"]]
    assert rows_of(documents, ("label", "id")) == expected
    assert rows_of(documents, "all", [Role.LABEL]) == [[None], ["good"], ["good"]]
    with pytest.raises(termbag.DataError, match="a.txt is not a table.*no column 'stars'"):
        rows_of(documents, ("stars",))


def test_small_files_are_read_as_any_other(write):
    contents = [b"", b"a\r\nb\rc", "\ufeffé".encode(), "crème".encode("cp1252"), b"\0\1\2" * 99]
    for number, content in enumerate(contents * 20):
        write(f"in/{number % 3}/{number}.txt", content)
    quick = termbag.read("in")
    slow = termbag.read("in", input_format="text")
    assert (list(quick), quick.ids, quick.labels) == (list(slow), slow.ids, slow.labels)
    assert quick.summary == slow.summary


def test_several_sheets_are_read_in_turn(folder):
    with pd.ExcelWriter("x.xlsx") as book:
        pd.DataFrame({"text": ["a"], "stars": [1]}).to_excel(book, sheet_name="May", index=False)
        pd.DataFrame({"stars": [2], "text": ["b"]}).to_excel(book, sheet_name="June", startrow=2)
    documents = termbag.read("x.xlsx", sheet=["june", "May"])
    assert (list(documents), rows_of(documents, ("stars",))) == (["b", "a"], [[2], [1]])
    with pytest.raises(termbag.DataError, match="sheet 'June' has no column named 'day'"):
        rows_of(documents, ("day",))
    with pytest.raises(termbag.DataError, match="has the sheets 'May', 'June'"):
        list(termbag.read("x.xlsx", sheet=["May", "July"]))
