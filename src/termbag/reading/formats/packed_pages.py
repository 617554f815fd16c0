"""Pages that a kernel parses, on other threads and with no Python string for each text.

A kernel takes only a block that is plainly sound. Any other goes to the format's strict parser,
which alone refuses a file. That one also reads the opening, from which the columns are chosen.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Bytes, Int64s
from termbag.base.threads import available_threads, mapped_ahead
from termbag.documents.choosing import Choice
from termbag.documents.pages import Page
from termbag.kernels.jit.blocks import BLOCK
from termbag.kernels.parsing import NEWLINE, UNWANTED, Cells, count_byte
from termbag.kernels.texts import UTF8, TextPointers
from termbag.strings.batches import Texts
from termbag.strings.batching import ITEM_COST

_OPENING = 1 << 16  # bytes
# The engine merges what it finds in each page, so a page is several blocks.
_PAGE_BYTES = 12 << 20
_MOST_BLOCKS_AHEAD = 8


class PackedRows(NamedTuple):
    """The rows of one block. A column is `Texts`, or a list."""

    choice: Choice
    columns: dict[str, Any]
    size: int
    blank_rows: int = 0


class Block(NamedTuple):
    """Whole lines of UTF-8, and their rows unless the kernel had doubts."""

    content: bytes
    lines: int
    rows: PackedRows | None = None


Parser = Callable[[Bytes, int], PackedRows | None]  # takes some lines, and their number


def as_array(content: bytes) -> Bytes:
    return np.frombuffer(content, np.uint8)


def line_count(content: bytes) -> int:
    return count_byte(as_array(content), NEWLINE)


def cut_opening(first: bytes) -> list[bytes]:
    """The first block of a file as its opening, and any rest."""
    cut = first.find(b"\n", _OPENING) + 1
    return [first[:cut], first[cut:]] if 0 < cut < len(first) else [first]


def slots_of(columns: Iterable[str], wanted: list[str]) -> Int64s:
    """Each column's place among those that are wanted."""
    places = {name: slot for slot, name in enumerate(wanted)}
    return np.array([places.pop(column, UNWANTED) for column in columns], np.int64)


def empty_cells(size: int, rows: int, width: int) -> Cells:
    starts, sizes = np.zeros((2, rows * width), np.int64)
    return Cells(np.empty(size + BLOCK, np.uint8), starts, sizes, width)


def packed_rows(cells: Cells, rows: int, choice: Choice) -> PackedRows:
    """The cells as columns. They are in the order of `choice.names`."""
    columns = {}
    for slot, name in enumerate(choice.names):
        its_cells = slice(slot, rows * cells.width, cells.width)
        sizes = cells.sizes[its_cells].copy()
        addresses = cells.starts[its_cells] + cells.data.ctypes.data
        pointers = TextPointers(addresses, sizes, np.full(rows, UTF8, np.uint8))
        columns[name] = Texts(pointers, int(sizes.sum()), cells.data)
    return PackedRows(choice, columns, len(cells.data) + ITEM_COST * rows * cells.width)


def parsed_ahead(contents: Iterable[bytes], parse: Parser) -> Iterator[Block]:
    """Each block with what `parse` made of it, which it does while earlier ones are counted."""

    def block_of(content: bytes) -> Block:
        ended = content if content.endswith(b"\n") else content + b"\n"
        lines = line_count(ended)
        return Block(content, lines, parse(as_array(ended), lines))

    return mapped_ahead(block_of, contents, min(available_threads(), _MOST_BLOCKS_AHEAD))


def _joined_column(pieces: list[Any]) -> Texts | list[Any]:
    if isinstance(pieces[0], list):
        return list(itertools.chain.from_iterable(pieces))
    fields = zip(*(piece.pointers for piece in pieces), strict=True)
    pointers = TextPointers(*map(np.concatenate, fields))
    return Texts(pointers, sum(piece.size for piece in pieces), [piece.owner for piece in pieces])


def _take_page(waiting: list[PackedRows]) -> Page:
    """It needs no row numbers: they serve to name a value that is not text."""
    choice = waiting[0].choice
    columns = {
        name: _joined_column([rows.columns[name] for rows in waiting]) for name in choice.names
    }
    waiting.clear()
    return Page(choice, columns, ())


def joined_pages(pieces: Iterable[Page | PackedRows]) -> Iterator[Page]:
    """The same rows in order, with runs of packed ones joined."""
    waiting: list[PackedRows] = []
    for piece in pieces:
        if waiting and (isinstance(piece, Page) or piece.choice != waiting[0].choice):
            yield _take_page(waiting)
        if isinstance(piece, Page):
            yield piece
        elif len(piece.columns[piece.choice.texts[0]]):
            waiting.append(piece)
        if sum(rows.size for rows in waiting) >= _PAGE_BYTES:
            yield _take_page(waiting)
    if waiting:
        yield _take_page(waiting)
