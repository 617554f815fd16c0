"""How many of a term's uses speak for a whole group, and not just for a few of its documents."""

from typing import Any

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.kernels.keyness import CountRows, Spread, tally_spread
from termbag.strings.ragged import row_numbers, running_total

_STANDARD_ERRORS = 3  # with 2, a name that fills two books of three is still among the best


def shared_uses(by_document: Any, lengths: Int64s, codes: Int64s, by_group: Any) -> Floats:
    """Each count of `by_group`, less one document's excess or a margin for uneven use."""
    groups = by_group.shape[0]
    words = np.bincount(codes, lengths, groups)
    members = np.bincount(codes, lengths > 0, groups)
    shares = lengths / words.clip(1)[codes]
    concentration = np.bincount(codes, shares**2, groups).astype(np.float64)
    group_of_cell = row_numbers(by_group.indptr)
    # One use, or one document, cannot be uneven. Most n-grams are used once.
    cells = np.flatnonzero((by_group.data > 1) & (members > 1)[group_of_cell])
    places = np.full(by_group.nnz, -1)
    places[cells] = np.arange(len(cells))
    spread = Spread(*np.zeros((len(Spread._fields), len(cells))))
    tally_spread(
        _count_rows(by_document, lengths),
        _count_rows(by_group, words),
        np.argsort(codes, kind="stable"),
        running_total(np.bincount(codes, minlength=groups)),
        np.empty(by_group.shape[1], np.int64),
        places,
        spread,
    )
    counts = by_group.data[cells]
    group = group_of_cell[cells]
    in_every_member = spread.lowest * (spread.holders == members[group])
    certain = np.maximum(spread.holders, in_every_member)
    likely = np.maximum(certain, counts - _margin(counts, spread, concentration[group]))
    uses: Floats = by_group.data.copy()
    uses[cells] = np.minimum(likely, counts - spread.excess)
    return uses


def _margin(counts: Floats, spread: Spread, concentration: Floats) -> Floats:
    """Standard errors of each count, with documents as the sample, beyond what chance gives.

    `concentration` is the sum of the squares of the members' shares of their group's words.
    """
    # The sum of (a member's count - the group's count x its share) squared, multiplied out.
    deviations = spread.squares - 2 * counts * spread.products + counts**2 * concentration
    variance = deviations / (1 - concentration)
    margin: Floats = _STANDARD_ERRORS * np.sqrt((variance - counts).clip(0))
    return margin


def _count_rows(matrix: Any, lengths: Any) -> CountRows:
    offsets = matrix.indptr.astype(np.int64)
    terms = matrix.indices.astype(np.int32, copy=False)
    return CountRows(offsets, terms, matrix.data, lengths.astype(np.int64))
