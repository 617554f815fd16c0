"""What a person types to find: words in a row, in which `*` stands for any letters."""

from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.entries import words_of_entries
from termbag.analysis.pattern_tries import Wildcards
from termbag.base.arrays import Bytes
from termbag.errors import SettingError
from termbag.strings.packed import Strings
from termbag.strings.ragged import row_numbers


class WordPattern(NamedTuple):
    """A pattern's words, normalized as those of the texts are."""

    words: list[str]
    has_punctuation: bool  # between its words; only then may a hit have any

    @classmethod
    def of(cls, pattern: str, analyzer: Analyzer) -> Self:
        words = words_of_entries([pattern], analyzer)[0] if isinstance(pattern, str) else []
        if not words:
            raise SettingError(
                f"The pattern {pattern!r:.60} has no word to find. "
                "Give a word or phrase, such as 'delay*' or 'not on time'."
            )
        has_punctuation = any(word.follows_punctuation for word in words[1:])
        return cls([word.spelling for word in words], has_punctuation)

    def fits(self, words: Strings) -> Bytes:
        """A row for each word of the pattern, which flags those of `words` that it stands for."""
        fits = np.zeros((len(self.words), len(words)), np.uint8)
        patterns, offsets = Wildcards(self.words)(words)
        fits[patterns[: offsets[-1]], row_numbers(offsets)] = 1
        return fits
