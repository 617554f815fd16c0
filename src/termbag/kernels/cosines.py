"""The documents with the greatest dot product with a query: exact, without reading every posting.

A query is answered in steps, one for each of its terms, rarest first. A step's key is

    | the size of the term's postings: 32 bits | the term's index in the query: 32 bits |

The method is MaxScore, a term at a time. The threshold is a score that the results are already
known to reach. A step's upper bound is the most that it and the later steps can add to a score.
Once that is under the threshold, no unseen document can be a result: the steps only update the
candidates, and look those up when they are few.

Cosines allow a sharper bound. The common terms can add at most the norm of the query's part in
them times the norm of the document's part, its tail. Tail level k is over the terms that more than
1 / 2**(k + 1) of the documents hold. On reaching each level, one pass over its tails shows whether
few enough documents are still in the running to skip the rest.

Weights are positive. A query adds its terms in one order for every document, so equal documents tie
exactly.
"""

import math
from typing import NamedTuple

from termbag.base.arrays import Float32s, Floats, Int32s, Int64s, UInt64s
from termbag.kernels.heap import Ranking, offer, sort_best_first
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.postings import SparseRows, last_posting_up_to
from termbag.kernels.sorting import sort

TAILS = 4  # levels
_ROUNDING = 1 - 1e-9  # bounds and scores are added in different orders
_ABOVE_ZERO = 1e-300
_STRIDE = 64  # scores that are tested together, as vectors
_LOOK_UP_COST = 12  # a binary search costs about as much as reading this many postings
_SHORTLIST_COST = 8  # and a document on the shortlist as much as this many

# In nanoseconds. They are added up to compare this method with that of `sweep.py`.
STEP_COST = 40
POSTING_COST = 1.0
_TRACKED_POSTING_COST = 3.5
_PASS_COST = 0.5  # for each document, in a pass over all the scores
_OFFER_COST = 60


class Bounds(NamedTuple):
    """What limits the score that a term can add."""

    max_weights: Floats  # each term's greatest weight
    tails: Float32s  # TAILS rows of a number for each document; empty unless scores are cosines


class Cutoff(NamedTuple):
    """Which matches of a query are wanted."""

    top: int  # at most this many
    floor: float  # the lowest score
    skip_self: bool  # query i is document i


class SearchScratch(NamedTuple):
    """One thread's work space."""

    scores: Floats  # one for each document; zeros between queries
    candidates: Int32s  # one longer than `scores`
    # The rest have an element for each step.
    keys: UInt64s  # with room to sort them
    starts: Int64s  # of the term's postings
    weights: Floats  # of the term in the query
    upper_bounds: Floats
    query_norms: Floats  # of the query's part in this step and the later ones
    cost: Floats  # one number: the work done


@inline
def _step_key(postings_size: int, index: int) -> int:
    return postings_size << 32 | index


@inline
def _postings_size(scratch: SearchScratch, step: int) -> int:
    return int(scratch.keys[step] >> 32)


@inline
def index_in_query(key: int) -> int:
    """Which of its query's terms a step is for."""
    return int(key & 0xFFFFFFFF)


@inline
def order_terms(term_offsets: Int64s, queries: SparseRows, query: int, keys: UInt64s) -> int:
    """Put the keys of a query's steps in order, and return how many there are."""
    first = queries.offsets[query]
    steps = queries.offsets[query + 1] - first
    for index in range(steps):
        term = queries.members[first + index]
        keys[index] = _step_key(term_offsets[term + 1] - term_offsets[term], index)
    sort(keys, steps)
    return int(steps)


@inline
def _tail_level(postings_size: int, documents: int) -> int:
    """The lowest level whose tails cover a term, or TAILS if it is too rare for any."""
    level = TAILS
    while level and postings_size << level > documents:
        level -= 1
    return level


@helper
def _plan(
    postings: SparseRows, bounds: Bounds, queries: SparseRows, query: int, scratch: SearchScratch
) -> int:
    """Describe the query's steps in `scratch`, and return how many there are."""
    first = queries.offsets[query]
    steps = order_terms(postings.offsets, queries, query, scratch.keys)
    scratch.cost[0] += steps * STEP_COST
    upper_bound = squares = 0.0
    for step in range(steps - 1, -1, -1):
        cell = first + index_in_query(scratch.keys[step])
        term = queries.members[cell]
        weight = queries.weights[cell]
        upper_bound += weight * bounds.max_weights[term]
        squares += weight * weight
        norm = math.sqrt(squares)
        scratch.starts[step] = postings.offsets[term]
        scratch.weights[step] = weight
        scratch.query_norms[step] = norm
        scratch.upper_bounds[step] = min(upper_bound, norm) if len(bounds.tails) else upper_bound
    return steps


@inline
def _look_up(postings: SparseRows, scratch: SearchScratch, step: int, document: int) -> float:
    """What a step adds to one document's score, by binary search."""
    scratch.cost[0] += _LOOK_UP_COST * POSTING_COST
    size = _postings_size(scratch, step)
    posting = last_posting_up_to(postings.members, scratch.starts[step], size, document)
    is_there = postings.members[posting] == document
    return float(scratch.weights[step] * postings.weights[posting] * is_there)


@helper
def _look_up_candidates(
    postings: SparseRows, scratch: SearchScratch, step: int, count: int
) -> None:
    for at in range(count):
        document = scratch.candidates[at]
        scratch.scores[document] += _look_up(postings, scratch, step, document)


@inline
def _count_hopeful(
    scores: Floats, tails: Float32s, count: int, query_norm: float, threshold: float
) -> int:
    """How many of the first `count` documents can still reach the threshold."""
    hopeful = 0
    for document in range(count):
        hopeful += scores[document] + query_norm * tails[document] >= threshold
    return hopeful


@helper
def _threshold_of_leaders(
    postings: SparseRows, scratch: SearchScratch, tails: Float32s, step: int, steps: int, top: int,
    heap: Ranking,
) -> float:  # fmt: skip
    """The lowest full score of the `top` documents that lead before `step`; 0 if too few do."""
    leaders = 0
    to_lead = _ABOVE_ZERO
    scratch.cost[0] += len(scratch.scores) * _PASS_COST
    for first in range(0, len(scratch.scores), _STRIDE):
        count = min(_STRIDE, len(scratch.scores) - first)
        if _count_hopeful(scratch.scores[first:], tails, count, 0.0, to_lead):
            for document in range(first, first + count):
                if scratch.scores[document] >= to_lead:
                    leaders = offer(heap, leaders, top, document, scratch.scores[document])
                    scratch.cost[0] += _OFFER_COST
                    if leaders == top:
                        to_lead = heap.scores[0] / _ROUNDING  # a tie would prove no more
    lowest = math.inf if leaders == top else 0.0
    for leader in range(leaders):
        score = heap.scores[leader]
        for later in range(step, steps):
            score += _look_up(postings, scratch, later, heap.items[leader])
        lowest = min(lowest, score)
    return lowest


@helper
def _shortlist(scratch: SearchScratch, tails: Float32s, query_norm: float, threshold: float) -> int:
    """Make candidates of all who can reach the threshold, seen or not. Zero the other scores."""
    scratch.cost[0] += len(scratch.scores) * _PASS_COST
    kept = 0
    for first in range(0, len(scratch.scores), _STRIDE):
        count = min(_STRIDE, len(scratch.scores) - first)
        scores = scratch.scores[first:]
        if _count_hopeful(scores, tails[first:], count, query_norm, threshold):
            for at in range(count):
                stays = scores[at] + query_norm * tails[first + at] >= threshold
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
    """Keep the candidates that can still reach the threshold, and return how many."""
    upper_bound = scratch.upper_bounds[step]
    query_norm = scratch.query_norms[step]
    kept = 0
    for at in range(count):
        document = scratch.candidates[at]
        most = min(upper_bound, query_norm * tails[document]) if len(tails) else upper_bound
        stays = scratch.scores[document] + most >= threshold
        scratch.scores[document] *= stays
        scratch.candidates[kept] = document
        kept += stays
    return kept


@inline
def _add_postings(
    postings: SparseRows, scratch: SearchScratch, count: int, step: int, admits_new: bool, top: int,
    threshold: float, heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    """Read a step's postings. Return the new number of candidates, and the new threshold."""
    start = scratch.starts[step]
    size = _postings_size(scratch, step)
    weight = scratch.weights[step]
    leaders = 0
    to_lead = threshold if size >= top else math.inf  # fewer than `top` prove no threshold
    scratch.cost[0] += size * _TRACKED_POSTING_COST
    for posting in range(start, start + size):
        document = postings.members[posting]
        before = scratch.scores[document]
        if admits_new:
            score = before + weight * postings.weights[posting]
            scratch.candidates[count] = document
            count += (before == 0) & (score != 0)
        else:
            score = before + weight * postings.weights[posting] * (before != 0)
        scratch.scores[document] = score
        if score > to_lead:
            leaders = offer(heap, leaders, top, document, score)
            scratch.cost[0] += _OFFER_COST
            if leaders == top:
                threshold = to_lead = heap.scores[0]
    return count, threshold


@inline
def _add_postings_untracked(postings: SparseRows, scratch: SearchScratch, step: int) -> None:
    """Read a step's postings, and note neither candidates nor leaders."""
    scratch.cost[0] += _postings_size(scratch, step) * POSTING_COST
    start = scratch.starts[step]
    weight = scratch.weights[step]
    for posting in range(start, start + _postings_size(scratch, step)):
        scratch.scores[postings.members[posting]] += weight * postings.weights[posting]


@inline
def _finish_shortlist(
    postings: SparseRows, bounds: Bounds, scratch: SearchScratch, count: int, first_step: int,
    steps: int, threshold: float,
) -> int:  # fmt: skip
    """Take the remaining steps for the candidates alone. Return how many candidates are left."""
    documents = len(scratch.scores)
    for step in range(first_step, steps):
        level = _tail_level(_postings_size(scratch, step), documents)
        tails = bounds.tails[level * documents :]
        count = _drop_hopeless(scratch, count, step, tails, threshold * _ROUNDING)
        _look_up_candidates(postings, scratch, step, count)
    return count


@helper
def _score_common_terms(
    postings: SparseRows, bounds: Bounds, first_step: int, steps: int, top: int, threshold: float,
    scratch: SearchScratch, heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    """Go on from postings so long that to sweep all the scores is cheaper than to track them."""
    documents = len(scratch.scores)
    tails = bounds.tails
    last_level = TAILS
    for step in range(first_step, steps):
        size = _postings_size(scratch, step)
        level = _tail_level(size, documents)
        if level < last_level:
            last_level = level
            tails = bounds.tails[level * documents :]
            if top < size:
                proven = _threshold_of_leaders(postings, scratch, tails, step, steps, top, heap)
                threshold = max(threshold, proven)
            query_norm = scratch.query_norms[step]
            needed = max(threshold * _ROUNDING, _ABOVE_ZERO)
            hopeful = _count_hopeful(scratch.scores, tails, documents, query_norm, needed)
            if hopeful * _SHORTLIST_COST < size:
                count = _shortlist(scratch, tails, query_norm, needed)
                count = _finish_shortlist(postings, bounds, scratch, count, step, steps, threshold)
                return count, threshold
        _add_postings_untracked(postings, scratch, step)
    if top < documents:
        proven = _threshold_of_leaders(postings, scratch, tails, steps, steps, top, heap)
        threshold = max(threshold, proven)
    return _shortlist(scratch, tails, 0.0, max(threshold, _ABOVE_ZERO)), threshold


@inline
def _score(
    postings: SparseRows, bounds: Bounds, steps: int, cutoff: Cutoff, scratch: SearchScratch,
    heap: Ranking,
) -> tuple[int, float]:  # fmt: skip
    """Return how many candidates there are, with their full scores, and the threshold."""
    no_tails = bounds.tails[len(bounds.tails) :]
    top = cutoff.top
    threshold = cutoff.floor
    count = 0
    for step in range(steps):
        size = _postings_size(scratch, step)
        is_common = size << TAILS > len(scratch.scores)
        admits_new = scratch.upper_bounds[step] >= threshold * _ROUNDING
        if admits_new and is_common and len(bounds.tails):
            return _score_common_terms(postings, bounds, step, steps, top, threshold, scratch, heap)
        if not admits_new and size > count:
            count = _drop_hopeless(scratch, count, step, no_tails, threshold * _ROUNDING)
        if not admits_new and count * _LOOK_UP_COST < size:
            _look_up_candidates(postings, scratch, step, count)
        else:
            count, threshold = _add_postings(
                postings, scratch, count, step, admits_new, top, threshold, heap
            )
    return count, threshold


@inline
def _rank_candidates(
    scratch: SearchScratch, count: int, top: int, threshold: float, heap: Ranking
) -> int:
    """Put the best candidates in `heap`, best first, and zero the scores. Return how many."""
    matches = 0
    for at in range(count):
        document = scratch.candidates[at]
        score = scratch.scores[document]
        scratch.scores[document] = 0.0
        if score >= threshold and score > 0:
            matches = offer(heap, matches, top, document, score)
            if matches == top:
                threshold = heap.scores[0]
    sort_best_first(heap, matches)
    return matches


@kernel
def best_matches(
    postings: SparseRows, bounds: Bounds, queries: SparseRows, first: int, cutoff: Cutoff,
    scratch: SearchScratch, found: Ranking, sizes: Int64s,
) -> tuple[int, int]:  # fmt: skip
    """Answer queries from `first` on while they fit. Return how many, and how many matches."""
    done = end = 0
    while done < len(sizes) and end + cutoff.top <= len(found.items):
        query = first + done
        heap = Ranking(found.items[end:], found.scores[end:])
        if cutoff.skip_self:
            scratch.scores[query] = -math.inf
        steps = _plan(postings, bounds, queries, query, scratch)
        count, threshold = _score(postings, bounds, steps, cutoff, scratch, heap)
        matches = _rank_candidates(scratch, count, cutoff.top, threshold, heap)
        if cutoff.skip_self:
            scratch.scores[query] = 0.0
        sizes[done] = matches
        done += 1
        end += matches
    return done, end
