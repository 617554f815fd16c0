"""The documents with the greatest cosines with 64 queries, by one sweep over all the documents.

Each query has a vector lane. Their weights go in a dense table, with a row for each term that any
of them holds, and a row of zeros for all other terms:

    | lane 0 | lane 1 | ... | lane 63 |

The sum of a document's rows, each times its own weight, estimates its 64 cosines at once, in whole
numbers up to SCALE. An estimate is off by less than its lane's margin. So only a document that
comes within the margin of the lane's best estimates is a candidate, and those are scored exactly.

Weights are positive, and rows have length 1 or 0. An exact score adds its terms in the order that
`cosines.py` does, so the two give the same answers to the last bit.
"""

import math
from typing import NamedTuple

from termbag.base.arrays import Floats, Int32s, Int64s, Numbers, UInt16s, UInt64s
from termbag.kernels.cosines import Cutoff, index_in_query, order_terms
from termbag.kernels.heap import Ranking, offer, sort_best_first
from termbag.kernels.jit.decorators import built_for, helper, inline, kernel
from termbag.kernels.jit.instructions import trailing_zeros
from termbag.kernels.jit.lanes import LANES, reaching_mask, sum_rows
from termbag.kernels.postings import SparseRows

SCALE = 65_000  # the estimate of a cosine of 1, with room above it for rounding
MOST_TERMS = 1 << 17  # in the table; a longer sum of floats could round past 16 bits
UNREACHABLE = 0xFFFF
_FIXED_POINT_ONE = 1 << 16

# In nanoseconds, as the costs in `cosines.py` are.
_CELL_COST = 1.3  # twice this with floats
_DOCUMENT_COST = 6
_CANDIDATE_COST = 15
_LEADER_COST = 40
_EXACT_CELL_COST = 1


class Swept(NamedTuple):
    """The documents, as a sweep reads them."""

    rows: SparseRows
    impacts: UInt16s  # each cell's weight times SCALE, rounded down
    least_impacts: UInt16s  # of each term
    term_offsets: Int64s  # the running total of the document frequencies


class Lanes(NamedTuple):
    """What is known of each query during a sweep."""

    estimates: UInt16s  # of the document at hand
    needed: UInt16s  # the least estimate of a candidate
    margins: Int64s
    leader_counts: Int64s
    candidate_counts: Int64s
    # The rest are cut in equal parts, one for each lane.
    leaders: Ranking  # a heap of the `top` best estimates
    candidates: Int32s
    candidate_estimates: UInt16s
    room: int  # for a lane's candidates


class SweepScratch(NamedTuple):
    """One thread's work space."""

    row_starts: Int32s  # in the table, for each term; zeros at first
    term_steps: Int32s  # for each term of the query being scored, its step from 1; else zeros
    keys: UInt64s  # of the steps, with room to sort them
    query_weights: Floats  # for each step
    document_weights: Floats  # for each step; zeros between documents
    cost: Floats  # one number: the work done


@kernel
def describe_cells(swept: Swept) -> None:
    """Fill in all but the rows. Least impacts start as UNREACHABLE, and term offsets as zeros."""
    for cell in range(len(swept.impacts)):
        term = swept.rows.members[cell]
        impact = int(swept.rows.weights[cell] * SCALE)
        swept.impacts[cell] = impact
        swept.least_impacts[term] = min(swept.least_impacts[term], impact)
        swept.term_offsets[term + 1] += 1
    for term in range(len(swept.least_impacts)):
        swept.term_offsets[term + 1] += swept.term_offsets[term]


@inline
def _margin(terms: int, is_fixed_point: bool) -> int:
    """A bound on how far two estimates for a query of so many terms can be out of order.

    Rounding one side's weights costs at most the sum of the other side's, which is at most the
    root of their number. Each term then loses under 1 in fixed point, or errs by 1/256 as a float.
    """
    if is_fixed_point:
        return int(2 * math.sqrt(terms)) + terms + 2
    return int(math.sqrt(terms)) + terms // 128 + 4


@inline
def _clear_row(table: Numbers, start: int) -> None:
    for lane in range(LANES):
        table[start + lane] = 0


@helper
def _fill_lane(
    swept: Swept, queries: SparseRows, query: int, lane: int, floor: float, table: Numbers,
    is_fixed_point: bool, used: int, lanes: Lanes, scratch: SweepScratch,
) -> int:  # fmt: skip
    """Put a query in the table. Return how much of the table is then used."""
    faintest = UNREACHABLE  # no document that shares a term has a lower estimate
    for cell in range(queries.offsets[query], queries.offsets[query + 1]):
        term = queries.members[cell]
        if not scratch.row_starts[term]:
            scratch.row_starts[term] = used
            _clear_row(table, used)
            used += LANES
        weight = queries.weights[cell]
        fraction = min(int(weight * _FIXED_POINT_ONE), _FIXED_POINT_ONE - 1)
        table[scratch.row_starts[term] + lane] = fraction if is_fixed_point else weight
        faintest = min(faintest, fraction * swept.least_impacts[term] // _FIXED_POINT_ONE)
    margin = _margin(queries.offsets[query + 1] - queries.offsets[query], is_fixed_point)
    lanes.margins[lane] = margin
    lanes.needed[lane] = max(faintest, int(floor * SCALE) - margin)
    return used


@inline
def _exact_score(rows: SparseRows, document: int, steps: int, scratch: SweepScratch) -> float:
    for cell in range(rows.offsets[document], rows.offsets[document + 1]):
        scratch.document_weights[scratch.term_steps[rows.members[cell]]] = rows.weights[cell]
    score = 0.0
    for step in range(1, steps + 1):
        score += scratch.query_weights[step] * scratch.document_weights[step]
        scratch.document_weights[step] = 0.0
    cells = rows.offsets[document + 1] - rows.offsets[document]
    scratch.cost[0] += (cells + steps) * _EXACT_CELL_COST
    return score


@helper
def _score_candidates(
    swept: Swept, queries: SparseRows, query: int, lane: int, cutoff: Cutoff, lanes: Lanes,
    scratch: SweepScratch, found: Ranking, sizes: Int64s,
) -> None:  # fmt: skip
    """Move a lane's candidates to its heap in `found`, with their exact scores."""
    if not lanes.candidate_counts[lane]:
        return
    first_cell = queries.offsets[query]
    steps = order_terms(swept.term_offsets, queries, query, scratch.keys)
    for step in range(steps):
        cell = first_cell + index_in_query(scratch.keys[step])
        scratch.term_steps[queries.members[cell]] = step + 1
        scratch.query_weights[step + 1] = queries.weights[cell]
    heap = _part(found, lane * cutoff.top)
    for at in range(lanes.candidate_counts[lane]):
        document = lanes.candidates[lane * lanes.room + at]
        score = _exact_score(swept.rows, document, steps, scratch)
        if score >= cutoff.floor and score > 0:
            sizes[lane] = offer(heap, sizes[lane], cutoff.top, document, score)
    lanes.candidate_counts[lane] = 0
    for cell in range(first_cell, first_cell + steps):
        scratch.term_steps[queries.members[cell]] = 0


@inline
def _part(ranking: Ranking, start: int) -> Ranking:
    return Ranking(ranking.items[start:], ranking.scores[start:])


@helper
def _drop_overtaken(lanes: Lanes, lane: int) -> None:
    """Keep the candidates that reach what is needed by now."""
    candidates = lanes.candidates[lane * lanes.room :]
    estimates = lanes.candidate_estimates[lane * lanes.room :]
    kept = 0
    for at in range(lanes.candidate_counts[lane]):
        estimate = estimates[at]
        candidates[kept] = candidates[at]
        estimates[kept] = estimate
        kept += estimate >= lanes.needed[lane]
    lanes.candidate_counts[lane] = kept


@inline
def _admit(lanes: Lanes, lane: int, document: int, top: int, scratch: SweepScratch) -> None:
    """Make a candidate of the document at hand. If it leads, more is needed of the others."""
    estimate = lanes.estimates[lane]
    at = lane * lanes.room + lanes.candidate_counts[lane]
    lanes.candidates[at] = document
    lanes.candidate_estimates[at] = estimate
    lanes.candidate_counts[lane] += 1
    scratch.cost[0] += _CANDIDATE_COST
    leaders = _part(lanes.leaders, lane * top)
    count = lanes.leader_counts[lane]
    if count < top or estimate > leaders.scores[0]:
        lanes.leader_counts[lane] = offer(leaders, count, top, document, float(estimate))
        scratch.cost[0] += _LEADER_COST
        if lanes.leader_counts[lane] == top:
            within_margin = int(leaders.scores[0]) - lanes.margins[lane]
            lanes.needed[lane] = max(lanes.needed[lane], within_margin)


@inline
def _pack(found: Ranking, sizes: Int64s, count: int, top: int) -> int:
    """Sort each lane's heap, and close the gaps between them. Return where they end."""
    end = 0
    for lane in range(count):
        heap = _part(found, lane * top)
        sort_best_first(heap, sizes[lane])
        for at in range(sizes[lane]):
            found.items[end] = heap.items[at]
            found.scores[end] = heap.scores[at]
            end += 1
    return end


@kernel
@built_for("uint16", "float32")
def sweep(
    swept: Swept, queries: SparseRows, first: int, cutoff: Cutoff, table: Numbers,
    is_fixed_point: bool, lanes: Lanes, scratch: SweepScratch, found: Ranking, sizes: Int64s,
) -> tuple[int, int]:  # fmt: skip
    """Answer a query from `first` on for each of `sizes`, or for as many as fit the table.

    Return how many, and how many matches they have.
    """
    _clear_row(table, 0)
    used = LANES
    count = 0
    for query in range(first, first + len(sizes)):
        if used + (queries.offsets[query + 1] - queries.offsets[query]) * LANES > len(table):
            break
        used = _fill_lane(
            swept, queries, query, count, cutoff.floor, table, is_fixed_point, used, lanes, scratch
        )
        sizes[count] = 0
        count += 1

    offsets, terms, _ = swept.rows
    for document in range(len(offsets) - 1):
        start, stop = offsets[document], offsets[document + 1]
        sum_rows(lanes.estimates, table, scratch.row_starts, terms, swept.impacts, start, stop)
        reaching = reaching_mask(lanes.estimates, lanes.needed)
        while reaching:
            lane = trailing_zeros(reaching)
            reaching &= reaching - 1
            query = first + lane
            if cutoff.skip_self and document == query:
                continue
            _admit(lanes, lane, document, cutoff.top, scratch)
            if lanes.candidate_counts[lane] == lanes.room:
                _drop_overtaken(lanes, lane)
                if 2 * lanes.candidate_counts[lane] > lanes.room:  # estimates cannot part these
                    _score_candidates(
                        swept, queries, query, lane, cutoff, lanes, scratch, found, sizes
                    )
    cell_cost = _CELL_COST if is_fixed_point else 2 * _CELL_COST
    scratch.cost[0] += len(terms) * cell_cost + len(offsets) * _DOCUMENT_COST

    for lane in range(count):
        _drop_overtaken(lanes, lane)
        _score_candidates(swept, queries, first + lane, lane, cutoff, lanes, scratch, found, sizes)
    return count, _pack(found, sizes, count, cutoff.top)
