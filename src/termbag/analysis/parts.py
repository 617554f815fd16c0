"""The parts of words, as further terms, for what a stemmer cannot take apart.

A part is written with a tilde before it, so it is never mistaken for a word.
"""

import re
from dataclasses import dataclass

import numpy as np

from termbag.analysis import ngrams
from termbag.analysis.accents import Unaccented
from termbag.analysis.folding import beyond_ascii
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int64s
from termbag.kernels.grams import SPARE_IDS, expand, expanded_offsets
from termbag.kernels.scan import Stream
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import row_numbers, running_total

PART_MARK = "~"
# English stems need no help, and the words of the rest are too short to cut.
WITHOUT_GRAMS = ("en", "ja", "km", "ko", "lo", "my", "th", "vi", "zh")
_GRAM = 4
_HAN = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_HANGUL = "[가-힣]"
_PARTICLES = (
    "은|는|이|가|을|를|의|에|도|만|과|와|로|으로|에서|에게|한테|께|부터|까지|보다|처럼|이나|이랑|랑|"
    "이다|입니다|들"
)
_HAN_CHARACTER = re.compile(_HAN)
_SYLLABLE_PAIR = re.compile(f"(?=({_HANGUL}{{2}}))")
_SHORT_NOUN = re.compile(f"({_HANGUL})(?:{_PARTICLES}){{0,3}}")
_FOREIGN_NOUN = re.compile(f"([0-9A-Za-z]+){_HANGUL}+")


def _marked(parts: Strings) -> Strings:
    starts = parts.offsets[:-1]
    data = np.insert(parts.data, starts, ord(PART_MARK))
    return Strings(data, parts.offsets + np.arange(len(parts) + 1))


def _terms_within(word: str) -> list[str]:
    """The characters of a Chinese or Japanese word, and what may be the noun in a Korean one."""
    if " " in word:  # an n-gram, whose words are terms themselves
        return []
    if foreign := _FOREIGN_NOUN.fullmatch(word):
        whole_words = [foreign[1]]
    elif word.startswith("ı"):  # it may have been the capital of IBM or Instagram
        whole_words = [word.replace("ı", "i")]
    else:
        whole_words = []
    parts = _HAN_CHARACTER.findall(word) + _SYLLABLE_PAIR.findall(word)
    if noun := _SHORT_NOUN.fullmatch(word):
        parts.append(noun[1])
    return whole_words + [PART_MARK + part for part in parts]


@dataclass(frozen=True)
class Parts:
    """Follows each token with the parts of its word."""

    unaccented: Unaccented
    has_grams: bool  # runs of four characters are parts too

    def are_absent(self, words: Strings) -> bool:
        return not self.has_grams and words.to_bytes().isascii()

    def added_to(self, words: Tokens, terms: Strings) -> Tokens:
        """`terms` has the term that stands for each distinct word: its stem, or itself."""
        parts, owners = self._parts_of(words)
        distinct, numbers = number_distinct(Strings.concatenate([terms, parts]))
        starts = running_total(1 + np.bincount(owners, minlength=len(terms)))
        ids = np.zeros(starts[-1] + SPARE_IDS, np.int32)
        ids[starts[:-1]] = numbers[: len(terms)]
        # Before a part stand all earlier parts, and the terms up to its own word's.
        ids[np.arange(len(parts)) + owners + 1] = numbers[len(terms) :]
        by_word = Stream(ids, starts)
        offsets = np.empty_like(words.stream.offsets)
        expanded_offsets(words.stream, by_word, offsets)
        expanded = np.empty(offsets[-1] + SPARE_IDS, np.int32)
        expand(words.stream, by_word, expanded)
        return Tokens(distinct, Stream(expanded, offsets))

    def _parts_of(self, words: Tokens) -> tuple[Strings, Int64s]:
        """The parts of all distinct words, in order, and the number of the word that has each."""
        positions = beyond_ascii(words.terms)
        found = [_terms_within(word) for word in words.terms.take(positions).to_list()]
        parts = Strings.of(part for each in found for part in each)
        owners = positions.repeat(np.fromiter(map(len, found), np.int64, len(found)))
        if not self.has_grams:
            return parts, owners
        plain = Tokens(self.unaccented(words.terms), words.stream)
        grams, (ids, offsets) = ngrams.padded_grams(plain, _GRAM, _GRAM)
        parts = Strings.concatenate([parts, _marked(grams).take(ids[: offsets[-1]])])
        owners = np.concatenate([owners, row_numbers(offsets)])
        order = np.argsort(owners, kind="stable")
        return parts.take(order), owners[order]


def are_parts(terms: Strings, columns: np.ndarray) -> np.ndarray:
    """Which of these columns stand for parts."""
    return np.asarray(terms.data[terms.offsets[columns]] == ord(PART_MARK))


def are_grams(terms: Strings) -> np.ndarray:
    """Which of these terms are runs of four characters of a word."""
    characters_before = running_total(terms.data[: terms.offsets[-1]] & 0xC0 != 0x80)
    is_that_long = np.diff(characters_before[terms.offsets]) == len(PART_MARK) + _GRAM
    return np.asarray(is_that_long & are_parts(terms, np.arange(len(terms))))
