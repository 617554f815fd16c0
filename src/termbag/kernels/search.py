"""The documents with the greatest dot product with a query: exact, without reading every posting.

This is MaxScore, a term at a time, rarest first. The threshold is a score that the results are already
known to reach. Once the remaining terms cannot lift an unseen document to the threshold, they only update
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


class SparseRows(NamedTuple):
    """A compressed sparse matrix: each term's documents, or each query's terms."""

    offsets: Int64s
    members: Int32s
    weights: Floats


class Bounds(NamedTuple):
    max_weights: Floats  # each term's greatest weight
    tails: Float32s  # TAILS rows of a number for each document; empty unless scores are cosines


class Cutoff(NamedTuple):
    top: int
    floor: float
    skip_self: bool  # query i is document i


class SearchScratch(NamedTuple):
    scores: Floats  # one for each document; zeros between queries
    candidates: Int32s  # one longer
    order: UInt64s  # room to sort the longest query
    starts: Int64s  # of each step's postings; and so on for the rest
    weights: Floats
    reach: Floats  # the most that the terms from this step on can add
    lengths: Floats  # of the query's part in those terms


@helper
def _plan(
    postings: SparseRows, bounds: Bounds, queries: SparseRows, query: int, scratch: SearchScratch
) -> int:
    first = queries.offsets[query]
    steps, terms = queries.offsets[query + 1] - first, queries.members[first:]
    for at in range(steps):
        scratch.order[at] = (
            postings.offsets[terms[at] + 1] - postings.offsets[terms[at]]
        ) << 32 | at
    sort(scratch.order, steps)
    total = squares = 0.0
    for step in range(steps - 1, -1, -1):
        at = scratch.order[step] & 0xFFFFFFFF
        weight = scratch.weights[step] = queries.weights[first + at]
        total, squares = total + weight * bounds.max_weights[terms[at]], squares + weight * weight
        scratch.starts[step], scratch.lengths[step] = (
            postings.offsets[terms[at]],
            math.sqrt(squares),
        )
        scratch.reach[step] = min(total, scratch.lengths[step]) if len(bounds.tails) else total
    return int(steps)


@inline
def _look_up(postings: SparseRows, scratch: SearchScratch, step: int, document: int) -> float:
    low, span = scratch.starts[step], scratch.order[step] >> 32
    while span > 1:
        half = span >> 1
        low = choose(postings.members[low + half] <= document, low + half, low)
        span -= half
    return float(
        scratch.weights[step] * postings.weights[low] * (postings.members[low] == document)
    )


@helper
def _look_up_candidates(
    postings: SparseRows, scratch: SearchScratch, step: int, count: int
) -> None:
    for at in range(count):
        scratch.scores[scratch.candidates[at]] += _look_up(
            postings, scratch, step, scratch.candidates[at]
        )


@inline
def _count_hopeful(
    scores: Floats, tails: Float32s, count: int, length: float, threshold: float
) -> int:
    hopeful = 0
    for document in range(count):
        hopeful += scores[document] + length * tails[document] >= threshold
    return hopeful


@helper
def _raise_threshold(
    postings: SparseRows,
    scratch: SearchScratch,
    tails: Float32s,
    step: int,
    steps: int,
    top: int,
    heap: Ranking,
) -> float:
    """Finish the scores of the leading documents, and return the lowest."""
    size, least = 0, _ABOVE_ZERO
    for first in range(0, len(scratch.scores), _STRIDE):
        count = min(_STRIDE, len(scratch.scores) - first)
        if _count_hopeful(scratch.scores[first:], tails, count, 0.0, least):
            for document in range(first, first + count):
                if scratch.scores[document] >= least:
                    size = offer(heap, size, top, document, scratch.scores[document])
                    least = heap.scores[0] if size == top else least
    lowest = math.inf if size == top else 0.0
    for leader in range(size):
        score = heap.scores[leader]
        for later in range(step, steps):
            score += _look_up(postings, scratch, later, heap.items[leader])
        lowest = min(lowest, score)
    return lowest


@helper
def _shortlist(scratch: SearchScratch, tails: Float32s, length: float, threshold: float) -> int:
    """Make the candidates all who can reach the threshold, seen or not, and forget the other scores."""
    kept = 0
    for first in range(0, len(scratch.scores), _STRIDE):
        count, scores = min(_STRIDE, len(scratch.scores) - first), scratch.scores[first:]
        if _count_hopeful(scores, tails[first:], count, length, threshold):
            for at in range(count):
                stays = scores[at] + length * tails[first + at] >= threshold
                scores[at] = scores[at] if stays else 0.0
                scratch.candidates[kept] = first + at
                kept += stays
        else:
            for at in range(count):
                scores[at] = 0.0
    return kept


@helper
def _drop_hopeless(
    scratch: SearchScratch, count: int, step: int, tails: Float32s, threshold: float
) -> int:
    kept, reach, length = 0, scratch.reach[step], scratch.lengths[step]
    for at in range(count):
        document = scratch.candidates[at]
        most = min(reach, length * tails[document]) if len(tails) else reach
        stays = scratch.scores[document] + most >= threshold
        scratch.scores[document] *= stays
        scratch.candidates[kept] = document
        kept += stays
    return kept


@inline
def _add_postings(
    postings: SparseRows, scratch: SearchScratch, count: int, step: int, admits: bool, top: int, threshold: float,
    heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    start, size, weight = scratch.starts[step], scratch.order[step] >> 32, scratch.weights[step]
    leaders, worth_noting = 0, threshold if size >= top else math.inf
    for posting in range(start, start + size):
        document = postings.members[posting]
        before = scratch.scores[document]
        if admits:
            score = before + weight * postings.weights[posting]
            scratch.candidates[count] = document
            count += (before == 0) & (score != 0)
        else:
            score = before + weight * postings.weights[posting] * (before != 0)
        scratch.scores[document] = score
        if score > worth_noting:
            leaders = offer(heap, leaders, top, document, score)
            if leaders == top:
                threshold = worth_noting = heap.scores[0]
    return count, threshold


@helper
def _score_common_terms(
    postings: SparseRows, bounds: Bounds, step: int, steps: int, top: int, threshold: float, scratch: SearchScratch,
    heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    """Go on from a list so long that it is cheaper to sweep all the scores than to track them."""
    documents, tail, tails, count = len(scratch.scores), TAILS, bounds.tails, -1
    for later in range(step, steps):
        start, size, longer_kind = scratch.starts[later], scratch.order[later] >> 32, False
        while tail and size << tail > documents:
            tail, longer_kind = tail - 1, True
            tails = bounds.tails[tail * documents :]
        if count < 0 and longer_kind:
            if top < size:
                threshold = max(
                    threshold, _raise_threshold(postings, scratch, tails, later, steps, top, heap)
                )
            length, needed = scratch.lengths[later], max(threshold * _ROUNDING, _ABOVE_ZERO)
            if _count_hopeful(scratch.scores, tails, documents, length, needed) * 8 < size:
                count = _shortlist(scratch, tails, length, needed)
        if count < 0:
            weight = scratch.weights[later]
            for posting in range(start, start + size):
                scratch.scores[postings.members[posting]] += weight * postings.weights[posting]
        else:
            count = _drop_hopeless(scratch, count, later, tails, threshold * _ROUNDING)
            _look_up_candidates(postings, scratch, later, count)
    if count < 0:
        if top < documents:
            threshold = max(
                threshold, _raise_threshold(postings, scratch, tails, steps, steps, top, heap)
            )
        count = _shortlist(scratch, tails, 0.0, max(threshold, _ABOVE_ZERO))
    return count, threshold


@inline
def _score(
    postings: SparseRows,
    bounds: Bounds,
    steps: int,
    cutoff: Cutoff,
    scratch: SearchScratch,
    heap: Ranking,
) -> tuple[int, float]:
    """Return how many candidates there are, with their full scores, and the threshold."""
    count, threshold, no_tails = 0, cutoff.floor, bounds.tails[len(bounds.tails) :]
    for step in range(steps):
        size, admits = scratch.order[step] >> 32, scratch.reach[step] >= threshold * _ROUNDING
        if not admits and size > count:
            count = _drop_hopeless(scratch, count, step, no_tails, threshold * _ROUNDING)
        if not admits and count * _LOOK_UP_COST < size:
            _look_up_candidates(postings, scratch, step, count)
        elif admits and len(bounds.tails) and size << TAILS > len(scratch.scores):
            return _score_common_terms(
                postings, bounds, step, steps, cutoff.top, threshold, scratch, heap
            )
        else:
            count, threshold = _add_postings(
                postings, scratch, count, step, admits, cutoff.top, threshold, heap
            )
    return count, threshold


@kernel
def best_matches(
    postings: SparseRows, bounds: Bounds, queries: SparseRows, first: int, cutoff: Cutoff, scratch: SearchScratch,
    found: Ranking, sizes: Int64s,
) -> tuple[int, int]:  # fmt: skip
    """Answer queries from `first` on while they fit. Return how many, and how many matches."""
    done = end = 0
    while done < len(sizes) and end + cutoff.top <= len(found.items):
        heap = Ranking(found.items[end:], found.scores[end:])
        if cutoff.skip_self:
            scratch.scores[first + done] = -math.inf
        steps = _plan(postings, bounds, queries, first + done, scratch)
        count, threshold = _score(postings, bounds, steps, cutoff, scratch, heap)
        matches = 0
        for at in range(count):
            document = scratch.candidates[at]
            score, scratch.scores[document] = scratch.scores[document], 0.0
            if score >= threshold and score > 0:
                matches = offer(heap, matches, cutoff.top, document, score)
                threshold = heap.scores[0] if matches == cutoff.top else threshold
        if cutoff.skip_self:
            scratch.scores[first + done] = 0.0
        sort_best_first(heap, matches)
        sizes[done], done, end = matches, done + 1, end + matches
    return done, end
