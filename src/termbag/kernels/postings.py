"""Postings: the documents that hold each term, in order. Making them, and reading their weights."""

import math
from typing import NamedTuple

from termbag.base.arrays import Bytes, Floats, Int32s, Int64s
from termbag.kernels.cells import FULL_CELL, Cells
from termbag.kernels.intern import MISSING, HashTable, find
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import choose
from termbag.kernels.scan import Stream

TOP_IMPACT = 255


class SparseRows(NamedTuple):
    """A compressed sparse matrix: each term's documents, or each query's terms."""

    offsets: Int64s
    members: Int32s
    weights: Floats


class InvertedIndex(NamedTuple):
    """Postings, and how to weigh them at this moment.

    BM25 depends on the mean length of all documents, which every change moves. So its postings
    hold counts, and a count is weighed as it is read: count / (count + damping).
    """

    offsets: Int64s
    members: Int32s
    values: Floats  # counts if there are `lengths`, and otherwise weights
    lengths: Int32s  # of each document
    least_damping: float
    damping_per_word: float
    allowed: Bytes  # 0 for a document that is deleted or filtered out; empty if there is none


class Bounds(NamedTuple):
    """What limits the weights, as they were when these were found."""

    max_weights: Floats  # of each term
    impacts: Bytes  # a posting's weight is under this many 254ths of its term's greatest
    drift: float  # no ratio of two weights has shrunk by more than this factor since


@inline
def is_allowed(index: InvertedIndex, document: int) -> bool:
    """Whether a document may be found."""
    return not len(index.allowed) or index.allowed[document] != 0


@inline
def last_posting_up_to(members: Int32s, start: int, size: int, document: int) -> int:
    """Among `size` postings, the last that is not past this document, or else the first."""
    while size > 1:
        half = size >> 1
        start = choose(members[start + half] <= document, start + half, start)
        size -= half
    return start


@inline
def weight_of(index: InvertedIndex, posting: int, document: int) -> float:
    """What a posting adds to a score, for a query weight of 1."""
    weight = index.values[posting]
    if len(index.lengths):
        weight /= weight + index.least_damping + index.damping_per_word * index.lengths[document]
    return float(weight)


@kernel
def find_bounds(
    index: InvertedIndex, first: int, last: int, weights: Floats, bounds: Bounds
) -> None:
    """Fill in the bounds of a range of terms. `weights` is work space for one term's postings."""
    for term in range(first, last):
        start = index.offsets[term]
        size = index.offsets[term + 1] - start
        most = 0.0
        for at in range(size):
            weights[at] = weight_of(index, start + at, index.members[start + at])
            most = max(most, weights[at])
        bounds.max_weights[term] = most
        for at in range(size):
            bounds.impacts[start + at] = 1 + int(weights[at] / most * (TOP_IMPACT - 1))


@kernel
def add_scores(index: InvertedIndex, terms: Int32s, weights: Floats, scores: Floats) -> None:
    """Add what these terms give to the score of every document."""
    for cell in range(len(terms)):
        term = terms[cell]
        if term != MISSING:
            for posting in range(index.offsets[term], index.offsets[term + 1]):
                document = index.members[posting]
                if is_allowed(index, document):
                    scores[document] += weights[cell] * weight_of(index, posting, document)


@inline
def _holders(postings: SparseRows, live: Bytes, term: int) -> int:
    start = postings.offsets[term]
    stop = postings.offsets[term + 1]
    if not len(live):
        return int(stop - start)
    holders = 0
    for posting in range(start, stop):
        holders += live[postings.members[posting]]
    return holders


@kernel
def count_holders(postings: SparseRows, live: Bytes, holders: Int64s) -> None:
    """How many live documents hold each term. An empty `live` stands for all."""
    for term in range(len(holders)):
        holders[term] = _holders(postings, live, term)


@kernel
def look_up_terms(
    table: HashTable, postings: SparseRows, live: Bytes, data: Bytes, offsets: Int64s,
    columns: Int32s, holders: Int64s,
) -> int:  # fmt: skip
    """Find each term's column and add to its holders. Return how many of the terms are there."""
    for at in range(len(columns)):
        columns[at] = find(table, data, offsets[at], offsets[at + 1] - offsets[at])
    known = 0
    for at in range(len(columns)):
        if columns[at] != MISSING:
            holders[at] += _holders(postings, live, columns[at])
            known += 1
    return known


@kernel
def invert_cells(
    cells: Cells, first_document: int, starts: Int64s, ends: Int64s, postings: SparseRows
) -> None:
    """Write the postings of each id from its start on. `ends` begins as a copy of `starts`."""
    for text in range(len(cells.offsets) - 1):
        document = first_document + text
        for cell in range(cells.offsets[text], cells.offsets[text + 1]):
            term = cells.ids[cell]
            count = cells.counts[cell]
            end = ends[term]
            if count == FULL_CELL and end > starts[term] and postings.members[end - 1] == document:
                postings.weights[end - 1] += count
            else:
                postings.members[end] = document
                postings.weights[end] = count
                ends[term] = end + 1


@kernel
def copy_postings(
    source: SparseRows, documents: Int32s, starts: Int64s, target: SparseRows
) -> None:
    """Copy each term's postings to its start, under new document numbers. MISSING drops one."""
    for term in range(len(starts)):
        end = starts[term]
        for posting in range(source.offsets[term], source.offsets[term + 1]):
            document = documents[source.members[posting]]
            if document != MISSING:
                target.members[end] = document
                target.weights[end] = source.weights[posting]
                end += 1


@kernel
def bm25_idf(documents: int, holders: Int64s, log_scale: float, idf: Floats) -> None:
    """As `weighting.IDF` has it. For a query's few terms, NumPy takes as long as the search."""
    for term in range(len(idf)):
        odds = (documents - holders[term] + 0.5) / (holders[term] + 0.5)
        idf[term] = math.log1p(odds) * log_scale


@kernel
def weigh_queries(
    stream: Stream, holders: Int64s, idf: Floats, cell_of: Int64s, queries: SparseRows
) -> None:
    """Give each query a cell for each term that has holders, in order of first appearance.

    `cell_of` is work space, with an element for each term.
    """
    for term in range(len(cell_of)):
        cell_of[term] = -1
    end = queries.offsets[0] = 0
    for query in range(len(stream.offsets) - 1):
        first = end
        for at in range(stream.offsets[query], stream.offsets[query + 1]):
            term = stream.ids[at]
            if cell_of[term] >= first:
                queries.weights[cell_of[term]] += idf[term]
            elif holders[term]:
                cell_of[term] = end
                queries.members[end] = term
                queries.weights[end] = idf[term]
                end += 1
        queries.offsets[query + 1] = end
