"""The documents, laid out for `sweep.py` to read.

A weight becomes an impact: a whole number up to SCALE, rounded down. The cells of a term that many
queries hold are kept by document. Those of a rarer term are kept as postings, and those of a term
that no query holds are left out. Both go by a document's place in the sweep, not by its number.
"""

from typing import NamedTuple

from termbag.base.arrays import Int32s, Int64s, UInt16s
from termbag.kernels.jit.decorators import kernel
from termbag.kernels.postings import SparseRows

SCALE = 65_000  # which leaves room in 16 bits for rounding
RARE = -1
UNASKED = -2


class Impacts(NamedTuple):
    """A compressed sparse matrix of impacts."""

    offsets: Int64s
    members: Int32s
    impacts: UInt16s


class Layout(NamedTuple):
    """What a sweep reads."""

    rows: SparseRows  # the documents as they were given, for exact scores
    term_offsets: Int64s  # the running total of their document frequencies
    row_starts: Int32s  # for each term, where its row of the table starts, or RARE or UNASKED
    least_impacts: UInt16s  # of each term
    documents: Int32s  # at each place
    common: Impacts  # for each place, the starts of its common terms' rows
    rare: Impacts  # for each term, the places that hold it, in order


@kernel
def count_terms(rows: SparseRows, document_frequencies: Int64s) -> None:
    """Add up how many rows hold each term. NumPy would first copy them all to a wider type."""
    for cell in range(len(rows.members)):
        document_frequencies[rows.members[cell]] += 1


@kernel
def count_common(rows: SparseRows, row_starts: Int32s, sizes: Int64s) -> None:
    """Find how many common terms each document holds."""
    for document in range(len(sizes)):
        size = 0
        for cell in range(rows.offsets[document], rows.offsets[document + 1]):
            size += row_starts[rows.members[cell]] >= 0
        sizes[document] = size


@kernel
def lay_out(layout: Layout, next_postings: Int64s, rare_cells: Int64s) -> None:
    """Fill in the members and impacts, and lower the least impacts.

    `next_postings` is a copy of the rare offsets. `rare_cells` is as long as any row, and the
    common cells have one to spare: both are written blindly, since a branch would be a toss-up.
    """
    rows = layout.rows
    common = layout.common
    rare = layout.rare
    end = 0
    for place in range(len(layout.documents)):
        document = layout.documents[place]
        rare_count = 0
        for cell in range(rows.offsets[document], rows.offsets[document + 1]):
            term = rows.members[cell]
            row_start = layout.row_starts[term]
            impact = int(rows.weights[cell] * SCALE)
            layout.least_impacts[term] = min(layout.least_impacts[term], impact)
            common.members[end] = row_start
            common.impacts[end] = impact
            end += row_start >= 0
            rare_cells[rare_count] = cell
            rare_count += row_start == RARE
        for at in range(rare_count):
            cell = rare_cells[at]
            posting = next_postings[rows.members[cell]]
            next_postings[rows.members[cell]] = posting + 1
            rare.members[posting] = place
            rare.impacts[posting] = int(rows.weights[cell] * SCALE)
