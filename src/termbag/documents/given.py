"""Ids and labels that are given apart from the texts, and how they are matched to them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from termbag.documents.chunks import Values
from termbag.documents.values import as_values
from termbag.errors import DataError, InputTypeError
from termbag.tables.columns import Column, to_list


def pandas_index(thing: object) -> Any:
    """The index of a pandas Series or DataFrame, or None."""
    return thing.index if hasattr(type(thing), "iloc") else None  # type: ignore[attr-defined]


def given_values(given: Iterable[Any], field: str) -> Values:
    """A copy of some "ids" or "labels". Whole numbers in an array stay in one."""
    if isinstance(given, str | bytes):
        raise InputTypeError(f"{field} must be a list, with one for each text.")
    dtype = getattr(given, "dtype", None)
    is_plain = isinstance(dtype, np.dtype) and not hasattr(type(given), "filled")  # not masked
    if field == "ids" and is_plain and np.ndim(given) == 1 and dtype.kind == "i":  # type: ignore[arg-type, union-attr]
        return np.array(given, np.int64)
    return as_values(given, field)


def values_by_id(given: Mapping[Any, Any], ids: Column, field: str) -> list[Any]:
    """A dict's value for each id."""
    keys = to_list(ids)
    if missing := [key for key in keys if key not in given]:
        raise DataError(
            f"The dict of {field} has no key {missing[0]!r:.60}. Its keys must be the documents' "
            "ids. To go by position, give a list."
        )
    return as_values([given[key] for key in keys], field)


def require_one_each(texts: int, values: Values, field: str) -> None:
    """Refuse ids or labels that are more or fewer than the texts."""
    if texts != len(values):
        raise DataError(
            f"There are {texts:,} texts and {len(values):,} {field}. Give one for each text."
        )


def require_same_index(texts: object, given: object, field: str) -> None:
    """pandas matches rows by index, and a list by position. Here the two must agree."""
    ours = pandas_index(texts)
    theirs = pandas_index(given)
    if ours is not None and theirs is not None and not ours.equals(theirs):
        raise _misaligned(field)


def refuse_other_order(ids: Column, given: object, field: str) -> None:
    """Refuse a Series that is indexed by these very ids, but in another order."""
    if (index := pandas_index(given)) is None:
        return
    ours = to_list(ids)
    theirs = index.tolist()
    if ours != theirs and set(ours) == set(theirs):
        raise _misaligned(field)


def _misaligned(field: str) -> DataError:
    return DataError(
        f"The {field} are a Series whose index is not that of the texts. Give series.to_dict() to "
        "match them by index, or series.tolist() to match them by position."
    )
