"""From the values that chunks bring to one column of a table."""

from typing import Any, NamedTuple

import numpy as np

from termbag.documents.chunks import Values, values_as_list
from termbag.strings.packed import NotTextError, Strings
from termbag.tables.columns import Categorical, Column


class Piece(NamedTuple):
    """A column's values for the documents from `first` on."""

    first: int
    values: Values


def column_of(values: list[Any]) -> Column:
    """Python values, with None for a blank, in the most compact column that keeps their type."""
    try:
        return Strings.of(values)
    except NotTextError:
        kinds = set(map(type, values))
    if kinds <= {str, type(None)}:
        is_blank = np.array([value is None for value in values])
        strings = Strings.of([value or "" for value in values])
        return Categorical(strings, np.where(is_blank, -1, np.arange(len(values))))
    return np.fromiter(values, object, len(values))


def joined_column(pieces: list[Piece], count: int) -> Column:
    """One column for `count` documents. Those that no piece covers are blank."""
    is_whole = sum(len(piece.values) for piece in pieces) == count
    if is_whole and all(isinstance(piece.values, np.ndarray) for piece in pieces):
        return np.concatenate([piece.values for piece in pieces])
    values: list[Any] = [None] * count
    for first, piece in pieces:
        values[first : first + len(piece)] = values_as_list(piece)
    return column_of(values)
