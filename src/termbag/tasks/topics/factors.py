"""Topics as a non-negative factorization under Kullback-Leibler loss, which is also called pLSA.

The matrix is about `amounts @ weights.T`. `amounts` has a row for each document and `weights` one
for each term. Both have a column for each topic, and each column of `weights` sums to 1.
"""

from typing import Any

import numpy as np
import scipy

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.kernels.factors import update_factor
from termbag.tasks.topics.clustering import clusters, sample_of, unit_length

MOST_TO_LEARN_FROM = 30_000
_ROUNDS = 15
_DOUBT = 0.5  # the part of a document that starts spread over all topics, and not in its cluster
# So much of the whole corpus is mixed into each topic, lest one rare word decide a document.
_SMOOTHING = 0.25
_MIXING_STEPS = 8  # a saved model's answers depend on this and the next
_SMALLEST_SHARE = 0.001


def _update(matrix: Any, own: Float32s, other: Float32s, steps: int, threads: int | None) -> None:
    """Improve `own` in place. No row depends on another, so the threads change nothing."""
    topics = own.shape[1]

    def update(rows: tuple[int, int]) -> None:
        start, stop = rows
        cells = matrix.indptr[start : stop + 1], matrix.indices, matrix.data
        gains = np.zeros(topics, np.float32)
        update_factor(*cells, own[start:stop].ravel(), other.ravel(), steps, gains)

    shares = share_count(matrix.nnz * topics * steps, threads)
    in_parallel(update, even_ranges(matrix.indptr, shares), shares)


def with_unit_rows(matrix: Any) -> Any:
    """A CSR matrix with its rows at length 1."""
    lengths = np.sqrt(matrix.power(2) @ np.ones(matrix.shape[1], matrix.dtype))
    scaled = matrix.data / lengths.repeat(np.diff(matrix.indptr))
    return scipy.sparse.csr_matrix((scaled, matrix.indices, matrix.indptr), matrix.shape)


def _first_amounts(cluster_of: Int64s, count: int) -> Float32s:
    """The doubt is spread by the clusters' sizes, so that it does not swamp a small one."""
    sizes = np.bincount(cluster_of, minlength=count).clip(1)
    by_cluster = (1 - _DOUBT) * np.eye(count) + _DOUBT * sizes / sizes.sum()
    amounts: Float32s = by_cluster.astype(np.float32)[cluster_of]
    return amounts


def learn_weights(matrix: Any, count: int, threads: int | None) -> Float32s:
    """Each term's weight in each of `count` topics, from a CSR matrix of float32."""
    by_document = matrix[sample_of(np.flatnonzero(np.diff(matrix.indptr)), MOST_TO_LEARN_FROM)]
    by_term = by_document.T.tocsr()
    amounts = _first_amounts(clusters(with_unit_rows(by_document), count), count)
    weights = np.ones((matrix.shape[1], count), np.float32)
    term_totals = by_term @ np.ones(by_term.shape[1], np.float32)
    background = _SMOOTHING * term_totals[:, None] / term_totals.sum()
    for _ in range(_ROUNDS):
        _update(by_term, weights, amounts, 1, threads)
        weights += background * weights.sum(0)
        weights /= weights.sum(0)
        _update(by_document, amounts, weights, 1, threads)
    return weights


def mixes(matrix: Any, weights: Float32s, threads: int | None) -> Floats:
    """Each document's share of each topic. A row sums to 1, or to 0 if no topic has its terms."""
    amounts = np.ones((matrix.shape[0], weights.shape[1]), np.float32)
    _update(matrix, amounts, weights, _MIXING_STEPS, threads)
    mix = amounts.astype(np.float64)
    mix[mix < _SMALLEST_SHARE * mix.sum(1, keepdims=True)] = 0
    mix /= mix.sum(1, keepdims=True).clip(1e-300)
    return mix


def typicality(unit_rows: Any, weights: Float32s, mix: Floats) -> Floats:
    """How well each document stands for each topic: their cosine, times its share of the topic."""
    directions = unit_length(weights.T.astype(np.float64)).T.astype(np.float32)
    scores: Floats = mix * (unit_rows @ directions)
    return scores
