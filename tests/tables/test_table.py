import json

import numpy as np
import pytest

from termbag.strings.packed import Strings
from termbag.tables import display
from termbag.tables.columns import Categorical, ListColumn
from termbag.tables.table import Table, preview_of

WORDS = Strings.of(["茶", 'a"\x00'])
ROWS = [
    {"name": "茶", "maybe": None, "score": 0.1, "words": ['a"\x00', "茶"]},
    {"name": 'a"\x00', "maybe": "茶", "score": None, "words": []},
]


@pytest.fixture
def table():
    words = ListColumn(Categorical(WORDS, np.array([1, 0])), np.array([0, 2, 2]))
    maybe = Categorical(WORDS, np.array([-1, 0]))
    return Table({"name": WORDS, "maybe": maybe, "score": np.array([0.1, np.nan]), "words": words})


def test_every_view_holds_the_same_rows(table, folder):
    assert list(table) == table.to_arrow().to_pylist() == table.to_polars().to_dicts() == ROWS
    assert (table[-1], list(table[::-1]), table["score"]) == (ROWS[1], ROWS[::-1], [0.1, None])
    assert table.to_pandas().shape == (2, 4)
    table.write("x.jsonl")
    assert list(map(json.loads, (folder / "x.jsonl").read_bytes().splitlines())) == ROWS


def test_text_is_cut_to_the_terminals_width():
    table = Table({"text": Strings.of(["茶" * 40, "b"]), "n": np.array([1, 22])})
    lines = display.as_text(preview_of(table, None), 21).splitlines()
    assert [display.width_of(line) for line in lines] == [21] * 3
    assert lines[1].endswith("…   1")


def test_a_table_shows_only_what_the_manual_lists(table):
    public = {name for name in dir(table) if not name.startswith("_")}
    assert public == {"columns", "note", "to_pandas", "to_polars", "to_arrow", "write"}
