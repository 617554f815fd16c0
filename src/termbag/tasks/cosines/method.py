"""What the two methods of finding the greatest cosines have in common."""

from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from termbag.base.arrays import Int64s
from termbag.kernels.cosines import Cutoff
from termbag.kernels.heap import Ranking
from termbag.kernels.postings import SparseRows
from termbag.kernels.sweep_layout import count_terms
from termbag.tasks.search.postings import sparse_rows


def _document_frequencies(rows: SparseRows, terms: int) -> Int64s:
    document_frequencies = np.zeros(terms, np.int64)
    count_terms(rows, document_frequencies)
    return document_frequencies


class Comparison(NamedTuple):
    """Queries, the documents to compare them with, and the statistics that foretell the cost."""

    queries: SparseRows
    matrix: Any  # of the documents
    cutoff: Cutoff
    query_frequencies: Int64s  # how many queries hold each term
    document_frequencies: Int64s

    @classmethod
    def of(cls, queries: Any, matrix: Any, cutoff: Cutoff) -> Self:
        asked = sparse_rows(queries)
        in_queries = in_documents = _document_frequencies(asked, queries.shape[1])
        if matrix is not queries:
            in_documents = _document_frequencies(sparse_rows(matrix), matrix.shape[1])
        return cls(asked, matrix, cutoff, in_queries, in_documents)

    def postings(self, terms: Int64s | slice = slice(None)) -> int:
        """How many postings the queries would read for some terms, or all, if none were skipped."""
        return int(self.query_frequencies[terms] @ self.document_frequencies[terms])


class Progress(NamedTuple):
    """What one call of a method did."""

    queries: int
    matches: int
    cost: float  # roughly in nanoseconds, but counted, so that it never varies


class Method(Protocol):
    """A way to answer some queries. Costs are in the unit of `Progress`."""

    batch_size: int | None  # if it answers so many queries for nearly the price of one
    sample_size: int  # how many are enough to judge it by
    preparing_cost: float
    least_cost: float  # of answering all the queries, if all goes well

    def prepare(self) -> None:
        """Arrange the documents. After that, any thread may ask for answers."""

    def answer(
        self, queries: SparseRows, cutoff: Cutoff, first: int, found: Ranking, sizes: Int64s
    ) -> Progress:
        """Answer some queries from `first` on: no more than `found` and `sizes` have room for."""


def longest(rows: SparseRows, first: int, count: int) -> int:
    """The most terms in any of some consecutive rows."""
    return int(np.diff(rows.offsets[first : first + count + 1]).max(initial=0))
