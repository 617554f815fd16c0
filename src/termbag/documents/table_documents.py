"""A table in memory as Documents."""

import copy
import dataclasses
from collections.abc import Iterator
from typing import Self

import numpy as np

from termbag.documents.arrow import decoded_sizes, is_arrow, plain_array
from termbag.documents.choosing import Choice, ColumnOptions, OtherNames, plain_name
from termbag.documents.chunks import Chunk, ColumnKey, Role, Values, Wanted
from termbag.documents.documents import Documents
from termbag.documents.pages import Page, page_batch, with_null_blanks
from termbag.documents.table_readers import Block, TableReader
from termbag.documents.values import as_values
from termbag.errors import DataError, InputTypeError
from termbag.strings.batching import BATCH_CHARACTERS, ITEM_COST, bounded_ranges

_NAME = "The table"
_READ_ONCE = (
    "A stream or a cursor can be read only once. To use its rows twice, open it again, or put "
    "them in a DataFrame or an Arrow table."
)


def _between(values: Values, start: int, stop: int) -> Values:
    rows = values[start:stop]
    return plain_array(rows) if is_arrow(rows) else rows


def _bounded(block: Block) -> Iterator[Block]:
    """In parts of about a batch, by the size that the rows have once they are decoded."""
    sizes = np.full(len(next(iter(block.values()))), ITEM_COST)
    if not len(sizes):
        return
    for column in filter(is_arrow, block.values()):
        sizes += np.concatenate(list(map(decoded_sizes, column.chunks)))
    for start, stop in bounded_ranges(sizes, BATCH_CHARACTERS):
        yield {name: _between(values, start, stop) for name, values in block.items()}


class TableDocuments(Documents):
    """The rows of a table. Their ids are its index, or else their positions."""

    def __init__(self, reader: TableReader, options: ColumnOptions) -> None:
        self._reader = reader
        self._options = options
        self._may_have_labels = bool(options.label) or "label" in map(plain_name, reader.header)
        has_ids = bool(options.id) or plain_name(reader.index_name) == "id"
        self._has_unused_id_column = not has_ids and "id" in map(plain_name, reader.header)

    def __len__(self) -> int:
        if self._reader.is_one_shot:  # `list` asks, and carries on after a TypeError
            raise InputTypeError(f"Counting the rows would use them up. {_READ_ONCE}")
        return super().__len__()

    def __bool__(self) -> bool:
        return True  # without reading everything to count it

    def _with_label_column(self, column: str) -> Self:
        twin = copy.copy(self)
        twin._options = dataclasses.replace(self._options, label=column)
        twin._may_have_labels = True
        return twin

    def _choice(self, wanted: Wanted) -> Choice:
        if self._reader.is_one_shot and not self._reader.has_rows():
            raise DataError(f"There are no rows, or they have been read already. {_READ_ONCE}")
        options = dataclasses.replace(self._options, wanted=wanted)
        reader = self._reader
        return options.choose(reader.header, _NAME, reader.sample, OtherNames(fields=reader.fields))

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        reader = self._reader
        choice = self._choice(wanted)
        if reader.is_one_shot:
            if reader.has_begun:
                raise DataError(f"These rows have been read already. {_READ_ONCE}")
            reader.has_begun = True
        index = None if choice.id else reader.index()
        done = 0
        for block in reader.blocks(choice.names):
            for columns in _bounded(block):
                positions = range(done, done + len(columns[choice.texts[0]]))
                yield _chunk(Page(choice, columns, positions, "position"), index)
                done = positions.stop


def _chunk(page: Page, index: Values | None) -> Chunk:
    choice = page.choice
    start = page.row_numbers[0]
    stop = start + len(page.row_numbers)
    columns: dict[ColumnKey, Values] = {
        asked: with_null_blanks(page.columns[name]) for asked, name in choice.others
    }
    if choice.id:
        columns[Role.ID] = page.columns[choice.id]
    elif index is not None:
        columns[Role.ID] = _between(index, start, stop)
    if choice.label:
        columns[Role.LABEL] = as_values(page.columns[choice.label], "labels")
    return Chunk(page_batch(page, _NAME), columns)
