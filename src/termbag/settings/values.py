"""Checks on the values of settings.

Each returns the value in its standard form, or raises ValueError saying what is allowed.
"""

import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from termbag.base.checks import is_whole
from termbag.base.limits import LONGEST_NGRAM

WEIGHTINGS = ("count", "binary", "frequency", "textbook", "tfidf", "sublinear", "bm25", "ppmi")

Categories = tuple[tuple[str, tuple[str, ...]], ...]  # each one's name and entries

_SMART_CODE = "smart:[ntbldaL][nxftp][nxcub]"


def switch(value: Any) -> bool:
    if value not in (True, False, None):
        raise ValueError("True or False")
    return bool(value)


def documents_or_share(value: Any) -> int | float:
    if is_whole(value) and value >= 0:
        return int(value)
    if isinstance(value, numbers.Real) and not is_whole(value) and 0 <= float(value) <= 1:
        return float(str(value)) if "." in str(value) else float(value)
    raise ValueError("a whole number of documents, or a share from 0.0 to 1.0")


def ngram_range(value: Any) -> tuple[int, int]:
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}([-,]\d{1,9})?", value):
        value = [int(bound) for bound in re.split("[-,]", value)]
    bounds = list(value) if isinstance(value, tuple | list) else [value]
    if not (len(bounds) in (1, 2) and all(map(is_whole, bounds))) or not (
        1 <= bounds[0] <= bounds[-1] <= LONGEST_NGRAM
    ):
        raise ValueError(f"a length such as 3 or a range such as 1-2, from 1 to {LONGEST_NGRAM}")
    return int(bounds[0]), int(bounds[-1])


def pattern(value: Any) -> str:
    try:
        if re.compile(value).groups <= 1:
            return str(getattr(value, "pattern", value))
    except (re.error, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"a regular expression ({error})") from None
    raise ValueError("a pattern with at most one group; write the others as (?:...)")


def weighting(value: Any) -> str:
    if isinstance(value, str) and (value in WEIGHTINGS or re.fullmatch(_SMART_CODE, value)):
        return value
    raise ValueError(f"one of {', '.join(WEIGHTINGS)}, or a SMART code such as smart:ltc")


def log_base(value: Any) -> float:
    if isinstance(value, str) and value == "e":
        return math.e
    if isinstance(value, numbers.Real) and 1 < float(value) < math.inf:
        return float(value)
    raise ValueError("a number above 1, such as 2 or 10, or 'e'")


def language(value: Any) -> str | None:
    if not isinstance(value, str | None):
        raise ValueError("a language, such as 'en'")
    if value is None or value.lower() == "none":
        return None
    return "auto" if value.lower() == "auto" else value


def _words(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):  # scikit-learn's form: term to column
        value = sorted(value, key=value.__getitem__)
    words = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (None,)
    if not all(isinstance(word, str) for word in words):
        raise ValueError("a list of strings")
    return tuple(map(str, sorted(words) if isinstance(value, set | frozenset) else words))


def stop_words(value: Any) -> str | tuple[str, ...] | None:
    return language(value) if isinstance(value, str | None) else _words(value)


def path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("the path of a file")
    return os.fspath(value)


def vocabulary(value: Any) -> str | tuple[str, ...]:
    return path(value) if isinstance(value, str | os.PathLike) else _words(value)


def categories(value: Any) -> Categories:
    """From a mapping, or from its items, which is how they are saved."""
    items = list(value.items()) if isinstance(value, Mapping) else value
    is_list = isinstance(items, list | tuple) and len(items) > 0
    if not is_list or not all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
        raise ValueError('one or more categories with their entries, as in {"late": ["delay*"]}')
    found: dict[str, tuple[str, ...]] = {}
    for name, entries in items:
        if not isinstance(name, str) or not name.strip() or name in found:
            raise ValueError(f"categories with distinct names, all text (see {name!r})")
        try:
            found[str(name)] = _words([entries] if isinstance(entries, str) else entries)
        except ValueError:
            raise ValueError(f"a list of strings for each category (see {name!r})") from None
    return tuple(found.items())


def dictionary(value: Any) -> str | Categories:
    return path(value) if isinstance(value, str | os.PathLike) else categories(value)
