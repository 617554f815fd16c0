import datetime
import pickle
import random
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support import twins

import termbag

CELLS = [
    ["1", "2.5", " 2.50", "1,250", "1.250", "2,5", "2026", "007", "n/a", "", None],
    ["01/02/2026", "31/01/2026", "01/31/2026", "2026-02-01", "2026-02-01T09:30", "2025-12-29", "x"],
    [2, 2.5, -3, 2026, None, float("inf"), Decimal("2.5"), "2", "two"],
    [True, False, None, "true", "North", "north", ["north"]],
    [datetime.date(2026, 2, 1), datetime.datetime(2026, 2, 1, 9, 30), None, "2026-03-01", 2026],
]
VALUES = ["2.5", "2", "7", "1250", "2026", "2026-02", "2026-W01", "2026-02-01", "2026-02-01 09:30"]
CONDITIONS = [
    *(f"x{sign}{value}" for sign in ("=", "!=", "<", "<=", ">", ">=") for value in VALUES),
    *(f"x{sign}{value}" for sign in ("=", "!=") for value in ("", "north", "TRUE", "007", "n/a")),
    *("x:comma>2", "x:point<2", "x:dmy>=2026-02", "x:mdy:month=2026-01", "x:year=2026"),
    *({"x": values} for values in (True, 1, [2, None], "north", [], datetime.date(2026, 2, 1))),
]


def read_with(where, rows):
    """The ids that pass when the rows are filtered as they are read, or None if that is refused."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return termbag.Index(list(rows.values()), ids=list(rows), where=where).ids
    except termbag.DataError as error:
        if "leaves out no row" in str(error):
            return list(rows)
        return [] if str(error).startswith("No row") else None


def searched_with(where, index):
    try:
        with warnings.catch_warnings(action="ignore"):
            return index.search("tea", 1000, where=where)["id"]
    except termbag.DataError:
        return None


@pytest.mark.parametrize("seed", range(10 * twins.ROUNDS))
def test_generated_filters_after_changes_mean_what_they_do_in_reading(seed):
    rng = random.Random(seed)
    cells = CELLS[seed % len(CELLS)]
    index = termbag.Index(keep="x", language=None, weighting=["bm25", "tfidf"][seed % 2])
    rows = {}
    for _ in range(15):
        added = {each: {"text": "tea", "x": rng.choice(cells)} for each in rng.sample(range(8), 3)}
        index.upsert(list(added.values()), ids=list(added))
        rows = {each: row for each, row in rows.items() if each not in added} | added
        for each in rng.sample(list(rows), rng.randrange(len(rows))):
            index.remove(each)
            del rows[each]
        for where in rng.sample(CONDITIONS, 8):
            assert searched_with(where, index) == read_with(where, rows), (where, rows)


def dated(*days):
    return [{"text": "tea", "day": day} for day in days]


def test_all_segments_settle_a_notation_and_no_deleted_row_does():
    index = termbag.Index(dated("01/02/2026", "03/02/2026", "04/02/2026"), keep="day")
    assert index.add(dated("31/01/2026")).search("tea", where="day=2026-02")["id"] == [0, 1, 2]
    index.add(dated("05/02/2026", "06/02/2026", "01/31/2026"))
    with pytest.raises(termbag.DataError, match="Write every date the same way"):
        index.search("tea", where="day=2026-02")
    assert index.remove(3).search("tea", where="day=2026-01")["id"] == [0, 6]
    with pytest.raises(termbag.DataError, match="no other cell tells"):
        index.remove(6).search("tea", where="day=2026-01")


def test_true_and_one_are_not_remembered_as_the_same_filter():
    index = termbag.Index([{"text": "tea", "x": True}], keep="x")
    assert [len(index.search("tea", where={"x": value})) for value in (True, 1)] == [1, 0]


def test_what_filters_remember_is_not_pickled():
    index = termbag.Index(dated(*range(500)), keep="day")
    size = len(pickle.dumps(index))
    assert index.search("tea", where="day>498")["id"] == [499]
    assert len(pickle.dumps(index)) == size


@pytest.mark.parametrize("texts", [[], dated("2026-01-01")])
@pytest.mark.parametrize("option", [{"where": "size>1"}, {"keep": "size"}])
def test_a_column_that_was_not_kept_is_an_error(texts, option):
    with pytest.raises(termbag.DataError, match="It keeps 'day'.*with keep='size'"):
        termbag.Index(texts, keep="day").search("tea", **option)


def test_ids_texts_and_labels_can_be_filtered_by(write):
    write("mail/spam/a.txt", "tea offer")
    write("mail/ham/b.txt", "tea time")
    for keep in ("all", "label"):
        index = termbag.Index(termbag.read("mail"), keep=keep).add({"new": "tea"})
        assert index.search("tea", where="label=spam")["text"] == ["tea offer"]
        assert index.search("tea", where="id=new")["label"] == [None]
        assert index.search("tea", where={"text": "tea time"})["label"] == ["ham"]
    assert termbag.Index(["tea"] * 12).search("tea", where="ID>9")["id"] == [10, 11]


@pytest.mark.filterwarnings("ignore:The table's column 'id'")
def test_a_tables_id_is_filtered_by_whether_or_not_it_repeats_the_documents():
    index = termbag.Index([{"text": "tea", "id": 0}], keep="all").add([{"text": "tea", "id": 1}])
    assert index[1] == {"id": 1, "text": "tea"}
    index.add([{"text": "tea", "id": 77}])
    assert index.search("tea", where={"id": [0, 77]})["id"] == [0, 2]


@pytest.mark.parametrize("container", [list, set, tuple, iter, np.array, pd.Series, pa.array])
@pytest.mark.parametrize("kind", [int, str])
def test_among_takes_any_container(container, kind):
    index = termbag.Index(["tea"] * 5, ids=map(kind, range(5))).add({kind(5): "tea"})
    among = container([kind(each) for each in (5, 9, 1, 2, 1)])
    assert index.remove(kind(2)).search("tea", among=among)["id"] == [kind(1), kind(5)]
    assert not index.search("tea", among=container([]))


def test_among_takes_one_id_and_no_mask():
    index = termbag.Index(["tea"] * 5, ids=["a", "b", "ab", ("a", "b"), 1])
    for one in ("ab", ("a", "b"), 1, np.int32(1)):
        assert index.search("tea", among=one)["id"] == [one]
    for wrong in (np.ones(5, bool), [True, False], pd.DataFrame({"a": [1]})):
        with pytest.raises(TypeError, match="among takes ids"):
            index.search("tea", among=wrong)


def test_a_value_in_another_case_is_warned_of_only_for_documents_that_may_be_seen():
    rows = [{"text": "tea", "label": "law", "n": 0}, {"text": "tea", "label": "art", "n": 1}]
    index = termbag.Index(rows, keep="all")
    with pytest.warns(termbag.TermbagWarning, match="'label!=Law' keeps .* another case") as caught:
        index.search("tea", where="label!=Law")
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert index.search("tea", where="label!=Law and n=1")["id"] == [1]
        assert index.search("tea", where="label!=Law", among=[1])["id"] == [1]
        assert index.remove(0).search("tea", where="label!=Law")["id"] == [1]


@pytest.mark.parametrize("days", [["31/01/2026", "01/31/2026"], ["01/02/2026", "03/04/2026"]])
def test_an_error_about_dates_quotes_no_cell_since_it_may_be_hidden(days):
    index = termbag.Index([{"text": "tea", "day": day} for day in days], keep="day")
    with pytest.raises(termbag.DataError, match="one cell") as caught:
        index.search("tea", where="day>2026-01-01", among=[0])
    assert "/2026" not in str(caught.value)


@pytest.mark.filterwarnings("ignore:.*cannot compare")
def test_true_and_one_are_different_cells():
    rows = [{"text": "tea", "flag": flag} for flag in (True, 1, 0, False, 2)]
    index = termbag.Index(rows, keep="flag")
    for where, expected in [({"flag": True}, [0]), ({"flag": 1}, [1]), ("flag<2", [1, 2])]:
        assert index.search("tea", where=where)["id"] == expected
        assert termbag.read(rows, where=where).ids == expected
