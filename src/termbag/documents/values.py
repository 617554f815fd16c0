"""Python values as texts, ids and labels."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from termbag.documents.arrow import arrow_column
from termbag.errors import InputTypeError
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.packed import NotTextError

_TOKEN_LISTS = (list, tuple, np.ndarray)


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


def as_name(value: Any) -> str | None:
    """An id or a label as text, or None if it is missing. A spreadsheet's 7.0 is 7."""
    if isinstance(value, str):
        return str(value) or None
    if is_missing(value):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_names(values: Iterable[Any]) -> list[str | None]:
    """`as_name` of each value of a list, an array or a column."""
    arrow_column(values)  # refuses one that Arrow would crash on
    convert = getattr(values, "to_pylist", None) or getattr(values, "tolist", None)
    if convert:
        values = convert()
    return [value or None if type(value) is str else as_name(value) for value in values]
