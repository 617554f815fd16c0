"""Ids, labels and kept values in a saved file, each in its own type.

Text, whole numbers, booleans and finite floats are JSON's own. Any other value is an object whose
one key names its type, such as `{"date": "2026-03-01"}`. Only the types below can be loaded.
"""

import datetime
import decimal
import json
import math
import uuid
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from termbag.documents.ids import as_integers
from termbag.documents.joining import column_of
from termbag.errors import DataError
from termbag.storage import Arrays, Saved
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, to_list

_MICROSECOND = datetime.timedelta(microseconds=1)


class _Codec(NamedTuple):
    kind: type
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


# A datetime is a date too, so it comes first.
_CODECS = {
    "datetime": _Codec(
        datetime.datetime, datetime.datetime.isoformat, datetime.datetime.fromisoformat
    ),
    "date": _Codec(datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
    "time": _Codec(datetime.time, datetime.time.isoformat, datetime.time.fromisoformat),
    "timedelta": _Codec(
        datetime.timedelta, lambda span: span // _MICROSECOND, lambda count: count * _MICROSECOND
    ),
    "float": _Codec(float, str, float),
    "decimal": _Codec(decimal.Decimal, str, decimal.Decimal),
    "uuid": _Codec(uuid.UUID, str, lambda text: uuid.UUID(text)),
    "bytes": _Codec(bytes, bytes.hex, bytes.fromhex),
}
_CONTAINERS: dict[str, Callable[[list[Any]], Any]] = {"tuple": tuple, "list": list, "dict": dict}


def to_json(values: Iterable[Any], noun: str) -> list[Any]:
    """The values as what JSON can hold. `noun` is what an error calls one of them."""
    return [_encoded(value, noun) for value in values]


def _encoded(value: Any, noun: str) -> Any:
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": str(value)}
    if isinstance(value, np.number | np.bool_ | np.str_) and not isinstance(value, np.timedelta64):
        return _encoded(value.item(), noun)
    if isinstance(value, list | np.ndarray):
        return {"list": to_json(value, noun)}
    if isinstance(value, dict):
        return {"dict": to_json(value.items(), noun)}
    if isinstance(value, tuple):
        return {"tuple": to_json(value, noun)}
    for tag, codec in _CODECS.items():
        # A pandas Timestamp is a datetime, but its nanoseconds would not come back.
        if isinstance(value, codec.kind) and codec.decode(codec.encode(value)) == value:
            return {tag: codec.encode(value)}
    raise DataError(
        f"The {noun} {value!r:.60} ({type(value).__name__}) cannot be saved. Use text, numbers, "
        "booleans, dates and times to the microsecond, UUIDs, or tuples of those."
    )


def from_json(stored: Any) -> list[Any]:
    """The values that `to_json` was given."""
    if not isinstance(stored, list):
        raise TypeError("a list is expected")
    return [_decoded(each) for each in stored]


def _decoded(stored: Any) -> Any:
    if not isinstance(stored, dict | list):
        return stored
    ((tag, content),) = dict.items(stored)  # type: ignore[arg-type]
    if tag in _CONTAINERS:
        return _CONTAINERS[tag](from_json(content))
    return _CODECS[tag].decode(content)


def stored_column(name: str, column: Column, noun: str) -> Arrays:
    """The arrays to save for a column."""
    if isinstance(column, Strings):
        return {name: column}
    if (integers := as_integers(column)) is not None:
        return {f"{name}.integers": integers}
    return {f"{name}.json": Strings.of([json.dumps(to_json(to_list(column), noun))])}


def load_column(saved: Saved, name: str, count: int) -> Column:
    """Read and check what `stored_column` gave."""
    if saved.has(f"{name}.integers"):
        return saved.array(f"{name}.integers", np.int64, count)
    if not saved.has(f"{name}.json.data"):
        return saved.strings(name, count)
    values = from_json(json.loads(saved.strings(f"{name}.json", 1)[0]))
    saved.require(len(values) == count, name)
    return column_of(values)
