"""Words that print broke at the end of a line or a page: `govern-ment`, but `long-term`."""

import functools
import re
from collections import Counter

from termbag.errors import import_extra

_LETTER = r"[^\W\d_]"
_HYPHEN = "[-\u2010\u00ad]"
_LINE_END_HYPHEN = re.compile(rf"{_HYPHEN}(?<=\w.) *\n(?=\w)")
_PAGE_END_HYPHEN = re.compile(rf"{_LETTER}{_HYPHEN}")
_LONGEST_WORD = 60
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
# "pre- and post-war": the hyphen belongs to a word that is still to come.
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder"])
_ENGLISH_WORDS = ("the", "and", "of", "to", "for", "with", "that")
_ENGLISH_SHARE = 0.04  # of all words. In English prose these come to over 0.12.
_SHORTEST_HALF = 3  # nearly any two letters are in the dictionary


def _is_english_word(word: str) -> bool:
    simplemma = import_extra("simplemma", "documents", "Reading a PDF")
    return bool(simplemma.is_known(word, lang="en"))


class _Spelling:
    """How one document spells its words."""

    def __init__(self, pages: list[str]) -> None:
        self._pages = pages

    @functools.cached_property
    def _counts(self) -> Counter[str]:
        return Counter(_COMPOUND.findall("\n".join(self._pages).lower()))

    @functools.cached_property
    def _is_english(self) -> bool:
        found = sum(self._counts[word] for word in _ENGLISH_WORDS)
        return found > _ENGLISH_SHARE * self._counts.total()

    def joint(self, left: str, right: str) -> str:
        """What stands between the halves of a word that a line's end broke at a hyphen."""
        closed = self._counts[f"{left}{right}".lower()]
        hyphenated = self._counts[f"{left}-{right}".lower()]
        if closed or hyphenated:
            return "-" if hyphenated > closed else ""
        if right in _CONJUNCTIONS and not _is_english_word(left + right):
            return "- "
        return "-" if self._is_compound(left, right) else ""

    def _is_compound(self, left: str, right: str) -> bool:
        if not (left + right).isalpha():  # state-of-the-art, COVID-19
            return True
        if left[-1].isupper() != right[0].isupper():  # non-European, EU-wide
            return True
        # Other languages close up their compounds too freely for a dictionary to list them.
        if not self._is_english or min(len(left), len(right)) < _SHORTEST_HALF:
            return False
        if _is_english_word(f"{left}-{right}"):  # the dictionary also has "longterm"
            return True
        are_words = _is_english_word(left) and _is_english_word(right)
        return are_words and not _is_english_word(left + right)


def _mended(page: str, spelling: _Spelling) -> str:
    def joint(hyphen: re.Match[str]) -> str:
        if hyphen[0].startswith("\u00ad"):  # a soft hyphen is never part of a word
            return ""
        before = page[max(0, hyphen.start() - _LONGEST_WORD) : hyphen.start()]
        after = page[hyphen.end() : hyphen.end() + _LONGEST_WORD]
        return spelling.joint(_COMPOUND.findall(before)[-1], _COMPOUND.findall(after)[0])

    return _LINE_END_HYPHEN.sub(joint, page)


def with_whole_words(pages: list[str]) -> list[str]:
    """A word that is broken across two pages goes to the first."""
    pages = list(pages)
    for number in range(1, len(pages)):
        is_broken = _PAGE_END_HYPHEN.fullmatch(pages[number - 1].rstrip()[-2:])
        if is_broken and pages[number][:1].islower():
            ending, *rest = pages[number].split(maxsplit=1)
            pages[number - 1] += "\n" + ending
            pages[number] = "".join(rest)
    spelling = _Spelling(pages)
    return [_mended(page, spelling) for page in pages]
