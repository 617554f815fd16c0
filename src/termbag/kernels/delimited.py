"""CSV that is plainly sound, read as the `csv` module reads it. Every line ends in a newline."""

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.parsing import DOUBTFUL, NEWLINE, QUOTE, SPACE, UNWANTED, Cells, copy_until
from termbag.kernels.texts import UTF8, read_character


@inline
def _is_space(point: int) -> bool:
    """As `str.isspace`."""
    if point < 0x1680:
        return 0x09 <= point <= 0x0D or 0x1C <= point <= 0x20 or point in (0x85, 0xA0)
    return point in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000) or 0x2000 <= point <= 0x200A


@inline
def _is_filled(text: Bytes, at: int, stop: int) -> bool:
    while at < stop:
        point, at = read_character(text, at, UTF8)
        if not _is_space(point):
            return True
    return False


@inline
def _copy_cell(data: Bytes, at: int, separator: int, out: Bytes, end: int) -> tuple[int, int]:
    """Append a cell to `out[:end]`. Return where its separator or newline is, and the new end."""
    while data[at] == SPACE and separator != NEWLINE:
        at += 1
    if data[at] != QUOTE:
        return copy_until(data, at, out, end, separator, NEWLINE, 0)
    while True:
        at, end = copy_until(data, at + 1, out, end, QUOTE, QUOTE, 0)
        if at == len(data):
            return DOUBTFUL, end
        at += 1
        if data[at] == separator or data[at] == NEWLINE:
            return at, end
        if data[at] != QUOTE:
            return DOUBTFUL, end
        out[end] = QUOTE
        end += 1


@kernel
def parse_delimited(data: Bytes, separator: int, slots: Int64s, cells: Cells) -> tuple[int, int]:
    """Return the number of rows, or DOUBTFUL, and the number of blank rows that were passed over.

    `slots` has an entry for each column. A file of one column has NEWLINE for its separator.
    """
    rows = blank_rows = at = end = 0
    while at < len(data):
        is_empty_line = data[at] == NEWLINE
        is_filled = False
        column = size = 0
        while column == 0 or data[at - 1] != NEWLINE:
            at, stop = _copy_cell(data, at, separator, cells.data, end)
            if at == DOUBTFUL:
                return DOUBTFUL, 0
            size = stop - end
            if column >= len(slots):
                if _is_filled(cells.data, end, stop):
                    return DOUBTFUL, 0
            else:
                is_filled = is_filled or _is_filled(cells.data, end, stop)
                if slots[column] != UNWANTED:
                    cells.starts[rows * cells.width + slots[column]] = end
                    cells.sizes[rows * cells.width + slots[column]] = size
                    end = stop
            column += 1
            at += 1
        is_quoted_empty = len(slots) == column == 1 and size == 0 and not is_empty_line
        if not is_filled and not is_quoted_empty:
            blank_rows += 1
        elif column < len(slots):
            return DOUBTFUL, 0
        else:
            rows += 1
    return rows, blank_rows


@kernel
def last_row_end(data: Bytes, quotes: int) -> int:
    """Where the last line ends that has an even number of the `quotes` before it, or else 0."""
    for at in range(len(data) - 1, -1, -1):
        if data[at] == NEWLINE and quotes % 2 == 0:
            return at + 1
        quotes -= data[at] == QUOTE
    return 0
