"""Ragged arrays: rows of any length laid end to end, with offsets that say where each starts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s


def running_total(sizes: NDArray[Any]) -> Int64s:
    """Offsets from sizes: 0, then each cumulative sum."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=offsets[1:])
    return offsets


def positions_within(sizes: NDArray[Any]) -> Int64s:
    """0, 1, 2 and so on, starting again for each size."""
    offsets = running_total(sizes)
    return np.arange(offsets[-1]) - offsets[:-1].repeat(sizes)


def positions_in(starts: NDArray[Any], sizes: NDArray[Any]) -> Int64s:
    """Every position in some spans, one span after another."""
    positions: Int64s = starts.repeat(sizes) + positions_within(sizes)
    return positions


def row_numbers(offsets: NDArray[Any]) -> Int64s:
    """The row of every item."""
    return np.arange(len(offsets) - 1).repeat(np.diff(offsets))


def rows_of(offsets: Int64s, places: Int64s) -> Int64s:
    """The row that holds each of some places, which are in order."""
    if len(places) < len(offsets):
        return offsets.searchsorted(places, "right") - 1
    return row_numbers(places.searchsorted(offsets))


def runs(values: NDArray[Any]) -> tuple[Int64s, Int64s]:
    """Where each run of equal values starts, and the number of each value's run."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return np.flatnonzero(is_first), is_first.cumsum() - 1


def ranges(offsets: NDArray[Any], rows: NDArray[Any]) -> tuple[Int64s, Int64s]:
    """The positions in some rows of a ragged array, and those rows' offsets end to end."""
    sizes = offsets[1:][rows] - offsets[rows]
    packed = running_total(sizes)
    return np.arange(packed[-1]) + np.repeat(offsets[rows] - packed[:-1], sizes), packed
