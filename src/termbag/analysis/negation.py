"""Joining a negator to the next content word, so that `not good` is one term."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from termbag.analysis import contractions
from termbag.analysis.rules import Rule
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels import negation as kernels
from termbag.kernels.intern import MISSING
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.words import renumber
from termbag.strings.interner import Interner, number_distinct
from termbag.strings.packed import Strings


class _Words(NamedTuple):
    """A language's words of negation, with blanks between them."""

    negators: str
    cancelling: str  # after a negator, these mean that the next content word is not denied
    adverbs: str = ""  # a negator reaches across these, as it does across stop words


# Only languages whose negator is a word of its own, and comes before what it denies.
_LANGUAGES = {
    "en": _Words(
        "not no never",
        "only just merely but and or if because although though unless until when while",
        "really even quite particularly exactly actually always ever longer",
    ),
    "ar": _Words("لا لم لن ليس ليست", "فقط لكن بل"),
    "ca": _Words("no mai", "només sols però sinó i"),
    "da": _Words("ikke aldrig ingen", "kun bare blot men og"),
    "de": _Words(
        "nicht nie kein keine keinen keinem keiner",
        "nur bloß aber sondern und oder",
        "wirklich besonders ganz mehr",
    ),
    "el": _Words("δεν μην όχι", "μόνο αλλά και"),
    "es": _Words("no nunca", "solo sólo solamente obstante pero sino y"),
    "fr": _Words("pas jamais aucun aucune", "seulement que mais et", "très vraiment tout"),
    "hu": _Words("nem", "csak de hanem és"),
    "id": _Words("tidak tak bukan", "hanya saja tetapi tapi dan"),
    "it": _Words("non", "solo soltanto ma e", "molto"),
    "nl": _Words("niet nooit geen", "alleen maar en", "echt erg"),
    "no": _Words("ikke aldri ingen", "bare kun men og"),
    "pl": _Words("nie", "tylko ale lecz i"),
    "pt": _Words("não nunca", "só apenas somente mas e"),
    "ro": _Words("nu", "doar numai dar ci și"),
    "ru": _Words("не", "только просто менее но а и", "очень"),
    "sv": _Words("inte aldrig ingen", "bara endast men och"),
    "uk": _Words("не", "тільки лише але а і", "дуже"),
    "vi": _Words("không chưa chẳng", "chỉ những nhưng và"),
}


def languages_with_negators(codes: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the chosen languages whose negators are known. With none chosen, English."""
    return tuple(code for code in codes or ("en",) if code in _LANGUAGES)


def negators_of(codes: tuple[str, ...]) -> list[str]:
    """The words that can begin a negated term."""
    languages = [_LANGUAGES[code] for code in languages_with_negators(codes)]
    return [word for language in languages for word in language.negators.split()]


class Negation:
    """The words of negation of some languages, spelled as `rule` leaves them."""

    def __init__(self, codes: tuple[str, ...], rule: Rule) -> None:
        languages = [_LANGUAGES[code] for code in codes]
        negators = ["not", *negators_of(codes)]
        kinds: dict[str, int] = {}
        for language in languages:
            kinds |= dict.fromkeys(language.adverbs.split(), kernels.PASSED_OVER)
            kinds |= dict.fromkeys(language.cancelling.split(), kernels.CANCELS)
            for word in language.negators.split():
                kinds[word] = kernels.FIRST_NEGATOR + negators.index(word)
        if "en" in codes:
            kinds |= dict.fromkeys(contractions.FORMS_OF_NOT, kernels.FIRST_NEGATOR)
            if not rule.symbols:
                kinds |= dict.fromkeys(contractions.BEFORE_T, kernels.AUXILIARY)
                kinds["t"] = kernels.CLITIC
        spellings = {
            rule.normalize(spelling): kind
            for word, kind in kinds.items()
            for spelling in (word, word.capitalize(), word.upper())
        }
        self.kind_of_word = spellings
        self.negators = [rule.normalize(word) for word in negators]
        self._words = Interner.of(Strings.of(spellings))
        self._kinds = np.array([*spellings.values(), kernels.CONTENT], np.uint8)
        self._prefixes = Strings.of(f"{word} " for word in self.negators)

    def kinds_of(self, words: Strings) -> Bytes:
        return self._kinds[self._words.find(words)]  # MISSING picks the last

    def join(self, words: Tokens, kinds: Bytes, numbers: Int32s, phrases: bool) -> Tokens:
        """Renumber the stream as `renumber` does, and make a term of each negated word.

        `kinds` and `numbers` go by the stream's ids, and `words.terms` by the new numbers.
        """
        dropped = len(numbers)
        places, negators = find_negated(words.stream, kinds, numbers, phrases)
        if not len(places):
            renumber(words.stream, numbers, phrases)
            return words
        ids = words.stream.ids
        negated = words.terms.take(numbers[ids[places] & ~NEW_PHRASE])
        prefixes = self._prefixes.take(negators)
        pairs, pair_numbers = number_distinct(_joined(prefixes, negated))
        ids[places] = dropped + 1 + pair_numbers
        after_words = len(words.terms) + np.arange(len(pairs))
        numbers = np.concatenate([numbers, [MISSING], after_words], dtype=np.int32)
        terms = Strings.concatenate([words.terms, pairs])
        return _renumbered_if_used(Tokens(terms, words.stream), numbers, phrases)


def find_negated(
    stream: Stream, kinds: Bytes, numbers: Int32s, phrases: bool
) -> tuple[Int64s, Bytes]:
    """Where each negated word is, and its negator's number. Those get the id `len(numbers)`.

    `numbers` is MISSING for a word that is dropped.
    """
    kinds[(kinds == kernels.CONTENT) & (numbers == MISSING)] = kernels.PASSED_OVER
    places = np.empty(stream.offsets[-1] // 2, np.int64)
    negators = np.empty(len(places), np.uint8)
    count = kernels.find_negated(stream, kinds, len(numbers), phrases, places, negators)
    return places[:count], negators[:count]


def _renumbered_if_used(tokens: Tokens, numbers: Int32s, phrases: bool) -> Tokens:
    """A word that was only ever negated, or only ever a negator, is no term."""
    is_used = np.zeros(len(numbers), np.uint8)
    kernels.mark_used(tokens.stream, is_used)
    staying = np.flatnonzero(is_used & (numbers != MISSING))
    closed_up = np.full(len(numbers), MISSING, np.int32)
    closed_up[staying] = np.arange(len(staying))
    renumber(tokens.stream, closed_up, phrases)
    return Tokens(tokens.terms.take(numbers[staying]), tokens.stream)


def _joined(heads: Strings, tails: Strings) -> Strings:
    in_turn = np.arange(2 * len(heads)).reshape(2, -1).T.ravel()
    pieces = Strings.concatenate([heads, tails]).take(in_turn)
    return Strings(pieces.data, pieces.offsets[::2].copy())


@dataclass(frozen=True)
class AfterNegator:
    """Stems a negated word just as it would be stemmed alone."""

    stem: Callable[[Strings], Strings]

    def __call__(self, terms: Strings) -> Strings:
        data = terms.data
        offsets = terms.offsets
        blanks = offsets[0] + np.flatnonzero(data[offsets[0] : offsets[-1]] == ord(" "))
        stems = self.stem(terms)
        if not len(blanks):
            return stems
        negated = offsets.searchsorted(blanks, "right") - 1
        cuts = blanks + 1
        negators = Strings.spans(data, offsets[negated], cuts - offsets[negated])
        words = Strings.spans(data, cuts, offsets[negated + 1] - cuts)
        return stems.replaced(negated, _joined(negators, self.stem(words)))
