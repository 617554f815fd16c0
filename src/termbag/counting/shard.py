"""The statistics of some documents. A shard is never pruned, so shards add up exactly."""

from typing import NamedTuple, Self

from termbag.base.arrays import Int64s
from termbag.strings.packed import Strings


class Shard(NamedTuple):
    """The distinct terms of some documents, and how common each is."""

    terms: Strings
    counts: Int64s  # how often each term occurs
    document_frequencies: Int64s  # in how many documents
    documents: int
    length: int  # of all documents together
    why_no_terms: str | None = None  # if there are none, and the texts were at hand to tell

    def take(self, positions: Int64s) -> Self:
        return self._replace(
            terms=self.terms.take(positions),
            counts=self.counts[positions],
            document_frequencies=self.document_frequencies[positions],
        )
