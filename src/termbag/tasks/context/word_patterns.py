"""What a person types to find: words in a row, in which `*` stands for any letters."""

import html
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
_ENDING = re.compile(r"(?<=[\w*])'\w+")


def _dropped_endings(pattern: str, analyzer: Analyzer) -> dict[int, str]:
    """The endings such as `'s` that the analyzer takes off, by the position of their word."""
    endings = {}
    for match in _ENDING.finditer(pattern.translate(_APOSTROPHES)):
        cuts = [pattern[: match.start()], pattern[: match.end()]]
        without, whole = words_of_entries(cuts, analyzer)
        if whole and whole == without:
            endings[len(without) - 1] = analyzer.normalizing.normalize(match[0])
    return endings


class WordPattern(NamedTuple):
    """A pattern's words, normalized as those of the texts are."""

    words: list[str]
    has_punctuation: bool  # between its words; only then may a hit have any
    endings: dict[int, str]  # what some must have been written with, such as `'s`

    @classmethod
    def of(cls, pattern: str, analyzer: Analyzer) -> Self:
        words = words_of_entries([pattern], analyzer)[0] if isinstance(pattern, str) else []
        if not words:
            raise SettingError(
                f"The pattern {pattern!r:.60} has no word to find. "
                "Give a word or phrase, such as 'delay*' or 'not on time'."
            )
        has_punctuation = any(word.follows_punctuation for word in words[1:])
        return cls(
            [word.spelling for word in words], has_punctuation, _dropped_endings(pattern, analyzer)
        )

    def has_ending(self, position: int, written: str, analyzer: Analyzer) -> bool:
        """Whether a word, as its text has it, ends as the pattern's word at this position must."""
        plain = analyzer.normalizing.normalize(html.unescape(written))
        return plain.translate(_APOSTROPHES).endswith(self.endings[position])

    def fits(self, words: Strings) -> Bytes:
        """A row for each word of the pattern, which flags those of `words` that it stands for."""
        fits = np.zeros((len(self.words), len(words)), np.uint8)
        patterns, offsets = Wildcards(self.words)(words)
        fits[patterns[: offsets[-1]], row_numbers(offsets)] = 1
        return fits
