"""Recognizing a run of one character class, which the scanner splits 64 bytes at a time."""

import functools
import re
import sys
from typing import NamedTuple

import numpy as np

from termbag.analysis.patterns import syntax
from termbag.analysis.patterns.syntax import UNLIMITED, WORD, Character, Repeat, Series, Token, Tree

_BOUNDARY = syntax.word_boundary()
_PLAIN_RUN = r"""(?x) (?:\(\?u\))? (?P<boundary>\\b)? (?P<group>\()?
    (?P<letters> \\[wWsSdD] | \[ \^? \]? (?:\\.|[^\]\\])* \] ) (?P=letters)*
    (?: [+*] | \{ [0-9]+ (?:,[0-9]*)? \} ) (?(group)\)) (?(boundary)\\b)"""


class CharacterRun(NamedTuple):
    """Tokens that are the longest runs of `letters`, if their length is within bounds."""

    letters: str
    whole_words: bool
    shortest: int
    longest: int


def is_written_as_run(pattern: str) -> bool:
    """Whether the pattern is one class and a count, with `\\b` on both sides or neither.

    Only under such a run does the text between tokens end a phrase. Saved files depend on which
    patterns those are, and the parse cannot tell: it is the same for `[a]+` and `a+`.
    """
    return re.fullmatch(_PLAIN_RUN, pattern) is not None


@functools.lru_cache(maxsize=256)
def character_run(tree: Tree) -> CharacterRun | None:
    """Describe the pattern as a run, if it is one."""
    outer_parts = tree.parts if isinstance(tree, Series) else (tree,)
    if not all(isinstance(part, Token) or part == _BOUNDARY for part in outer_parts):
        return None
    parts = _flattened(tree)
    opens = parts[0] == _BOUNDARY
    closes = parts[-1] == _BOUNDARY
    repeats = [_as_repeat(part) for part in parts[opens : len(parts) - closes]]
    letters = repeats[0].body
    if not isinstance(letters, Character):
        return None
    if not all(each.body == letters and each.greedy for each in repeats):
        return None
    shortest = sum(each.least for each in repeats)
    longest = min(sum(each.most for each in repeats), UNLIMITED)
    if opens and closes:
        is_run = _only_word_characters(letters)
    elif opens or closes:
        is_run = longest == UNLIMITED and letters == WORD
    else:
        is_run = longest == UNLIMITED
    whole_words = opens and closes and letters != WORD  # a run of \w is whole anyway
    return CharacterRun(letters.source, whole_words, shortest, longest) if is_run else None


def _flattened(tree: Tree) -> list[Tree]:
    if isinstance(tree, Token):
        return _flattened(tree.body)
    if isinstance(tree, Series):
        return [leaf for part in tree.parts for leaf in _flattened(part)]
    return [tree]


def _as_repeat(part: Tree) -> Repeat:
    return part if isinstance(part, Repeat) else Repeat(part, 1, 1, greedy=True)


def _only_word_characters(letters: Character) -> bool:
    if letters.flags:
        return False
    if letters.negated and r"\W" in letters.categories:
        return True
    is_listed = not letters.negated and set(letters.categories) <= {r"\w", r"\d"}
    doubtful = letters.ranges if is_listed else ((0, 0x7F), (0x80, sys.maxunicode))
    return not any(
        re.search(rf"(?=\W){letters.source}", characters_between(first, last))
        for first, last in doubtful
    )


def characters_between(first: int, last: int) -> str:
    """Every code point from `first` to `last`, surrogates too."""
    return np.arange(first, last + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
