"""The statistics of some documents. A shard is never pruned, so shards add up exactly."""

from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analysis
from termbag.base.arrays import Int64s
from termbag.kernels.rows import tally
from termbag.strings.packed import Strings


class Shard(NamedTuple):
    """The distinct terms of some documents, and how common each is."""

    terms: Strings
    counts: Int64s  # how often each term occurs
    document_frequencies: Int64s  # in how many documents
    documents: int
    length: int  # of all documents together

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        terms, stream = analysis.tokens
        counts = np.empty(len(terms), np.int64)
        document_frequencies = np.empty(len(terms), np.int64)
        tally(stream, counts, document_frequencies, np.zeros(2 * len(terms), np.int64))
        length = int(analysis.length_offsets[-1])
        return cls(terms, counts, document_frequencies, len(stream.offsets) - 1, length)

    def take(self, picks: Int64s) -> Self:
        return self._replace(
            terms=self.terms.take(picks),
            counts=self.counts[picks],
            document_frequencies=self.document_frequencies[picks],
        )
