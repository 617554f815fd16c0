"""The part of a text that shows why it matched."""

import dataclasses
import re
from collections import Counter

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.parts import PART_MARK
from termbag.counting.places import Places
from termbag.strings.batches import Texts, TokenLists
from termbag.strings.packed import Strings

Hit = tuple[int, int, str]  # start, stop, term


def _is_part(analyzer: Analyzer, term: str) -> bool:
    return analyzer.parts is not None and term.startswith(PART_MARK)


def _wanted_terms(analyzer: Analyzer, query: str, present: set[str]) -> set[str]:
    """The terms to mark. The parts of a word matter only if the text lacks the word itself."""
    pieces = query.split() if analyzer.parts is not None else [query]
    wanted: set[str] = set()
    for terms in analyzer.token_lists([Texts.of(pieces)]):
        shared = present.intersection(terms)
        wanted |= {term for term in shared if not _is_part(analyzer, term)} or shared
    return wanted


def _terms_of(analyzer: Analyzer, words: Strings) -> list[list[str]]:
    if analyzer.unit == "char":
        return list(analyzer.token_lists([Texts.packed(words.data, words.offsets)]))
    return list(analyzer.token_lists([TokenLists(words, np.arange(len(words) + 1))]))


def _hits(analyzer: Analyzer, query: str, text: str) -> list[Hit]:
    if analyzer.unit == "word":
        analyzer = dataclasses.replace(analyzer, ngrams=(1, 1), negation=())
    words, stream = analyzer.scan(Texts.of([text]), marks_phrases=False)
    terms_of_word = _terms_of(analyzer, words)
    wanted = _wanted_terms(analyzer, query, set().union(*terms_of_word))
    is_wanted = np.array([not wanted.isdisjoint(terms) for terms in terms_of_word], bool)
    ids = stream.ids
    positions = np.flatnonzero(is_wanted[ids])
    starts, stops = Places(analyzer).in_characters(text, positions)
    hits = []
    for word, start, stop in zip(ids[positions], starts.tolist(), stops.tolist(), strict=True):
        for term in wanted.intersection(terms_of_word[word]):
            spans = []
            if analyzer.unit != "word" or _is_part(analyzer, term):
                letters = term[1:] if _is_part(analyzer, term) else term
                within = re.compile(re.escape(letters.strip()), re.IGNORECASE)
                spans = [match.span() for match in within.finditer(text, start, stop)]
            hits += [(low, high, term) for low, high in spans or [(start, stop)]]
    return sorted(hits)


def _best_start(hits: list[Hit], width: int) -> int:
    """Where the window with the most distinct terms begins."""
    inside: Counter[str] = Counter()
    best_start = 0
    most_terms = 0
    first = 0  # the first hit that is still inside the window
    for _, stop, term in hits:
        inside[term] += 1
        while first < len(hits) - 1 and hits[first][0] < stop - width and inside.total() > 1:
            inside -= Counter([hits[first][2]])
            first += 1
        if len(inside) > most_terms:
            best_start = hits[first][0]
            most_terms = len(inside)
    return best_start


def snippet(analyzer: Analyzer, query: str, text: str, width: int) -> list[tuple[str, bool]]:
    shown = " ".join(text.split())
    hits = _hits(analyzer, query, shown)
    first_hit = _best_start(hits, width * 3 // 4)
    start = max(0, min(first_hit - width // 4, len(shown) - width))
    if start and (space := shown.find(" ", start - 1, first_hit)) >= 0:
        start = space + 1  # begin with a whole word
    stop = min(start + width, len(shown))
    pieces = [("…" * (start > 0), False)]
    at = start
    for hit_start, hit_stop, _ in hits:
        low = max(hit_start, at)
        high = min(hit_stop, stop)
        if low < high:
            pieces += [(shown[at:low], False), (shown[low:high], True)]
            at = high
    pieces.append((shown[at:stop] + "…" * (stop < len(shown)), False))
    return [piece for piece in pieces if piece[0]]
