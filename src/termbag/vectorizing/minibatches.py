"""Dense batches of rows, for training a neural network."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from termbag.base.checks import checked, whole
from termbag.base.limits import MOST_DENSE_CELLS_IN_MEMORY
from termbag.errors import SettingError

Block = tuple[Any, NDArray[np.int64] | None]  # a CSR matrix, and its rows' labels


class Minibatch(NamedTuple):
    features: NDArray[np.float32]
    labels: NDArray[np.int64] | None


def _dense(block: Block, start: int, size: int) -> Minibatch:
    matrix, labels = block[0][start : start + size], block[1]
    if matrix.shape[0] * matrix.shape[1] > MOST_DENSE_CELLS_IN_MEMORY:
        raise SettingError(
            f"A batch of {matrix.shape[0]:,} rows and {matrix.shape[1]:,} terms is past the limit "
            f"of {MOST_DENSE_CELLS_IN_MEMORY:,} cells. Use a smaller size, or max_terms=N."
        )
    features = matrix.astype(np.float32).toarray()
    return Minibatch(features, None if labels is None else labels[start : start + size])


def minibatches(blocks: Iterable[Block], size: int) -> Iterator[Minibatch]:
    """Recut blocks of rows into batches of `size`. Only the last may be smaller."""
    size = checked("size", size, whole())
    left: Block | None = None
    for block in blocks:
        if left is not None:
            labels = None if left[1] is None or block[1] is None else np.append(left[1], block[1])
            block = scipy.sparse.vstack([left[0], block[0]], "csr"), labels
        full = block[0].shape[0] // size * size
        yield from (_dense(block, start, size) for start in range(0, full, size))
        left = block[0][full:], None if block[1] is None else block[1][full:]
    if left is not None and left[0].shape[0]:
        yield _dense(left, 0, size)
