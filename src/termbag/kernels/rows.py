"""From cells to the sorted rows of a CSR matrix.

A cell is sorted as one key: | its column | its count: COUNT_BITS |. A signed column, as
scikit-learn hashes them, is twice the column plus one for a term that counts negatively. Short rows
are sorted side by side in one block, which is then written out by vectors.
"""

from termbag.base.arrays import Int32s, Int64s, Numbers
from termbag.kernels.cells import COUNT_BITS, FULL_CELL, Cells
from termbag.kernels.jit.decorators import built_for, inline, kernel
from termbag.kernels.jit.instructions import choose
from termbag.kernels.sorting import sort_by_high_bits

BLOCK_KEYS = 1024  # a block ends with the row that takes it to this many
NO_COLUMN = -1


@kernel
def differences(offsets: Int64s, sizes: Int64s) -> None:
    """Write the size of each row."""
    for row in range(len(offsets) - 1):
        sizes[row] = offsets[row + 1] - offsets[row]


@kernel
def longest_row(offsets: Numbers) -> int:
    """The size of the longest row, or 0 if there is none."""
    longest = 0
    for row in range(len(offsets) - 1):
        longest = max(longest, offsets[row + 1] - offsets[row])
    return longest


@inline
def cell_key(column: int, count: int) -> int:
    """The key by which a cell is sorted."""
    return (column & 0xFFFFFFFF) << COUNT_BITS | count  # a signed column may use all 32 bits


@inline
def _sort_row(cells: Cells, text: int, columns: Int32s, drops: bool, keys: Numbers) -> int:
    """Write the sorted keys of the cells that have a column. Return how many."""
    start = cells.offsets[text]
    ids = cells.ids[start:]
    counts = cells.counts[start:]
    size = cells.offsets[text + 1] - start
    if drops:
        kept = 0
        for cell in range(size):
            column = columns[ids[cell]]
            keys[kept] = cell_key(column, counts[cell])
            kept += column != NO_COLUMN
        size = kept
    else:  # twice as quick, since no store waits for a load
        for cell in range(size):
            keys[cell] = cell_key(columns[ids[cell]], counts[cell])
    sort_by_high_bits(keys, size, COUNT_BITS)
    return int(size)


@inline
def _repeats_a_column(keys: Numbers, size: int) -> bool:
    repeats = False
    for at in range(1, size):
        repeats |= keys[at] ^ keys[at - 1] <= FULL_CELL
    return repeats


@inline
def add_up_row(keys: Numbers, size: int, signed: bool, indices: Numbers, counts: Numbers) -> int:
    """Write a row whose keys may share a column. Return how many cells it has."""
    cell = previous = -1
    count = 0
    for at in range(size):
        column = keys[at] >> COUNT_BITS
        amount = keys[at] & FULL_CELL
        amount = choose(column & signed != 0, -amount, amount)
        column >>= signed
        cell += column != previous
        count = choose(column != previous, 0, count) + amount
        indices[cell] = previous = column
        counts[cell] = count
    return cell + 1


@kernel
@built_for(
    "uint32 int32 int32 int32",
    "uint32 int32 int32 int64",
    "uint32 int32 int32 float32",
    "uint32 int32 int32 float64",
    "uint32 int64 int64 int32",
    "uint64 int32 int32 int32",
    "uint64 int32 int32 float64",
)
def fill_rows(
    cells: Cells, columns: Int32s, drops: bool, signed: bool, keys: Numbers, end: int,
    row_ends: Numbers, indices: Numbers, counts: Numbers,
) -> int:  # fmt: skip
    """Write a sorted row for each text, from the cell `end` on. Return the cell after the last.

    `columns` gives each id's column, which may be NO_COLUMN if it `drops` some. `keys` has room
    for BLOCK_KEYS, and to sort the longest row.
    """
    last = 0
    while last < len(row_ends):
        first = last
        size = 0
        while last < len(row_ends) and size < BLOCK_KEYS:
            size += _sort_row(cells, last, columns, drops, keys[size:])
            row_ends[last] = end + size
            last += 1
        if signed or _repeats_a_column(keys, size):
            block_start = end
            start = 0
            for text in range(first, last):
                stop = row_ends[text] - block_start
                end += add_up_row(keys[start:], stop - start, signed, indices[end:], counts[end:])
                row_ends[text] = end
                start = stop
        else:
            for at in range(size):
                indices[end + at] = keys[at] >> COUNT_BITS
                counts[end + at] = keys[at] & FULL_CELL
            end += size
    return end


@kernel
@built_for("int32 int32", "int32 int64", "int64 int32", "int64 int64")
def add_up_columns(indices: Numbers, counts: Numbers, totals: Int64s) -> None:
    """Add to `totals`, which has two for each column: its count, and how many rows hold it."""
    for cell in range(len(indices)):
        totals[2 * indices[cell]] += counts[cell]
        totals[2 * indices[cell] + 1] += 1
