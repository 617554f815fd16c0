"""Keyness: how much more often a group uses a term than the other groups do."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.counting.rows import Rows
from termbag.tasks.keywords.evenness import shared_uses
from termbag.tasks.ranking import positive_part
from termbag.vectorizing.contents import membership

_FALSE_ALARMS = 0.05  # how often groups that were drawn at random may seem to differ


class Keyness(NamedTuple):
    """Two matrices with a row for each group and a column for each term."""

    scores: Any  # only where the term is commoner than elsewhere
    counts: Any  # CSC, in which a cell is found among a term's few groups


def keyness(rows: Rows, codes: Int64s, groups: int) -> Keyness:
    """The log-likelihood ratio of each term's rate in each group, against its rate elsewhere.

    A name that fills a book or two says nothing of the others in its group, so only the uses that
    the group shares are scored.
    """
    members = membership(codes, groups)
    by_document = rows.matrix(rows.counts.astype(np.float64))
    by_term = (members @ by_document).tocsc()
    counts = by_term.tocsr()  # the terms are then in order, sooner than by sorting
    lengths = members @ rows.lengths
    inside = shared_uses(by_document, rows.lengths, codes, counts)
    elsewhere = np.bincount(counts.indices, counts.data)[counts.indices] - counts.data
    words = lengths.repeat(np.diff(counts.indptr)).astype(np.float64)
    scores = counts.copy()
    scores.data = _log_likelihood(inside, words, elsewhere, lengths.sum() - words)
    return Keyness(positive_part(scores), by_term)


def groups_within_chance(found: Keyness) -> Int64s:
    """The groups that have keywords, but none that chance could not give among so many.

    The root of a score is about normal. Bonferroni's bound allows for each term in each group.
    """
    groups, terms = found.scores.shape
    least = NormalDist().inv_cdf(_FALSE_ALARMS / max(groups * terms, 1)) ** 2
    offsets = found.scores.indptr
    beyond_chance = np.diff(np.flatnonzero(found.scores.data >= least).searchsorted(offsets))
    return np.flatnonzero((np.diff(offsets) > 0) & (beyond_chance == 0))


def _log_likelihood(
    inside: Floats, words_inside: Floats, outside: Floats, words_outside: Floats
) -> Floats:
    """G squared, or 0 where the rate inside is not the higher.

    As is usual for keyness, it has the term's two cells, and not the four of a collocation's.
    """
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
