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


def ranges(offsets: NDArray[Any], rows: NDArray[Any]) -> tuple[Int64s, Int64s]:
    """The positions in some rows of a ragged array, and those rows' offsets end to end."""
    sizes = offsets[1:][rows] - offsets[rows]
    packed = running_total(sizes)
    return np.arange(packed[-1]) + np.repeat(offsets[rows] - packed[:-1], sizes), packed
