"""Finding the rows of a matrix that are equal."""

from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.strings.ragged import positions_within


def first_copies(matrix: Any) -> tuple[Int64s, Int64s]:
    """For each row, the first row that equals it, and how many such rows come before it."""
    fingerprints = matrix @ np.random.default_rng(0).random(matrix.shape[1])
    order = np.argsort(fingerprints, kind="stable")
    _, starts, sizes = np.unique(fingerprints[order], return_index=True, return_counts=True)
    firsts = np.empty_like(order)
    earlier = np.empty_like(order)
    firsts[order] = np.repeat(order[starts], sizes)
    earlier[order] = positions_within(sizes)
    copies = np.flatnonzero(earlier)
    differ = (matrix[copies] != matrix[firsts[copies]]).getnnz(axis=1) > 0
    # Of these, only the fingerprints were equal.
    unsure = np.flatnonzero(np.isin(firsts, firsts[copies[differ]]))
    firsts[unsure] = unsure
    earlier[unsure] = 0
    return firsts, earlier


def emptied(matrix: Any, rows: np.ndarray) -> Any:
    if not rows.any():
        return matrix
    thinned = matrix.copy()
    thinned.data[np.repeat(rows, np.diff(matrix.indptr))] = 0
    thinned.eliminate_zeros()
    return thinned
