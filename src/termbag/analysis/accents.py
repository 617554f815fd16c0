"""Ignoring accents, except where a language counts the result as another letter."""

import functools
import unicodedata
from dataclasses import dataclass

from termbag.analysis.folding import Translation, mapped_beyond_ascii, without_marks
from termbag.strings.packed import Strings

_OWN_LETTERS = {
    "az": "çğöşü",
    "bs": "čćđšž",
    "cs": "čďňřšťž",
    "da": "æøå",
    "eo": "ĉĝĥĵŝŭ",
    "es": "ñ",
    "et": "õäöüšž",
    "eu": "ñ",
    "fi": "åäö",
    "gl": "ñ",
    "hr": "čćđšž",
    "hu": "öőüű",
    "is": "áéíóúýæö",
    "lt": "ąčęėįšųūž",
    "lv": "āčēģīķļņšūž",
    "no": "æøå",
    "pl": "ąćęłńóśźż",
    "ro": "ăâîșțşţ",
    "sk": "äčďľňôšťž",
    "sl": "čšž",
    "sq": "çë",
    "sr": "čćđšž",
    "sv": "åäö",
    "tr": "çğöşü",
}
_EVERY_ACCENT_COUNTS = "vi"
_JOINED = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"}  # Unicode does not take these apart
_JOINED |= {letter.upper(): plain.upper() for letter, plain in _JOINED.items()}
_LOOSE_MARKS = range(0x0300, 0x0370)  # those that composed with nothing, such as Russian stress


@functools.cache
def _translation(languages: tuple[str, ...]) -> Translation:
    own_letters = "".join(_OWN_LETTERS.get(code, "") for code in languages)

    def unaccented(character: str) -> str:
        if _EVERY_ACCENT_COUNTS in languages or character.lower() in own_letters:
            return character
        if ord(character) in _LOOSE_MARKS:
            return ""
        if unicodedata.name(character, "").startswith("LATIN"):
            return _JOINED.get(character) or without_marks(character)
        return character

    return Translation(unaccented)


@dataclass(frozen=True)
class Unaccented:
    """Maps words to their spelling without the accents of Latin letters."""

    languages: tuple[str, ...]  # codes

    def __call__(self, words: Strings) -> Strings:
        return mapped_beyond_ascii(words, self._unaccented)

    def _unaccented(self, word: str) -> str:
        return word.translate(_translation(self.languages)) or word
