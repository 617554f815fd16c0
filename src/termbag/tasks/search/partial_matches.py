"""Keeps out the documents that share nothing with a query but a few scraps of its words.

Runs of four characters, or grams, let `Rechnung` find `Stromrechnung`. But `chen` alone is in any
text. A true match holds a whole term of the query, or most of the grams of one of its words.
"""

from collections.abc import Sequence

import numpy as np

from termbag.analysis.parts import are_grams
from termbag.base.arrays import Bytes, Int32s
from termbag.counting.passes import query_tokens
from termbag.kernels.intern import MISSING
from termbag.kernels.partial_matches import mark_gram_holders, mark_holders, mark_sharing_pairs
from termbag.strings.batches import Batch
from termbag.tasks.search.matches import Matches
from termbag.tasks.search.rankers import Ranker, Weighted


def matches_grams(ranker: Ranker) -> bool:
    parts = ranker.pipeline.analyzer.parts
    return parts is not None and parts.has_grams


def _columns_without_grams(queries: Weighted) -> list[Int32s]:
    """For each segment, the column of each term of the queries, or MISSING."""
    is_gram = are_grams(queries.terms.strings)
    return [np.where(is_gram, np.int32(MISSING), each) for each in queries.terms.columns]


class TrueMatches:
    """Tells which documents truly match each of some queries."""

    def __init__(self, ranker: Ranker, texts: Sequence[Batch], queries: Weighted) -> None:
        pipeline = ranker.pipeline
        self._ranker = ranker
        self._cells = queries.cells  # feedback may have added to the texts' own terms
        self._whole_columns = _columns_without_grams(queries)
        terms, self._stream = query_tokens(texts, pipeline.analyzer, pipeline.settings.threads)
        self._is_gram = are_grams(terms).view(np.uint8)
        # A gram counts even if the ranker has pruned it.
        self._counts = [segment.content.counts for segment in ranker.collection.segments]
        self._columns = [counts.vocabulary.find(terms) for counts in self._counts]
        self._held = np.zeros(ranker.collection.size, np.int32)

    def flags(self, query: int) -> Bytes:
        flags = np.zeros(len(self._held), np.uint8)
        parts = self._ranker.indexes(), self._whole_columns, self._counts, self._columns
        for (index, first), whole_columns, counts, columns in zip(*parts, strict=True):
            mark_holders(index, self._cells, query, whole_columns, flags[first:])
            mark_gram_holders(
                counts.by_term,
                self._stream,
                query,
                self._is_gram,
                columns,
                self._held,
                flags[first:],
            )
        return flags


def _doubtful_queries(ranker: Ranker, queries: Weighted, matches: Matches) -> list[int]:
    """Those with a match that holds none of their whole terms."""
    all_columns = _columns_without_grams(queries)
    asking = matches.queries()
    is_sure = np.zeros(len(asking), np.uint8)
    for (index, first), columns in zip(ranker.indexes(), all_columns, strict=True):
        documents = matches.documents - first
        mark_sharing_pairs(index, queries.cells, columns, asking, documents, is_sure)
    return list(dict.fromkeys(asking[is_sure == 0].tolist()))


def best_true_matches(
    ranker: Ranker, texts: Sequence[Batch], queries: Weighted, top: int, allowed: Bytes | None
) -> Matches:
    """`Ranker.match` of the true matches. Most queries' best are all true, and are found once."""
    matches = ranker.match(queries, top, allowed)
    if not matches_grams(ranker) or not (doubtful := _doubtful_queries(ranker, queries, matches)):
        return matches
    true_matches = TrueMatches(ranker, texts, queries)

    def match_again(query: int) -> Matches:
        flags = true_matches.flags(query)
        return ranker.match(queries.only(query), top, flags if allowed is None else flags & allowed)

    return matches.replaced({query: match_again(query) for query in doubtful})
