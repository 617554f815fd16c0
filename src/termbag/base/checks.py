"""Checks on arguments, whose errors give the name, the value and what is allowed."""

import math
import numbers
from collections.abc import Callable
from typing import Any

from termbag.errors import SettingError

# A check returns the value in its standard form, or raises ValueError saying what is allowed.
Check = Callable[[Any], Any]


def checked(name: str, value: Any, check: Check) -> Any:
    try:
        return check(value)
    except ValueError as error:
        raise SettingError(f"{name}={value!r:.80} cannot be used. Give {error}.") from None


def is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def whole(least: int = 1, most: float = math.inf) -> Check:
    def check(value: Any) -> int:
        if not (is_whole(value) and least <= value <= most):
            upper = " or more" if most == math.inf else f" to {most:,}"
            raise ValueError(f"a whole number, {least}{upper}")
        return int(value)

    return check


def number(least: float = 0, most: float = math.inf) -> Check:
    def check(value: Any) -> float:
        if not (isinstance(value, numbers.Real) and least <= float(value) <= min(most, 1e300)):
            raise ValueError(
                f"a number, {least}" + (" or more" if most == math.inf else f" to {most}")
            )
        return float(value)

    return check


def one_of(*choices: str | None) -> Check:
    def check(value: Any) -> Any:
        if value not in choices:
            raise ValueError("one of " + ", ".join(filter(None, choices)))
        return value

    return check


def optional(check: Check) -> Check:
    return lambda value: None if value is None else check(value)
