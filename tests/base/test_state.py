"""Any thread may use a model, and a change happens whole or not at all."""

import copy
import functools
import gc
import pickle
import random
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from support import generated, twins
from support.changes import assert_all_or_nothing, side_by_side

import termbag

TEXTS = generated.prose(120, longest=12)
WORDS = {f"id{number}": f"word{number} common" for number in range(160)}


def index_state(index):
    return index.ids, list(index.search(["common word1", "new"], 20))


def vectorizer_state(vectorizer):
    cells = list(vectorizer.transform(["aa bb cc dd"]).to_table())
    return vectorizer.documents, vectorizer.terms, vectorizer.term_counts.tolist(), cells


def small_index(segments=2):
    index = termbag.Index(language=None)
    for number in range(segments):
        index.add([f"word{number} common"])
    return index


@pytest.mark.parametrize(
    ("segments", "change"),
    [
        (2, lambda index: index.add(["new", "newer"])),
        (7, lambda index: index.add({"n": "new"})),  # this one merges the segments
        (2, lambda index: index.remove(0)),
        (1, lambda index: index.remove(0)),
        (2, lambda index: index.remove(1).search("common")),
    ],
)
def test_an_interrupted_change_to_an_index_has_not_happened(segments, change):
    start = small_index(segments)
    assert_all_or_nothing(lambda: copy.copy(start), change, lambda index: index_state(index))


@pytest.mark.parametrize("method", ["fit", "fit_transform", "partial_fit"])
def test_an_interrupted_fit_has_not_happened(method):
    assert_all_or_nothing(
        lambda: termbag.Vectorizer(max_terms=3).partial_fit(["aa bb"]).partial_fit(["bb"]),
        lambda vectorizer: (getattr(vectorizer, method)(["bb cc", "dd"]), vectorizer.terms),
        vectorizer_state,
    )


def test_an_interrupted_save_leaves_the_old_file_or_the_new(folder):
    termbag.Vectorizer().fit(["old"]).save("old")
    new = termbag.Vectorizer().fit(["new"])

    def terms(path):
        if sys.platform == "win32":  # an interrupt at the end of a `with` leaves its file open
            gc.collect()
        return termbag.load(path).terms

    assert_all_or_nothing(lambda: shutil.copy("old", "model"), new.save, terms)


def test_writers_beside_readers_leave_the_index_of_one_by_one():
    index = termbag.Index(dict(list(WORDS.items())[:80]), language=None)

    def add(numbers):
        for number in numbers:
            index.add({f"id{number}": WORDS[f"id{number}"]})

    def remove(numbers):
        for number in numbers:
            index.remove(f"id{number}")

    writers = [functools.partial(add, range(80 + first, 160, 4)) for first in range(4)]
    writers += [functools.partial(remove, range(first, 60, 2)) for first in range(2)]
    for hits in side_by_side(writers, lambda: list(index.search(["common", "word70"], 200))):
        assert [hit["text"] for hit in hits] == [WORDS[hit["id"]] for hit in hits]
        assert hits[-1]["id"] == "id70"
        # Every score of "common" follows from how many documents the reader saw.
        documents = len(hits) - 1
        assert hits[0]["score"] == pytest.approx(np.log1p(0.5 / (documents + 0.5)) / 2.5)
    assert sorted(index.ids) == sorted(list(WORDS)[60:])
    rebuilt = termbag.Index({name: WORDS[name] for name in index.ids}, language=None)
    assert index_state(index) == index_state(rebuilt)


def test_threads_that_add_without_ids_get_a_number_each():
    index = termbag.Index(language=None)
    writers = [lambda text=text: index.add([text]) for text in list(WORDS.values())[:24]]
    side_by_side(writers, lambda: index.search("common"))
    assert index.ids == list(range(24))
    assert len(set(index.search("common", 99)["text"])) == 24


def test_partial_fits_beside_transforms_give_the_model_of_one_fit():
    vectorizer = termbag.Vectorizer().partial_fit(["common"])

    def learn(texts):
        for text in texts:
            vectorizer.partial_fit([text])

    texts = list(WORDS.values())
    writers = [functools.partial(learn, texts[first::4]) for first in range(4)]
    for bag in side_by_side(writers, lambda: vectorizer.transform(texts)):
        known = set(bag.terms)
        expected = [(name, word) for name in range(160) for word in ("common", f"word{name}")]
        cells = [(row["id"], row["term"]) for row in bag.to_table()]
        assert cells == [cell for cell in expected if cell[1] in known]
    expected = termbag.Vectorizer().fit(["common", *texts])
    twins.assert_same_bag(vectorizer.transform(texts), expected.transform(texts))


def test_a_slow_reader_or_writer_holds_up_nobody():
    index = small_index()
    started, released = threading.Barrier(3), threading.Event()

    def slow_texts():
        started.wait()
        assert released.wait(60)
        yield "late"

    def meanwhile():
        started.wait()
        assert index.add(["early"]).search("early")["id"] == [2]
        released.set()

    side_by_side(
        [lambda: index.search(slow_texts()), lambda: index.add(slow_texts()), meanwhile], int
    )
    assert index.search("late")["id"] == [3]


def test_generated_runs_of_changes_equal_a_rebuild():
    rng = random.Random(0)
    index, held = termbag.Index(language=None), {}
    for step in range(400):
        name = f"id{rng.randrange(60)}"
        if name in held:
            index.remove(name)
            del held[name]
        else:
            held[name] = rng.choice(TEXTS)
            index.add({name: held[name]})
        assert index.ids == list(held)
        if step % 50 == 49:
            rebuilt = termbag.Index(held, language=None)
            assert list(index.search(TEXTS[:20])) == list(rebuilt.search(TEXTS[:20]))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_changes_on_its_own(duplicate):
    index, vectorizer = small_index(), termbag.Vectorizer().fit(["aa bb"])
    before = index_state(index), vectorizer_state(vectorizer)
    assert duplicate(index).add(["new"]).remove(0).ids == [1, 2]
    assert duplicate(vectorizer).partial_fit(["cc"]).terms == ["aa", "bb", "cc"]
    assert (index_state(index), vectorizer_state(vectorizer)) == before


def test_a_stream_keeps_the_model_that_it_started_with():
    vectorizer = termbag.Vectorizer().fit(["aa"])
    bags = vectorizer.stream(["aa bb"])
    vectorizer.fit(["bb cc"])
    assert next(bags).terms == ["aa"]


def test_editing_what_a_bag_hands_out_leaves_the_bag_alone(write):
    path = write("x.csv", "id,label,text\nb,y,tea\na,x,cake cake")
    bag = termbag.Vectorizer().fit_transform(termbag.read(path))
    bag.labels.sort()
    bag.ids.sort()
    bag.terms[0] = "other"
    bag.lengths[:] = 9
    assert (bag.labels, bag.ids, bag.terms) == (["y", "x"], ["b", "a"], ["cake", "tea"])
    assert bag["a"].lengths.tolist() == [2]
    assert bag.terms is bag.terms


@pytest.mark.parametrize(
    ("part", "values"),
    [("indices", [2_000_000_000, 0]), ("indices", [-7, 0]), ("indptr", [0, 9, 0]), ("data", [1])],
)
@pytest.mark.parametrize("suffix", ["csv", "svmlight", "parquet"])
def test_a_matrix_edited_into_nonsense_is_refused(folder, part, values, suffix):
    bag = termbag.Vectorizer().fit_transform(["tea", "cake"])
    setattr(bag.matrix, part, np.array(values, np.int32))
    with pytest.raises(termbag.DataError, match="edited"):
        bag.write(f"out.{suffix}")


def test_a_loaded_index_outlives_its_file(folder):
    termbag.Index(WORDS).save("index")
    index = termbag.load("index")
    Path("index").write_bytes(b"")
    assert index.search("word150")["text"] == ["word150 common"]
