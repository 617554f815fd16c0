"""The settings as keyword arguments, for editors and type checkers, which run no code.

Do not edit: `python tests/settings/test_arguments.py` writes this from `Settings`.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TypedDict


class WeightArguments(TypedDict, total=False):
    """The settings that adjust a weighting."""

    norm: str | None
    """Scale rows this way, whatever the weighting."""

    log_base: float | str | None
    """Take logarithms to this base, whatever the weighting."""

    k1: float
    """How slowly BM25 saturates with count."""

    b: float
    """How much BM25 corrects for length."""

    pivot: float | None
    """Pull each row's norm towards this value."""

    slope: float
    """The share of a pivoted norm that is the row's own."""


class SettingArguments(WeightArguments, total=False):
    """What `**settings` may hold."""

    language: str | None
    """Use the stop words, stems and rules of case of this language, or of several: de,en."""

    strip_markup: bool
    """Do not count HTML's tags and entities as words."""

    drop_links: bool
    """Drop URLs and e-mail addresses."""

    keep_case: bool
    """Do not lower-case."""

    strip_accents: bool
    """Count café as cafe."""

    fold: bool
    """Count Straße as strasse, and ＵＳＢ as usb."""

    symbols: bool
    """Keep C++, 3.2.1, don't and emoji as terms."""

    segment: bool
    """Cut Chinese, Japanese and Thai into words."""

    token_pattern: str | None
    """What a word is, in place of the usual rule."""

    stop_words: str | Iterable[str] | None
    """Drop this language's commonest words."""

    stop_words_file: str | os.PathLike[str] | None
    """Drop the words in this file too."""

    drop_numbers: bool
    """Drop words that are all digits."""

    negation: bool
    """Count not good as one term, and not as good."""

    stem: str | None
    """Count running as run, by Snowball's rules."""

    lemmatize: str | None
    """Count mice as mouse, by dictionary."""

    loose: bool
    """Ignore accents, and count the parts of words too."""

    ngrams: tuple[int, int] | int | str
    """Count runs of this many units."""

    unit: str
    """Make n-grams of words, of characters, or of the characters within words."""

    phrases: bool
    """Keep n-grams from crossing punctuation or a dropped word."""

    min_count: int
    """Keep terms that occur this often."""

    min_df: int | float
    """Keep terms found in this many documents."""

    max_df: int | float
    """Drop terms found in more than this many."""

    max_terms: int | None
    """Keep only this many terms, the commonest."""

    vocabulary: Iterable[str] | str | os.PathLike[str] | None
    """Use just these terms, in this order."""

    dictionary: Mapping[str, Iterable[str]] | str | os.PathLike[str] | None
    """Count categories of words, wildcards and phrases: a table of category, pattern."""

    hashing: int | None
    """Hash the terms into this many columns."""

    weighting: str
    """count, binary, frequency, textbook, tfidf, sublinear, bm25, ppmi, or one like smart:ltc."""

    threads: int | None
    """Use at most this many threads, not all cores."""
