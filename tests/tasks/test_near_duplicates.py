import random
import threading

import numpy as np
import pytest
import scipy
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize
from support import generated, twins

import termbag
from termbag.tasks.duplicates import joining
from termbag.tasks.duplicates.grouping import group_leaders

EVERY_WAY = {
    "_WORTH_SPLITTING": [2, 20, 768],
    "_CELLS_PER_CALL": [1, 20_000, 1 << 25],
    "_USUAL_ROOM": [2, 1 << 17],
    "_LARGE_GROUP": [2, 20],
    "_LEAST_JOB": [10],
    "_SLOTS_PER_CELL": [0, 16],
}


def leaders_by_brute_force(matrix, min_score):
    cosines = (matrix @ matrix.T).toarray()
    _, components = connected_components((cosines >= min_score - 1e-12) & (cosines > 0))
    return np.unique(components, return_index=True)[1][components]


def unit_rows(texts, **settings):
    return termbag.Vectorizer(norm="l2", **settings).fit_transform(texts).matrix


def log_lines(rng, count):
    templates = generated.prose(rng.choice([1, 4, 40]), rng.random(), words=60, longest=20)
    ranges = rng.choices([2, 5, 20, 100, 10**6], k=rng.randint(1, 6))
    return [
        " ".join(
            [rng.choice(templates), *(f"f{at}x{rng.randrange(n)}" for at, n in enumerate(ranges))]
        )
        for _ in range(count)
    ]


def edited_prose(rng, count):
    texts = generated.prose(count // 2, rng.random(), 2000, rng.choice([4, 20, 100]))
    while len(texts) < count:
        texts.append(" ".join(word for word in rng.choice(texts).split() if rng.random() < 0.8))
    return texts


@pytest.mark.parametrize("make", [log_lines, edited_prose])
@pytest.mark.parametrize("seed", range(twins.ROUNDS * 10))
def test_generated_groups_are_those_of_brute_force(small_shares, monkeypatch, make, seed):
    rng = random.Random(seed)
    for name, values in EVERY_WAY.items():
        monkeypatch.setattr(joining, name, rng.choice(values))
    settings = rng.choice([{}, {}, {"unit": "char_wb", "ngrams": 3}, {"weighting": "binary"}])
    matrix = unit_rows(make(rng, rng.choice([70, 300, 600])), **settings)
    for min_score in (rng.choice([0, 0.1, 0.5, 1]), rng.uniform(0.3, 0.95)):
        found = group_leaders(matrix, min_score, rng.choice([1, 2, 5]))
        assert found.tolist() == leaders_by_brute_force(matrix, min_score).tolist()


@pytest.mark.parametrize("min_score", [0.5, 0.7, 0.9])
def test_generated_buckets_that_are_split_again_lose_no_pair(monkeypatch, min_score):
    monkeypatch.setattr(joining, "_WORTH_SPLITTING", 2)
    rng = np.random.default_rng(0)
    columns = rng.integers(12, size=(3000, 7)) + 12 * np.arange(7)
    weights = rng.uniform(0.5, 1, columns.size) ** 2
    cells = weights, columns.ravel(), np.arange(0, columns.size + 1, 7)
    matrix = normalize(scipy.sparse.csr_matrix(cells))
    found = group_leaders(matrix, min_score, 2)
    assert found.tolist() == leaders_by_brute_force(matrix, min_score).tolist()


@pytest.mark.parametrize("terms", [2, 300, 70_000])
def test_a_pair_at_the_very_threshold_is_close(terms):
    matrix = scipy.sparse.csr_matrix(normalize(np.random.default_rng(0).random((2, terms))))
    cosine = (matrix @ matrix.T)[0, 1]
    assert group_leaders(matrix, cosine, 1).tolist() == [0, 0]
    assert group_leaders(matrix, cosine + 1e-10, 1).tolist() == [0, 1]


@pytest.mark.parametrize("texts", [["one"], ["one", "two"], ["", "one", "", "?"]])
def test_texts_that_share_nothing_are_in_no_group(texts):
    assert len(termbag.similar(texts, min_score=0, groups=True)) == 0


def test_an_interrupt_stops_the_other_threads(small_shares, monkeypatch):
    monkeypatch.setattr(joining, "_CELLS_PER_CALL", 100_000)
    matrix = unit_rows(generated.prose(20_000, words=20_000))
    real = joining.work_through
    other_started = threading.Event()
    interrupted = threading.Event()
    late_call = threading.Event()

    def interruptible(join, buckets, *rest):
        if buckets.terms[0] == joining.NO_TERM:
            return real(join, buckets, *rest)
        if threading.current_thread() is threading.main_thread():
            assert other_started.wait(10)
            raise KeyboardInterrupt
        if interrupted.is_set():
            late_call.set()
        other_started.set()
        interrupted.wait(10)
        return 0, 0, 0  # no progress, so it would be called again

    monkeypatch.setattr(joining, "work_through", interruptible)
    with pytest.raises(KeyboardInterrupt):
        group_leaders(matrix, 0.9, 2)
    interrupted.set()
    assert not late_call.wait(0.05)
