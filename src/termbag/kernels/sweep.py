"""The documents with the greatest cosines with 64 queries, by one sweep over all the documents.

Each query has a vector lane. There are two tables, whose rows are

    | lane 0 | lane 1 | ... | lane 63 |

The table of weights has a row for each common term. The tile has one for each of the next few
thousand documents, in which the postings of the rare terms are added up. A document's row of the
tile, plus the row of each of its common terms times its impact, estimates 64 cosines at once.

An estimate is a whole number up to SCALE, and is off by less than its lane's margin. So only a
document that comes within the margin of the lane's best estimates is a candidate, and those are
scored exactly. The tables hold 16-bit fixed point, or float32 if that would make margins too wide.

Weights are positive, and rows have length 1 or 0. An exact score adds its terms in the order that
`cosines.py` does, so the two give the same answers to the last bit.
"""

import math
from typing import NamedTuple

from termbag.base.arrays import Floats, Int32s, Int64s, Numbers, UInt16s, UInt64s
from termbag.kernels.cosines import STEP_COST, Cutoff, index_in_query, order_terms
from termbag.kernels.heap import Ranking, offer, sort_best_first
from termbag.kernels.jit.decorators import built_for, helper, inline, kernel
from termbag.kernels.jit.instructions import trailing_zeros
from termbag.kernels.jit.sweeps import LANES, reaching_mask, sum_rows
from termbag.kernels.postings import SparseRows
from termbag.kernels.sweep_layout import RARE, SCALE, Impacts, Layout

MOST_TERMS = 1 << 17  # in a query; a longer sum of floats could round up past 16 bits
UNREACHABLE = 0xFFFF
_FIXED_POINT_ONE = 1 << 16

# In nanoseconds, as the costs in `cosines.py` are.
COMMON_CELL_COST = 1.3  # twice this with floats
POSTING_COST = 2
_CURSOR_COST = 4  # in each tile
DOCUMENT_COST = 6
_CANDIDATE_COST = 20
_LEADER_COST = 70
EXACT_CELL_COST = 1.5


class Cursors(NamedTuple):
    """How far the postings have been read, for each rare term of each query."""

    postings: Int64s  # the next
    stops: Int64s
    lanes: Int64s
    weights: Floats  # in the query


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

    cursors: Cursors
    term_steps: Int32s  # for each term of the query being scored, its step from 1; else zeros
    keys: UInt64s  # of the steps, with room to sort them
    query_weights: Floats  # for each step
    document_weights: Floats  # for each step; zeros between documents
    cost: Floats  # one number: the work done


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
def _fixed_point(weight: float) -> int:
    return min(int(weight * _FIXED_POINT_ONE), _FIXED_POINT_ONE - 1)


@inline
def _fill_lane(
    layout: Layout, queries: SparseRows, query: int, lane: int, table: Numbers,
    is_fixed_point: bool, cursors: Cursors, cursor: int,
) -> int:  # fmt: skip
    """Put a query's common terms in the table, and the rest in cursors. Return the next cursor."""
    for cell in range(queries.offsets[query], queries.offsets[query + 1]):
        term = queries.members[cell]
        weight = queries.weights[cell]
        if layout.row_starts[term] == RARE:
            cursors.postings[cursor] = layout.rare.offsets[term]
            cursors.stops[cursor] = layout.rare.offsets[term + 1]
            cursors.lanes[cursor] = lane
            cursors.weights[cursor] = weight
            cursor += 1
        else:
            entry = _fixed_point(weight) if is_fixed_point else weight
            table[layout.row_starts[term] + lane] = entry
    return cursor


@inline
def _faintest_match(layout: Layout, queries: SparseRows, query: int) -> int:
    """An estimate that any document reaches if it shares a term with the query."""
    faintest = UNREACHABLE
    for cell in range(queries.offsets[query], queries.offsets[query + 1]):
        impact = layout.least_impacts[queries.members[cell]]
        faintest = min(faintest, _fixed_point(queries.weights[cell]) * impact // _FIXED_POINT_ONE)
    return faintest


@helper
def _add_rare_terms(
    rare: Impacts, cursors: Cursors, count: int, start: int, stop: int, tile: Numbers,
    is_fixed_point: bool,
) -> int:  # fmt: skip
    """Add the postings of the places from `start` to `stop` to the tile. Return how many."""
    read = 0
    for cursor in range(count):
        posting = cursors.postings[cursor]
        last = cursors.stops[cursor]
        weight = cursors.weights[cursor]
        fraction = _fixed_point(weight)
        lane = tile[cursors.lanes[cursor] :]
        while posting < last and rare.members[posting] < stop:
            at = (rare.members[posting] - start) * LANES
            if is_fixed_point:
                lane[at] += fraction * rare.impacts[posting] // _FIXED_POINT_ONE
            else:
                lane[at] += weight * rare.impacts[posting]
            posting += 1
        read += posting - cursors.postings[cursor]
        cursors.postings[cursor] = posting
    return read


@inline
def _exact_score(rows: SparseRows, document: int, steps: int, scratch: SweepScratch) -> float:
    for cell in range(rows.offsets[document], rows.offsets[document + 1]):
        scratch.document_weights[scratch.term_steps[rows.members[cell]]] = rows.weights[cell]
    score = 0.0
    for step in range(1, steps + 1):
        score += scratch.query_weights[step] * scratch.document_weights[step]
        scratch.document_weights[step] = 0.0
    cells = rows.offsets[document + 1] - rows.offsets[document]
    scratch.cost[0] += (cells + steps) * EXACT_CELL_COST
    return score


@helper
def _score_candidates(
    layout: Layout, queries: SparseRows, query: int, lane: int, cutoff: Cutoff, lanes: Lanes,
    scratch: SweepScratch, found: Ranking, sizes: Int64s,
) -> None:  # fmt: skip
    """Move a lane's candidates to its heap in `found`, with their exact scores."""
    if not lanes.candidate_counts[lane]:
        return
    first_cell = queries.offsets[query]
    steps = order_terms(layout.term_offsets, queries, query, scratch.keys)
    scratch.cost[0] += steps * STEP_COST
    for step in range(steps):
        cell = first_cell + index_in_query(scratch.keys[step])
        scratch.term_steps[queries.members[cell]] = step + 1
        scratch.query_weights[step + 1] = queries.weights[cell]
    heap = _part(found, lane * cutoff.top)
    for at in range(lanes.candidate_counts[lane]):
        document = lanes.candidates[lane * lanes.room + at]
        score = _exact_score(layout.rows, document, steps, scratch)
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
def _pack(found: Ranking, sizes: Int64s, top: int) -> int:
    """Sort each lane's heap, and close the gaps between them. Return where they end."""
    end = 0
    for lane in range(len(sizes)):
        heap = _part(found, lane * top)
        sort_best_first(heap, sizes[lane])
        for at in range(sizes[lane]):
            found.items[end] = heap.items[at]
            found.scores[end] = heap.scores[at]
            end += 1
    return end


@inline
def _admit_reaching(
    layout: Layout, queries: SparseRows, first: int, cutoff: Cutoff, document: int, reaching: int,
    lanes: Lanes, scratch: SweepScratch, found: Ranking, sizes: Int64s,
) -> None:  # fmt: skip
    """Make the document a candidate in each lane that has a bit in `reaching`."""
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
                    layout, queries, query, lane, cutoff, lanes, scratch, found, sizes
                )


@kernel
@built_for("uint16 uint16", "float32 float32")
def sweep(
    layout: Layout, queries: SparseRows, first: int, cutoff: Cutoff, table: Numbers, tile: Numbers,
    is_fixed_point: bool, lanes: Lanes, scratch: SweepScratch, found: Ranking, sizes: Int64s,
) -> int:  # fmt: skip
    """Answer a query from `first` on for each of `sizes`. Return how many matches they have.

    The table, the tile and the sizes start as zeros.
    """
    cursors = 0
    for lane in range(len(sizes)):
        query = first + lane
        cursors = _fill_lane(
            layout, queries, query, lane, table, is_fixed_point, scratch.cursors, cursors
        )
        margin = _margin(queries.offsets[query + 1] - queries.offsets[query], is_fixed_point)
        near_floor = int(cutoff.floor * SCALE) - margin
        lanes.margins[lane] = margin
        lanes.needed[lane] = max(near_floor, _faintest_match(layout, queries, query))

    places = len(layout.documents)
    offsets, row_starts, impacts = layout.common
    for start in range(0, places, len(tile) // LANES):
        stop = min(start + len(tile) // LANES, places)
        read = _add_rare_terms(
            layout.rare, scratch.cursors, cursors, start, stop, tile, is_fixed_point
        )
        scratch.cost[0] += cursors * _CURSOR_COST + read * POSTING_COST
        for place in range(start, stop):
            begun = tile[(place - start) * LANES :]
            first_cell, stop_cell = offsets[place], offsets[place + 1]
            sum_rows(lanes.estimates, begun, table, row_starts, impacts, first_cell, stop_cell)
            reaching = reaching_mask(lanes.estimates, lanes.needed)
            if reaching:
                _admit_reaching(
                    layout, queries, first, cutoff, layout.documents[place], reaching, lanes,
                    scratch, found, sizes,
                )  # fmt: skip
    cell_cost = COMMON_CELL_COST if is_fixed_point else 2 * COMMON_CELL_COST
    scratch.cost[0] += len(impacts) * cell_cost + places * DOCUMENT_COST

    for lane in range(len(sizes)):
        _drop_overtaken(lanes, lane)
        _score_candidates(layout, queries, first + lane, lane, cutoff, lanes, scratch, found, sizes)
    return _pack(found, sizes, cutoff.top)
