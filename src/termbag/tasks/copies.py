"""Finding the rows of a matrix that are equal."""

from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.strings.ragged import places_within


def first_copies(matrix: Any) -> tuple[Int64s, Int64s]:
    """For each row, the first row that equals it, and how many such rows come before it."""
    prints = matrix @ np.random.default_rng(0).random(matrix.shape[1])
    order = np.argsort(prints, kind="stable")
    _, starts, sizes = np.unique(prints[order], return_index=True, return_counts=True)
    firsts, earlier = np.empty_like(order), np.empty_like(order)
    firsts[order], earlier[order] = np.repeat(order[starts], sizes), places_within(sizes)
    copies = np.flatnonzero(earlier)
    differ = (matrix[copies] != matrix[firsts[copies]]).getnnz(axis=1) > 0
    unsure = np.flatnonzero(np.isin(firsts, firsts[copies[differ]]))  # only their prints were equal
    firsts[unsure], earlier[unsure] = unsure, 0
    return firsts, earlier
