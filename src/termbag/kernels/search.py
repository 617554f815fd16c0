"""The documents with the greatest dot product with a query: exact, without reading every posting.

This is MaxScore, a term at a time, rarest first. The bar is a score that the results are already
known to reach. Once the remaining terms cannot lift an unseen document to the bar, they only update
the candidates, and look those up when they are few.

Cosines allow a sharper bound. The common terms can add at most the length of the query's part in
them times the length of the document's part, its tail. Before each longer kind of list, one pass
over all the tails shows whether few enough documents are still in the running to skip the rest.

Weights are positive. A query adds its terms in one order for every document, so equal documents tie
exactly.
"""

import math
from typing import NamedTuple

from termbag.base.arrays import Float32s, Floats, Int32s, Int64s, UInt64s
from termbag.kernels.heap import Ranking, offer, sort_best_first
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import choose
from termbag.kernels.sorting import sort

TAILS = 4  # tail k is over the terms that more than 1 / 2**(k + 1) of the documents hold
_ROUNDING = 1 - 1e-9  # bounds and scores are added in different orders
_ABOVE_ZERO = 1e-300
_STRIDE = 64  # scores that are tested together, as vectors
_LOOK_UP_COST = 12  # a binary search costs about as much as reading this many postings


class Lists(NamedTuple):
    """A compressed sparse matrix: each term's documents, or each query's terms."""

    offsets: Int64s
    members: Int32s
    weights: Floats


class Bounds(NamedTuple):
    ceilings: Floats  # each term's greatest weight
    tails: Float32s  # TAILS rows of a number for each document; empty unless scores are cosines


class Goal(NamedTuple):
    top: int
    floor: float
    skip_self: bool  # query i is document i


class Desk(NamedTuple):
    scores: Floats  # one for each document; zeros between queries
    candidates: Int32s  # one longer
    order: UInt64s  # room to sort the longest query
    starts: Int64s  # of each step's postings; and so on for the rest
    weights: Floats
    reach: Floats  # the most that the terms from this step on can add
    lengths: Floats  # of the query's part in those terms


@helper
def _plan(postings: Lists, bounds: Bounds, queries: Lists, query: int, desk: Desk) -> int:
    first = queries.offsets[query]
    steps, terms = queries.offsets[query + 1] - first, queries.members[first:]
    for at in range(steps):
        desk.order[at] = (postings.offsets[terms[at] + 1] - postings.offsets[terms[at]]) << 32 | at
    sort(desk.order, steps)
    total = squares = 0.0
    for step in range(steps - 1, -1, -1):
        at = desk.order[step] & 0xFFFFFFFF
        weight = desk.weights[step] = queries.weights[first + at]
        total, squares = total + weight * bounds.ceilings[terms[at]], squares + weight * weight
        desk.starts[step], desk.lengths[step] = postings.offsets[terms[at]], math.sqrt(squares)
        desk.reach[step] = min(total, desk.lengths[step]) if len(bounds.tails) else total
    return int(steps)


@inline
def _look_up(postings: Lists, desk: Desk, step: int, document: int) -> float:
    low, span = desk.starts[step], desk.order[step] >> 32
    while span > 1:
        half = span >> 1
        low = choose(postings.members[low + half] <= document, low + half, low)
        span -= half
    return float(desk.weights[step] * postings.weights[low] * (postings.members[low] == document))


@helper
def _look_up_candidates(postings: Lists, desk: Desk, step: int, count: int) -> None:
    for at in range(count):
        desk.scores[desk.candidates[at]] += _look_up(postings, desk, step, desk.candidates[at])


@inline
def _count_hopeful(scores: Floats, tails: Float32s, count: int, length: float, bar: float) -> int:
    hopeful = 0
    for document in range(count):
        hopeful += scores[document] + length * tails[document] >= bar
    return hopeful


@helper
def _raise_bar(
    postings: Lists, desk: Desk, tails: Float32s, step: int, steps: int, top: int, heap: Ranking
) -> float:
    """Finish the scores of the leading documents, and return the lowest."""
    size, least = 0, _ABOVE_ZERO
    for first in range(0, len(desk.scores), _STRIDE):
        count = min(_STRIDE, len(desk.scores) - first)
        if _count_hopeful(desk.scores[first:], tails, count, 0.0, least):
            for document in range(first, first + count):
                if desk.scores[document] >= least:
                    size = offer(heap, size, top, document, desk.scores[document])
                    least = heap.scores[0] if size == top else least
    lowest = math.inf if size == top else 0.0
    for leader in range(size):
        score = heap.scores[leader]
        for later in range(step, steps):
            score += _look_up(postings, desk, later, heap.items[leader])
        lowest = min(lowest, score)
    return lowest


@helper
def _shortlist(desk: Desk, tails: Float32s, length: float, bar: float) -> int:
    """Make the candidates all who can reach the bar, seen or not, and forget the other scores."""
    kept = 0
    for first in range(0, len(desk.scores), _STRIDE):
        count, scores = min(_STRIDE, len(desk.scores) - first), desk.scores[first:]
        if _count_hopeful(scores, tails[first:], count, length, bar):
            for at in range(count):
                stays = scores[at] + length * tails[first + at] >= bar
                scores[at] = scores[at] if stays else 0.0
                desk.candidates[kept] = first + at
                kept += stays
        else:
            for at in range(count):
                scores[at] = 0.0
    return kept


@helper
def _drop_hopeless(desk: Desk, count: int, step: int, tails: Float32s, bar: float) -> int:
    kept, reach, length = 0, desk.reach[step], desk.lengths[step]
    for at in range(count):
        document = desk.candidates[at]
        most = min(reach, length * tails[document]) if len(tails) else reach
        stays = desk.scores[document] + most >= bar
        desk.scores[document] *= stays
        desk.candidates[kept] = document
        kept += stays
    return kept


@inline
def _add_postings(
    postings: Lists, desk: Desk, count: int, step: int, admits: bool, top: int, bar: float,
    heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    start, size, weight = desk.starts[step], desk.order[step] >> 32, desk.weights[step]
    leaders, worth_noting = 0, bar if size >= top else math.inf
    for posting in range(start, start + size):
        document = postings.members[posting]
        before = desk.scores[document]
        if admits:
            score = before + weight * postings.weights[posting]
            desk.candidates[count] = document
            count += (before == 0) & (score != 0)
        else:
            score = before + weight * postings.weights[posting] * (before != 0)
        desk.scores[document] = score
        if score > worth_noting:
            leaders = offer(heap, leaders, top, document, score)
            if leaders == top:
                bar = worth_noting = heap.scores[0]
    return count, bar


@helper
def _score_common_terms(
    postings: Lists, bounds: Bounds, step: int, steps: int, top: int, bar: float, desk: Desk,
    heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    """Go on from a list so long that it is cheaper to sweep all the scores than to track them."""
    documents, tail, tails, count = len(desk.scores), TAILS, bounds.tails, -1
    for later in range(step, steps):
        start, size, longer_kind = desk.starts[later], desk.order[later] >> 32, False
        while tail and size << tail > documents:
            tail, longer_kind = tail - 1, True
            tails = bounds.tails[tail * documents :]
        if count < 0 and longer_kind:
            if top < size:
                bar = max(bar, _raise_bar(postings, desk, tails, later, steps, top, heap))
            length, needed = desk.lengths[later], max(bar * _ROUNDING, _ABOVE_ZERO)
            if _count_hopeful(desk.scores, tails, documents, length, needed) * 8 < size:
                count = _shortlist(desk, tails, length, needed)
        if count < 0:
            weight = desk.weights[later]
            for posting in range(start, start + size):
                desk.scores[postings.members[posting]] += weight * postings.weights[posting]
        else:
            count = _drop_hopeless(desk, count, later, tails, bar * _ROUNDING)
            _look_up_candidates(postings, desk, later, count)
    if count < 0:
        if top < documents:
            bar = max(bar, _raise_bar(postings, desk, tails, steps, steps, top, heap))
        count = _shortlist(desk, tails, 0.0, max(bar, _ABOVE_ZERO))
    return count, bar


@inline
def _score(
    postings: Lists, bounds: Bounds, steps: int, goal: Goal, desk: Desk, heap: Ranking
) -> tuple[int, float]:
    """Return how many candidates there are, with their full scores, and the bar."""
    count, bar, no_tails = 0, goal.floor, bounds.tails[len(bounds.tails) :]
    for step in range(steps):
        size, admits = desk.order[step] >> 32, desk.reach[step] >= bar * _ROUNDING
        if not admits and size > count:
            count = _drop_hopeless(desk, count, step, no_tails, bar * _ROUNDING)
        if not admits and count * _LOOK_UP_COST < size:
            _look_up_candidates(postings, desk, step, count)
        elif admits and len(bounds.tails) and size << TAILS > len(desk.scores):
            return _score_common_terms(postings, bounds, step, steps, goal.top, bar, desk, heap)
        else:
            count, bar = _add_postings(postings, desk, count, step, admits, goal.top, bar, heap)
    return count, bar


@kernel
def best_matches(
    postings: Lists, bounds: Bounds, queries: Lists, first: int, goal: Goal, desk: Desk,
    found: Ranking, sizes: Int64s,
) -> tuple[int, int]:  # fmt: skip
    """Answer queries from `first` on while they fit. Return how many, and how many matches."""
    done = end = 0
    while done < len(sizes) and end + goal.top <= len(found.items):
        heap = Ranking(found.items[end:], found.scores[end:])
        if goal.skip_self:
            desk.scores[first + done] = -math.inf
        steps = _plan(postings, bounds, queries, first + done, desk)
        count, bar = _score(postings, bounds, steps, goal, desk, heap)
        matches = 0
        for at in range(count):
            document = desk.candidates[at]
            score, desk.scores[document] = desk.scores[document], 0.0
            if score >= bar and score > 0:
                matches = offer(heap, matches, goal.top, document, score)
                bar = heap.scores[0] if matches == goal.top else bar
        if goal.skip_self:
            desk.scores[first + done] = 0.0
        sort_best_first(heap, matches)
        sizes[done], done, end = matches, done + 1, end + matches
    return done, end
