"""A first guess at topics: spherical k-means on a small SVD.

Short texts share few words. The SVD brings together those whose words keep the same company.
"""

from typing import Any

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.vectorizing.contents import membership

_MOST_SPARE_DIMENSIONS = 8  # beyond one for each cluster
_OVERSAMPLING = 6
_POWER_STEPS = 6
_NEGLIGIBLE = 1e-10  # an eigenvalue, as a share of the largest
_POINTS_TO_CLUSTER = 5000
_POINTS_PER_CLUSTER = 20
_MOST_RESTARTS = 10
_CLUSTERS_OF_ALL_RESTARTS = 500  # among many clusters, the luck of the starts evens out
_MOST_STEPS = 20


def unit_length(rows: Floats) -> Floats:
    """The rows at length 1. One of zeros stays."""
    scaled: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
    return scaled


def sample_of(rows: Int64s, most: int) -> Int64s:
    """At most so many of the rows, in order, and always the same."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def _principal_axes(vectors: Floats) -> tuple[Floats, Floats]:
    """The singular values, largest first, and the right singular vectors as columns."""
    squares, axes = np.linalg.eigh(vectors.T @ vectors)
    kept = np.flatnonzero(squares > _NEGLIGIBLE * squares[-1])[::-1]
    return np.sqrt(squares[kept]), axes[:, kept]


def _embedding(matrix: Any, dimensions: int) -> Floats:
    """Each row's place in a truncated SVD, found by randomized power iteration."""
    rng = np.random.default_rng(0)
    basis = rng.standard_normal((matrix.shape[0], dimensions + _OVERSAMPLING))
    for _ in range(_POWER_STEPS):
        basis = (matrix @ (matrix.T @ basis.astype(np.float32))).astype(np.float64)
        lengths, axes = _principal_axes(basis)
        basis = basis @ (axes / lengths)
    lengths, axes = _principal_axes((matrix.T @ basis.astype(np.float32)).astype(np.float64))
    return basis @ (axes * lengths)[:, :dimensions]


def _first_centres(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: each is the best of a few points that lie far from those before it."""
    tries = 2 + int(np.log(count))
    distances = np.full(len(points), 2.0)
    chosen = []
    for _ in range(count):
        odds = distances.clip(1e-12)
        candidates = rng.choice(len(points), tries, p=odds / odds.sum())
        outcomes = np.minimum(distances, 1 - points[candidates] @ points.T)
        best = outcomes.sum(1).argmin()
        chosen.append(candidates[best])
        distances = outcomes[best]
    return points[chosen]


def _k_means(points: Floats, count: int, seed: int) -> tuple[float, Floats]:
    """The points' total cosine with their centres, and the centres."""
    centres = _first_centres(points, count, np.random.default_rng(seed))
    nearest = (points @ centres.T).argmax(1)
    for _ in range(_MOST_STEPS):
        sums = membership(nearest, count) @ points
        centres = unit_length(sums)
        before = nearest
        nearest = (points @ centres.T).argmax(1)
        if np.array_equal(nearest, before):
            break
    return float(np.linalg.norm(sums, axis=1).sum()), centres


def clusters(matrix: Any, count: int) -> Int64s:
    """The cluster of each row of a matrix whose rows have length 1."""
    dimensions = count + min(count, _MOST_SPARE_DIMENSIONS)
    points = unit_length(_embedding(matrix, dimensions))
    most = max(_POINTS_TO_CLUSTER, _POINTS_PER_CLUSTER * count)
    sample = points[sample_of(np.arange(len(points)), most)]
    restarts = min(_MOST_RESTARTS, max(1, _CLUSTERS_OF_ALL_RESTARTS // count))
    runs = [_k_means(sample, count, seed) for seed in range(restarts)]
    # Rounded, so that the last bits of a sum do not choose between equal runs.
    _, centres = max(runs, key=lambda run: round(run[0], 6))
    nearest: Int64s = (points @ centres.T).argmax(1)
    return nearest
