"""Where words stand in the texts as they were given. It is worked out only for those asked about.

The scanner keeps no places. So a text is cut at blanks, first coarsely and then finely, and the
scanner's count of words in each piece tells which piece holds a position. Only that piece is lined
up with its words. Markup and links are taken out first, along a trail that leads back.

Words are always asked for in the order in which they stand.
"""

import itertools
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.aligning import align
from termbag.analysis.analyzer import Analyzer
from termbag.analysis.editing import Trail
from termbag.analysis.letters import DropLoneLetters
from termbag.analysis.links import DropLinks
from termbag.analysis.markup import StripMarkup
from termbag.analysis.non_answers import DropNonAnswers
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int64s
from termbag.counting.pieces import WHOLE, Pieces
from termbag.kernels.concordance import Packed, Ranges, spot_words
from termbag.kernels.texts import UTF8, TextPointers
from termbag.strings import ragged
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings

_COARSE_BYTES = 64
_FINE_BYTES = 1
_TRACED = (StripMarkup, DropLinks, DropLoneLetters)


class _Narrowed(NamedTuple):
    """Texts in pieces, and the piece that holds each wanted word."""

    pieces: Texts
    tokens: Tokens  # of the pieces
    wanted: Int64s  # indices in their stream
    holders: Int64s

    def only(self, chosen: Int64s) -> Self:
        return self._replace(wanted=self.wanted[chosen], holders=self.holders[chosen])

    def starts(self, data: Bytes) -> Int64s:
        return self.pieces.pointers.addresses[self.holders] - data.ctypes.data

    def ranges(self, data: Bytes) -> tuple[Ranges, Int64s]:
        """Each word's piece, and its position in that."""
        starts = self.starts(data)
        stops = starts + self.pieces.pointers.sizes[self.holders]
        return Ranges(starts, stops), self.wanted - self.tokens.stream.offsets[self.holders]


class Places:
    """Finds words in texts. Make one for a task, and share it among threads."""

    def __init__(self, analyzer: Analyzer) -> None:
        steps = analyzer.without(DropNonAnswers).rewrites  # it judges whole texts, never pieces
        self._removals = [step for step in steps if isinstance(step, _TRACED)]
        others = tuple(step for step in steps if step not in self._removals)
        self._analyzer = replace(analyzer, rewrites=others)

    def in_characters(self, texts: Strings, rows: Int64s, positions: Int64s) -> Ranges:
        """Where each position's word starts and stops within the text of its row."""
        if not len(positions):
            return Ranges(positions, positions)
        in_bytes = self._in_texts(texts, rows, positions)
        tails = np.flatnonzero(texts.data[: texts.offsets[-1]] & 0xC0 == 0x80)  # of characters
        firsts, starts, stops = (
            places - tails.searchsorted(places) for places in (texts.offsets[rows], *in_bytes)
        )
        return Ranges(starts - firsts, stops - firsts)

    def in_bytes(self, batch: Batch, rows: Int64s, positions: Int64s) -> tuple[Bytes, Ranges]:
        """The UTF-8 of the texts in these rows, and where in it each position's word is."""
        firsts, numbers = ragged.runs(rows)
        batch = batch.take(rows[firsts])
        rows = numbers
        texts = batch.to_strings()
        if isinstance(batch, Texts):
            return texts.data, self._in_texts(texts, rows, positions)
        return texts.data, _in_token_lists(batch, texts, rows, positions)

    def _in_texts(self, texts: Strings, rows: Int64s, positions: Int64s) -> Ranges:
        trails: list[Trail] = []
        for removal in self._removals:
            trails += removal.trails(texts)
            texts = trails[-1].edited if trails else texts
        wholes = Ranges(texts.offsets[rows], texts.offsets[rows + 1])
        ranges = self._within(texts.data, wholes, positions)
        for trail in reversed(trails):
            ranges = Ranges(*trail.back(*ranges))
        return ranges

    def _within(self, data: Bytes, wholes: Ranges, positions: Int64s) -> Ranges:
        """Most words are spotted in a coarse piece. The rest have their piece cut further."""
        coarse = self._narrowed(data, wholes, positions, _COARSE_BYTES)
        firsts, owners = ragged.runs(coarse.holders)
        spans, done = _spotted(coarse.pieces, coarse.holders[firsts], coarse.tokens)
        starts = coarse.starts(data)
        found = Ranges(starts + spans.starts[coarse.wanted], starts + spans.stops[coarse.wanted])
        rest = np.flatnonzero(done[owners] == 0)
        if len(rest):
            fine = self._narrowed(data, *coarse.only(rest).ranges(data), _FINE_BYTES)
            found.starts[rest], found.stops[rest] = self._trimmed(data, *fine.ranges(data))
        return found

    def _scan(self, texts: Texts) -> Tokens:
        return self._analyzer.scan(texts, marks_phrases=False)

    def _narrowed(self, data: Bytes, ranges: Ranges, positions: Int64s, least: int) -> _Narrowed:
        firsts, owners = ragged.runs(ranges.starts)
        starts = ranges.starts[firsts]
        sizes = ranges.stops[firsts] - starts
        forms = np.full(len(sizes), UTF8, np.uint8)
        wholes = Texts(
            TextPointers(data.ctypes.data + starts, sizes, forms), int(sizes.sum()), data
        )
        pieces = Pieces.of(wholes, least)
        tokens = self._scan(pieces.texts)
        if self._analyzer.token_pattern is not None:  # it may look across blanks
            lengths = np.diff(self._scan(wholes).stream.offsets)
            adds_up = np.diff(tokens.stream.offsets[pieces.firsts]) == lengths
            if not adds_up.all():
                pieces = Pieces.of(wholes, np.where(adds_up, least, WHOLE))
                tokens = self._scan(pieces.texts)
        wanted = tokens.stream.offsets[pieces.firsts][owners] + positions
        return _Narrowed(
            pieces.texts, tokens, wanted, ragged.rows_of(tokens.stream.offsets, wanted)
        )

    def _trimmed(self, data: Bytes, ranges: Ranges, positions: Int64s) -> Ranges:
        """Shrink each range to its word. Pieces that read the same are lined up once."""
        firsts, owners = ragged.runs(ranges.starts)
        starts = ranges.starts[firsts]
        pieces, numbers = number_distinct(
            Strings.spans(data, starts, ranges.stops[firsts] - starts)
        )
        texts = Texts.packed(pieces.data, pieces.offsets)
        tokens = self._scan(texts)
        spans, done = _spotted(texts, np.arange(len(texts)), tokens)
        self._align(pieces, np.flatnonzero(done == 0), tokens, spans)
        wanted = tokens.stream.offsets[numbers[owners]] + positions
        return Ranges(ranges.starts + spans.starts[wanted], ranges.starts + spans.stops[wanted])

    def _align(self, pieces: Strings, others: Int64s, tokens: Tokens, spans: Ranges) -> None:
        """Fill in the spans of the pieces that the kernel could not line up with their words."""
        words, stream = tokens
        their_tokens, offsets = ragged.ranges(stream.offsets, others)
        spellings = words.take(stream.ids[their_tokens]).to_list()
        bounds = itertools.pairwise(offsets.tolist())
        found: list[tuple[int, int]] = []
        for piece, (first, last) in zip(pieces.take(others).to_list(), bounds, strict=True):
            found += _in_utf8(piece, align(piece, spellings[first:last], self._analyzer.words.rule))
        spans.starts[their_tokens] = [start for start, _ in found]
        spans.stops[their_tokens] = [stop for _, stop in found]


def _spotted(pieces: Texts, chosen: Int64s, tokens: Tokens) -> tuple[Ranges, Bytes]:
    """Where each token is in its piece, and for which of the chosen pieces that is known."""
    words, stream = tokens
    spans = Ranges(np.empty(tokens.total, np.int64), np.empty(tokens.total, np.int64))
    done = np.empty(len(chosen), np.uint8)
    spot_words(pieces.pointers, chosen, Packed(words.data, words.offsets), stream, spans, done)
    return spans, done


def _in_utf8(piece: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    if piece.isascii():
        return spans
    sizes = (len(character.encode(errors="surrogatepass")) for character in piece)
    places = [0, *itertools.accumulate(sizes)]
    return [(places[start], places[stop]) for start, stop in spans]


def _in_token_lists(lists: TokenLists, texts: Strings, rows: Int64s, positions: Int64s) -> Ranges:
    """`texts` has each list's tokens with a blank between them."""
    sizes = lists.tokens.sizes()
    places = ragged.running_total(sizes + 1)
    firsts = lists.offsets[rows]
    starts = texts.offsets[rows] + places[firsts + positions] - places[firsts]
    return Ranges(starts, starts + sizes[firsts + positions])
