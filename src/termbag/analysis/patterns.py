"""Recognizing the token patterns that the scanner can run: a run of one character class."""

import functools
import re
import sys
from typing import NamedTuple

import numpy as np

UNLIMITED = sys.maxsize

_RUN = re.compile(
    r"""(?:\(\?u\))? (?P<boundary>\\b)? (?P<group>\()?
        (?P<letters> \\[wWsSdD] | \[ \^? \]? (?:\\.|[^\]\\])* \] ) (?P<repeats>(?P=letters)*)
        (?: (?P<sign>[+*]) | \{ (?P<least>\d+) (?P<comma>,(?P<most>\d*))? \} )
        (?(group)\)) (?(boundary)\\b)""",
    re.VERBOSE | re.ASCII,
)
_ONLY_ASCII_OR_WORD = re.compile(r"\\[wd]|\[(?:\\[wd]|[\w-])+\]|\[\^(?:\\[dD]|\w)*\\W.*", re.ASCII)


class CharacterRun(NamedTuple):
    letters: str
    whole_words: bool
    shortest: int
    longest: int


@functools.lru_cache(maxsize=256)
def character_run(pattern: str) -> CharacterRun | None:
    """Describe `pattern` for the scanner, or return None if only `re` can run it."""
    found = _RUN.fullmatch(pattern)
    if found is None:
        return None
    letters = found["letters"]
    whole_words = bool(found["boundary"])
    written_out = len(found["repeats"]) // len(letters)
    least = int(found["least"] or found["sign"] == "+")
    most = found["most"] if found["comma"] else found["least"]
    shortest = written_out + least
    longest = written_out + int(most) if most else UNLIMITED
    if not 0 < shortest <= longest <= UNLIMITED:
        return None
    if not (_only_word_characters(letters) if whole_words else longest == UNLIMITED):
        return None
    return CharacterRun(letters, whole_words, shortest, longest)


def _only_word_characters(letters: str) -> bool:
    end = 128 if _ONLY_ASCII_OR_WORD.fullmatch(letters) else sys.maxunicode + 1
    characters = np.arange(end, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    return re.search(rf"(?=\W){letters}", characters) is None
