"""The one weighting: tf times idf, then a norm, a row at a time."""

import math
from typing import NamedTuple

from termbag.base.arrays import Floats, Int64s, Numbers
from termbag.kernels.jit.decorators import built_for, inline, kernel

COUNT, BINARY, RELATIVE, LOG, DOUBLE_LOG, AUGMENTED, LOG_AVERAGE, BM25 = range(8)
NO_NORM, L1, L2, UNIQUE, CHARACTERS = range(5)


class Formula(NamedTuple):
    """A weighting scheme, with all that it has learned from the corpus."""

    tf: int
    norm: int
    idf: Floats  # empty for none
    term_sizes: Floats  # only for the CHARACTERS norm
    logs: Floats  # ln(0), ln(1), ...: most counts are small
    log_scale: float  # turns ln into the logarithm of the tf's base
    pivot: float  # a row is divided by (1 - slope) * pivot + slope * norm
    slope: float
    k1: float
    b: float
    mean_length: float


@inline
def _ln(count: float, logs: Floats) -> float:
    if 0 < count < len(logs) and count == int(count):
        return float(logs[int(count)])
    return math.log(count)


@inline
def _term_frequencies(
    formula: Formula, counts: Numbers, size: int, length: int, row: Floats
) -> None:
    tf = formula.tf
    if tf == BINARY:
        for at in range(size):
            row[at] = 1.0
    elif tf == RELATIVE:
        for at in range(size):
            row[at] = counts[at] / length
    elif tf == BM25:
        damping = formula.k1 * (1 - formula.b + formula.b * length / formula.mean_length)
        for at in range(size):
            row[at] = counts[at] / (counts[at] + damping)
    elif tf == AUGMENTED:
        most = 0.0
        for at in range(size):
            most = max(most, counts[at])
        for at in range(size):
            row[at] = 0.5 + 0.5 * counts[at] / most
    else:
        scale = formula.log_scale
        total = 0.0
        for at in range(size):
            row[at] = 1 + scale * _ln(counts[at], formula.logs)
            total += counts[at]
        if tf == DOUBLE_LOG:
            for at in range(size):
                row[at] = 1 + scale * math.log(row[at])
        elif tf == LOG_AVERAGE:
            average = 1 + scale * math.log(total / size)
            for at in range(size):
                row[at] /= average


@inline
def _times_idf(tf: Numbers, idf: Floats, indices: Numbers, size: int, row: Floats) -> float:
    """Return the row's sum of squares too, which costs nothing while each idf is fetched."""
    squares = 0.0
    for at in range(size):
        row[at] = weight = tf[at] * (idf[indices[at]] if len(idf) else 1.0)
        squares += weight * weight
    return squares


@inline
def _other_norm(
    formula: Formula, indices: Numbers, counts: Numbers, size: int, row: Floats
) -> float:
    total = 0.0
    if formula.norm == L1:
        for at in range(size):
            total += abs(row[at])
    elif formula.norm == UNIQUE:
        for at in range(size):
            total += row[at] != 0
    else:
        for at in range(size):
            total += counts[at] * formula.term_sizes[indices[at]]
    return total


@kernel
@built_for(
    "int32 int32 int32 int64",
    "int32 int32 int32 float32",
    "int32 int32 int32 float64",
    "int32 int32 int64 int64",
    "int32 int32 int64 float64",
    "int32 int32 float32 float32",
    "int32 int32 float64 float64",
    "int64 int64 int32 float64",
)
def weigh_rows(
    formula: Formula, indptr: Numbers, indices: Numbers, counts: Numbers, lengths: Int64s,
    row: Floats, weights: Numbers,
) -> None:  # fmt: skip
    """Turn the counts of a CSR matrix into `weights`.

    `row` is work space for the longest row. `lengths` is read only by RELATIVE and BM25.
    """
    for text in range(len(indptr) - 1):
        start = indptr[text]
        size = indptr[text + 1] - start
        row_indices = indices[start:]
        row_counts = counts[start:]
        if formula.tf == COUNT:
            squares = _times_idf(row_counts, formula.idf, row_indices, size, row)
        else:
            _term_frequencies(formula, row_counts, size, lengths[text] if len(lengths) else 0, row)
            squares = _times_idf(row, formula.idf, row_indices, size, row)
        divisor = 1.0
        if formula.norm != NO_NORM:
            if formula.norm == L2:
                norm = math.sqrt(squares)
            else:
                norm = _other_norm(formula, row_indices, row_counts, size, row)
            divisor = (1 - formula.slope) * formula.pivot + formula.slope * norm
        if divisor == 0:
            divisor = 1.0
        for at in range(size):
            weights[start + at] = row[at] / divisor
