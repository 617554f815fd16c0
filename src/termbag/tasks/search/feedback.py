"""Relevance feedback: a query gains the terms that mark its best hits, after Rocchio.

A hit is a unit vector of (1 + ln count) x idf. The vectors are added up, and the heaviest terms of
the sum join the query. Terms are numbered in sorted order, so that ties fall alike however the
documents are divided into segments, and the queries into batches.
"""

from typing import Any

import numpy as np
import scipy

from termbag.base.arrays import Floats, Int32s, Int64s
from termbag.base.threads import in_parallel
from termbag.counting.merging import merge
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.kernels.postings import SparseRows
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import ranges, row_numbers, running_total
from termbag.tasks.ranking import heaviest
from termbag.tasks.search.matches import Matches
from termbag.tasks.search.rankers import Ranker, Weighted
from termbag.tasks.search.term_counts import TermCounts
from termbag.vectorizing.queries import shares_in_query
from termbag.vectorizing.weighting import WeightingScheme, inverse_frequencies, plain_formula, weigh

FEEDBACK_HITS = 10
_ADDED_TERMS = 25
_TERMS_OF_A_HIT = 100  # so that a book costs a query no more than a page does
# A hit counts as this power of its share of the best score. A clear winner thus speaks alone, and
# stays first, while hits that are level speak together.
_SHARPNESS = 5
_QUERIES_AT_ONCE = 512


def expanded(ranker: Ranker, queries: Weighted, hits: Matches) -> Weighted:
    """The queries with terms from their hits, which together count as much as their own do.

    A query's own terms stay first among its cells.
    """
    if not len(hits.documents) or not queries.cells.offsets[-1]:
        return queries
    documents, rows = np.unique(hits.documents, return_inverse=True)
    terms, counts = _counts_of(ranker, documents)
    vectors = _vectors(ranker, terms, counts)
    offsets = running_total(hits.sizes)
    best_scores = hits.scores[offsets[hits.queries()]]
    strengths = (hits.scores / best_scores) ** _SHARPNESS
    votes = _matrix(SparseRows(offsets, rows.astype(np.int32), strengths), len(documents))

    def choose(first: int) -> SparseRows:
        sums = votes[first : first + _QUERIES_AT_ONCE] @ vectors
        sums.sort_indices()
        return _heaviest(sums, _ADDED_TERMS)

    firsts = range(0, len(hits.sizes), _QUERIES_AT_ONCE)
    chosen = in_parallel(choose, firsts, ranker.pipeline.settings.threads)
    return _with_added(ranker, queries, terms, _stacked(chosen))


def _rows_in(counts: TermCounts, rows: Int32s) -> tuple[Strings, SparseRows]:
    """The terms of some of a segment's documents, and the counts of those terms."""
    by_document = counts.by_document
    cells, offsets = ranges(by_document.indptr, rows)
    columns = by_document.indices[cells]
    used = np.unique(columns)
    numbers = np.empty(by_document.width, np.int32)
    numbers[used] = np.arange(len(used))
    own_counts = SparseRows(offsets, numbers[columns], by_document.counts[cells])
    return counts.vocabulary.terms.take(used), own_counts


def _counts_of(ranker: Ranker, documents: Int32s) -> tuple[Strings, Rows]:
    """The sorted terms of some documents, which are in order, and their counts in each."""
    shards = []
    parts = []
    for segment, numbers in ranker.collection:
        start, stop = documents.searchsorted([numbers.start, numbers.stop])
        if start < stop:
            terms, part = _rows_in(segment.content.counts, documents[start:stop] - numbers.start)
            uncounted = np.zeros(len(terms), np.int64)
            shards.append(Shard(terms, uncounted, uncounted, 0, 0))
            parts.append(part)
    total, all_ranks = merge(shards, ranker.pipeline.settings.threads)
    for part, ranks in zip(parts, all_ranks, strict=True):
        part.members[:] = ranks[part.members]
    lengths = np.zeros(len(documents), np.int64)  # which a logarithmic tf does not read
    return total.terms, Rows.of(_matrix(_stacked(parts), len(total.terms)), lengths)


def _vectors(ranker: Ranker, terms: Strings, counts: Rows) -> Any:
    """The heaviest terms of each document's unit vector, as a CSR matrix."""
    settings = ranker.pipeline.settings
    holders = ranker.look_up(terms).document_frequencies  # 0 for a term that was pruned
    idf = inverse_frequencies("bm25", ranker.collection.documents, holders, unseen=0)
    if (shares := shares_in_query(terms, settings)) is not None:
        idf *= shares
    formula = plain_formula("log", idf, "l2")
    weights = weigh(counts, formula, np.empty(len(counts.counts)), settings.threads)
    return _matrix(_heaviest(counts.matrix(weights), _TERMS_OF_A_HIT), len(terms))


def _matrix(cells: SparseRows, width: int) -> Any:
    offsets, members, weights = cells
    return scipy.sparse.csr_matrix((weights, members, offsets), (len(offsets) - 1, width))


def _heaviest(matrix: Any, top: int) -> SparseRows:
    """The `top` heaviest cells of each row of a CSR matrix with sorted indices."""
    offsets, best = heaviest(matrix, top, threads=1)
    return SparseRows(offsets, *best)


def _stacked(parts: list[SparseRows]) -> SparseRows:
    return SparseRows(
        running_total(np.concatenate([np.diff(part.offsets) for part in parts])),
        np.concatenate([part.members for part in parts]),
        np.concatenate([part.weights for part in parts]),
    )


def _row_totals(cells: SparseRows, values: Floats) -> Floats:
    return np.bincount(row_numbers(cells.offsets), values, len(cells.offsets) - 1).astype(float)


def _with_added(ranker: Ranker, queries: Weighted, terms: Strings, added: SparseRows) -> Weighted:
    """`added` has `terms` as its members, and weights in any unit."""
    own = queries.cells
    count = own.offsets[-1]
    strings = [queries.terms.strings.take(own.members[:count]), terms.take(added.members)]
    distinct, members = number_distinct(Strings.concatenate(strings))
    known = ranker.look_up(distinct)
    idf = ranker.idf_in_query(known)[members]

    occurrences = _row_totals(own, own.weights[:count] / idf[:count])
    added_rows = row_numbers(added.offsets)
    shares = added.weights / _row_totals(added, added.weights)[added_rows]
    added_weights = shares * occurrences[added_rows] * idf[count:]

    rows = np.concatenate([row_numbers(own.offsets), added_rows])
    weights = np.concatenate([own.weights[:count], added_weights])
    cells = _summed(rows, members, weights, len(occurrences))
    if WeightingScheme.of(ranker.pipeline.settings).is_cosine:
        lengths = np.sqrt(_row_totals(cells, cells.weights**2))
        cells.weights[:] /= lengths[row_numbers(cells.offsets)]
    return queries._replace(terms=known, cells=cells)


def _summed(rows: Int64s, members: Int32s, weights: Floats, height: int) -> SparseRows:
    """Rows that have each member once, in order of first appearance, unless it weighs nothing."""
    keys = rows * len(members) + members
    _, firsts, cell_of_each = np.unique(keys, return_index=True, return_inverse=True)
    sums = np.bincount(cell_of_each, weights).astype(float)
    order = np.lexsort((firsts, rows[firsts]))
    order = order[sums[order] > 0]
    sizes = np.bincount(rows[firsts[order]], minlength=height)
    return SparseRows(running_total(sizes), members[firsts[order]], sums[order])
