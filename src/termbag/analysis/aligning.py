"""Lining up the words that the scanner found in a piece of text with that piece's characters."""

import functools
import itertools
import re
import unicodedata

from termbag.analysis.rules import Role, Rule
from termbag.analysis.symbols import EMOJI_MODIFIERS

_UNSTABLE = "'’ʼ.,"  # symbols may drop these from a word, as in 1,000, or exchange them
_ADDITIONS = EMOJI_MODIFIERS + "\uff9e\uff9f"  # and the voicing of half-width kana
_ENDING = re.compile(r"['’ʼ]\w+")


class _Outlines(dict[int, str]):
    """For `str.translate`: what is left of a character, however its neighbours changed it."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    def __missing__(self, point: int) -> str:
        parts = unicodedata.normalize("NFKD", self._rule.normalize(chr(point))).casefold()
        dropped = _UNSTABLE if self._rule.symbols else ""
        kept = (part for part in parts if part not in dropped and not _clings(part))
        self[point] = "".join(kept).replace("ı", "i")
        return self[point]


_outlines_of = functools.cache(_Outlines)


def _clings(character: str) -> bool:
    return unicodedata.category(character).startswith("M") or character in _ADDITIONS


def _is_pair(word: str, rule: Rule) -> bool:
    return not word.isascii() and rule.role(word[0]) is Role.SPACELESS


def align(piece: str, words: list[str], rule: Rule) -> list[tuple[int, int]]:
    """Where each word starts and stops. One that cannot be told apart gets the whole piece."""
    outlines = _outlines_of(rule)
    outline = piece.translate(outlines)
    owners = [at for at, character in enumerate(piece) for _ in outlines[ord(character)]]
    spans = []
    at = 0
    for word, following in itertools.zip_longest(words, words[1:], fillvalue=""):
        wanted = word.translate(outlines)
        found = outline.find(wanted, at) if wanted else -1
        if found < 0:
            spans.append((0, len(piece)))
            continue
        at = found + len(wanted)
        stop = owners[at - 1] + 1
        while stop < len(piece) and _clings(piece[stop]):
            stop += 1
        spans.append((owners[found], stop))
        if _is_pair(word, rule) and _is_pair(following, rule):
            second = found + len(outlines[ord(word[0])])
            next_pair = following.translate(outlines)
            if len(next_pair) > at - second and outline.startswith(next_pair, second):
                at = second  # pairs of characters overlap
    return _with_endings(piece, spans) if rule.symbols and _ENDING.search(piece) else spans


def _with_endings(piece: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """An ending that is no word, as in `dog's`, belongs to the word before it."""
    limits = [start for start, _ in spans[1:]] + [len(piece)]
    longer = []
    for (start, stop), limit in zip(spans, limits, strict=False):
        ending = _ENDING.match(piece, stop, limit)
        longer.append((start, ending.end() if ending else stop))
    return longer
