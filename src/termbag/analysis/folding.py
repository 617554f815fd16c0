"""Folding: the spellings that a reader takes for one word become one.

It has two steps. `plain_forms` undoes what is mere typography, and its result is fit to show.
`plain_letters` merges real spellings, such as straße and strasse, and its result is only a key.
Both work a character at a time, so the scanner's tables can hold them.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from termbag.base.arrays import Int64s
from termbag.strings.packed import Strings

# Kinds of compatibility form. Superscripts and fractions are left out: 10² is not 102.
_SHAPES = (
    "<wide>",
    "<narrow>",
    "<font>",
    "<sub>",
    "<initial>",
    "<medial>",
    "<final>",
    "<isolated>",
)
_RADICALS = range(0x2E80, 0x2FE0)  # PDF files have them in place of the same Han characters
# These have a compatibility form, but are the usual way to write.
_USUAL = {
    *range(0x0E00, 0x0F00),  # Thai and Lao
    *range(0x3131, 0x318F),  # Hangul letters that stand alone
    ord("և"),
    ord("，"),  # it parts numbers, where a comma may join them
}
_OPTIONAL = {
    0x0640,  # tatweel
    *range(0x064B, 0x0653),  # Arabic vowels
    0x0670,
    *range(0x0591, 0x05BE),  # Hebrew vowels and cantillation
    *(0x05BF, 0x05C1, 0x05C2, 0x05C7),
}
_LEAST_LEAD_BYTE = 0xC0  # in UTF-8, of a character that has several
_VARIANTS = {
    "ё": "е",
    "Ё": "Е",
    **dict.fromkeys("أإآٱ", "ا"),
    "\N{ARABIC LETTER FARSI YEH}": "\N{ARABIC LETTER YEH}",
    "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
    **{chr(zero + digit): str(digit) for zero in (0x0660, 0x06F0) for digit in range(10)},
}


class Translation(dict[int, str]):
    """A table for `str.translate` that asks a function about each character once."""

    def __init__(self, replacement: Callable[[str], str]) -> None:
        self._replacement = replacement

    def __missing__(self, point: int) -> str:
        self[point] = self._replacement(chr(point))
        return self[point]


def without_marks(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    return "".join([each for each in decomposed if not unicodedata.combining(each)])


def _has_plainer_form(character: str) -> bool:
    if ord(character) in _USUAL:
        return False
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind == "<compat>":
        is_letter = character.isalpha() or unicodedata.category(character) == "Nl"
        return is_letter or ord(character) in _RADICALS
    return kind in _SHAPES or "\ufb1d" <= character <= "\ufb4f"  # Hebrew letters with points


def _plain_form(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character) if _has_plainer_form(character) else character
    return "".join([each for each in plain if ord(each) not in _OPTIONAL])


def _plain_letter(character: str) -> str:
    if unicodedata.name(character, "").startswith("GREEK") and character.isalpha():
        return without_marks(character)  # capitals are written without them
    return _VARIANTS.get(character, character)


def _plain_small_letter(character: str) -> str:
    folded = unicodedata.normalize("NFC", character.casefold())
    return "".join(map(_plain_letter, folded))


_FORMS = Translation(_plain_form)
_LETTERS = Translation(_plain_letter)
_SMALL_LETTERS = Translation(_plain_small_letter)


def plain_forms(text: str) -> str:
    """Without widths, ligatures, presentation forms, tatweel and optional vowels."""
    return text.translate(_FORMS)


def plain_letters(text: str, lowercase: bool) -> str:
    """Composed text with one letter for all its variants, and for all its cases if asked."""
    return text.translate(_SMALL_LETTERS if lowercase else _LETTERS)


def beyond_ascii(words: Strings) -> Int64s:
    """The positions of the words that are not ASCII."""
    first = words.offsets[0]
    leads = first + np.flatnonzero(words.data[first : words.offsets[-1]] >= _LEAST_LEAD_BYTE)
    positions: Int64s = words.offsets.searchsorted(leads, side="right") - 1
    return positions.compress(np.diff(positions, prepend=-1) > 0)


def mapped_beyond_ascii(words: Strings, map_word: Callable[[str], str]) -> Strings:
    """Apply a function that leaves ASCII alone, to only the words that need it."""
    if words.to_bytes().isascii():
        return words
    positions = beyond_ascii(words)
    return words.replaced(positions, Strings.of(map(map_word, words.take(positions).to_list())))


@dataclass(frozen=True)
class PlainLetters:
    """Maps words whose forms are plain to their plain letters."""

    lowercase: bool

    def __call__(self, words: Strings) -> Strings:
        return mapped_beyond_ascii(words, lambda word: plain_letters(word, self.lowercase))

    def spellings_of(self, known: frozenset[str], words: Strings) -> set[str]:
        """Those of the words that are another way to write a known one."""
        candidates = words.take(beyond_ascii(words)).to_list()
        return {word for word in candidates if plain_letters(word, self.lowercase) in known} - known
