"""Joining a negator to the word that it denies, so that `not good` is one term."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbag.analysis import contractions
from termbag.analysis.rules import Rule
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int32s
from termbag.kernels import negation as kernels
from termbag.kernels.intern import MISSING
from termbag.kernels.negation import Grammar, Negations
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.words import renumber
from termbag.strings.interner import Interner, number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_in


class _Words(NamedTuple):
    """A language's words of negation, with blanks between them."""

    negators: str
    cancelling: str  # after a negator, these mean that nothing is denied
    conjunctions: str  # a negator does not reach across these
    adverbs: str = ""  # it does reach across these, as across stop words
    following: str = ""  # those of the negators that may stand after their verb


# Only languages whose negator is a word of its own, and can come before what it denies.
_LANGUAGES = {
    "en": _Words(
        "not no never",
        "only just merely",
        "but and or if because although though unless until when while",
        "really even quite particularly exactly actually always ever longer",
    ),
    "ar": _Words("لا لم لن ليس ليست", "فقط", "لكن بل"),
    "ca": _Words("no mai", "només sols", "però sinó i"),
    "da": _Words(
        "ikke aldrig ingen",
        "kun bare blot",
        "men og eller fordi hvis når",
        "desværre slet overhovedet heller længere mere stadig endnu",
        following="ikke aldrig",
    ),
    "de": _Words(
        "nicht nie kein keine keinen keinem keiner",
        "nur bloß",
        "aber sondern und oder weil wenn obwohl",
        "wirklich besonders ganz mehr leider überhaupt absolut oft",
        following="nicht nie",
    ),
    "el": _Words("δεν μην όχι", "μόνο", "αλλά και"),
    "es": _Words("no nunca", "solo sólo solamente obstante", "pero sino y"),
    "fr": _Words(
        "pas jamais aucun aucune",
        "seulement que",
        "mais et ou car",
        "très vraiment tout absolument malheureusement semble semblent paraît trouve",
        following="pas jamais",
    ),
    "hu": _Words("nem", "csak", "de hanem és"),
    "id": _Words("tidak tak bukan", "hanya saja", "tetapi tapi dan"),
    "it": _Words("non", "solo soltanto", "ma e", "molto"),
    "nl": _Words(
        "niet nooit geen",
        "alleen",
        "maar en of want omdat",
        "echt erg meer helaas helemaal gewoon absoluut steeds",
        following="niet nooit",
    ),
    "no": _Words(
        "ikke aldri ingen",
        "bare kun",
        "men og eller fordi hvis når",
        "dessverre overhodet heller lenger mer fortsatt ennå",
        following="ikke aldri",
    ),
    "pl": _Words("nie", "tylko", "ale lecz i"),
    "pt": _Words("não nunca", "só apenas somente", "mas e"),
    "ro": _Words("nu", "doar numai", "dar ci și"),
    "ru": _Words("не", "только просто менее", "но а и", "очень"),
    "sv": _Words(
        "inte aldrig ingen",
        "bara endast",
        "men och eller eftersom när",
        "tyvärr alls heller längre mer fortfarande ännu",
        following="inte aldrig",
    ),
    "uk": _Words("не", "тільки лише", "але а і", "дуже"),
    "vi": _Words("không chưa chẳng", "chỉ những", "nhưng và"),
}
_AROUND_FRENCH_VERBS = {
    **dict.fromkeys(["ne", "n"], kernels.OPENS),
    **dict.fromkeys(["de", "d"], kernels.PARTITIVE),
    **dict.fromkeys(["plus", "guère"], kernels.CLOSES),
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
            kinds |= dict.fromkeys(language.conjunctions.split(), kernels.ENDS_CLAUSE)
            for word in language.negators.split():
                kinds[word] = kernels.FIRST_NEGATOR + negators.index(word)
        if "fr" in codes:
            kinds |= _AROUND_FRENCH_VERBS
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
        following = {word for language in languages for word in language.following.split()}
        self.may_follow = np.array([word in following for word in negators], np.uint8)
        self.closing = negators.index("pas") if "fr" in codes else 0

    def kinds_of(self, words: Strings) -> Bytes:
        return self._kinds[self._words.find(words)]  # MISSING picks the last

    def find(self, stream: Stream, kinds: Bytes, numbers: Int32s) -> Negations:
        """`kinds` and `numbers` go by the stream's ids. A dropped word's number is MISSING."""
        kinds[(kinds == kernels.CONTENT) & (numbers == MISSING)] = kernels.PASSED_OVER
        most = stream.offsets[-1] // 2
        places, firsts, lasts = np.empty((3, most), np.int64)
        room = Negations(places, np.empty(most, np.uint8), firsts, lasts)
        count = kernels.find_negations(stream, Grammar(kinds, self.may_follow, self.closing), room)
        return Negations._make(field[:count] for field in room)

    def terms(self, negators: Bytes, words: Strings) -> Strings:
        """Each word after its negator, wherever that stood."""
        return _joined(self._prefixes.take(negators), words)

    def join(self, words: Tokens, kinds: Bytes, numbers: Int32s, phrases: bool) -> Tokens:
        """Renumber the stream as `renumber` does, and make a term of each negated word.

        `kinds` and `numbers` go by the stream's ids, and `words.terms` by the new numbers.
        """
        places, negators, firsts, lasts = self.find(words.stream, kinds, numbers)
        ids = words.stream.ids[: words.stream.offsets[-1]]
        if not phrases:
            ids &= ~NEW_PHRASE
        if not len(places):
            renumber(words.stream, numbers, phrases)
            return words
        negated = words.terms.take(numbers[ids[places] & ~NEW_PHRASE])
        pairs, pair_numbers = number_distinct(self.terms(negators, negated))
        dropped = len(numbers)
        ids[firsts] = ids[lasts] = dropped
        ids[places] = ids[places] & NEW_PHRASE | dropped + 1 + pair_numbers
        after_words = len(words.terms) + np.arange(len(pairs))
        numbers = np.concatenate([numbers, [MISSING], after_words], dtype=np.int32)
        terms = Strings.concatenate([words.terms, pairs])
        return _renumbered_if_used(Tokens(terms, words.stream), numbers, phrases)


def ties(found: Negations, words: int) -> NDArray[np.bool_]:
    """For each position and one more, whether a negation holds both it and the one before.

    A phrase that began or ended there would part a word from its negator.
    """
    starts = np.minimum(found.places, found.firsts)
    ends = np.maximum(found.places, found.lasts)
    is_tied = np.zeros(words + 1, bool)
    is_tied[positions_in(starts + 1, ends - starts)] = True
    return is_tied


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
