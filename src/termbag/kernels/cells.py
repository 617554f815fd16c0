"""From a stream of ids to cells, and to the statistics of each term.

A cell is an id and how often one text holds it. The count takes one byte, so an id that a text
holds more than FULL_CELL times gets several cells, which are added up when rows are made.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.grams import expand_text
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.scan import Stream

COUNT_BITS = 8
FULL_CELL = (1 << COUNT_BITS) - 1

# A term's tally is | how many texts hold it: 32 bits | how often it occurs: 32 bits |.
_ONE_TEXT = 1 << 32


class Cells(NamedTuple):
    """Text i has the cells from `offsets[i]` to `offsets[i + 1]`, in order of first appearance."""

    ids: Int32s
    counts: Bytes
    offsets: Int64s
    term_offsets: Int64s  # the same, if each term had one cell


@inline
def _list_distinct(ids: Int32s, size: int, in_text: Bytes, listed: Int32s) -> int:
    """Count a text's ids into `in_text`, and list one for each cell. Return how many cells.

    `listed` may overlap `ids`, since it never runs ahead of them.
    """
    cells = 0
    for at in range(size):
        term = ids[at]
        count = in_text[term]
        listed[cells] = term
        cells += count == 0
        if count == FULL_CELL:
            cells += 1
            count = 0
        in_text[term] = count + 1
    return cells


@inline
def _take_counts(listed: Int32s, cells: int, in_text: Bytes, counts: Bytes, tallies: Int64s) -> int:
    """Move the counts from `in_text` to the cells, which leaves it zero for the next text.

    Return how many distinct terms there are.
    """
    terms = cells
    for cell in range(cells):
        term = listed[cell]
        count = in_text[term]
        if count:
            in_text[term] = 0
            counts[cell] = count
            tallies[term] += _ONE_TEXT + count
        else:  # the term's first cell took the remainder
            counts[cell] = FULL_CELL
            tallies[term] += FULL_CELL
            terms -= 1
    return terms


@kernel
def count_cells(
    stream: Stream, expansion: Stream, cells: Cells, in_text: Bytes, counts: Int64s,
    document_frequencies: Int32s,
) -> None:  # fmt: skip
    """Write each text's cells and each term's statistics. `in_text` and `counts` start as zeros.

    Unless `expansion` is empty, an id of the stream stands for the ids that it lists there.
    Otherwise the cells may be written over the stream.
    """
    end = cells.offsets[0] = cells.term_offsets[0] = 0
    for text in range(len(stream.offsets) - 1):
        listed = cells.ids[end:]
        ids = stream.ids[stream.offsets[text] :]
        size = stream.offsets[text + 1] - stream.offsets[text]
        if len(expansion.offsets):
            size = expand_text(ids, size, expansion, listed)
            ids = listed
        count = _list_distinct(ids, size, in_text, listed)
        terms = _take_counts(listed, count, in_text, cells.counts[end:], counts)
        cells.offsets[text + 1] = end = end + count
        cells.term_offsets[text + 1] = cells.term_offsets[text] + terms
    for term in range(len(counts)):
        document_frequencies[term] = counts[term] >> 32
        counts[term] &= _ONE_TEXT - 1


@kernel
def cells_with_a_column(document_frequencies: Int32s, columns: Int32s) -> int:
    """How many cells the rows will have, if no two of these terms share a column."""
    total = 0
    for term in range(len(columns)):
        total += document_frequencies[term] * (columns[term] != -1)
    return total
