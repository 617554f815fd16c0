"""From a stream of ids to term statistics, and to the sorted rows of a CSR matrix."""

from termbag.base.arrays import Int32s, Int64s, Numbers, UInt32s
from termbag.kernels.jit.decorators import kernel
from termbag.kernels.jit.instructions import choose
from termbag.kernels.scan import Stream
from termbag.kernels.sorting import sort

_LOW_HALF = 0xFFFFFFFF


@kernel
def tally(stream: Stream, counts: Int64s, documents: Int64s, seen: Int64s) -> None:
    """Count each id, and the texts that hold it.

    `seen` starts as zeros, two for each id: its count, and then
    | the last text that held it, plus one: 32 bits | how many texts held it: 32 bits |.
    """
    for text in range(len(stream.offsets) - 1):
        stamp = (text + 1) << 32
        for at in range(stream.offsets[text], stream.offsets[text + 1]):
            slot = 2 * stream.ids[at]
            seen[slot] += 1
            before = seen[slot + 1]
            is_first_in_text = before < stamp
            seen[slot + 1] = stamp | ((before & _LOW_HALF) + is_first_in_text)
    for term in range(len(counts)):
        counts[term] = seen[2 * term]
        documents[term] = seen[2 * term + 1] & _LOW_HALF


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
        previous = -1
        count = 0
        if signed:
            for at in range(size):
                column = room[at] >> 1
                cell += column != previous
                count = choose(column != previous, 0, count) + 1 - 2 * (room[at] & 1)
                indices[cell] = column
                counts[cell] = count
                previous = column
        else:
            for at in range(size):
                column = room[at]
                cell += column != previous
                count = choose(column != previous, 0, count) + 1
                indices[cell] = column
                counts[cell] = count
                previous = column
        row_ends[text] = cell + 1
    return cell + 1
