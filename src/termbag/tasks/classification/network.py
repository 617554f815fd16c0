"""A trained network, and running it with NumPy. A linear model is one layer."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.base.threads import even_ranges

CELLS_AT_ONCE = 1 << 22


class Layer(NamedTuple):
    weights: Float32s  # inputs by outputs
    biases: Float32s

    def for_two_classes(self) -> Self:
        """Two classes are learned as one margin, which is the lead of the second."""
        halves = np.array([-0.5, 0.5], np.float32)
        return type(self)(self.weights * halves, self.biases * halves)


class Network(NamedTuple):
    """Its inputs are the columns of one or more float32 matrices, side by side."""

    output: Layer
    hidden: Layer | None = None  # with ReLU

    @property
    def first(self) -> Layer:
        return self.hidden or self.output

    def _first_outputs(self, matrices: Sequence[Any]) -> NDArray[Any]:
        outputs = self.first.biases
        start = 0
        for matrix in matrices:
            stop = start + matrix.shape[1]
            outputs = outputs + matrix @ self.first.weights[start:stop]
            start = stop
        return outputs

    def margins(self, matrices: Sequence[Any]) -> Floats:
        values = self._first_outputs(matrices)
        if self.hidden is not None:
            values = values.clip(0) @ self.output.weights + self.output.biases
        return values.astype(np.float64)

    def margins_in_parts(self, matrices: Sequence[Any]) -> Iterator[tuple[slice, Floats]]:
        """Some rows at a time, since all rows by all classes may not fit in memory."""
        height = matrices[0].shape[0]
        step = max(CELLS_AT_ONCE // len(self.output.biases), 1)
        if height <= step:
            yield slice(None), self.margins(matrices)
            return
        for start in range(0, height, step):
            rows = slice(start, start + step)
            yield rows, self.margins([matrix[rows] for matrix in matrices])

    def evidence(self, matrix: Any, chosen: Int64s, rivals: Int64s | None) -> Any:
        """What each cell of the first matrix adds to the chosen class, less any rival's gain.

        This is exact for a linear model, and for a neural one given which of its units are active.
        """
        shares = matrix.astype(np.float64)
        weights = self.first.weights
        pieces = matrix.nnz * (weights.shape[1] if self.hidden else 1) // CELLS_AT_ONCE + 1
        for start, stop in even_ranges(matrix.indptr, pieces):
            cells = slice(matrix.indptr[start], matrix.indptr[stop])
            rows = np.arange(start, stop).repeat(np.diff(matrix.indptr[start : stop + 1]))
            terms = matrix.indices[cells]
            if self.hidden is None:
                lead = weights[terms, chosen[rows]]
                if rivals is not None:
                    lead -= weights[terms, rivals[rows]]
                shares.data[cells] *= lead
            else:
                lead = self.output.weights.T[chosen[start:stop]]
                if rivals is not None:
                    lead -= self.output.weights.T[rivals[start:stop]]
                lead *= self._first_outputs([matrix[start:stop]]) > 0
                shares.data[cells] *= np.einsum("ij,ij->i", weights[terms], lead[rows - start])
        return shares
