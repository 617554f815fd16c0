"""Dense batches of rows, for training a neural network."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.checks import checked, whole
from termbag.base.limits import MOST_DENSE_CELLS_IN_MEMORY
from termbag.errors import SettingError


class Block(NamedTuple):
    """Some rows of a CSR matrix, and their encoded labels."""

    matrix: Any
    labels: NDArray[np.int64] | None

    def take(self, rows: slice | NDArray[np.int64]) -> "Block":
        return Block(self.matrix[rows], None if self.labels is None else self.labels[rows])

    def followed_by(self, other: "Block") -> "Block":
        matrix = scipy.sparse.vstack([self.matrix, other.matrix], "csr")
        if self.labels is None or other.labels is None:
            return Block(matrix, None)
        return Block(matrix, np.append(self.labels, other.labels))


class Minibatch(NamedTuple):
    """Dense rows, and their encoded labels."""

    features: NDArray[np.float32]
    labels: NDArray[np.int64] | None


def _dense(block: Block) -> Minibatch:
    matrix, labels = block
    if matrix.shape[0] * matrix.shape[1] > MOST_DENSE_CELLS_IN_MEMORY:
        raise SettingError(
            f"A batch of {matrix.shape[0]:,} rows and {matrix.shape[1]:,} terms is past the limit "
            f"of {MOST_DENSE_CELLS_IN_MEMORY:,} cells. Use a smaller size, or max_terms=N."
        )
    features = matrix.astype(np.float32).toarray()
    return Minibatch(features, labels)


def minibatches(blocks: Iterable[Block], size: int) -> Iterator[Minibatch]:
    """Recut blocks of rows into batches of `size`. Only the last may be smaller."""
    size = checked("size", size, whole())
    left: Block | None = None
    for block in blocks:
        if left is not None:
            block = left.followed_by(block)
        full = block.matrix.shape[0] // size * size
        for start in range(0, full, size):
            yield _dense(block.take(slice(start, start + size)))
        left = block.take(slice(full, None))
    if left is not None and left.matrix.shape[0]:
        yield _dense(left)
