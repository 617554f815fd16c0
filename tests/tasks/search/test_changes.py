import concurrent.futures
import pickle
import random

import numpy as np
import pytest
from support import search_twin, twins
from support.search_twin import SETTINGS, Twin

import termbag

REGIONS = ["north", "south", None]
FILTERS = [
    (None, lambda row: True),
    ("rating<=2", lambda row: row["rating"] <= 2),
    ({"region": ["north", None]}, lambda row: row["region"] != "south"),
    (["rating>1", "region=south"], lambda row: row["rating"] > 1 and row["region"] == "south"),
]


def new_rows(rng, ids):
    return [
        {
            "id": each,
            "text": search_twin.text(rng),
            "rating": rng.randint(1, 5),
            "region": rng.choice(REGIONS),
        }
        for each in ids
    ]


def change(rng, index, rows):
    """Make one change to the index, and the same to a dict of its rows by id."""
    size = rng.choice([1, 1, 1, 2, 5, 40])
    kind = rng.choice(["add", "add", "upsert", "remove"])
    if kind == "remove":
        gone = rng.sample(list(rows), min(size, len(rows) - 1))
        index.remove(gone)
        for each in gone:
            del rows[each]
        return
    free = [each for each in range(2000) if each not in rows]
    ids = rng.sample(free[:size] + (list(rows) if kind == "upsert" else []), size)
    added = new_rows(rng, ids)
    getattr(index, kind)(added, ids=ids)
    for row in added:
        rows.pop(row["id"], None)
        rows[row["id"]] = row


def started(rng, **settings):
    rows = new_rows(rng, range(60))
    index = termbag.Index(rows, ids=range(60), keep=["rating", "region"], **SETTINGS | settings)
    return index, dict(enumerate(rows))


def assert_answers_as_brute_force(rng, index, rows):
    ids = list(rows)
    twin = Twin([row["text"] for row in rows.values()])
    queries = [search_twin.query(rng) for _ in range(4)]
    where, meets = rng.choice(FILTERS)
    among = rng.choice([None, rng.sample(range(200), 100)])
    top = rng.choice([1, 5, 50])
    options = {"where": where, "among": among, "operators": True}
    passes = [meets(row) and (among is None or each in among) for each, row in rows.items()]
    together = index.search([typed for _, typed in queries], top, **options)
    for number, (clauses, typed) in enumerate(queries):
        scores = index.scores(typed, operators=True)
        np.testing.assert_allclose(scores, twin.scores(clauses), rtol=1e-9, err_msg=typed)
        hits = list(index.search(typed, top, **options))
        twins.assert_best(
            [(ids.index(hit["id"]), hit["score"]) for hit in hits], scores * passes, top
        )
        assert all(rows[hit["id"]].items() <= hit.items() for hit in hits)
        in_batch = [hit | {"query_id": 0} for hit in together if hit["query_id"] == number]
        assert in_batch == hits
        for hit in hits[:1]:
            parts = index.explain(typed, hit["id"], operators=True)
            assert sum(parts["score"]) == pytest.approx(hit["score"])


@pytest.mark.parametrize("seed", range(4 * twins.ROUNDS))
def test_generated_changes_filters_and_operators_agree_with_brute_force(seed, folder, small_shares):
    rng = random.Random(seed)
    index, rows = started(rng)
    for step in range(40):
        change(rng, index, rows)
        if step == 15:
            index.save("saved")
            index = termbag.load("saved")
        if step == 30:
            index = pickle.loads(pickle.dumps(index))
        assert index.ids == list(rows)
        assert_answers_as_brute_force(rng, index, rows)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"ngrams": (1, 2)},
        {"weighting": "tfidf"},
        {"min_df": 0.2},
        {"unit": "char_wb", "ngrams": 3},
    ],
)
def test_generated_changes_give_the_very_scores_of_a_rebuild(settings):
    rng = random.Random(repr(settings))
    index, rows = started(rng, **settings)
    queries = [search_twin.query(rng)[1] for _ in range(20)]
    for _ in range(8):
        for _ in range(5):
            change(rng, index, rows)
        rebuilt = termbag.Index(
            list(rows.values()), ids=list(rows), keep=["rating", "region"], **SETTINGS | settings
        )
        for operators in (False, True):
            expected = list(rebuilt.search(queries, operators=operators))
            assert list(index.search(queries, operators=operators)) == expected != []


def test_generated_searches_see_the_index_before_a_change_or_after():
    rng = random.Random(0)
    index, rows = started(rng)
    clauses = [("", "word", ["oil"]), ("", "phrase", ["the"]), ("-", "prefix", ["ca"])]
    options = {"where": "rating<=4", "operators": True}

    def expected():
        scores = Twin([row["text"] for row in rows.values()]).scores(clauses)
        pairs = zip(rows.values(), scores, strict=True)
        return frozenset(
            (row["id"], round(score, 8)) for row, score in pairs if score and row["rating"] <= 4
        )

    def read():
        seen = set()
        while not is_done:
            hits = index.search('oil "the" -ca*', 10_000, **options)
            seen.add(frozenset((hit["id"], round(hit["score"], 8)) for hit in hits))
        return seen

    states = {expected()}
    is_done = False
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read) for _ in range(3)]
        try:
            for _ in range(30):
                change(rng, index, rows)
                states.add(expected())
        finally:
            is_done = True
    seen = set().union(*(reader.result() for reader in readers))
    assert len(seen) > 1
    assert seen <= states


def test_an_index_is_like_a_dict_of_rows():
    rows = [{"text": "cold pizza", "stars": 1}, {"text": "hot tea", "stars": 5}]
    index = termbag.Index(rows, ids=["a", "b"], keep="stars")
    index.upsert([{"text": "warm pizza", "stars": 3}], ids=["a"]).remove("b")
    assert index["a"] == {"id": "a", "text": "warm pizza", "stars": 3}
    assert ("a" in index, "b" in index, 0 in index, list(index)) == (True, False, False, ["a"])
    with pytest.raises(KeyError, match="^No document has the id 'b'"):
        index["b"]


def test_upsert_needs_ids_and_each_once():
    index = termbag.Index(["tea"])
    with pytest.raises(termbag.DataError, match="have none"):
        index.upsert(["cake"])
    with pytest.raises(termbag.DataError, match="id 0"):
        index.upsert(["cake", "pie"], ids=[0, 0])
    assert index[0]["text"] == "tea"


def test_a_number_stands_for_the_text_id_of_a_file(write):
    index = termbag.Index(termbag.read(write("in.csv", "text\ntea\ncake\n")))
    index.upsert({2: "pie"})
    assert (index.ids, 2 in index, index[2]["text"]) == (["1", "2"], True, "pie")
    assert index.search("tea pie", among=[1])["id"] == ["1"]


def test_the_id_in_a_file_replaces_the_number_that_it_spells(write):
    index = termbag.Index(["tea", "cake"])
    index.upsert(termbag.read(write("in.csv", "id,text\n1,pie\n01,jam\n"), id="id"))
    assert [index[each]["text"] for each in index] == ["tea", "pie", "jam"]
    assert index.ids == [0, 1, "01"]


def test_pickled_hits_hold_no_other_text():
    hits = termbag.Index(["cold tea", "secret cake"]).search(["tea", "tae"])
    pickled = pickle.dumps(hits)
    assert b"secret" not in pickled
    assert (list(pickle.loads(pickled)), pickle.loads(pickled).note) == (list(hits), hits.note)


def test_an_id_column_that_gives_no_ids_is_pointed_out():
    rows = [{"id": 1, "text": "red apple"}, {"id": 2, "text": "green pear"}]
    with pytest.warns(termbag.TermbagWarning, match="id='id'"):
        index = termbag.Index(rows)
    with pytest.raises(termbag.DataError, match="id='id'"):
        index.upsert(rows)
    assert termbag.Index(termbag.read(rows, id="id")).remove(1)[2]["text"] == "green pear"


GERMAN = ["Die Häuser sind alt und die Lieferungen kommen oft zu spät"] * 5


def test_a_language_that_was_only_assumed_gives_way_to_that_of_later_documents():
    index = termbag.Index([{"text": "Test", "n": 1}, {"text": "Probe", "n": 2}], keep="n")
    assert index.settings.language == "en"
    index.remove(1).add(GERMAN)
    rebuilt = termbag.Index(["Test", *GERMAN])
    assert index.settings == rebuilt.settings
    assert index.settings.language == "de"
    assert index.scores("Lieferung Test").tolist() == rebuilt.scores("Lieferung Test").tolist()
    assert index[0] == {"id": 0, "text": "Test", "n": 1}


def test_a_language_that_was_shown_or_given_stays():
    assert termbag.Index(["It is one of the best"]).add(GERMAN).settings.language == "en"
    assert termbag.Index(["Test"], language="en").add(GERMAN).settings.language == "en"
