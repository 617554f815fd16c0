"""Naive Bayes scaling: a term is stretched by how well it tells the classes apart."""

import math
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.kernels.svm import Block, count_terms_of_rows, scale_columns

_SMOOTHING = 0.6  # documents, shared between a class and the rest by their sizes
_POWER = 0.4


class Scaled(NamedTuple):
    """A block of features that is ready to learn from."""

    block: Block
    scales: Float32s  # what each term's weights were multiplied by
    squares: Floats  # each row's squared length


def _term_scales(block: Block, everywhere: Float32s, members: list[Int64s]) -> Float32s:
    """A power of each term's strongest log odds for or against any class."""
    total = float(everywhere.sum(dtype=np.float64))
    highest = np.ones_like(everywhere)
    lowest = np.ones_like(everywhere)
    for rows in members:
        inside = np.zeros_like(everywhere)
        count_terms_of_rows(block, rows, inside)
        np.minimum(inside, everywhere, out=inside)  # a trial passes over some of the terms
        share = float(inside.sum(dtype=np.float64)) / (total or 1)
        if 0 < share < 1:
            odds = (inside / share + _SMOOTHING) / (
                (everywhere - inside) / (1 - share) + _SMOOTHING
            )
            np.maximum(highest, odds, out=highest)
            np.minimum(lowest, odds, out=lowest)
    scales: Float32s = np.log(np.maximum(highest, 1 / lowest)) ** _POWER
    return scales


def scaled(
    matrix: Any, document_frequencies: Int64s, rows: Int64s, members: list[Int64s]
) -> Scaled:
    """Scale a float32 matrix in place. Only `rows`, and each class's `members`, have a say."""
    indices = matrix.indices.astype(np.int32, copy=False)
    block = Block(matrix.indptr.astype(np.int64), indices, matrix.data)
    scales = _term_scales(block, document_frequencies.astype(np.float32), members)
    squares = np.empty(matrix.shape[0])
    scale_columns(block, scales, squares)
    # Rows are brought to a typical length of 1, so that any weighting trains well.
    typical_length = math.sqrt(squares[rows].mean()) or 1.0
    matrix.data /= typical_length
    return Scaled(block, scales / typical_length, squares / typical_length**2)
