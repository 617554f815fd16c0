"""Keyness: how much more often a group uses a term than the other groups do."""

from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.counting.rows import Rows
from termbag.kernels.keyness import CountRows, largest_excess
from termbag.strings.ragged import running_total
from termbag.tasks.ranking import positive_part
from termbag.vectorizing.contents import membership


class Keyness(NamedTuple):
    """Two matrices with a row for each group and a column for each term."""

    scores: Any  # only where the term is commoner than elsewhere
    counts: Any


def keyness(rows: Rows, codes: Int64s, groups: int) -> Keyness:
    """The log-likelihood ratio of each term's rate in each group, against its rate elsewhere.

    A name that fills one book says nothing of the others in its group. So the document that most
    exceeds the rate of the rest of its group counts only as much as that rate predicts.
    """
    members = membership(codes, groups)
    by_document = rows.matrix(rows.counts.astype(np.float64))
    counts = (members @ by_document).sorted_indices()
    lengths = members @ rows.lengths
    excess = np.zeros(counts.nnz)
    largest_excess(
        _count_rows(by_document, rows.lengths),
        _count_rows(counts, lengths),
        np.argsort(codes, kind="stable"),
        running_total(np.bincount(codes, minlength=groups)),
        np.empty(rows.width, np.int64),
        excess,
    )
    elsewhere = np.bincount(counts.indices, counts.data)[counts.indices] - counts.data
    words = lengths.repeat(np.diff(counts.indptr)).astype(np.float64)
    scores = counts.copy()
    scores.data = _log_likelihood(counts.data - excess, words, elsewhere, lengths.sum() - words)
    return Keyness(positive_part(scores), counts)


def _count_rows(matrix: Any, lengths: Int64s) -> CountRows:
    offsets = matrix.indptr.astype(np.int64)
    terms = matrix.indices.astype(np.int32, copy=False)
    return CountRows(offsets, terms, matrix.data, lengths.astype(np.int64))


def _log_likelihood(
    inside: Floats, words_inside: Floats, outside: Floats, words_outside: Floats
) -> Floats:
    """G squared, or 0 where the rate inside is not the higher."""
    rate = (inside + outside) / (words_inside + words_outside)
    total = np.zeros(len(inside))
    for observed, words in ((inside, words_inside), (outside, words_outside)):
        ratio = np.divide(observed, rate * words, out=np.ones(len(rate)), where=observed > 0)
        total += observed * np.log(ratio)
    return 2 * total * (inside * words_outside > outside * words_inside)


def cells_of(counts: Any, groups: Int64s, terms: Any) -> Int64s:
    """Each group's count of the term beside it."""
    if not len(groups):  # SciPy would give an empty matrix
        return np.zeros(0, np.int64)
    return np.asarray(counts[groups, terms], np.int64).ravel()
