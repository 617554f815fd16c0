"""The tables by which the page reads a query as termbag would, with no stemmer of its own."""

import itertools
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.analysis.folding import PlainLetters
from termbag.analysis.letters import DropLoneLetters
from termbag.analysis.rules import Rule
from termbag.analysis.symbols import symbol_rules
from termbag.base.arrays import Int64s
from termbag.strings.ordering import sorted_order
from termbag.strings.packed import Strings
from termbag.tasks.report.payload import element, numbers, strings
from termbag.tasks.report.words import Words

_BASIC_PLANE = range(0x10000)
_STYLED_LETTERS = range(0x1D400, 0x1D800)
_ARABIC = range(0x0600, 0x0700)


class Dictionary:
    """Some of the corpus's words. They are listed commonest first, so most numbers are small.

    Ties are in alphabetical order, which tells nothing of how the words stood in a text.
    """

    def __init__(self, words: Words, is_listed: NDArray[np.bool_]) -> None:
        self._words = words
        order = sorted_order(words.spellings)
        order = order[is_listed[order]]
        self._listed = order[np.argsort(-words.uses[order], kind="stable")]
        self.number_of_word = np.zeros(len(is_listed), np.int64)
        self.number_of_word[self._listed] = np.arange(len(self._listed))

    def element(self, documents_by_word: Int64s | None) -> str:
        """A page that holds every text can count the documents for itself."""
        spellings = self._words.spellings.take(self._listed)
        documents = np.zeros(0) if documents_by_word is None else documents_by_word[self._listed]
        return element(
            *strings(spellings),
            *strings(self._plainer(spellings)),
            numbers(self._stems()),
            numbers(self._words.is_dropped[self._listed]),
            numbers(documents),
        )

    def _plainer(self, spellings: Strings) -> Strings:
        """Each word as a query folds to it, such as strasse for straße, or "" if it is the same."""
        rule = self._words.text.pipeline.analyzer.normalizing
        plain = PlainLetters(rule.lowercase)(spellings) if self._words.settings.fold else spellings
        if plain is spellings:
            return Strings.of([""] * len(spellings))
        pairs = zip(plain.to_list(), spellings.to_list(), strict=True)
        return Strings.of("" if folded == word else folded for folded, word in pairs)

    def _stems(self) -> Int64s:
        """For each word, 0 if it is the first with its stem, or else 1 + that one's number."""
        stems = self._words.stem_of_word[self._listed]
        _, firsts, families = np.unique(stems, return_index=True, return_inverse=True)
        leaders = firsts[families]
        return np.where(leaders == np.arange(len(leaders)), 0, leaders + 1)


def query_rules(words: Words) -> dict[str, Any]:
    """`Rules` in script/engine/query.js describes each field."""
    rule = words.analyzer.normalizing
    symbols = symbol_rules(rule.symbols, marks_phrases=False)
    negation = words.negation
    return {
        "folding": _folding(rule._replace(fold="letters") if words.settings.fold else rule),
        "symbols": symbols.has_markers,
        "apostrophe": symbols.apostrophe,
        "elisions": [key.to_bytes(8).lstrip(b"\0").decode() for key in symbols.elisions.tolist()],
        "dropsLoneLetters": DropLoneLetters() in words.analyzer.rewrites,
        "negators": negation.negators if negation else [],
        "mayFollow": negation.may_follow.tolist() if negation else [],
        "closing": negation.closing if negation else 0,
        "kinds": list(negation.kind_of_word.items()) if negation else [],
    }


def _may_fold(character: str) -> bool:
    return (
        character.casefold() != character
        or bool(unicodedata.decomposition(character))
        or unicodedata.category(character) in ("Mn", "Cf")
        or ord(character) in _ARABIC
    )


def _folding(rule: Rule) -> dict[str, str]:
    """What becomes of each character that changes, whether or not the corpus has it."""
    characters = filter(_may_fold, map(chr, itertools.chain(_BASIC_PLANE, _STYLED_LETTERS)))
    folded = {character: rule.normalize(character) for character in characters}
    return {character: plain for character, plain in folded.items() if plain != character}
