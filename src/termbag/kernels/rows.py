"""From a stream of ids to term statistics, and to the sorted rows of a CSR matrix."""

from termbag.base.arrays import Int32s, Int64s, Numbers, UInt32s
from termbag.kernels.jit.decorators import kernel
from termbag.kernels.jit.instructions import choose
from termbag.kernels.scan import Stream
from termbag.kernels.sorting import sort


@kernel
def tally(stream: Stream, counts: Int64s, documents: Int64s, seen: Int64s) -> None:
    """Count each id, and the texts that hold it. `seen` starts as zeros, two for each id."""
    for text in range(len(stream.offsets) - 1):
        stamp = (text + 1) << 32
        for at in range(stream.offsets[text], stream.offsets[text + 1]):
            place = 2 * stream.ids[at]  # a count, then the last text above the number of texts
            seen[place] += 1
            before = seen[place + 1]
            seen[place + 1] = stamp | (before & 0xFFFFFFFF) + (before < stamp)
    for term in range(len(counts)):
        counts[term] = seen[2 * term]
        documents[term] = seen[2 * term + 1] & 0xFFFFFFFF


@kernel
def differences(offsets: Int64s, sizes: Int64s) -> None:
    for row in range(len(offsets) - 1):
        sizes[row] = offsets[row + 1] - offsets[row]


@kernel
def longest_row(offsets: Numbers) -> int:
    longest = 0
    for row in range(len(offsets) - 1):
        longest = max(longest, offsets[row + 1] - offsets[row])
    return longest


@kernel
def fill_rows(
    stream: Stream, columns: Int32s, signed: bool, room: UInt32s, cell: int, row_ends: Numbers,
    indices: Numbers, counts: Int32s,
) -> int:  # fmt: skip
    """Write a sorted row for each text, from `cell` on. Return the cell after the last.

    `columns` gives each id's column, or -1. If `signed`, it is twice the column, unsigned, plus one
    for an id that counts negatively.
    """
    cell -= 1
    for text in range(len(row_ends)):
        size = 0
        for at in range(stream.offsets[text], stream.offsets[text + 1]):
            column = columns[stream.ids[at]]
            room[size] = column
            size += column != -1
        sort(room, size)
        previous, count = -1, 0
        if signed:
            for at in range(size):
                column = room[at] >> 1
                cell += column != previous
                count = choose(column != previous, 0, count) + 1 - 2 * (room[at] & 1)
                indices[cell], counts[cell], previous = column, count, column
        else:
            for at in range(size):
                column = room[at]
                cell += column != previous
                count = choose(column != previous, 0, count) + 1
                indices[cell], counts[cell], previous = column, count, column
        row_ends[text] = cell + 1
    return cell + 1
