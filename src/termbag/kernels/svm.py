"""Linear support vector machines, by dual coordinate descent (Hsieh and others, 2008).

The loss is the squared hinge. A row has a dual variable for each class, and a class's weights are
the sum of the rows, each times its dual and its sign. One visit to a row serves several classes,
one in each lane. A row's features are in two blocks, and a constant 1 stands for the bias.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Float32s, Floats, Int32s, Int64s
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.lanes import add_multiples, add_products


class Block(NamedTuple):
    """Some of the features, as a CSR matrix."""

    indptr: Int64s
    indices: Int32s
    values: Float32s


class Machines(NamedTuple):
    """The state of a few classes. Each array has a lane for each, after any other axis."""

    first_weights: Float32s  # for each term of the first block
    second_weights: Float32s
    biases: Float32s
    duals: Float32s  # for each row
    is_member: Bytes  # for each row
    ridges: Floats  # 1 / (2 cost): that of the other rows, and then that of the members
    gains: Floats  # how far the dual objective has risen
    scratch: Float32s


@inline
def _add_margins(block: Block, row: int, weights: Float32s, margins: Float32s) -> None:
    start = block.indptr[row]
    cells = block.indptr[row + 1] - start
    add_products(block.indices[start:], block.values[start:], cells, weights, len(margins), margins)


@inline
def _add_row(block: Block, row: int, weights: Float32s, steps: Float32s) -> None:
    start = block.indptr[row]
    cells = block.indptr[row + 1] - start
    add_multiples(block.indices[start:], block.values[start:], cells, weights, len(steps), steps)


@kernel
def descend(
    first: Block, second: Block, squares: Floats, rows: Int64s, machines: Machines, slack: float
) -> int:
    """Give each of the rows in turn its best duals. `squares` has each row's squared length.

    Rows that are beyond the margin by more than `slack` for every class are dropped from `rows`.
    Return how many are left.
    """
    lanes = len(machines.biases)
    margins = steps = machines.scratch  # each lane's step takes the place of its margin
    kept = 0
    for at in range(len(rows)):
        row = rows[at]
        for lane in range(lanes):
            margins[lane] = machines.biases[lane]
        _add_margins(first, row, machines.first_weights, margins)
        _add_margins(second, row, machines.second_weights, margins)
        duals = machines.duals[row * lanes :]
        has_moved = False
        is_near = False
        for lane in range(lanes):
            is_member = machines.is_member[row * lanes + lane]
            sign = 2.0 * is_member - 1.0
            ridge = machines.ridges[is_member * lanes + lane]
            gradient = sign * margins[lane] - 1.0 + ridge * duals[lane]
            curvature = squares[row] + 1.0 + ridge
            change = max(-gradient / curvature, -duals[lane])
            duals[lane] += change
            steps[lane] = sign * change
            machines.biases[lane] += sign * change
            machines.gains[lane] -= change * (gradient + 0.5 * curvature * change)
            has_moved |= change != 0
            is_near |= gradient < slack
        if has_moved:
            _add_row(first, row, machines.first_weights, steps)
            _add_row(second, row, machines.second_weights, steps)
        rows[kept] = row
        kept += has_moved or is_near
    return kept


@kernel
def scale_columns(block: Block, scales: Float32s, squares: Floats) -> None:
    """Multiply each cell by its term's scale, and write each row's squared length."""
    for row in range(len(squares)):
        total = 0.0
        for cell in range(block.indptr[row], block.indptr[row + 1]):
            block.values[cell] = value = block.values[cell] * scales[block.indices[cell]]
            total += value * value
        squares[row] = total


@kernel
def count_terms_of_rows(block: Block, rows: Int64s, document_frequencies: Float32s) -> None:
    """Add 1 for each of the rows that holds a term."""
    for at in range(len(rows)):
        for cell in range(block.indptr[rows[at]], block.indptr[rows[at] + 1]):
            document_frequencies[block.indices[cell]] += 1
