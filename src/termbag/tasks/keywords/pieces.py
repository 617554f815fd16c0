"""Keeping the pieces of a phrase out of a group's keywords, where the phrase says it all."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from termbag.analysis.languages import codes_in
from termbag.analysis.negation import negators_of
from termbag.analysis.term_maps import TermMap
from termbag.base.arrays import Int64s
from termbag.settings import Settings
from termbag.strings.packed import Strings
from termbag.strings.ragged import row_numbers
from termbag.tasks.keywords.keyness import Keyness, cells_of
from termbag.tasks.ranking import heaviest, positive_part
from termbag.tasks.surface_forms import stemmed

Phrase = tuple[str, ...]

MOST_USES = 2 / 3  # a phrase stands for a piece if it has more than this share of the piece's uses


def without_pieces(
    found: Keyness, terms: Strings, stem: TermMap | None, settings: Settings, top: int
) -> Any:
    """The scores of enough of each group's best terms, less those that a phrase stands for."""
    if settings.unit != "word" or settings.ngram_range[1] == 1:
        return found.scores
    pieces_of_each = (settings.ngram_range[1] + 1) ** 2
    offsets, best = heaviest(found.scores, top * pieces_of_each, settings.threads)
    groups = row_numbers(offsets)
    counts = cells_of(found.counts, groups, best.items)
    phrases = _as_phrases(terms.take(best.items), stem, settings)
    for start, stop in itertools.pairwise(offsets):
        for piece in _pieces(phrases[start:stop], counts[start:stop]):
            best.scores[start + piece] = 0
    scores = type(found.scores)((best.scores, best.items, offsets), found.scores.shape)
    return positive_part(scores).sorted_indices()


def _as_phrases(terms: Strings, stem: TermMap | None, settings: Settings) -> list[Phrase]:
    """The stems of each term. A negated word is one, so `good` is no piece of `not good`."""
    negators = {"not", *negators_of(codes_in(settings.language))} if settings.negation else set()
    stems = terms if stem is None else stemmed(terms, stem, has_phrases=True)
    phrases = []
    for term, its_stems in zip(terms.to_list(), stems.to_list(), strict=True):
        phrase: list[str] = []
        is_negated = False
        for word, its_stem in zip(term.split(" "), its_stems.split(" "), strict=False):
            phrase.append(f"{phrase.pop()} {its_stem}" if is_negated else its_stem)
            is_negated = not is_negated and word.lower() in negators
        phrases.append(tuple(phrase))
    return phrases


def _pieces(phrases: list[Phrase], counts: Int64s) -> Iterator[int]:
    """The positions of the phrases that others stand for."""
    count_of = dict(zip(phrases, counts.tolist(), strict=True))
    ending: set[Phrase] = set()  # those that mostly end a longer phrase
    beginning: set[Phrase] = set()
    for phrase, count in count_of.items():
        for part, parts in ((phrase[1:], ending), (phrase[:-1], beginning)):
            if count > MOST_USES * count_of.get(part, np.inf):
                parts.add(part)
    for position, phrase in enumerate(phrases):
        # A phrase too long to be a term shows as several that overlap. The last stands for them.
        overlap = phrase[1:]
        runs_on = len(overlap) > 1 and overlap in beginning and overlap in ending
        is_loop = overlap == phrase[:-1]  # ha ha ha would stand for itself
        if phrase in ending or phrase in beginning or (runs_on and not is_loop):
            yield position
