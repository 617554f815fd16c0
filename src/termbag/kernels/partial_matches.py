"""Which documents hold a query's whole terms, or most of the grams of one of its words.

`columns` gives each of the queries' terms its column in the index, or MISSING.
"""

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.intern import MISSING
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.postings import InvertedIndex, SparseRows, last_posting_up_to
from termbag.kernels.scan import Stream

LEAST_SHARE = 0.6  # of a word's grams


@inline
def _holds(index: InvertedIndex, column: int, document: int) -> bool:
    start = index.offsets[column]
    size = index.offsets[column + 1] - start
    if not size:
        return False
    return bool(index.members[last_posting_up_to(index.members, start, size, document)] == document)


@kernel
def mark_sharing_pairs(
    index: InvertedIndex, cells: SparseRows, columns: Int32s, queries: Int64s, documents: Int32s,
    flags: Bytes,
) -> None:  # fmt: skip
    """Flag each pair of a query and a document that have a term in common."""
    for pair in range(len(documents)):
        query = queries[pair]
        for cell in range(cells.offsets[query], cells.offsets[query + 1]):
            column = columns[cells.members[cell]]
            if column != MISSING and _holds(index, column, documents[pair]):
                flags[pair] = 1
                break


@kernel
def mark_holders(
    index: InvertedIndex, cells: SparseRows, query: int, columns: Int32s, flags: Bytes
) -> None:
    """Flag each document that holds a term of one query."""
    for cell in range(cells.offsets[query], cells.offsets[query + 1]):
        column = columns[cells.members[cell]]
        if column != MISSING:
            for posting in range(index.offsets[column], index.offsets[column + 1]):
                flags[index.members[posting]] = 1


@helper
def _mark_holders_of_most(
    by_term: SparseRows, grams: Int32s, count: int, columns: Int32s, held: Int32s, flags: Bytes
) -> None:
    for at in range(count):
        column = columns[grams[at]]
        if column != MISSING:
            for posting in range(by_term.offsets[column], by_term.offsets[column + 1]):
                held[by_term.members[posting]] += 1
    for at in range(count):
        column = columns[grams[at]]
        if column != MISSING:
            for posting in range(by_term.offsets[column], by_term.offsets[column + 1]):
                document = by_term.members[posting]
                flags[document] |= held[document] >= LEAST_SHARE * count
                held[document] = 0


@kernel
def mark_gram_holders(
    by_term: SparseRows, stream: Stream, query: int, is_gram: Bytes, columns: Int32s,
    held: Int32s, flags: Bytes,
) -> None:  # fmt: skip
    """Flag each document that holds most of the grams of any word of one query.

    In the stream, each word is followed by its grams. `held` is a zero for each document.
    """
    start = stream.offsets[query]
    end = stream.offsets[query + 1]
    while start < end:
        stop = start
        while stop < end and is_gram[stream.ids[stop]]:
            stop += 1
        _mark_holders_of_most(by_term, stream.ids[start:], stop - start, columns, held, flags)
        start = stop + 1
