"""The documents that queries matched, with their scores."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from termbag.base.arrays import Floats, Int32s, Int64s
from termbag.base.threads import in_parallel, share_count
from termbag.kernels.heap import Ranking, heaviest_cells
from termbag.kernels.postings import SparseRows
from termbag.kernels.selection import merge_rankings
from termbag.strings.ragged import positions_within, running_total

_MOST_QUERIES_AT_ONCE = 256
_MOST_MATCHES_AT_ONCE = 1 << 18
_QUERY_TERM_COST = 500  # nanoseconds


class Matches(NamedTuple):
    """The matches of consecutive queries, best first within each."""

    first: int
    sizes: Int64s
    documents: Int32s
    scores: Floats

    @classmethod
    def none(cls, queries: int) -> Self:
        return cls(0, np.zeros(queries, np.int64), np.zeros(0, np.int32), np.zeros(0))

    @classmethod
    def best_of(cls, scores: Floats, top: int) -> Self:
        """Those of one query, from the score of every document."""
        documents = np.flatnonzero(scores > 0)
        size = min(top, len(documents))
        best = Ranking(np.empty(size, np.int32), np.empty(size))
        cells = np.array([0, len(documents)])
        heaviest_cells(cells, documents, scores[documents], np.array([0, size]), best)
        return cls(0, np.array([size]), *best)

    @classmethod
    def concatenate(cls, pieces: Sequence[Self]) -> Self:
        if len(pieces) == 1:
            return cls(0, *pieces[0][1:])
        _, *parts = zip(cls.none(0), *pieces, strict=True)
        return cls(0, *map(np.concatenate, parts))

    def queries(self) -> Int64s:
        """The query of each match."""
        if len(self.sizes) == 1 and not self.first:  # the usual search
            return np.zeros(len(self.documents), np.int64)
        return np.arange(self.first, self.first + len(self.sizes)).repeat(self.sizes)

    def ranks(self) -> Int64s:
        """The place of each match among those of its query, from 1."""
        if len(self.sizes) == 1:  # the usual search, in which microseconds count
            return np.arange(1, len(self.documents) + 1)
        ranks = positions_within(self.sizes)
        ranks += 1
        return ranks

    def merged_with(self, other: Self, top: int) -> Self:
        """The best of two sets of matches for the same queries."""
        if not len(other.documents):
            return self
        sizes = np.minimum(self.sizes + other.sizes, top)
        offsets = running_total(sizes)
        merged = Ranking(np.empty(offsets[-1], np.int32), np.empty(offsets[-1]))
        merge_rankings(*self._ranked(), *other._ranked(), merged, offsets)
        return type(self)(self.first, sizes, *merged)

    def _ranked(self) -> tuple[Ranking, Int64s]:
        return Ranking(self.documents, self.scores), running_total(self.sizes)

    def replaced(self, replacements: dict[int, Self]) -> Self:
        """A copy in which some queries, given in order, have other matches."""
        offsets = running_total(self.sizes)
        pieces = []
        first = 0
        for query, matches in [*replacements.items(), (len(self.sizes), self.none(0))]:
            kept = slice(offsets[first], offsets[query])
            before = self.sizes[first:query], self.documents[kept], self.scores[kept]
            pieces += [type(self)(first, *before), matches]
            first = query + 1
        return self.concatenate(pieces)


# It answers queries from the first given on, while their matches fit the ranking and the sizes.
# It returns how many it answered, and how many matches they have.
Answer = Callable[[int, Ranking, Int64s], tuple[int, int]]


def room_for_matches(queries: int, top: int) -> int:
    """How many matches to ask for at once: always enough for one query, but never very many."""
    return top + min(top * (queries - 1), _MOST_MATCHES_AT_ONCE)


def all_matches(
    answer: Answer,
    queries: SparseRows,
    top: int,
    threads: int | None,
    batch_size: int | None = None,
) -> Matches:
    """The matches of all the queries, in their order."""
    if len(queries.offsets) == 2:  # the usual search, in which microseconds count
        found = Ranking(np.empty(top, np.int32), np.empty(top))
        sizes = np.empty(1, np.int64)
        _, end = answer(0, found, sizes)
        return Matches(0, sizes, found.items[:end], found.scores[:end])
    count = len(queries.offsets) - 1
    shares = share_count(_QUERY_TERM_COST * len(queries.members), threads)
    if batch_size is None:
        even_share = count // (4 * shares) if shares > 1 else count
        batch_size = min(_MOST_QUERIES_AT_ONCE, even_share + 1)
    pieces: list[Matches] = []

    def answer_batch(first: int) -> None:
        last = min(first + batch_size, count)
        while first < last:
            room = room_for_matches(last - first, top)
            found = Ranking(np.empty(room, np.int32), np.empty(room))
            sizes = np.empty(last - first, np.int64)
            done, end = answer(first, found, sizes)
            documents = found.items[:end]
            scores = found.scores[:end]
            if 2 * end < room:  # free the rest
                documents = documents.copy()
                scores = scores.copy()
            pieces.append(Matches(first, sizes[:done], documents, scores))
            first += done

    in_parallel(answer_batch, range(0, count, batch_size), shares)
    return Matches.concatenate(sorted(pieces, key=lambda piece: piece.first))
