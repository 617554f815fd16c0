"""Python values as texts, ids and labels."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from termbag.documents.arrow import arrow_column
from termbag.errors import InputTypeError
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.packed import NotTextError

_TOKEN_LISTS = (list, tuple, np.ndarray)
_LABEL_LISTS = (list, set, frozenset, np.ndarray)
_PLAIN = (str, int, bool, type(None))
_LONGEST_TOKEN = 40  # past this, a string with no space is prose in a script that has none


class LabelList(tuple[Any, ...]):
    """The several labels of one row. A plain tuple is one label."""

    __slots__ = ()

    def __repr__(self) -> str:
        return repr(list(self))


def is_missing(value: object) -> bool:
    """Whether this is None, or the missing value of NumPy or pandas."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def batch_of(values: Sequence[Any], name_row: Callable[[int], str]) -> Batch:
    """Texts, or token lists. A missing value is an empty document. `name_row` names a row."""
    try:
        return Texts.of(values)
    except NotTextError:
        first = next((value for value in values if not is_missing(value)), "")
    try:
        if not isinstance(first, _TOKEN_LISTS):
            return Texts.of([v if isinstance(v, str) or not is_missing(v) else "" for v in values])
        for index, value in enumerate(values):
            if not isinstance(value, _TOKEN_LISTS) and not is_missing(value):
                raise InputTypeError(
                    f"{name_row(index)} is {value!r:.40}, but earlier rows are lists of tokens. "
                    "Give texts or token lists, not both."
                )
        return TokenLists.of([value if isinstance(value, _TOKEN_LISTS) else () for value in values])
    except NotTextError as error:
        advice = "Decode it first" if isinstance(error.item, bytes) else "Make it a string"
        raise InputTypeError(
            f"{name_row(error.index)} holds {error.item!r:.40} ({type(error.item).__name__}), "
            f"which is not text. {advice}, or leave it empty."
        ) from None


def are_table_rows(values: Sequence[Any]) -> bool:
    """Whether these tuples are rows of one cell, which is a text, rather than lists of tokens.

    Wider rows that hold prose are refused, since only the user knows which cell is the text.
    """
    if not values or isinstance(values[0], str):
        return False
    if not all(isinstance(row, tuple) for row in values):
        return False
    widths = set(map(len, values))
    if len(widths) > 1:
        return False
    if widths == {1} and len(values) > 1:
        return True
    cells = (cell for row in values for cell in row if isinstance(cell, str))
    prose = next((cell for cell in cells if " " in cell or len(cell) > _LONGEST_TOKEN), None)
    if prose is not None and widths != {1}:
        raise InputTypeError(
            f"Each row has {widths.pop()} cells, such as {prose!r:.40}: are they a table's columns "
            "or tokens? Give one column of texts, such as [row[0] for row in rows], or make each "
            "row a list if it holds tokens."
        )
    return prose is not None


def as_value(value: Any) -> Any:
    """An id or a label as a Python value, or None if it is missing."""
    if isinstance(value, np.datetime64 | np.timedelta64) and isinstance(value.item(), int):
        coarse = value.astype(f"{value.dtype.kind}8[us]")  # Python has no nanoseconds
        return coarse.item() if coarse == value else value
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is tuple:
        return tuple(map(as_value, value))
    return None if is_missing(value) else value


def _as_label(value: Any) -> Any:
    if isinstance(value, _LABEL_LISTS):
        return LabelList(map(as_value, value))
    return as_value(value)


def as_values(values: Iterable[Any], field: str) -> list[Any]:
    """`as_value` of each of some "ids" or "labels". An empty label is a missing one."""
    is_array_of_times = isinstance(values, np.ndarray) and values.dtype.kind in "mM"
    listed = values if is_array_of_times else _listed(values)
    convert = _as_label if field == "labels" else as_value
    found = [each if type(each) in _PLAIN else convert(each) for each in listed]
    try:
        hash(tuple(found))
    except TypeError as error:
        raise InputTypeError(
            f"The {field} cannot be told apart ({error}). Give one plain value for each text, "
            "such as a string, a number, a date or a tuple."
        ) from None
    return found if field == "ids" else [None if each == "" else each for each in found]


def _listed(values: Iterable[Any]) -> Iterable[Any]:
    arrow_column(values)  # refuses one that Arrow would crash on
    convert = getattr(values, "to_pylist", None) or getattr(values, "tolist", None)
    return convert() if convert else values


def as_name(value: Any) -> str | None:
    """A file's id or label as text, or None if it is missing. A spreadsheet's 7.0 is 7."""
    if isinstance(value, str):
        return str(value) or None
    if is_missing(value):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_names(values: Iterable[Any]) -> list[str | None]:
    """`as_name` of each value of a list, an array or a column."""
    return [each or None if type(each) is str else as_name(each) for each in _listed(values)]


def as_label_names(values: Iterable[Any]) -> list[str | LabelList | None]:
    """The same for a column of labels, in which a cell may hold a list."""
    return [each or None if type(each) is str else _as_label_name(each) for each in _listed(values)]


def _as_label_name(value: Any) -> str | LabelList | None:
    return LabelList(map(as_name, value)) if isinstance(value, _LABEL_LISTS) else as_name(value)
