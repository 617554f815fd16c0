"""Non-negative matrix factorization under Kullback-Leibler loss, a row at a time.

A factor is a flat array with a row of `topics` numbers for each row, or each column, of the matrix.
"""

import numpy as np

from termbag.base.arrays import Float32s, Numbers
from termbag.kernels.jit.decorators import inline, kernel

# A share of its row. Below it a number could never grow back, and would soon be a slow subnormal.
FLOOR = 1e-6


@inline
def _add_gains(
    columns: Numbers, weights: Float32s, size: int, row: Float32s, other: Float32s, gains: Float32s
) -> None:
    """Credit each topic with the cells that it helps to predict."""
    topics = len(gains)
    for cell in range(size):
        column = other[columns[cell] * topics :]
        predicted = np.float32(0)
        for topic in range(topics):
            predicted += row[topic] * column[topic]
        if predicted > 0:
            ratio = weights[cell] / predicted
            for topic in range(topics):
                gains[topic] += ratio * column[topic]


@inline
def _apply_gains(row: Float32s, gains: Float32s) -> None:
    """Multiply the row by the gains, and clear them."""
    total = np.float32(0)
    for topic in range(len(gains)):
        row[topic] *= gains[topic]
        total += row[topic]
        gains[topic] = 0
    for topic in range(len(gains)):
        row[topic] = max(row[topic], FLOOR * total)


@kernel
def update_factor(
    indptr: Numbers, indices: Numbers, weights: Float32s, own: Float32s, other: Float32s,
    steps: int, gains: Float32s,
) -> None:  # fmt: skip
    """Take multiplicative steps on `own`, the factor of a CSR matrix's rows, with `other` fixed.

    `gains` is work space: a zero for each topic.
    """
    for number in range(len(indptr) - 1):
        start = indptr[number]
        size = indptr[number + 1] - start
        row = own[number * len(gains) :]
        for _ in range(steps):
            _add_gains(indices[start:], weights[start:], size, row, other, gains)
            _apply_gains(row, gains)
