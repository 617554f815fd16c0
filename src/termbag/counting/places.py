"""Where words stand in the texts as they were given. It is worked out only for those asked about.

The scanner keeps no places. So a text is cut at blanks, first coarsely and then finely, and the
scanner's count of words in each piece tells which piece holds a position. Only that piece is lined
up with its words. Markup and links are taken out first, along a trail that leads back.
"""

import itertools
from dataclasses import replace

import numpy as np

from termbag.analysis.aligning import align
from termbag.analysis.analyzer import Analyzer
from termbag.analysis.editing import Trail
from termbag.analysis.links import DropLinks
from termbag.analysis.markup import StripMarkup
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.concordance import Packed, Ranges, cut_at_blanks, spot_words
from termbag.kernels.texts import UTF8, TextPointers
from termbag.strings import ragged
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings

_PIECE_BYTES = (64, 1)  # the least in a piece, in each round of cutting


class Places:
    """Finds words in texts. Make one for a task, and share it among threads."""

    def __init__(self, analyzer: Analyzer) -> None:
        steps = analyzer.rewrites
        self._removals = [step for step in steps if isinstance(step, StripMarkup | DropLinks)]
        others = tuple(step for step in steps if step not in self._removals)
        self._analyzer = replace(analyzer, rewrites=others)

    def in_characters(self, text: str, positions: Int64s) -> tuple[Int64s, Int64s]:
        """Where the words at these positions start and stop in one text."""
        if not len(positions):
            return positions, positions
        texts = Strings.of([text])
        starts, stops = self._in_texts(texts, np.zeros_like(positions), positions)
        if text.isascii():
            return starts, stops
        characters = _character_starts(texts.data[: texts.size])
        return characters.searchsorted(starts), characters.searchsorted(stops)

    def in_bytes(self, batch: Batch, rows: Int64s, positions: Int64s) -> tuple[Bytes, Ranges]:
        """The UTF-8 of the texts in these rows, and where in it each position's word is."""
        distinct, rows = np.unique(rows, return_inverse=True)
        batch = batch.take(distinct)
        texts = batch.to_strings()
        if isinstance(batch, Texts):
            return texts.data, self._in_texts(texts, rows, positions)
        return texts.data, _in_token_lists(batch, texts, rows, positions)

    def _in_texts(self, texts: Strings, rows: Int64s, positions: Int64s) -> Ranges:
        trails: list[Trail] = []
        for removal in self._removals:
            trails += removal.trails(texts)
            texts = trails[-1].edited if trails else texts
        ranges = Ranges(texts.offsets[rows], texts.offsets[rows + 1])
        positions = positions.copy()
        for least in _PIECE_BYTES:
            self._narrow(texts.data, ranges, positions, least)
        self._trim(texts.data, ranges, positions)
        for trail in reversed(trails):
            ranges = Ranges(*trail.back(*ranges))
        return ranges

    def _scan(self, data: Bytes, ranges: Ranges) -> Tokens:
        sizes = ranges.stops - ranges.starts
        forms = np.full(len(sizes), UTF8, np.uint8)
        pointers = TextPointers(data.ctypes.data + ranges.starts, sizes, forms)
        return self._analyzer.scan(Texts(pointers, int(sizes.sum()), data), marks_phrases=False)

    def _narrow(self, data: Bytes, ranges: Ranges, positions: Int64s, least: int) -> None:
        """Shrink each range to the piece that holds its word, and count positions from there."""
        wholes, owners = _distinct(ranges)
        room = int((wholes.stops - wholes.starts).sum()) // (least + 1) + len(wholes.starts)
        pieces = Ranges(np.empty(room, np.int64), np.empty(room, np.int64))
        firsts = np.empty(len(wholes.starts) + 1, np.int64)
        count = cut_at_blanks(data, wholes, least, pieces, firsts)
        offsets = self._scan(
            data, Ranges(pieces.starts[:count], pieces.stops[:count])
        ).stream.offsets
        chosen = np.arange(len(positions))
        if self._analyzer.token_pattern is not None:  # it may look across blanks
            adds_up = np.diff(offsets[firsts]) == np.diff(self._scan(data, wholes).stream.offsets)
            chosen = chosen[adds_up[owners]]
        places = offsets[firsts[owners[chosen]]] + positions[chosen]
        holders = offsets.searchsorted(places, "right") - 1
        ranges.starts[chosen] = pieces.starts[holders]
        ranges.stops[chosen] = pieces.stops[holders]
        positions[chosen] = places - offsets[holders]

    def _trim(self, data: Bytes, ranges: Ranges, positions: Int64s) -> None:
        """Shrink each range to its word. Pieces that read the same are lined up once."""
        wholes, owners = _distinct(ranges)
        pieces, numbers = number_distinct(
            Strings.spans(data, wholes.starts, wholes.stops - wholes.starts)
        )
        tokens = self._scan(pieces.data, Ranges(pieces.offsets[:-1], pieces.offsets[1:]))
        spans = self._spans_within(pieces, tokens)
        wanted = tokens.stream.offsets[numbers[owners]] + positions
        ranges.stops[:] = ranges.starts + spans.stops[wanted]
        ranges.starts[:] += spans.starts[wanted]

    def _spans_within(self, pieces: Strings, tokens: Tokens) -> Ranges:
        """Where each token is in its piece. A kernel does the plain pieces, and Python the rest."""
        words, stream = tokens
        spans = Ranges(np.empty(tokens.total, np.int64), np.empty(tokens.total, np.int64))
        done = np.empty(len(pieces), np.uint8)
        spot_words(
            Packed(pieces.data, pieces.offsets), Packed(words.data, words.offsets), stream, spans,
            done,
        )  # fmt: skip
        others = np.flatnonzero(done == 0)
        their_tokens, offsets = ragged.ranges(stream.offsets, others)
        spellings = words.take(stream.ids[their_tokens]).to_list()
        bounds = itertools.pairwise(offsets.tolist())
        found: list[tuple[int, int]] = []
        for piece, (first, last) in zip(pieces.take(others).to_list(), bounds, strict=True):
            found += _in_utf8(piece, align(piece, spellings[first:last], self._analyzer.words.rule))
        spans.starts[their_tokens] = [start for start, _ in found]
        spans.stops[their_tokens] = [stop for _, stop in found]
        return spans


def _distinct(ranges: Ranges) -> tuple[Ranges, Int64s]:
    """Ranges that are the same or apart, once each, and the number of each among those."""
    starts, firsts, numbers = np.unique(ranges.starts, return_index=True, return_inverse=True)
    return Ranges(starts, ranges.stops[firsts]), numbers


def _character_starts(data: Bytes) -> Int64s:
    return np.flatnonzero(data & 0xC0 != 0x80)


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
