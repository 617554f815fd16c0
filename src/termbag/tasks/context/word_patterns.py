"""What a person types to find: words in a row, in which `*` stands for any letters."""

import html
import itertools
import re
from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.entries import words_of_entries
from termbag.analysis.pattern_tries import Wildcards
from termbag.base.arrays import Bytes
from termbag.errors import SettingError
from termbag.strings.packed import Strings
from termbag.strings.ragged import row_numbers

_APOSTROPHES = str.maketrans("’ʼ", "''")
_ENDING = re.compile(r"(?<=[\w*])['’ʼ]\w+(?![\w*])")


def _split_off_endings(pattern: str, analyzer: Analyzer) -> tuple[str, dict[int, str]]:
    """The pattern less the endings that the analyzer drops, and each of those by its word."""
    kept = ""
    endings = {}
    for piece, ending in itertools.zip_longest(
        _ENDING.split(pattern), _ENDING.findall(pattern), fillvalue=""
    ):
        kept += piece
        spelled = kept.replace("*", "xx")  # a wildcard stands for letters
        without, whole = words_of_entries([spelled, spelled + ending], analyzer)
        if ending and whole and whole == without:
            endings[len(whole) - 1] = _plain(ending, analyzer)
        else:
            kept += ending
    return kept, endings


def _plain(written: str, analyzer: Analyzer) -> str:
    return analyzer.normalizing.normalize(html.unescape(written)).translate(_APOSTROPHES)


class WordPattern(NamedTuple):
    """A pattern's words, normalized as those of the texts are."""

    words: list[str]
    has_punctuation: bool  # between its words; only then may a hit have any
    endings: dict[int, str]  # what some must have been written with, such as `'s`

    @classmethod
    def of(cls, pattern: str, analyzer: Analyzer) -> Self:
        bare, endings = _split_off_endings(pattern if isinstance(pattern, str) else "", analyzer)
        [words] = words_of_entries([bare], analyzer)
        if not words:
            raise SettingError(
                f"The pattern {pattern!r:.60} has no word to find. "
                "Give a word or phrase, such as 'delay*' or 'not on time'."
            )
        has_punctuation = any(word.follows_punctuation for word in words[1:])
        return cls([word.spelling for word in words], has_punctuation, endings)

    def has_ending(self, position: int, written: str, analyzer: Analyzer) -> bool:
        """Whether a word, as its text has it, ends as the pattern's word at this position must."""
        return _plain(written, analyzer).endswith(self.endings[position])

    def fits(self, words: Strings) -> Bytes:
        """A row for each word of the pattern, which flags those of `words` that it stands for."""
        fits = np.zeros((len(self.words), len(words)), np.uint8)
        patterns, offsets = Wildcards(self.words)(words)
        fits[patterns[: offsets[-1]], row_numbers(offsets)] = 1
        return fits
