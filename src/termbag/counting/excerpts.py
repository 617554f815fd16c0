"""One scan of some documents, from which the text around any of their words can be quoted."""

from dataclasses import replace

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.base.arrays import Bytes, Int64s
from termbag.counting.pieces import WHOLE, Pieces
from termbag.counting.places import Places
from termbag.kernels.concordance import Ranges
from termbag.kernels.scan import Stream
from termbag.strings import ragged
from termbag.strings.batches import Batch, Texts

_PIECE_SIZE = 256


class Excerpts:
    """The documents are scanned in pieces, so that only those around a hit are read again.

    Attributes:
        words: Distinct and normalized.
        stream: Every word of every document.
    """

    def __init__(self, batch: Batch, analyzer: Analyzer, marks_phrases: bool) -> None:
        self._batch = batch
        self._places = Places(analyzer)
        self._pieces = None
        # A token pattern, or the punctuation that ends a phrase, may reach across a cut.
        if isinstance(batch, Texts) and analyzer.token_pattern is None and not marks_phrases:
            self._pieces, batch = _cut_and_rewritten(batch, analyzer)
            analyzer = replace(analyzer, rewrites=())
        self.words, (ids, self._piece_offsets) = analyzer.scan(batch, marks_phrases)
        offsets = self._piece_offsets
        self.stream = Stream(ids, offsets if self._pieces is None else offsets[self._pieces.firsts])

    def spans(self, edges: Int64s) -> tuple[Bytes, Ranges]:
        """Some UTF-8, and where in it the words at these indices of the stream stand.

        A column of `edges` runs from the first word of a line to its last. Lines are in order.
        """
        excerpts, starts = self._holding(edges[0], edges[-1])
        is_wanted = np.zeros(len(self.stream.ids), bool)
        is_wanted[edges] = True
        wanted = np.flatnonzero(is_wanted)
        rows = ragged.rows_of(np.append(starts, len(is_wanted)), wanted)
        data, found = self._places.in_bytes(excerpts, rows, wanted - starts[rows])
        numbers = np.empty(len(is_wanted), np.int32)
        numbers[wanted] = np.arange(len(wanted))
        chosen = numbers[edges]
        return data, Ranges(found.starts[chosen], found.stops[chosen])

    def _holding(self, first_words: Int64s, last_words: Int64s) -> tuple[Batch, Int64s]:
        """Texts that hold these lines whole, and the index in the stream at which each starts."""
        firsts = ragged.rows_of(self._piece_offsets, first_words)
        lasts = ragged.rows_of(self._piece_offsets, last_words)
        is_apart = firsts[1:] > lasts[:-1]
        firsts = firsts[np.append(True, is_apart)]
        lasts = lasts[np.append(is_apart, True)]
        starts = self._piece_offsets[firsts]
        if self._pieces is None:
            return self._batch.take(firsts), starts
        return self._pieces.joined(firsts, lasts), starts


def _cut_and_rewritten(texts: Texts, analyzer: Analyzer) -> tuple[Pieces, Texts]:
    """The pieces as they were given, and as they are scanned. A text that is edited stays whole."""
    rewritten = analyzer.rewritten(texts)
    is_edited = rewritten.pointers.addresses != texts.pointers.addresses
    pieces = Pieces.of(texts, np.where(is_edited, WHOLE, _PIECE_SIZE))
    edited = np.flatnonzero(is_edited)
    return pieces, pieces.texts.replaced(pieces.firsts[edited], rewritten.take(edited))
