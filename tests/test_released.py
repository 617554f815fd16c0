"""What users stored with a release opens, and gives the answers that it gave then."""

import json
import pickle

import joblib
import numpy as np
import pytest
from sklearn.feature_extraction import text as theirs
from support.released import (
    CLASSES,
    FIXTURES,
    IDS,
    NEW_TEXTS,
    PICKLES,
    TEXTS,
    answers_of,
    input_for,
)

import termbag

ANSWERS = json.loads((FIXTURES / "answers-v1.json").read_text("utf-8"))
pytestmark = pytest.mark.filterwarnings("ignore:.*PyStemmer", "ignore:Only", "ignore:Trying to")


def with_tolerance(value):
    if isinstance(value, dict):
        return {name: with_tolerance(each) for name, each in value.items()}
    if isinstance(value, list):
        return [with_tolerance(each) for each in value]
    return pytest.approx(value, rel=1e-6) if isinstance(value, float) else value


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("*-v1.termbag")))
def test_a_format_1_file_gives_its_answers_also_when_saved_again(name, folder):
    termbag.load(FIXTURES / name).save("again")
    for path in (FIXTURES / name, "again"):
        assert answers_of(termbag.load(path)) == with_tolerance(ANSWERS[name])


def test_a_format_1_index_numbers_as_text_and_finds_a_number_as_text(folder):
    termbag.load(FIXTURES / "index-v1.termbag").save("again")
    for path in (FIXTURES / "index-v1.termbag", "again"):
        assert termbag.load(path).add(["tea", "cake"]).remove(5).ids == ["1", "2", "3", "4"]


@pytest.mark.parametrize(("name", "next_id"), list(zip(IDS, [4, "5", 4], strict=True)))
def test_a_format_2_index_has_its_ids(name, next_id):
    index = termbag.load(FIXTURES / name)
    literal = dict.fromkeys(["strip_markup", "fold", "symbols", "loose"], False) | {
        "language": None
    }
    assert repr(index.ids) == repr(IDS[name])
    assert list(index.search(NEW_TEXTS)) == with_tolerance(
        list(termbag.Index(TEXTS, ids=IDS[name], **literal).search(NEW_TEXTS))
    )
    assert index.add(["tea"]).ids[-1] == next_id


def test_a_format_2_index_may_be_empty():
    assert termbag.load(FIXTURES / "empty-index-v2.termbag").add(["tea"]).search("tea")["id"] == [1]


def test_a_format_2_classifier_has_its_classes():
    classifier = termbag.load(FIXTURES / "linear-v2.termbag")
    assert classifier.classes == CLASSES
    assert classifier.predict(TEXTS)["label"] == CLASSES * 2


def assert_acts_as_scikit_learn(model, name):
    kind, parameters = PICKLES[name]
    reference = getattr(theirs, kind)(**parameters).fit(input_for(kind, TEXTS))
    found, expected = (each.transform(input_for(kind, NEW_TEXTS)) for each in (model, reference))
    assert type(model).__module__.startswith("termbag.")
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found.toarray(), expected.toarray(), rtol=1e-12)
    assert getattr(model, "vocabulary_", None) == getattr(reference, "vocabulary_", None)


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_gives_its_answers_also_when_pickled_again(name):
    stored = (FIXTURES / "pickles-v1" / f"{name}.pickle").read_bytes()
    assert_acts_as_scikit_learn(pickle.loads(stored), name)
    assert_acts_as_scikit_learn(pickle.loads(pickle.dumps(pickle.loads(stored))), name)


@pytest.mark.parametrize("mmap_mode", [None, "r"])
def test_a_joblib_dump_gives_its_answers(mmap_mode):
    model = joblib.load(FIXTURES / "pickles-v1" / "tfidf-fitted.joblib", mmap_mode)
    assert_acts_as_scikit_learn(model, "tfidf-fitted")
