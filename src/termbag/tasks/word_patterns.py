"""What a person types to find: words in a row, in which `*` stands for any letters."""

import fnmatch
import re
from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.base.arrays import Bytes
from termbag.counting.words import scan
from termbag.errors import SettingError
from termbag.kernels.scan import NEW_PHRASE
from termbag.strings.batches import Texts
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings


def _words_in(text: str, analyzer: Analyzer) -> list[str]:
    words, stream = scan(Texts.of([text]), analyzer)
    return words.take(stream.ids & ~NEW_PHRASE).to_list()


def _words_with_stars(pattern: str, analyzer: Analyzer) -> list[str]:
    """The scanner would drop a star, so it is given what lies between them."""
    words: list[str] = []
    is_open = False  # whether what comes next continues the last word
    for part in filter(None, re.split(r"(\*)", pattern)):
        found = [part] if part == "*" else _words_in(part, analyzer)
        if not found and part.isalnum():  # alone, it does not meet the token pattern
            found = [analyzer.normalizing.normalize(part)]
        if found and is_open and (part == "*" or part[0].isalnum()):
            words[-1] += found.pop(0)
        words += found
        is_open = bool(words) and not part[-1].isspace()
    return words


class WordPattern(NamedTuple):
    """A pattern's words, normalized as those of the texts are."""

    words: list[str]
    has_punctuation: bool  # between its words; only then may a hit have any

    @classmethod
    def of(cls, pattern: str, analyzer: Analyzer) -> Self:
        words = _words_with_stars(pattern, analyzer) if isinstance(pattern, str) else []
        if not words:
            raise SettingError(
                f"The pattern {pattern!r:.60} has no word to find. "
                "Give a word or phrase, such as 'delay*' or 'not on time'."
            )
        _, stream = scan(Texts.of([pattern.replace("*", "any")]), analyzer)
        return cls(words, bool((stream.ids[1:] < 0).any()))

    def fits(self, words: Strings) -> Bytes:
        """A row for each word of the pattern, which flags those of `words` that it stands for."""
        fits = np.zeros((len(self.words), len(words)), np.uint8)
        for row, wanted in zip(fits, self.words, strict=True):
            if "*" in wanted:
                expression = re.compile(fnmatch.translate(re.sub(r"[?\[]", r"[\g<0>]", wanted)))
                row[:] = np.fromiter(map(bool, map(expression.match, words.to_list())), bool)
            else:
                row[:] = Interner.of(Strings.of([wanted])).find(words) == 0
        return fits
