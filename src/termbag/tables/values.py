"""The user's own Python values as text, as JSON, and as an Arrow array."""

import datetime
import decimal
import math
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa

_LARGEST_EXACT_FLOAT = 2**53
_CONTAINERS = (list, tuple, dict, np.ndarray)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | decimal.Decimal) and not isinstance(value, bool)


def _simplified(value: Any) -> Any:
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_EXACT_FLOAT:
        return int(value)
    return value


def simplified(values: list[Any]) -> list[Any]:
    """As a person writes them: 5 for 5.0, and plain dates if every time is midnight."""
    moments = (value for value in values if isinstance(value, datetime.datetime))
    if all(moment.timetz() == datetime.time() for moment in moments):
        values = [each.date() if isinstance(each, datetime.datetime) else each for each in values]
    return list(map(_simplified, values))


def _for_json(value: Any) -> Any:
    """What stands in JSON for a value that it has no form for."""
    if isinstance(value, np.ndarray | np.number | np.bool_):
        return value.tolist()
    return str(value)


_JSON = msgspec.json.Encoder(enc_hook=_for_json, decimal_format="number")


def has_json_form(value: object) -> bool:
    """Whether JSON has something better for it than a string."""
    if is_number(value):
        return isinstance(value, int) or math.isfinite(value)  # type: ignore[arg-type]
    return isinstance(value, (bool, *_CONTAINERS))


def json_text(value: Any) -> str:
    try:
        return _JSON.encode(value).decode()
    except (TypeError, ValueError):  # such as a key that is a tuple, or a lone surrogate
        return _JSON.encode(ascii(value)).decode()


def value_text(value: Any) -> str:
    """Dates and times are in ISO's order, a list is JSON, and a blank is empty."""
    if value is None:
        return ""
    return json_text(value) if isinstance(value, _CONTAINERS) else str(value)


def _as_moment(value: Any) -> Any:
    if type(value) is datetime.date:
        return datetime.datetime.combine(value, datetime.time())
    return value


def arrow_array(values: list[Any]) -> "pa.Array":
    """Values that no one Arrow type can hold are given as text."""
    import pyarrow as pa

    present = [value for value in values if value is not None]
    if any(isinstance(value, datetime.datetime) for value in present):
        values = list(map(_as_moment, values))  # or a date in front would cut off every time
    # Arrow would take a number among dates for a date, and a boolean among floats for a float.
    sorts = {(is_number(value), isinstance(value, str)) for value in present}
    if len(sorts) == 1:
        try:
            return pa.array(values)
        except (pa.ArrowException, OverflowError, TypeError, ValueError):
            pass
    texts = [
        None if value is None else value_text(value).encode(errors="replace")
        for value in simplified(values)
    ]
    return pa.array(texts, pa.large_string())
