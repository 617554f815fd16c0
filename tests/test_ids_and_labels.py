"""In Python an id is what subscripts the input, and ids and labels keep their type."""

import datetime
import decimal
import sqlite3
import uuid

import numpy as np
import pandas as pd
import pytest

import termbag
from termbag.documents.chunks import Chunk, Role
from termbag.documents.documents import Documents
from termbag.strings.batches import Texts

TEXTS = ["hot pizza oven", "cold tea cup", "hot pizza oven", "green tea leaf"]
DAYS = [datetime.date(2026, month, 1) for month in (10, 2, 7, 1)]
KINDS = {
    "integers": [40, 0, -7, 2],
    "huge": [1 << 70, 1, 2, 3],
    "floats": [0.5, 2.0, float("inf"), -1.0],
    "text": ["7", "007", "a", "茶"],
    "dates": DAYS,
    "times": [datetime.datetime(2026, 1, 1, hour, tzinfo=datetime.UTC) for hour in range(4)],
    "spans": [datetime.timedelta(days=day, microseconds=1) for day in range(4)],
    "tuples": [("a", 1), ("a", 2), ("b", DAYS[0]), ("c", (1, 2))],
    "mixed": [1, "1", decimal.Decimal("2.5"), uuid.UUID(int=5)],
}


def typed(values):
    return [(type(value), value) for value in values]


def assert_results_have(ids, make, /, **given):
    vectorizer = termbag.Vectorizer().fit(TEXTS)
    classifier = termbag.Classifier().fit(TEXTS, list("ptpt"))
    bag = vectorizer.transform(make(), **given)
    every = [
        bag.ids,
        dict.fromkeys(bag.to_table()["id"]),
        vectorizer.tokens(make(), **given)["id"],
        [each for part in vectorizer.stream(make(), **given) for each in part.ids],
        termbag.keywords(make(), top=1, **given)["id"],
        termbag.keywords(bag, top=1)["id"],
        termbag.topics(make(), 2, **given).assignments["id"],
        classifier.predict(make(), **given)["id"],
        termbag.Index(make(), **given).ids,
        termbag.Index(TEXTS).search(make(), 1, **given)["query_id"],
    ]
    for found in every:
        assert typed(found) == typed(ids)
    assert bag.to_pandas().index.tolist() == ids
    assert termbag.Index(make(), **given).search("green")["id"] == [ids[3]]
    assert termbag.similar(make(), min_score=0.9, **given)["other"] == [ids[2], ids[0]]
    assert termbag.similar(make(), groups=True, **given)["group"] == [ids[0], ids[0]]


@pytest.mark.parametrize("form", [list, iter, np.array, pd.Series])
def test_a_position_from_zero_is_the_id(form):
    assert_results_have([0, 1, 2, 3], lambda: form(TEXTS))


@pytest.mark.parametrize("kind", KINDS)
def test_keys_and_given_ids_keep_their_type(kind):
    ids = KINDS[kind]
    assert_results_have(ids, lambda: dict(zip(ids, TEXTS, strict=True)))
    assert_results_have(ids, lambda: TEXTS, ids=ids)


@pytest.mark.parametrize(
    "index",
    [
        [1, 3, 4, 9],
        list("wxyz"),
        pd.date_range("2026-01-01", periods=4),
        pd.date_range("2026-01-01", periods=4, tz="Europe/Paris"),
        pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
    ],
)
def test_results_lead_back_to_the_rows_of_a_series(index, folder):
    series = pd.Series(TEXTS, index)
    termbag.Index(series).save("saved")
    hits = termbag.load("saved").search("tea")
    assert series.loc[hits["id"]].tolist() == hits["text"] == TEXTS[1::2]
    bag = termbag.Vectorizer().fit_transform(series)
    assert bag.to_pandas().index.tolist() == series.index.tolist()
    assert bag.by_id(series.index[2:]).ids == bag.ids[2:]


def test_files_are_numbered_as_text_from_one(write):
    path = write("texts.txt", "\n".join(TEXTS))
    assert_results_have(["1", "2", "3", "4"], lambda: termbag.read(path))
    assert termbag.Index(termbag.read(path)).add(["tea"]).remove(2).ids == ["1", "3", "4", "5"]


def test_numbers_are_those_of_the_rows_before_a_filter():
    class Filtered(Documents):
        def _read_chunks(self, wanted):
            yield Chunk(Texts.of(TEXTS[:1]))
            yield Chunk(Texts.of(TEXTS[1:3]), {Role.POSITION: np.array([2, 5])})
            yield Chunk(Texts.of(TEXTS[3:]), {Role.POSITION: np.array([8])})

    assert_results_have([0, 2, 5, 8], Filtered)
    assert termbag.Index(Filtered()).add(Filtered()).ids == [0, 2, 5, 8, 9, 11, 14, 17]


def test_a_bag_takes_a_number_as_a_position_unless_told_that_it_is_an_id():
    bag = termbag.Vectorizer().fit_transform(TEXTS, ids=[3, 2, 1, 0])
    assert (bag[0].ids, bag.by_id(0).ids, bag.by_id([1, 3]).ids) == ([3], [0], [1, 3])
    assert list(bag.explain(id=0)) == list(bag.explain(3)) != list(bag.explain(0))
    with pytest.raises(termbag.DataError, match="No document has the id '0'"):
        bag.by_id("0")


@pytest.mark.parametrize("kind", KINDS)
def test_ids_and_labels_keep_their_type_in_a_saved_file(kind, folder):
    values = KINDS[kind]
    termbag.Index(TEXTS, ids=values).save("index")
    index = termbag.load("index")
    assert typed(index.ids) == typed(values)
    assert index.explain("green", values[3])["score"][0] > 0
    assert index.remove(values[0]).add(["tea"]).ids == [*values[1:], 4]
    fitted = termbag.Classifier().fit(["aa", "bb", "cc", "dd"] * 2, values * 2)
    fitted.save("classifier")
    loaded = termbag.load("classifier")
    assert typed(loaded.classes) == typed(fitted.classes)
    assert typed(loaded.predict(["aa", "bb", "cc", "dd"])["label"]) == typed(values)


@pytest.mark.parametrize("value", [frozenset([1]), pd.Timestamp("2026-01-01 00:00:00.000000001")])
def test_a_value_that_would_not_come_back_is_not_saved(value, tmp_path):
    with pytest.raises(termbag.DataError, match=r"The id .* cannot be saved"):
        termbag.Index({value: "tea"}).save(tmp_path / "saved")
    assert not (tmp_path / "saved").exists()


@pytest.mark.parametrize(
    "classes", [list(range(11)), [False, True], ["-1", "2", "2.5", "10"], sorted(DAYS)]
)
@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_classes_sort_as_what_they_are_and_probabilities_follow(classes, form):
    texts = [f"word{code}" for code in reversed(range(len(classes)))] * 2
    labels = classes[::-1] * 2
    classifier = termbag.Classifier().fit(texts, form(labels))
    assert typed(classifier.classes) == typed(classes)
    assert [classes[code] for code in classifier.probabilities(texts).argmax(1)] == labels
    assert classifier.predict(texts, label=classes[0])[0]["label"] == classes[0]
    assert typed(termbag.keywords(texts, form(labels))["id"]) == typed(classes)
    bag = termbag.Vectorizer().fit_transform(texts, labels=form(labels))
    assert typed(bag.sum_by().ids) == typed(bag.classes) == typed(classes)


def test_a_dict_gives_its_values_by_id():
    texts = dict(zip("abcd", TEXTS, strict=True))
    labels = {"d": 1, "c": 0, "unused": 5, "b": 1, "a": 0}
    bag = termbag.Vectorizer().fit_transform(texts, labels=labels)
    assert bag.labels == [0, 1, 0, 1]
    assert list(bag.sum_by(labels).to_table()) == list(bag.sum_by().to_table())
    assert list(termbag.keywords(bag, labels)) == list(termbag.keywords(bag, [0, 1, 0, 1]))
    assert termbag.Vectorizer().fit_transform(TEXTS[:2], labels={1: "t", 0: "p"}).labels == [*"pt"]
    with pytest.raises(termbag.DataError, match="no key 0"):
        termbag.keywords(TEXTS, labels)


def test_a_series_of_labels_in_another_order_is_refused():
    frame = pd.DataFrame({"text": TEXTS, "kind": list("ptpt")})
    texts = frame.text[::-1]
    bag = termbag.Vectorizer().fit_transform(texts)
    for misaligned in (
        lambda: termbag.Classifier().fit(texts, frame.kind),
        lambda: termbag.keywords(frame.text[:3], frame.kind[1:]),
        lambda: termbag.keywords(texts.to_dict(), frame.kind),
        lambda: termbag.keywords(bag, frame.kind),
        lambda: bag.sum_by(frame.kind),
    ):
        with pytest.raises(termbag.DataError, match="index is not that of the texts"):
            misaligned()
    assert termbag.Vectorizer().fit_transform(texts, labels=frame.kind.to_dict()).labels == [
        *"tptp"
    ]


def test_rows_of_one_cell_are_texts_and_wider_ones_are_in_doubt():
    database = sqlite3.connect(":memory:")
    rows = database.execute("values ('hello world'), ('cold pizza'), (null)").fetchall()
    database.close()
    for texts in (rows, iter(rows), np.array(rows), rows[1:2]):
        assert termbag.Index(texts).search("pizza")["text"] == ["cold pizza"]
    wide = [("Hi", "hello world"), ("Food", "cold pizza")]
    for texts in (wide, np.array(wide), pd.DataFrame(wide).values, list(enumerate(TEXTS))):
        with pytest.raises(termbag.DataError, match="columns or tokens"):
            termbag.Index(texts)


@pytest.mark.parametrize(
    "tokens",
    [
        [["New York"], ["a b"]],
        [("New York", "c"), ("d",)],
        [("A", "b"), ("c", "d")],
        np.array([["A", "b"], ["c", "d"]]),
    ],
)
def test_token_lists_stay_tokens(tokens):
    found = termbag.Vectorizer(keep_case=True).tokens(tokens)["tokens"]
    assert found == [list(row) for row in tokens]


def test_bytes_are_not_a_list_of_ids():
    index = termbag.Index(["tea"] * 60)
    with pytest.raises(termbag.DataError, match="bytes"):
        index.remove(b"12")
    assert len(index) == 60


def test_ids_that_repeat_are_said_and_groups_stay_apart():
    texts = ["hot pizza", "cold tea"] * 2
    classifier = termbag.Classifier().fit(texts, list("ptpt"))
    for ids, is_said in ((list("aabc"), True), ([1, 1, 2, 3], True), ([1, "1", 2, 3], False)):
        groups = termbag.similar(texts, groups=True, ids=ids)
        assert len(set(groups["group"])) == 2
        for table in (
            groups,
            termbag.keywords(texts, ids=ids),
            termbag.similar(texts, ids=ids),
            termbag.topics(texts, 2, ids=ids).assignments,
            classifier.predict(texts, ids=ids),
        ):
            assert ("Ids are not distinct" in table.note) == is_said


@pytest.mark.parametrize(
    "settings", [{}, {"weighting": "tfidf"}, {"hashing": 16}, {"vocabulary": ["pizza"]}]
)
@pytest.mark.parametrize("removed", [[0], [0, 1]])
def test_an_index_with_nothing_to_find_gives_no_hits_and_is_saved(folder, settings, removed):
    index = termbag.Index(["pizza", ""], **settings).remove(removed)
    index.save("saved")
    loaded = termbag.load("saved")
    assert (loaded.ids, loaded.settings.hashing) == (index.ids, index.settings.hashing)
    for each in (index, loaded):
        assert len(each.search("pizza")) == 0
        assert each.add(["pizza"]).search("pizza")["id"] == [2]
