"""How much of some texts a model has no column for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbag.analysis.languages import codes_in
from termbag.analysis.negation import negators_of
from termbag.analysis.parts import are_parts
from termbag.settings import Settings
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings
from termbag.vectorizing.contents import BagContents


class WordTally(NamedTuple):
    """Occurrences of words, after stop words. With a unit of characters, of their n-grams."""

    known: int = 0
    total: int = 0

    def plus(self, other: "WordTally") -> "WordTally":
        return WordTally(self.known + other.known, self.total + other.total)

    @property
    def unknown_share(self) -> float | None:
        return max(0, self.total - self.known) / self.total if self.total else None


def tally_words(contents: BagContents) -> WordTally:
    """Nothing is tallied if no column is a single word, since then no word is known or unknown."""
    rows = contents.rows
    settings = contents.settings
    low, high = settings.ngram_range
    total = int(rows.lengths.sum())
    if settings.dictionary is not None:
        return WordTally()
    if settings.hashing:
        return WordTally(total, total)
    if settings.unit != "word" or (high == 1 and not settings.loose):
        return WordTally(int(rows.counts.sum()), total)
    if low > 1:
        return WordTally()
    counts = rows.term_counts()
    used = np.flatnonzero(counts)
    if settings.loose:
        used = used[~are_parts(contents.terms, used)]
    are_words = _are_single_words(contents.terms.take(used), settings)
    return WordTally(int(counts[used[are_words]].sum()), total)


def _are_single_words(terms: Strings, settings: Settings) -> NDArray[np.bool_]:
    """A negated word, such as `not good`, counts as one."""
    blanks = np.flatnonzero(terms.data[: terms.size] == ord(" "))
    first_blanks = blanks.searchsorted(terms.offsets)
    blank_counts = np.diff(first_blanks)
    are_words: NDArray[np.bool_] = blank_counts == 0
    if settings.negation:
        pairs = np.flatnonzero(blank_counts == 1)
        starts = terms.offsets[pairs]
        first_words = Strings.spans(terms.data, starts, blanks[first_blanks[pairs]] - starts)
        negators = Interner.of(Strings.of(negators_of(codes_in(settings.language))))
        are_words[pairs] = negators.find(first_words) >= 0
    return are_words
