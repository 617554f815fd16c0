"""The part of a text that shows why it matched.

Many are made at once. A window is chosen by counting words, and only the words in it are then
looked up in the text.
"""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.markup import StripMarkup
from termbag.base.arrays import Floats, Int64s
from termbag.counting.places import Places
from termbag.strings.batches import Texts
from termbag.strings.packed import Strings
from termbag.strings.ragged import runs
from termbag.tables.columns import Categorical
from termbag.tasks.search.occurrences import Occurrences, find_occurrences
from termbag.tasks.search.targets import Targets

Span = tuple[int, int]
Pieces = list[tuple[str, bool]]  # of a snippet, and whether each is marked

ELLIPSES = 2  # the characters that a snippet may have beyond its width
_BATCH_BYTES = 1 << 22
_HITS_PER_SCAN = 256  # so many more hits in a text cost about as much as scanning it
_SHARE_WITH_MATCHES = 0.65  # of a window. A quarter leads up to them, and words vary in length.
_RUN_WEIGHT = 100  # a phrase or prefix draws the window more than any plain words do
_LONGEST_WORD = 20  # a window's end moves back by no more than this to a blank
_WITHOUT_MARKUP = StripMarkup(b" ")


class _Window(NamedTuple):
    text: str
    start: int
    stop: int
    marks: list[Span]  # in order. They may overlap, and lie outside the window.

    def pieces(self) -> Pieces:
        text, start, stop, marks = self
        pieces = [("…" * (start > 0), False)]
        at = start
        for mark_start, mark_stop in _merged(marks):
            low = max(mark_start, at)
            high = min(mark_stop, stop)
            if low < high:
                pieces += [(text[at:low], False), (text[low:high], True)]
                at = high
        pieces.append((text[at:stop] + "…" * (stop < len(text)), False))
        return [piece for piece in pieces if piece[0]]

    def unmarked(self) -> str:
        text, start, stop, _ = self
        return "…" * (start > 0) + text[start:stop] + "…" * (stop < len(text))


class Snippets:
    """Makes the snippets of some queries, of at most `width` characters between their ellipses."""

    def __init__(
        self, analyzer: Analyzer, queries: Sequence[str], width: int, operators: bool
    ) -> None:
        if analyzer.unit == "word":
            analyzer = dataclasses.replace(analyzer, ngrams=(1, 1), negation=())
        self._targets = Targets(analyzer, queries, operators)
        rewrites = tuple(step for step in analyzer.rewrites if not isinstance(step, StripMarkup))
        self._strips_markup = rewrites != analyzer.rewrites
        self._analyzer = dataclasses.replace(analyzer, rewrites=rewrites)
        self._width = width

    def marked(self, texts: Sequence[str]) -> list[Pieces]:
        """The snippet of each text for the first query."""
        hits = Categorical(Strings.of(texts), np.arange(len(texts)))
        windows = dict(self._windows(hits, np.zeros(len(texts), np.int64), has_marks=True))
        return [windows[hit].pieces() for hit in range(len(texts))]

    def shortened(self, texts: Categorical, queries: Int64s) -> Strings:
        """Each text's snippet for the query of that number. One that fits stays just as it is."""
        distinct, numbers = np.unique(texts.numbers, return_inverse=True)
        whole = texts.strings.take(distinct).to_list()
        is_long = np.array([len(text) > self._width + ELLIPSES for text in whole], bool)
        long = np.flatnonzero(is_long[numbers])
        shown = [whole[number] for number in numbers.tolist()]
        long_texts = Categorical(texts.strings, texts.numbers[long])
        for hit, window in self._windows(long_texts, queries[long], has_marks=False):
            shown[long[hit]] = window.unmarked()
        return Strings.of(shown)

    def _windows(
        self, texts: Categorical, queries: Int64s, has_marks: bool
    ) -> Iterator[tuple[int, _Window]]:
        """Each hit's number and window, in no order."""
        for hits in _batches(texts):
            distinct, rows = np.unique(texts.numbers[hits], return_inverse=True)
            shown = self._cleaned(texts.strings.take(distinct))
            windows = self._of_batch(shown, rows, queries[hits], has_marks)
            yield from zip(hits.tolist(), windows, strict=True)

    def _cleaned(self, packed: Strings) -> list[str]:
        texts = Texts.packed(packed.data, packed.offsets)
        if self._strips_markup:
            texts = _WITHOUT_MARKUP(texts)
        return [" ".join(text.split()) for text in texts.to_list()]

    def _of_batch(
        self, shown: list[str], rows: Int64s, queries: Int64s, has_marks: bool
    ) -> list[_Window]:
        texts = Texts.of(shown)
        words = self._analyzer.scan(texts, marks_phrases=False)
        offsets = words.stream.offsets
        found = find_occurrences(self._analyzer, self._targets, words, queries, rows)
        characters = np.array([max(len(text), 1) for text in shown])
        words_per_window = np.diff(offsets) * np.minimum(self._width / characters, 1)
        openings = _openings(found, self._targets, words_per_window[rows], words.total)
        firsts = self._spans(shown, offsets, rows, found.take(openings))
        marks: list[list[Span]] = [[] for _ in rows]
        if has_marks:
            centres = np.zeros(len(rows), np.int64)
            centres[found.hits[openings]] = found.positions[openings]
            is_near = np.abs(found.positions - centres[found.hits]) <= 2 * self._width
            marks = self._spans(shown, offsets, rows, found.take(is_near))
        return [
            _window(shown[row], first[0] if first else (0, 0), self._width, sorted(spans))
            for row, first, spans in zip(rows.tolist(), firsts, marks, strict=True)
        ]

    def _spans(
        self, shown: list[str], offsets: Int64s, rows: Int64s, found: Occurrences
    ) -> list[list[Span]]:
        """For each hit, where its occurrences are in its text."""
        lasts = found.positions + self._targets.lengths[found.keys] - 1
        wanted, numbers = np.unique(np.concatenate([found.positions, lasts]), return_inverse=True)
        holders = offsets.searchsorted(wanted, "right") - 1
        places = Places(self._analyzer)
        starts, stops = places.in_characters(Strings.of(shown), holders, wanted - offsets[holders])
        of_firsts, of_lasts = np.split(numbers, 2)
        columns = found.hits, rows[found.hits], found.keys, starts[of_firsts], stops[of_lasts]
        spans: list[list[Span]] = [[] for _ in rows]
        for hit, row, key, start, stop in zip(*(each.tolist() for each in columns), strict=True):
            spans[hit] += _narrowed(shown[row], start, stop, self._targets.letters[key])
        return spans


def _batches(texts: Categorical) -> list[Int64s]:
    """The hits in groups that need little memory. Those in one text stay together."""
    if not len(texts):
        return []
    order = np.argsort(texts.numbers, kind="stable")
    numbers = texts.numbers[order]
    sizes = texts.strings.offsets[numbers + 1] - texts.strings.offsets[numbers]
    costs = sizes // _HITS_PER_SCAN
    firsts, _ = runs(numbers)
    costs[firsts] = sizes[firsts]
    batch_starts, _ = runs(costs.cumsum() // _BATCH_BYTES)
    return np.split(order, batch_starts[1:])


def _openings(found: Occurrences, targets: Targets, window_words: Floats, total: int) -> Int64s:
    """For each hit that has any, the occurrence after which the most distinct targets follow."""
    count = len(found.hits)
    if not count:
        return np.zeros(0, np.int64)
    places = found.hits * 2 * total + found.positions  # no window reaches from one hit to another
    order = np.argsort(places, kind="stable")
    ranks = np.empty(count, np.int64)
    ranks[order] = np.arange(count)

    # An occurrence adds its weight to a range of windows: those that reach it, and that open after
    # its target's previous occurrence.
    reach = (window_words * _SHARE_WITH_MATCHES).astype(np.int64)
    lows = places[order].searchsorted(places - reach[found.hits])
    is_repeat = (found.keys[1:] == found.keys[:-1]) & (places[1:] > places[:-1])
    lows[1:] = np.maximum(lows[1:], np.where(is_repeat, ranks[:-1] + 1, 0))
    is_run = found.keys >= len(targets.terms)
    weights = np.where(is_run, _RUN_WEIGHT * targets.lengths[found.keys], 1)
    steps = np.bincount(lows, weights, count + 1) - np.bincount(ranks + 1, weights, count + 1)
    scores = steps.cumsum()[:-1] + weights[order]  # a phrase that opens its window is not cut off

    firsts, owners = runs(found.hits)
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts)[owners])
    earliest, _ = runs(owners[best])
    return order[best[earliest]]


def _narrowed(text: str, start: int, stop: int, letters: str) -> list[Span]:
    """Where some letters are within a word. It is all of the word, if they are not to be seen."""
    if not letters:
        return [(start, stop)]
    matches = re.compile(re.escape(letters), re.IGNORECASE).finditer(text, start, stop)
    return [match.span() for match in matches] or [(start, stop)]


def _window(text: str, first: Span, width: int, marks: list[Span]) -> _Window:
    """It begins a little before its first match, and holds whole words where it can."""
    first_start, first_stop = first
    lead = max(0, min(width // 4, width - (first_stop - first_start)))
    start = max(0, min(first_start - lead, len(text) - width))
    if start and (blank := text.find(" ", start - 1, first_start)) >= 0:
        start = blank + 1
    stop = min(start + width, len(text))
    earliest_stop = max(stop - _LONGEST_WORD, first_stop)
    if stop < len(text) and (blank := text.rfind(" ", earliest_stop, stop + 1)) >= 0:
        stop = blank
    return _Window(text, start, stop, marks)


def _merged(marks: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, stop in marks:
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], stop))
        else:
            merged.append((start, stop))
    return merged
