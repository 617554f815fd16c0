import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from support import generated, twins

import termbag
from termbag.tasks.search import matches

TEXTS = generated.prose(700, words=400, longest=25) + generated.prose(9, words=400) * 8


def hits_of(table, count):
    hits = [[] for _ in range(count)]
    for row in table:
        hits[row["id"]].append((row["other"], row["score"]))
    return hits


def cosines(texts, **settings):
    matrix = termbag.Vectorizer(norm="l2", **settings).fit_transform(texts).matrix
    return (matrix @ matrix.T).toarray()


@pytest.mark.parametrize(
    ("top", "min_score"), [(1, None), (5, None), (5, 0.5), (5000, 0.3), (3, 1)]
)
@pytest.mark.parametrize("settings", [{}, {"unit": "char_wb", "ngrams": 3}, {"weighting": "bm25"}])
def test_generated_texts_give_what_brute_force_gives(
    small_shares, monkeypatch, top, min_score, settings
):
    monkeypatch.setattr(matches, "_MOST_MATCHES_AT_ONCE", 50)
    expected = cosines(TEXTS, **settings)
    np.fill_diagonal(expected, 0)
    found = termbag.similar(TEXTS, top, min_score, **settings)
    for hits, scores in zip(hits_of(found, len(TEXTS)), expected, strict=True):
        twins.assert_best(hits, scores, top, min_score or 0)


def test_one_list_against_another():
    found = termbag.similar(TEXTS[:50], 3, against=iter(TEXTS[50:]))
    for hits, scores in zip(hits_of(found, 50), cosines(TEXTS)[:50, 50:], strict=True):
        twins.assert_best(hits, scores, 3)


@pytest.mark.parametrize("min_score", [0.45, 0.8])
def test_groups_are_the_connected_components(small_shares, min_score):
    _, components = connected_components(cosines(TEXTS) >= min_score)
    members = [np.flatnonzero(components == each) for each in np.unique(components)]
    expected = [(one, group[0]) for group in members if len(group) > 1 for one in group]
    found = termbag.similar(TEXTS, min_score=min_score, groups=True)
    assert list(zip(found["id"], found["group"], strict=True)) == expected


def test_many_copies_of_one_text():
    texts = ["same old text"] * 50_000
    found = termbag.similar(texts, 2)
    assert (found["other"][:6], found["other"][-2:]) == ([1, 2, 0, 2, 0, 1], [0, 1])
    assert (len(found), set(found["score"])) == (100_000, {1.0})
    assert termbag.similar(texts, groups=True)["group"] == [0] * 50_000


@pytest.mark.parametrize(
    "arguments", [{"top": 0}, {"min_score": 80}, {"groups": True, "against": ["a"]}, {"norm": "l1"}]
)
def test_bad_arguments(arguments):
    with pytest.raises(termbag.SettingError):
        termbag.similar(["a"], **arguments)


def books():
    """Long texts that share their common words, as any two in one language do, and a revision."""
    rng = np.random.default_rng(0)
    texts = []
    for book in range(4):
        common = [f"common{n}" for n in rng.zipf(1.5, 1500) % 50]
        own = [f"book{book}word{n}" for n in rng.integers(300, size=500)]
        texts.append(" ".join(common + own))
    return [*texts, texts[0] + " with a new last line"]


def test_long_texts_are_near_duplicates_only_if_they_share_more_than_their_language():
    assert len(termbag.similar(books(), groups=True, weighting="tfidf")) == 5
    found = termbag.similar(books(), groups=True)
    assert found["id"] == [0, 4]
    assert "weighting=sublinear" in found.note
    expected = cosines(books(), weighting="sublinear")
    for row in termbag.similar(books()):
        assert row["score"] == pytest.approx(expected[row["id"], row["other"]])


def test_finding_no_group_is_said():
    assert "No two documents" in termbag.similar(["hot tea", "cold pizza"], groups=True).note
