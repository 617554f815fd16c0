"""Rows of one kept column from several segments, as one column of the same type."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.documents.joining import column_of
from termbag.strings.packed import Strings
from termbag.tables.columns import ArrowColumn, Column, TextCells, as_cells, pick, take, to_list

_NO_STRINGS = Strings.of([])


def blank_cells(count: int) -> TextCells:
    return TextCells(_NO_STRINGS, np.full(count, -1))


def gathered(parts: Sequence[tuple[Column | None, Int64s]]) -> Column:
    """These rows of each column. One that is absent or all blank has no say in the type."""
    pieces = []
    has_values = []
    for column, rows in parts:
        is_blank = column is None or (isinstance(column, TextCells) and not len(column.strings))
        has_values.append(not is_blank)
        if column is not None and not is_blank:
            pieces.append(take(column, rows))
    if len(pieces) == len(parts):
        return _concatenated(pieces)
    is_present = np.repeat(has_values, [len(rows) for _, rows in parts])
    if not pieces:
        return blank_cells(len(is_present))
    return as_cells(pick(_concatenated(pieces), np.where(is_present, is_present.cumsum() - 1, -1)))


def _type_of(column: Column) -> Any:
    if isinstance(column, ArrowColumn):
        return ArrowColumn, column.array.type
    return (np.ndarray, column.dtype) if isinstance(column, np.ndarray) else type(column)


def _concatenated(pieces: list[Any]) -> Column:
    first: Column = pieces[0]
    if len(pieces) == 1:
        return first
    if len(set(map(_type_of, pieces))) == 1:
        if isinstance(first, TextCells):
            return _text_cells(pieces)
        if isinstance(first, np.ndarray):
            return _arrays(pieces)
        if isinstance(first, ArrowColumn):
            import pyarrow as pa

            return ArrowColumn(pa.concat_arrays([piece.array for piece in pieces]))
    return as_cells(column_of([value for piece in pieces for value in to_list(piece)]))


def _text_cells(pieces: list[TextCells]) -> TextCells:
    is_blank = np.concatenate([piece.numbers for piece in pieces]) < 0
    numbers = np.arange(len(is_blank))
    numbers[is_blank] = -1
    return TextCells(Strings.concatenate([piece.decoded() for piece in pieces]), numbers)


def _arrays(pieces: list[NDArray[Any]]) -> NDArray[Any]:
    is_masked = any(hasattr(piece, "mask") for piece in pieces)
    joined: NDArray[Any] = (np.ma.concatenate if is_masked else np.concatenate)(pieces)
    return joined
