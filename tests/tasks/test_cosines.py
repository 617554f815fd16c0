import numpy as np
import pytest
import scipy
from sklearn.preprocessing import normalize
from support import generated, twins

import termbag
from termbag.kernels.cosines import Cutoff
from termbag.kernels.sweep import MOST_TERMS
from termbag.tasks.cosines import choosing, sweeping
from termbag.tasks.cosines.method import Comparison
from termbag.tasks.cosines.pruning import Pruning
from termbag.tasks.cosines.sweeping import Sweeping
from termbag.tasks.search import matches


def unit_rows(texts):
    return termbag.Vectorizer(norm="l2").fit_transform(texts).matrix


def generated_rows(rng):
    """Rows with common and rare terms, faint weights, ties, near ties and no terms at all."""
    documents, terms = rng.integers(1, 400), rng.integers(1, 300)
    holds = rng.random((documents, terms)) < rng.random(terms) ** rng.choice([1, 8, 200])
    weights = holds * rng.random((documents, terms)) ** rng.choice([0, 1, 12])
    weights[rng.random(documents) < 0.05] = 0
    copies = rng.random(documents) < rng.choice([0, 0.1, 0.9])
    noise = rng.choice([0, 1e-9, 1e-2]) * rng.random((copies.sum(), terms))
    weights[copies] = weights[0] * (1 + noise)
    return normalize(scipy.sparse.csr_matrix(weights))


def brute_force(queries, matrix, cutoff):
    """Every cosine is added up in full, rarest term first."""
    left, right = queries.toarray(), matrix.toarray()
    cosines = np.zeros((len(left), len(right)))
    for term in np.argsort(matrix.getnnz(axis=0), kind="stable"):
        cosines += np.outer(left[:, term], right[:, term])
    if cutoff.skip_self:
        np.fill_diagonal(cosines, 0)
    return [
        (query, other, scores[other])
        for query, scores in enumerate(cosines)
        for other in np.argsort(-scores, kind="stable")[: cutoff.top]
        if scores[other] > 0 and scores[other] >= cutoff.floor
    ]


def found_by(kind, monkeypatch, queries, matrix, cutoff, threads=None):
    method = kind(Comparison.of(queries, matrix, cutoff))
    method.prepare()
    monkeypatch.setattr(choosing, "cheaper_method", lambda *_: method)
    found = choosing.greatest_cosines(queries, matrix, cutoff, threads)
    return list(zip(found.queries(), found.documents, found.scores, strict=True))


@pytest.mark.parametrize("seed", range(30 * twins.ROUNDS))
def test_generated_rows_give_the_very_scores_of_brute_force(small_shares, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(sweeping, "_TILE", rng.choice([7, 100, 1000]))
    monkeypatch.setattr(sweeping, "_SPARE_CANDIDATES", rng.choice([1, 256]))
    monkeypatch.setattr(sweeping, "_MOST_COMMON_TERMS", rng.choice([3, 1000]))
    monkeypatch.setattr(sweeping, "_MOST_FIXED_POINT_TERMS", rng.choice([0, 1000]))
    monkeypatch.setattr(matches, "_MOST_MATCHES_AT_ONCE", rng.choice([50, 10_000]))
    queries = matrix = generated_rows(rng)
    if matrix.shape[0] > 1 and rng.random() < 0.4:
        cut = rng.integers(1, matrix.shape[0])
        queries, matrix = matrix[:cut], matrix[cut:]
    top = min(int(rng.choice([1, 5, 5, 500])), matrix.shape[0])
    cutoff = Cutoff(top, rng.choice([0, 0, 0.3, 0.9]), queries is matrix)
    expected = brute_force(queries, matrix, cutoff)
    for kind in (Pruning, Sweeping):
        threads = int(rng.integers(1, 4))
        assert found_by(kind, monkeypatch, queries, matrix, cutoff, threads) == expected


@pytest.mark.parametrize("terms", [2000, 2001, 30_000])
def test_long_rows_whose_cosines_differ_by_less_than_their_estimates_err(monkeypatch, terms):
    weights = 1 + np.random.default_rng(0).random((12, terms)) / 20
    matrix = normalize(scipy.sparse.csr_matrix(weights))
    cutoff = Cutoff(2, 0.0, True)
    expected = brute_force(matrix, matrix, cutoff)
    assert found_by(Sweeping, monkeypatch, matrix, matrix, cutoff) == expected


@pytest.mark.parametrize(
    ("texts", "floor", "kind"),
    [
        (generated.prose(2000, words=3000, longest=200), 0.0, Sweeping),
        ([f"user u{number} logged in from h{number}" for number in range(2000)], 0.0, Pruning),
        ([f"the w{number} of w{number + 1}" for number in range(20_000)], 0.9, Pruning),
    ],
    ids=["prose", "ties", "threshold"],
)
def test_the_method_suits_the_texts(texts, floor, kind):
    matrix = unit_rows(texts)
    assert isinstance(choosing.cheaper_method(matrix, matrix, Cutoff(5, floor, True)), kind)


@pytest.mark.parametrize("row", [np.ones(MOST_TERMS + 1), [1.0, -0.5]], ids=["long", "negative"])
def test_a_row_outside_the_error_bound_is_not_swept(row):
    matrix = normalize(scipy.sparse.csr_matrix([row, row]))
    assert isinstance(choosing.cheaper_method(matrix, matrix, Cutoff(1, 0.0, True)), Pruning)
