"""Every setting of a vectorizer, declared once.

The library, the tasks, the command's flags, saved files and the reference all read this class. It
imports nothing slow, because `--help` needs it.
"""

import dataclasses
import difflib
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from termbag.base.checks import Check, checked, is_whole, number, one_of, optional, whole
from termbag.base.limits import LONGEST_NGRAM, MOST_HASHED_COLUMNS
from termbag.base.wording import without_secrets
from termbag.errors import SettingError, UnknownSettingError

WEIGHTINGS = ("count", "binary", "frequency", "textbook", "tfidf", "sublinear", "bm25")

_SMART_CODE = "smart:[ntbldaL][nxftp][nxcub]"
_SKLEARN_NAMES = {
    "ngram_range": ["ngrams"],
    "max_features": ["max_terms"],
    "lowercase": ["keep_case"],
    "analyzer": ["unit"],
    "n_features": ["hashing"],
    "n_jobs": ["threads"],
}


def _switch(value: Any) -> bool:
    if value not in (True, False, None):
        raise ValueError("True or False")
    return bool(value)


def _documents_or_share(value: Any) -> int | float:
    if is_whole(value) and value >= 0:
        return int(value)
    if isinstance(value, numbers.Real) and not is_whole(value) and 0 <= float(value) <= 1:
        return float(str(value)) if "." in str(value) else float(value)
    raise ValueError("a whole number of documents, or a share from 0.0 to 1.0")


def _ngram_range(value: Any) -> tuple[int, int]:
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}([-,]\d{1,9})?", value):
        value = [int(bound) for bound in re.split("[-,]", value)]
    bounds = list(value) if isinstance(value, tuple | list) else [value]
    if not (len(bounds) in (1, 2) and all(map(is_whole, bounds))) or not (
        1 <= bounds[0] <= bounds[-1] <= LONGEST_NGRAM
    ):
        raise ValueError(f"a length such as 3 or a range such as 1-2, from 1 to {LONGEST_NGRAM}")
    return int(bounds[0]), int(bounds[-1])


def _pattern(value: Any) -> str:
    try:
        if re.compile(value).groups <= 1:
            return str(getattr(value, "pattern", value))
    except (re.error, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"a regular expression ({error})") from None
    raise ValueError("a pattern with at most one group; write the others as (?:...)")


def _weighting(value: Any) -> str:
    if isinstance(value, str) and (value in WEIGHTINGS or re.fullmatch(_SMART_CODE, value)):
        return value
    raise ValueError(f"one of {', '.join(WEIGHTINGS)}, or a SMART code such as smart:ltc")


def _language(value: Any) -> str | None:
    if not isinstance(value, str | None):
        raise ValueError("a language, such as 'en'")
    return None if value is None or value.lower() == "none" else value


def _words(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):  # scikit-learn's form: term to column
        value = sorted(value, key=value.__getitem__)
    words = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (None,)
    if not all(isinstance(word, str) for word in words):
        raise ValueError("a list of strings")
    return tuple(map(str, sorted(words) if isinstance(value, set | frozenset) else words))


def _stop_words(value: Any) -> str | tuple[str, ...] | None:
    return _language(value) if isinstance(value, str | None) else _words(value)


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("the path of a file")
    return os.fspath(value)


def _vocabulary(value: Any) -> str | tuple[str, ...]:
    return _path(value) if isinstance(value, str | os.PathLike) else _words(value)


def _setting(default: Any, group: str, check: Check, shape: str | None, about: str) -> Any:
    """`shape` names the flag's value in the command's help; a switch has none."""
    metadata = {"group": group, "check": check, "shape": shape, "about": about}
    return field(default=default, metadata=metadata)


@dataclass(kw_only=True, frozen=True)
class Settings:
    """How texts become a weighted matrix."""

    keep_case: bool = _setting(False, "analysis", _switch, None, "Do not lower-case.")
    strip_accents: bool = _setting(False, "analysis", _switch, None, "Count café as cafe.")
    token_pattern: str | None = _setting(
        None, "analysis", optional(_pattern), "REGEX", "What a word is, in place of the usual rule."
    )
    stop_words: str | Iterable[str] | None = _setting(
        None, "analysis", _stop_words, "LANG|none", "Drop this language's commonest words."
    )
    stop_words_file: str | os.PathLike[str] | None = _setting(
        None, "analysis", optional(_path), "FILE", "Drop the words in this file too."
    )
    drop_numbers: bool = _setting(
        False, "analysis", _switch, None, "Drop words that are all digits."
    )
    stem: str | None = _setting(
        None, "analysis", _language, "LANG|none", "Count running as run, by Snowball's rules."
    )
    lemmatize: str | None = _setting(
        None, "analysis", _language, "LANG|none", "Count mice as mouse, by dictionary."
    )
    ngrams: tuple[int, int] | int | str = _setting(
        (1, 1), "analysis", _ngram_range, "N|LOW-HIGH", "Count runs of this many units."
    )
    unit: str = _setting(
        "word", "analysis", one_of("word", "char", "char_wb"), "word|char|char_wb",
        "Make n-grams of words, of characters, or of the characters within words.",
    )  # fmt: skip
    phrases: bool = _setting(
        False,
        "analysis",
        _switch,
        None,
        "Keep n-grams from crossing punctuation or a dropped word.",
    )
    min_count: int = _setting(1, "vocabulary", whole(0), "N", "Keep terms that occur this often.")
    min_df: int | float = _setting(
        1, "vocabulary", _documents_or_share, "N|SHARE", "Keep terms found in this many documents."
    )
    max_df: int | float = _setting(
        1.0,
        "vocabulary",
        _documents_or_share,
        "N|SHARE",
        "Drop terms found in more than this many.",
    )
    max_terms: int | None = _setting(
        None, "vocabulary", optional(whole()), "N", "Keep only this many terms, the commonest."
    )
    vocabulary: Iterable[str] | str | os.PathLike[str] | None = _setting(
        None, "vocabulary", optional(_vocabulary), "FILE", "Use just these terms, in this order."
    )
    hashing: int | None = _setting(
        None, "vocabulary", optional(whole(1, MOST_HASHED_COLUMNS)), "N",
        "Hash the terms into this many columns.",
    )  # fmt: skip
    weighting: str = _setting(
        "tfidf",
        "weights",
        _weighting,
        "NAME",
        f"{', '.join(WEIGHTINGS)}, or smart:ltc and the like.",
    )
    norm: str | None = _setting(
        "auto", "weights", one_of("auto", "l1", "l2", "none", None), "l1|l2|none",
        "Scale rows this way, whatever the weighting.",
    )  # fmt: skip
    k1: float = _setting(1.5, "weights", number(), "X", "How slowly BM25 saturates with count.")
    b: float = _setting(0.75, "weights", number(0, 1), "X", "How much BM25 corrects for length.")
    pivot: float | None = _setting(
        None, "weights", optional(number()), "X", "Pull each row's norm towards this value."
    )
    slope: float = _setting(
        0.25, "weights", number(0, 1), "X", "The share of a pivoted norm that is the row's own."
    )
    threads: int | None = _setting(
        None, "running", optional(whole()), "N", "Use at most this many threads, not all cores."
    )

    def __post_init__(self) -> None:
        for each in dataclasses.fields(self):
            value = getattr(self, each.name)
            if value is not each.default:
                object.__setattr__(
                    self, each.name, checked(each.name, value, each.metadata["check"])
                )
        self._refuse_conflicts()

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        for name in given.keys() - cls.__dataclass_fields__.keys():
            guess = _SKLEARN_NAMES.get(name) or difflib.get_close_matches(
                name, cls.__dataclass_fields__, 1
            )
            advice = (
                f"Use {guess[0]}."
                if guess
                else f"There are: {', '.join(cls.__dataclass_fields__)}."
            )
            raise UnknownSettingError(f"There is no setting named {name}. {advice}")
        return cls(**given)

    @property
    def ngram_range(self) -> tuple[int, int]:
        return _ngram_range(self.ngrams)

    def changed(self) -> dict[str, Any]:
        """The settings that differ from the defaults, fit to be shown."""
        changed = {}
        for each in dataclasses.fields(self):
            value = getattr(self, each.name)
            if each.metadata["shape"] == "FILE" and isinstance(value, str):
                value = without_secrets(value)
            if value != each.default or type(value) is not type(each.default):
                changed[each.name] = value
        return changed

    def __repr__(self) -> str:
        given = (f"{name}={value!r:.60}" for name, value in self.changed().items())
        return f"Settings({', '.join(given)})"

    def _refuse_conflicts(self) -> None:
        given = self.changed().keys()
        limits = ["min_count", "min_df", "max_df", "max_terms"]
        conflicts = {
            "stem": ["lemmatize"],
            "hashing": ["vocabulary", *limits],
            "vocabulary": limits,
        }
        for name, others in conflicts.items():
            for other in others:
                if {name, other} <= given:
                    raise SettingError(f"{name} and {other} cannot be used together. Drop one.")
        word_settings = ["token_pattern", "phrases"]
        if self.unit == "char":
            word_settings += ["stop_words", "stop_words_file", "drop_numbers", "stem", "lemmatize"]
        for name in word_settings:
            if self.unit != "word" and name in given:
                raise SettingError(f"{name} works on words, and unit is {self.unit!r}. Drop one.")


def names_in(*groups: str) -> list[str]:
    return [each.name for each in dataclasses.fields(Settings) if each.metadata["group"] in groups]
