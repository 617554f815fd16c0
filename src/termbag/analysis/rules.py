"""What a word is, said in plain Python. The scanner's tables are derived from these rules."""

import enum
import functools
import re
import unicodedata
from typing import Literal, NamedTuple

from termbag.analysis.folding import plain_forms, plain_letters
from termbag.analysis.symbols import EMOJI_MODIFIERS, JOINERS, REGIONAL_INDICATORS, is_emoji

EVERY_CHARACTER = r"[\s\S]"

INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff"
)
# The accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. In Indic
# scripts, Thai and kana a mark is part of the spelling, so it stays.
_ACCENTS = (
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f\u0591-\u05bd\u05bf\u05c1\u05c2"
    "\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]"
)
SCRIPTS_WITH_DICTIONARIES = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x30FF),  # iteration marks, hiragana, katakana
    (0x31F0, 0x31FF),  # more katakana
    (0x3400, 0x9FFF),  # Han
    (0xF900, 0xFAFF),  # more Han
    (0xFF66, 0xFF9F),  # half-width katakana
    (0x20000, 0x3FFFF),  # more Han
)
# The same, as the inside of a regular expression's character class.
LETTERS_WITH_DICTIONARIES = "".join(
    f"{chr(low)}-{chr(high)}" for low, high in SCRIPTS_WITH_DICTIONARIES
)
_ALWAYS_IN_PAIRS = (
    (0x1950, 0x19DF),  # Tai Le, New Tai Lue
    (0x1A20, 0x1AAF),  # Tai Tham
    (0xA000, 0xA48F),  # Yi
)
_SPACELESS = SCRIPTS_WITH_DICTIONARIES + _ALWAYS_IN_PAIRS
# `str.lower` looks across these to decide whether a sigma ends its word.
_BETWEEN_PUNCTUATION = "[^.:'’‘·^`]+"
_PIECE = 1024


class Role(enum.Enum):
    LETTER = enum.auto()
    MARK = enum.auto()  # continues a word but starts none
    SPACELESS = enum.auto()  # words are overlapping pairs of these
    SPOILER = enum.auto()  # the word that holds it is no token
    JOINER = enum.auto()  # part of a word in some company, as in C++ and 3.2.1
    EMOJI = enum.auto()  # a word by itself
    FLAG_HALF = enum.auto()  # two in a row are a word
    SPACE = enum.auto()
    PUNCTUATION = enum.auto()


class Rule(NamedTuple):
    """How text is normalized, and which role each character then plays."""

    lowercase: bool = True
    accents: str | None = None  # to strip: "ascii" or "unicode" as scikit-learn does, or "marks"
    canonical: bool = True  # compose, and delete invisible characters
    letters: str | None = None  # a regular expression for one character; None for termbag's words
    whole_words: bool = False  # the letters stand between two \b
    segmented: bool = False  # blanks have been put between the words that a dictionary knows
    symbols: str | None = None  # a language's code: C++, 3.2.1 and emoji are words, by its rules
    fold: Literal["forms", "letters"] | None = None  # how far: "letters" includes "forms"
    dotless_i: bool = False  # the small letter of I is ı, as in Turkish

    def normalize(self, text: str) -> str:
        if not self.canonical:
            return _strip_as_sklearn(text.lower() if self.lowercase else text, self.accents)
        if text.isascii() and not self.dotless_i:
            return text.lower() if self.lowercase else text
        if self.fold:
            text = plain_forms(text)
        text = _in_form("NFC", _compiled(f"[{INVISIBLE}]").sub("", text))
        if self.dotless_i:
            text = text.replace("I", "ı")
        if self.lowercase:
            text = _lower_by_word(text.replace("İ", "i"))
        if self.fold == "letters":
            text = plain_letters(text, self.lowercase)
        if self.accents:
            text = _compiled(_ACCENTS).sub("", _in_form("NFD", text))
        return _in_form("NFC", text)

    def role(self, character: str) -> Role:
        if self.letters is not None:
            if _compiled(self.letters).fullmatch(character):
                return Role.LETTER
            if self.whole_words and (character.isalnum() or character == "_"):
                return Role.SPOILER
        elif self.symbols and (role := _role_as_symbol(character)):
            return role
        elif character.isalnum():
            point = ord(character)
            scripts = _ALWAYS_IN_PAIRS if self.segmented else _SPACELESS
            spaceless = point >= 0x0E00 and any(low <= point <= high for low, high in scripts)
            return Role.SPACELESS if spaceless and not character.isdecimal() else Role.LETTER
        elif unicodedata.category(character).startswith("M"):
            return Role.MARK
        return Role.SPACE if character.isspace() or character == "\u200b" else Role.PUNCTUATION


def _role_as_symbol(character: str) -> Role | None:
    if character in JOINERS:
        return Role.JOINER
    if character in EMOJI_MODIFIERS:
        return Role.SPACE
    if ord(character) in REGIONAL_INDICATORS:
        return Role.FLAG_HALF
    return Role.EMOJI if is_emoji(character) else None


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _in_form(form: Literal["NFC", "NFD"], text: str) -> str:
    """`unicodedata.normalize` in pieces, because it is quadratic on an endless run of marks."""
    pieces = []
    start = 0
    while len(text) - start > _PIECE:
        nearby = range(start + _PIECE, start + _PIECE - 64, -1)
        stop = next((at for at in nearby if _stands_alone(text[at])), nearby[0])
        pieces.append(unicodedata.normalize(form, text[start:stop]))
        start = stop
    return "".join([*pieces, unicodedata.normalize(form, text[start:])])


def _stands_alone(character: str) -> bool:
    """Whether it never composes with what comes before it, as a mark or a Hangul jamo may."""
    return unicodedata.category(character)[0] != "M" and not "\u1160" <= character <= "\u11ff"


def _lower_by_word(text: str) -> str:
    if "Σ" not in text:
        return text.lower()
    return _compiled(_BETWEEN_PUNCTUATION).sub(lambda piece: piece[0].lower(), text)


def _strip_as_sklearn(text: str, accents: str | None) -> str:
    if not accents:
        return text
    decomposed = unicodedata.normalize("NFKD", text)
    if accents == "ascii":
        return decomposed.encode("ascii", "ignore").decode()
    return "".join([each for each in decomposed if not unicodedata.combining(each)])
