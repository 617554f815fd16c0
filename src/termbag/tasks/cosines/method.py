"""What the two methods of finding the greatest cosines have in common."""

from typing import NamedTuple, Protocol

import numpy as np

from termbag.base.arrays import Int64s
from termbag.kernels.cosines import Cutoff
from termbag.kernels.heap import Ranking
from termbag.kernels.postings import SparseRows


class Progress(NamedTuple):
    """What one call of a method did."""

    queries: int
    matches: int
    cost: float  # roughly in nanoseconds, but counted, so that it never varies


class Method(Protocol):
    """Documents, made ready to be compared with queries from any thread."""

    together: int  # how many queries it answers for nearly the price of one

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        """Answer some queries from `first` on: no more than `found` and `sizes` have room for."""


def longest(rows: SparseRows, first: int, count: int) -> int:
    """The most terms in any of some consecutive rows."""
    return int(np.diff(rows.offsets[first : first + count + 1]).max(initial=0))
