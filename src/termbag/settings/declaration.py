"""Every setting of a vectorizer, declared once.

The library, the tasks, the command's flags and saved files all read this class. After a change, run
`python tests/settings/test_arguments.py`, which writes the form that editors read.
"""

import dataclasses
import difflib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from termbag.base.checks import Check, checked, number, one_of, optional, whole
from termbag.base.limits import MOST_HASHED_COLUMNS
from termbag.base.wording import without_secrets
from termbag.errors import SettingError, UnknownSettingError
from termbag.settings import values

_SKLEARN_NAMES = {
    "ngram_range": ["ngrams"],
    "max_features": ["max_terms"],
    "lowercase": ["keep_case"],
    "analyzer": ["unit"],
    "n_features": ["hashing"],
    "n_jobs": ["threads"],
}


def _setting(default: Any, group: str, check: Check, shape: str | None, about: str) -> Any:
    """`shape` names the flag's value in the command's help; a switch has none."""
    metadata = {"group": group, "check": check, "shape": shape, "about": about}
    return field(default=default, metadata=metadata)


@dataclass(kw_only=True, frozen=True)
class Settings:
    """How texts become a weighted matrix."""

    language: str | None = _setting(
        None, "analysis", values.language, "LANG|auto|none",
        "Use the stop words, stems and rules of case of this language, or of several: de,en.",
    )  # fmt: skip
    strip_markup: bool = _setting(
        False, "analysis", values.switch, None, "Do not count HTML's tags and entities as words."
    )
    drop_links: bool = _setting(
        False, "analysis", values.switch, None, "Drop URLs and e-mail addresses."
    )
    keep_case: bool = _setting(False, "analysis", values.switch, None, "Do not lower-case.")
    strip_accents: bool = _setting(False, "analysis", values.switch, None, "Count café as cafe.")
    fold: bool = _setting(
        False, "analysis", values.switch, None, "Count Straße as strasse, and ＵＳＢ as usb."
    )
    symbols: bool = _setting(
        False, "analysis", values.switch, None, "Keep C++, 3.2.1, don't and emoji as terms."
    )
    segment: bool = _setting(
        False, "analysis", values.switch, None, "Cut Chinese, Japanese and Thai into words."
    )
    token_pattern: str | None = _setting(
        None,
        "analysis",
        optional(values.pattern),
        "REGEX",
        "What a word is, in place of the usual rule.",
    )
    stop_words: str | Iterable[str] | None = _setting(
        None, "analysis", values.stop_words, "LANG|none", "Drop this language's commonest words."
    )
    stop_words_file: str | os.PathLike[str] | None = _setting(
        None, "analysis", optional(values.path), "FILE", "Drop the words in this file too."
    )
    drop_numbers: bool = _setting(
        False, "analysis", values.switch, None, "Drop words that are all digits."
    )
    negation: bool = _setting(
        False, "analysis", values.switch, None, "Count not good as one term, and not as good."
    )
    stem: str | None = _setting(
        None, "analysis", values.language, "LANG|none", "Count running as run, by Snowball's rules."
    )
    lemmatize: str | None = _setting(
        None, "analysis", values.language, "LANG|none", "Count mice as mouse, by dictionary."
    )
    loose: bool = _setting(
        False, "analysis", values.switch, None, "Ignore accents, and count the parts of words too."
    )
    ngrams: tuple[int, int] | int | str = _setting(
        (1, 1), "analysis", values.ngram_range, "N|LOW-HIGH", "Count runs of this many units."
    )
    unit: str = _setting(
        "word", "analysis", one_of("word", "char", "char_wb"), "word|char|char_wb",
        "Make n-grams of words, of characters, or of the characters within words.",
    )  # fmt: skip
    phrases: bool = _setting(
        False,
        "analysis",
        values.switch,
        None,
        "Keep n-grams from crossing punctuation or a dropped word.",
    )
    min_count: int = _setting(1, "vocabulary", whole(0), "N", "Keep terms that occur this often.")
    min_df: int | float = _setting(
        1,
        "vocabulary",
        values.documents_or_share,
        "N|SHARE",
        "Keep terms found in this many documents.",
    )
    max_df: int | float = _setting(
        1.0,
        "vocabulary",
        values.documents_or_share,
        "N|SHARE",
        "Drop terms found in more than this many.",
    )
    max_terms: int | None = _setting(
        None, "vocabulary", optional(whole()), "N", "Keep only this many terms, the commonest."
    )
    vocabulary: Iterable[str] | str | os.PathLike[str] | None = _setting(
        None,
        "vocabulary",
        optional(values.vocabulary),
        "FILE",
        "Use just these terms, in this order.",
    )
    dictionary: Mapping[str, Iterable[str]] | str | os.PathLike[str] | None = _setting(
        None, "vocabulary", optional(values.dictionary), "FILE",
        "Count categories of words, wildcards and phrases: a table of category, pattern.",
    )  # fmt: skip
    hashing: int | None = _setting(
        None, "vocabulary", optional(whole(1, MOST_HASHED_COLUMNS)), "N",
        "Hash the terms into this many columns.",
    )  # fmt: skip
    weighting: str = _setting(
        "tfidf",
        "weights",
        values.weighting,
        "NAME",
        f"{', '.join(values.WEIGHTINGS)}, or one like smart:ltc.",
    )
    norm: str | None = _setting(
        "auto", "weights", one_of("auto", "l1", "l2", "none", None), "l1|l2|none",
        "Scale rows this way, whatever the weighting.",
    )  # fmt: skip
    log_base: float | str | None = _setting(
        None, "weights", optional(values.log_base), "X|e",
        "Take logarithms to this base, whatever the weighting.",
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
        refuse_unknown(given)
        return cls(**given)

    @property
    def ngram_range(self) -> tuple[int, int]:
        return values.ngram_range(self.ngrams)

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
            "dictionary": [
                *("vocabulary", "hashing", *limits),
                *("ngrams", "drop_numbers", "negation", "loose"),
            ],
        }
        for name, others in conflicts.items():
            for other in others:
                if {name, other} <= given:
                    raise SettingError(f"{name} and {other} cannot be used together. Drop one.")
        word_settings = ["token_pattern", "loose", "phrases", "negation", "dictionary"]
        if self.unit == "char":
            word_settings += ["stop_words", "stop_words_file", "drop_numbers", "stem", "lemmatize"]
        for name in word_settings:
            if self.unit != "word" and name in given:
                raise SettingError(f"{name} works on words, and unit is {self.unit!r}. Drop one.")


def refuse_unknown(given: Mapping[str, Any]) -> None:
    """Raise for a name that is no setting, and say which was probably meant."""
    known = Settings.__dataclass_fields__.keys()
    for name in given.keys() - known:
        guess = _SKLEARN_NAMES.get(name) or difflib.get_close_matches(name, known, 1)
        advice = f"Use {guess[0]}." if guess else f"There are: {', '.join(known)}."
        raise UnknownSettingError(f"There is no setting named {name}. {advice}")


def names_in(*groups: str) -> list[str]:
    return [each.name for each in dataclasses.fields(Settings) if each.metadata["group"] in groups]


# Those that make terms of anything but single words.
NOT_WORD_BY_WORD = ("ngrams", "unit", "negation", "loose", "phrases", "dictionary", "hashing")

# Those that say what a word is. The others drop, join, stem or weigh words.
WORD_SETTINGS = (
    *("language", "strip_markup", "drop_links", "keep_case", "strip_accents", "fold"),
    *("token_pattern", "symbols", "segment"),
)
