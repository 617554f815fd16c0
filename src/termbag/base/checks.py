"""Checks on arguments, whose errors give the name, the value and what is allowed."""

import math
import numbers
from collections.abc import Callable
from typing import Any

from termbag.errors import SettingError

# A check returns the value in its standard form, or raises ValueError saying what is allowed.
Check = Callable[[Any], Any]


def checked(name: str, value: Any, check: Check) -> Any:
    """The value in its standard form, or a SettingError that names the argument."""
    try:
        return check(value)
    except ValueError as error:
        raise SettingError(f"{name}={value!r:.80} cannot be used. Give {error}.") from None


def is_whole(value: Any) -> bool:
    """Whether this is an integer of any library, and not a bool."""
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def whole(least: int = 1, most: float = math.inf) -> Check:
    """A check for a whole number from `least` to `most`."""

    def check(value: Any) -> int:
        if not (is_whole(value) and least <= value <= most):
            upper = " or more" if most == math.inf else f" to {most:,}"
            raise ValueError(f"a whole number, {least}{upper}")
        return int(value)

    return check


def number(least: float = 0, most: float = math.inf) -> Check:
    """A check for a finite number from `least` to `most`."""

    def check(value: Any) -> float:
        if not (isinstance(value, numbers.Real) and least <= float(value) <= min(most, 1e300)):
            raise ValueError(
                f"a number, {least}" + (" or more" if most == math.inf else f" to {most}")
            )
        return float(value)

    return check


def one_of(*choices: str | None) -> Check:
    """A check for one of these values."""

    def check(value: Any) -> Any:
        if value not in choices:
            raise ValueError("one of " + ", ".join(filter(None, choices)))
        return value

    return check


def optional(check: Check) -> Check:
    """The same check, which also lets None through."""
    return lambda value: None if value is None else check(value)
