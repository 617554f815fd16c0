"""A task gives a Bag the answer that it gives the Bag's texts under the same analysis."""

from pathlib import Path

import numpy as np
import pytest

import termbag

REVIEWS = termbag.read(Path(__file__).parents[2] / "examples/reviews.csv")
TEXTS = list(REVIEWS)
ANALYSIS = {"stop_words": "en", "drop_numbers": True, "phrases": True, "ngrams": (1, 2)}
ANALYSIS |= dict.fromkeys(
    ["strip_markup", "drop_links", "fold", "symbols", "segment", "negation"], True
)


def by_weight(texts, **more):
    """A Bag has no order of words, so it gives no keyphrases."""
    return termbag.keywords(texts, **{"weighting": "tfidf", **more})


TASKS = [
    by_weight,
    termbag.similar,
    lambda texts, **more: termbag.topics(texts, 2, **more),
]


def bag_of(texts):
    """Its weighting is no task's default, and must not matter."""
    return termbag.Vectorizer(weighting="binary", **ANALYSIS).fit_transform(texts)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("given", [{}, {"weighting": "sublinear"}, {"min_df": 2}])
def test_same_as_on_texts(task, given):
    found = task(bag_of(REVIEWS), **given)
    expected = task(REVIEWS, language=None, **ANALYSIS, **given)
    assert len(found)
    assert (list(found), found.note) == (list(expected), expected.note)


@pytest.mark.parametrize("by", ["label", [row % 3 for row in range(len(TEXTS))]])
def test_groups(by):
    expected = termbag.keywords(REVIEWS, by, language=None, **ANALYSIS)
    assert list(termbag.keywords(bag_of(REVIEWS), by)) == list(expected)


def test_some_rows_are_a_corpus_of_their_own_and_take_new_ids():
    bag = bag_of(REVIEWS)[:10]
    ids = list("abcdefghij")
    expected = termbag.topics(TEXTS[:10], 2, ids=ids, language=None, **ANALYSIS)
    assert termbag.topics(bag, 2, ids=ids).assignments["id"] == expected.assignments["id"]
    expected = termbag.keywords(TEXTS[:10], ids=ids, language=None, weighting="tfidf", **ANALYSIS)
    assert list(termbag.keywords(bag, ids=ids)) == list(expected)
    assert bag.ids == REVIEWS.ids[:10]


def test_against_a_bag_with_other_terms():
    found = termbag.similar(bag_of(TEXTS[:15]), 99, against=bag_of(TEXTS[15:]))
    expected = termbag.similar(TEXTS[:15], 99, against=TEXTS[15:], **ANALYSIS)
    scores = {(row["id"], row["other"]): row["score"] for row in found}
    assert scores
    assert scores == pytest.approx({(row["id"], row["other"]): row["score"] for row in expected})


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("given", [{"language": "en"}, {"stem": "en"}, {"vocabulary": ["cold"]}])
def test_analysis_is_refused(task, given):
    with pytest.raises(termbag.SettingError, match=f"already counted, so {min(given)} cannot"):
        task(bag_of(TEXTS), **given)


def test_other_mistakes():
    bag = bag_of(TEXTS)
    hashed = termbag.Vectorizer(hashing=64).fit_transform(TEXTS)
    for call, message in [
        (lambda: termbag.keywords(bag, "region"), "no column 'region'"),
        (lambda: termbag.keywords(bag, "label"), "no column 'label'"),
        (lambda: termbag.keywords(bag, np.arange(3)), "and 3 labels"),
        (lambda: termbag.keywords(bag[:0]), "no rows"),
        (lambda: termbag.keywords(hashed), "no words to show"),
        (lambda: termbag.similar(bag, against=hashed), "differ in hashing"),
        (lambda: termbag.similar(bag, against=TEXTS), "only against a Bag"),
        (lambda: termbag.similar(TEXTS, against=bag), "only against a Bag"),
    ]:
        with pytest.raises(termbag.TermbagError, match=message):
            call()
