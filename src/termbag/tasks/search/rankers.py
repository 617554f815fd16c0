"""Rankers weigh queries, and score an index's documents against them.

Plain BM25 needs only a few totals, and is worked out as postings are read, so a change costs
nothing. Any other weighting, and any pruning, is worked out anew at the first search after one.
"""

import abc
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from termbag.base.arrays import Bytes, Floats, Int32s, Int64s
from termbag.counting.passes import query_tokens
from termbag.errors import DataError
from termbag.kernels.postings import (
    InvertedIndex,
    SparseRows,
    add_scores,
    bm25_idf,
    look_up_terms,
    weigh_queries,
)
from termbag.kernels.search import Queries
from termbag.settings import Settings
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.tasks.defaults import TERM_LIMITS
from termbag.tasks.search.collection import Collection
from termbag.tasks.search.matches import Matches
from termbag.tasks.search.postings import EVERY_DOCUMENT, Postings, sparse_rows
from termbag.tasks.search.segments import Segment
from termbag.tasks.search.term_counts import damping_of
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.queries import shares_in_query
from termbag.vectorizing.weighting import IDF, WeightingScheme


class KnownTerms(NamedTuple):
    """Some terms, as an index knows them."""

    strings: Strings
    columns: list[Int32s]  # in each segment's postings, or -1
    document_frequencies: Int64s


class Weighted(NamedTuple):
    """Queries with a weight for each of their known terms."""

    terms: KnownTerms
    cells: SparseRows  # the members are indices in `terms`
    has_terms: np.ndarray  # for each query, whether it has any, known or not

    def only(self, query: int) -> "Weighted":
        cells = self.cells._replace(offsets=self.cells.offsets[query : query + 2])
        return Weighted(self.terms, cells, self.has_terms[query : query + 1])


class Ranker(abc.ABC):
    """Scores a collection. `allowed`, wherever it is taken, flags the documents that may match."""

    keeps_every_term: bool  # so a document that holds a query's word has a score
    why_no_terms: str | None = None

    def __init__(
        self, pipeline: Pipeline, collection: Collection, postings: list[Postings]
    ) -> None:
        self.pipeline = pipeline
        self.collection = collection
        self._postings = postings

    @abc.abstractmethod
    def look_up(self, terms: Strings) -> KnownTerms: ...

    @abc.abstractmethod
    def weigh(self, queries: Sequence[Batch]) -> Weighted: ...

    @abc.abstractmethod
    def idf_in_query(self, terms: KnownTerms) -> Floats:
        """The idf that `weigh` puts in a query for each term: 1 if only the documents have it."""

    @abc.abstractmethod
    def rarity(self, holders: int) -> float:
        """The most that a phrase or prefix adds to a score, if so many documents hold it."""

    def _postings_among(self, allowed: Bytes | None) -> Iterator[Postings]:
        if allowed is None:
            return iter(self._postings)
        if self.collection.documents < self.collection.size:
            allowed = allowed & self.collection.live
        bounds = itertools.pairwise(self.collection.firsts)
        pairs = zip(self._postings, bounds, strict=True)
        return (postings.among(allowed[start:stop]) for postings, (start, stop) in pairs)

    def match(self, queries: Weighted, top: int, allowed: Bytes | None) -> Matches:
        """The best documents for each query."""
        terms = queries.terms
        threads = self.pipeline.settings.threads
        best = None
        parts = self._postings_among(allowed), terms.columns, self.collection.firsts
        for postings, columns, first in zip(*parts, strict=False):
            if best is not None and columns.max(initial=-1) < 0:
                continue
            asked = Queries(queries.cells, columns, terms.document_frequencies)
            matches = postings.match(asked, top, threads)
            if best is None:
                best = matches
            else:
                matches.documents[:] += first
                best = best.merged_with(matches, min(top, self.collection.size))
        assert best is not None
        return best

    def scores(self, query: Weighted) -> Floats:
        """Every document's score for one query. Terms are added in the order that `match` uses."""
        offsets, members, weights = query.cells
        members = members[: offsets[-1]]
        order = np.argsort(query.terms.document_frequencies[members], kind="stable")
        scores = np.zeros(self.collection.size)
        for (index, first), columns in zip(self.indexes(), query.terms.columns, strict=True):
            add_scores(index, columns[members[order]], weights[order], scores[first:])
        return scores

    def indexes(self) -> list[tuple[InvertedIndex, int]]:
        """Each segment's postings, with the number of its first document."""
        pairs = zip(self._postings, self.collection.firsts, strict=False)
        return [(postings.inverted, first) for postings, first in pairs]

    def add_phrase_scores(self, counts: Int32s, scores: Floats) -> None:
        """Score something that each document holds so many times, as BM25 would a term."""
        holders = np.flatnonzero((counts > 0) & self.collection.live.view(bool))
        by_term = (
            np.array([0, len(holders)]),
            holders.astype(np.int32),
            counts[holders].astype(float),
        )
        damping = damping_of(self.pipeline.settings, self.collection.mean_length)
        inverted = InvertedIndex(*by_term, self.collection.lengths, *damping, EVERY_DOCUMENT)
        add_scores(inverted, np.zeros(1, np.int32), np.array([self.rarity(len(holders))]), scores)


class LiveRanker(Ranker):
    """BM25, straight from the counts of any number of segments."""

    def __init__(self, pipeline: Pipeline, collection: Collection) -> None:
        postings = [
            each.content.counts.weighed(collection.mean_length, each.live)
            for each in collection.segments
        ]
        super().__init__(pipeline, collection, postings)
        self.keeps_every_term = not pipeline.settings.negation
        log_base = WeightingScheme.of(pipeline.settings).log_base
        self._log_scale = IDF["bm25"].logarithm(log_base).scale

    def look_up(self, terms: Strings) -> KnownTerms:
        all_columns = []
        holders = np.zeros(len(terms), np.int64)
        for segment in self.collection.segments:
            counts = segment.content.counts
            columns = np.empty(len(holders), np.int32)
            table = counts.vocabulary.table
            look_up_terms(
                table, counts.by_term, segment.live, terms.data, terms.offsets, columns, holders
            )
            all_columns.append(columns)
        return KnownTerms(terms, all_columns, holders)

    def weigh(self, queries: Sequence[Batch]) -> Weighted:
        pipeline = self.pipeline
        tokens = query_tokens(queries, pipeline.analyzer, pipeline.settings.threads)
        terms = self.look_up(tokens.terms)
        weights = self._idf(terms.document_frequencies)
        if (shares := shares_in_query(tokens.terms, pipeline.settings)) is not None:
            weights *= shares
        ids, offsets = tokens.stream
        cells = SparseRows(
            np.empty(len(offsets), np.int64), np.empty(len(ids), np.int32), np.empty(len(ids))
        )
        cell_of = np.empty(len(weights), np.int64)
        weigh_queries(tokens.stream, terms.document_frequencies, weights, cell_of, cells)
        return Weighted(terms, cells, offsets[1:] > offsets[:-1])

    def idf_in_query(self, terms: KnownTerms) -> Floats:
        return self._idf(terms.document_frequencies)

    def _idf(self, holders: Int64s) -> Floats:
        idf = np.empty(len(holders))
        bm25_idf(self.collection.documents, holders, self._log_scale, idf)
        return idf

    def rarity(self, holders: int) -> float:
        return float(self._idf(np.array([holders]))[0])


class EagerRanker(Ranker):
    """Any weighting, fitted on one segment with nothing deleted."""

    def __init__(self, pipeline: Pipeline, segment: Segment) -> None:
        counts = segment.content.counts
        try:
            self.model, rows = Model.fit_counts(pipeline, counts.vocabulary.terms, counts.rows())
            matrix = self.model.weighting.matrix(rows)
        except DataError as error:
            self.why_no_terms = str(error)
            self.model = Model.untaught(pipeline, segment.documents)
            matrix = scipy.sparse.csr_matrix((segment.documents, self.model.vocabulary.width))
        weighting = self.model.weighting
        self.model.vocabulary.prepare()
        postings = Postings.of(matrix, pipeline.settings.threads)
        super().__init__(pipeline, Collection((segment,)), [postings])
        loses_terms = _limits_terms(pipeline)
        self.keeps_every_term = not (
            loses_terms or weighting.makes_zeros or pipeline.settings.negation
        )

    def look_up(self, terms: Strings) -> KnownTerms:
        columns = self.model.vocabulary.find(terms)
        holders = np.zeros(len(terms), np.int64)
        holders[columns >= 0] = self.model.corpus.document_frequencies[columns[columns >= 0]]
        return KnownTerms(terms, [columns], holders)

    def weigh(self, queries: Sequence[Batch]) -> Weighted:
        rows = self.model.count(queries)
        offsets, columns, weights = sparse_rows(self.model.query_weighting.matrix(rows))
        corpus = self.model.corpus
        terms = KnownTerms(
            corpus.terms.take(columns), [columns], corpus.document_frequencies[columns]
        )
        cells = SparseRows(offsets, np.arange(len(columns), dtype=np.int32), weights)
        return Weighted(terms, cells, rows.lengths > 0)

    def idf_in_query(self, terms: KnownTerms) -> Floats:
        return self.model.query_weighting.idf_of(terms.columns[0])

    def rarity(self, holders: int) -> float:
        return 1.0


def ranker_of(pipeline: Pipeline, segments: tuple[Segment, ...]) -> Ranker:
    """The ranker that suits the settings. There must be a document."""
    scheme = WeightingScheme.of(pipeline.settings)
    is_bm25 = (scheme.tf, scheme.idf, scheme.norm) == ("bm25", "bm25", "none")
    if is_bm25 and not _limits_terms(pipeline):
        return LiveRanker(pipeline, Collection(segments))
    return EagerRanker(pipeline, Segment.join(segments, pipeline.settings))


def _limits_terms(pipeline: Pipeline) -> bool:
    settings = pipeline.settings
    # A max_df of 1.0 is all the documents, and one of 1 is a single one.
    has_limit = any(
        repr(getattr(settings, name)) != repr(getattr(Settings, name)) for name in TERM_LIMITS
    )
    return has_limit or pipeline.fixed is not None
