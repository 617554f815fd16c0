"""The best documents for a query: exact, without weighing most of the postings.

A query is answered in steps, one for each of its terms, rarest first. The steps add up estimates:
16-bit sums of the postings' one-byte impacts, which are never too low and at most a little too
high. The threshold is an estimate that every result is already known to reach, and the leaders are
the documents that have reached it. Only the last leaders are scored exactly.

Long postings are skipped as in MaxScore. Once the remaining steps cannot lift a new document to the
threshold, a step adds only to those that may still reach it. Once those are few, they are the
shortlist, and are looked up.

The estimates are seldom cleared. Each query counts up from a base above those of the ones before.

Weights are positive. Terms are added in one order for every document, so equal documents tie
exactly.
"""

from typing import NamedTuple

from termbag.base.arrays import Floats, Int32s, Int64s, UInt16s, UInt64s
from termbag.kernels.heap import Ranking
from termbag.kernels.intern import MISSING
from termbag.kernels.jit.blocks import BLOCK
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import choose, prefetch, trailing_zeros
from termbag.kernels.jit.masks import at_least_mask
from termbag.kernels.postings import (
    TOP_IMPACT,
    Bounds,
    InvertedIndex,
    SparseRows,
    is_allowed,
    weight_of,
)
from termbag.kernels.selection import keep_reaching, lowest_of_best, rank_best
from termbag.kernels.sorting import sort

_HIGHEST_ESTIMATE = (1 << 16) - 1
_LEVELS_PER_STEP = 400  # of the estimates: finer than an impact, so that little more is lost
_FRACTION_BITS = 16  # of a unit
_LOOK_UP_COST = 40  # a binary search costs about as much as reading this many postings
_SCANNED_PER_POSTING = 12  # and one posting as much as scanning this many estimates
_SPARE_LEADERS = 24  # so that the threshold is not worked out for each new one


class Queries(NamedTuple):
    """Weighted queries. Their cells' members are indices in the other two arrays."""

    cells: SparseRows
    columns: Int32s  # the term's number in the postings, or MISSING
    # In the whole index, so that every segment adds a query's terms in the same order.
    document_frequencies: Int64s


class SearchScratch(NamedTuple):
    """One thread's work space."""

    estimates: UInt16s  # of each document, and zeros up to a whole BLOCK
    base: Int64s  # one number, which no estimate of an earlier query exceeds
    # These have an element for each document, and one more.
    scores: Floats  # only those of the last leaders mean anything
    shortlist: Int32s
    leaders: Int32s
    chosen: Int32s  # some postings of one step, counted from its first
    keys: UInt64s  # room to sort the steps or the leaders
    # These have an element for each step, and one more.
    terms: Int64s
    units: Int64s  # what an impact of 1 adds to an estimate
    upper_bounds: Int64s  # the most that this step and the later ones can add
    weights: Floats  # of the term in the query


class _Cutoff(NamedTuple):
    """How a query's threshold follows from its estimates."""

    top: int
    base: int
    error: int  # the most by which rounding raises an estimate
    drift: float


class _Leaders(NamedTuple):
    size: int
    threshold: int


@inline
def _gain(unit: int, impact: int) -> int:
    return (unit * impact >> _FRACTION_BITS) + 1


@helper
def _plan(
    index: InvertedIndex, bounds: Bounds, queries: Queries, query: int, scratch: SearchScratch
) -> int:
    """Describe the query's steps in `scratch`, and return how many there are."""
    offsets, members, weights = queries.cells
    first = offsets[query]
    steps = 0
    for at in range(offsets[query + 1] - first):
        member = members[first + at]
        scratch.keys[steps] = queries.document_frequencies[member] << 32 | at
        steps += queries.columns[member] != MISSING
    sort(scratch.keys, steps)
    greatest_score = 0.0
    for step in range(steps):
        cell = first + (scratch.keys[step] & 0xFFFFFFFF)
        term = queries.columns[members[cell]]
        prefetch(index.members, index.offsets[term])
        prefetch(bounds.impacts, index.offsets[term])
        scratch.terms[step] = term
        scratch.weights[step] = weights[cell]
        greatest_score += weights[cell] * bounds.max_weights[term]
    levels = min(_LEVELS_PER_STEP * steps, _HIGHEST_ESTIMATE // 2)
    scratch.upper_bounds[steps] = 0
    for step in range(steps - 1, -1, -1):
        most = scratch.weights[step] * bounds.max_weights[scratch.terms[step]]
        share = most / max(greatest_score, 1e-300)
        unit = 1 + int(share * (levels << _FRACTION_BITS) / TOP_IMPACT)
        scratch.units[step] = unit
        scratch.upper_bounds[step] = scratch.upper_bounds[step + 1] + _gain(unit, TOP_IMPACT)
    return int(steps)


@inline
def _clear_estimates(scratch: SearchScratch) -> None:
    for document in range(len(scratch.estimates)):
        scratch.estimates[document] = 0


@inline
def _start(scratch: SearchScratch, steps: int, top: int, drift: float) -> _Cutoff:
    base = scratch.base[0]
    if base + scratch.upper_bounds[0] > _HIGHEST_ESTIMATE:
        base = 0
        _clear_estimates(scratch)
    scratch.base[0] = base + scratch.upper_bounds[0]
    # Each step rounds up an impact, a unit and a gain.
    error = scratch.upper_bounds[0] // TOP_IMPACT + 2 * steps
    return _Cutoff(top, base, error, drift)


@helper
def _choose_by_look_up(
    members: Int32s, size: int, documents: Int32s, count: int, scratch: SearchScratch
) -> int:
    """Binary searches side by side, so that their loads overlap."""
    lows = scratch.chosen
    for at in range(count):
        lows[at] = 0
    span = size
    while span > 1:
        half = span >> 1
        for at in range(count):
            low = lows[at]
            lows[at] = choose(members[low + half] <= documents[at], low + half, low)
        span -= half
    chosen = 0
    for at in range(count):
        low = lows[at]
        scratch.chosen[chosen] = low
        chosen += members[low] == documents[at]
    return chosen


@helper
def _choose_by_reading(members: Int32s, size: int, least: int, scratch: SearchScratch) -> int:
    chosen = 0
    for at in range(size):
        scratch.chosen[chosen] = at
        chosen += scratch.estimates[members[at]] >= least
    return chosen


@inline
def _choose(
    index: InvertedIndex, term: int, documents: Int32s, count: int, least: int,
    scratch: SearchScratch,
) -> int:  # fmt: skip
    """Choose a term's postings in the documents whose estimate is at least this. Count them."""
    start = index.offsets[term]
    size = index.offsets[term + 1] - start
    if count * _LOOK_UP_COST < size:
        return _choose_by_look_up(index.members[start:], size, documents, count, scratch)
    return _choose_by_reading(index.members[start:], size, least, scratch)


@helper
def _with_raised_threshold(scratch: SearchScratch, leaders: _Leaders, cutoff: _Cutoff) -> _Leaders:
    estimates = scratch.estimates
    reached = lowest_of_best(estimates, scratch.leaders, leaders.size, cutoff.top, scratch.keys)
    proven = int((reached - cutoff.base - cutoff.error) * cutoff.drift)
    threshold = max(leaders.threshold, cutoff.base + proven)
    return _Leaders(keep_reaching(estimates, scratch.leaders, leaders.size, threshold), threshold)


@inline
def _add_gain(estimates: UInt16s, document: int, gain: int, base: int) -> int:
    estimates[document] = estimate = max(estimates[document], base) + gain
    return int(estimate)


@inline
def _joined_by(
    index: InvertedIndex, scratch: SearchScratch, document: int, gain: int, leaders: _Leaders
) -> _Leaders:
    """The leaders, and this document if its latest gain has made it one."""
    estimate = scratch.estimates[document]
    has_arrived = (estimate - gain < leaders.threshold) & (leaders.threshold <= estimate)
    scratch.leaders[leaders.size] = document
    return _Leaders(leaders.size + (has_arrived & is_allowed(index, document)), leaders.threshold)


@helper
def _add_postings(
    index: InvertedIndex, bounds: Bounds, scratch: SearchScratch, step: int, cutoff: _Cutoff,
    leaders: _Leaders,
) -> _Leaders:  # fmt: skip
    term = scratch.terms[step]
    unit = scratch.units[step]
    most_leaders = 2 * max(leaders.size, cutoff.top) + _SPARE_LEADERS
    posting = index.offsets[term]
    stop = index.offsets[term + 1]
    while posting < stop:
        document = gain = 0
        while posting < stop:  # most of a search is spent here, so it does nothing else
            document = index.members[posting]
            gain = _gain(unit, bounds.impacts[posting])
            posting += 1
            if _add_gain(scratch.estimates, document, gain, cutoff.base) >= leaders.threshold:
                break
        leaders = _joined_by(index, scratch, document, gain, leaders)
        if leaders.size > most_leaders:
            leaders = _with_raised_threshold(scratch, leaders, cutoff)
            most_leaders = 2 * leaders.size + _SPARE_LEADERS
    return leaders


@helper
def _add_chosen(
    index: InvertedIndex, bounds: Bounds, scratch: SearchScratch, step: int, count: int,
    cutoff: _Cutoff, leaders: _Leaders,
) -> _Leaders:  # fmt: skip
    start = index.offsets[scratch.terms[step]]
    for at in range(count):
        posting = start + scratch.chosen[at]
        gain = _gain(scratch.units[step], bounds.impacts[posting])
        _add_gain(scratch.estimates, index.members[posting], gain, cutoff.base)
        leaders = _joined_by(index, scratch, index.members[posting], gain, leaders)
    return leaders


@helper
def _shortlist(scratch: SearchScratch, least: int, most: int) -> int:
    """List the documents whose estimate is at least this. Give up once there are over `most`."""
    count = 0
    for first in range(0, len(scratch.estimates), BLOCK):
        found = at_least_mask(scratch.estimates, first, least)
        while found:
            scratch.shortlist[count] = first + trailing_zeros(found)
            count += 1
            found &= found - 1
        if count > most:
            break
    return count


@helper
def _finish_shortlist(
    index: InvertedIndex, bounds: Bounds, scratch: SearchScratch, count: int, first_step: int,
    steps: int, cutoff: _Cutoff, leaders: _Leaders,
) -> _Leaders:  # fmt: skip
    """Take the remaining steps for the shortlist alone."""
    for step in range(first_step, steps):
        term = scratch.terms[step]
        needed = leaders.threshold - scratch.upper_bounds[step]
        count = keep_reaching(scratch.estimates, scratch.shortlist, count, needed)
        chosen = _choose(index, term, scratch.shortlist, count, needed, scratch)
        leaders = _add_chosen(index, bounds, scratch, step, chosen, cutoff, leaders)
        leaders = _with_raised_threshold(scratch, leaders, cutoff)
    return leaders


@inline
def _find_leaders(
    index: InvertedIndex, bounds: Bounds, steps: int, cutoff: _Cutoff, scratch: SearchScratch
) -> _Leaders:
    """The best documents are among those who lead in the end."""
    leaders = _Leaders(0, cutoff.base + 1)
    for step in range(steps):
        term = scratch.terms[step]
        size = index.offsets[term + 1] - index.offsets[term]
        needed = leaders.threshold - scratch.upper_bounds[step]
        if needed > cutoff.base and size * _SCANNED_PER_POSTING > len(scratch.estimates):
            count = _shortlist(scratch, needed, size // _LOOK_UP_COST)
            if count <= size // _LOOK_UP_COST:
                return _finish_shortlist(
                    index, bounds, scratch, count, step, steps, cutoff, leaders
                )
        if needed > cutoff.base:  # reading an estimate is quicker than changing it
            chosen = _choose_by_reading(index.members[index.offsets[term] :], size, needed, scratch)
            leaders = _add_chosen(index, bounds, scratch, step, chosen, cutoff, leaders)
        else:
            leaders = _add_postings(index, bounds, scratch, step, cutoff, leaders)
        if leaders.size >= cutoff.top:
            leaders = _with_raised_threshold(scratch, leaders, cutoff)
    return leaders


@helper
def _every_holder(index: InvertedIndex, steps: int, scratch: SearchScratch) -> _Leaders:
    _clear_estimates(scratch)
    scratch.base[0] = 1
    size = 0
    for step in range(steps):
        term = scratch.terms[step]
        for posting in range(index.offsets[term], index.offsets[term + 1]):
            document = index.members[posting]
            scratch.leaders[size] = document
            size += is_allowed(index, document) and not scratch.estimates[document]
            scratch.estimates[document] = 1
    return _Leaders(size, 1)


@helper
def _score(index: InvertedIndex, steps: int, leaders: _Leaders, scratch: SearchScratch) -> None:
    count, threshold = leaders
    for at in range(count):
        scratch.scores[scratch.leaders[at]] = 0.0
    for step in range(steps if count else 0):
        term = scratch.terms[step]
        for at in range(_choose(index, term, scratch.leaders, count, threshold, scratch)):
            posting = index.offsets[term] + scratch.chosen[at]
            document = index.members[posting]
            scratch.scores[document] += scratch.weights[step] * weight_of(index, posting, document)


@kernel
def best_matches(
    index: InvertedIndex, bounds: Bounds, queries: Queries, first: int, top: int,
    scratch: SearchScratch, found: Ranking, sizes: Int64s,
) -> tuple[int, int]:  # fmt: skip
    """Answer queries from `first` on while they fit. Return how many, and how many matches."""
    done = end = 0
    while done < len(sizes) and end + top <= len(found.items):
        steps = _plan(index, bounds, queries, first + done, scratch)
        if scratch.upper_bounds[0] > _HIGHEST_ESTIMATE:  # it has tens of thousands of terms
            leaders = _every_holder(index, steps, scratch)
        else:
            cutoff = _start(scratch, steps, top, bounds.drift)
            leaders = _find_leaders(index, bounds, steps, cutoff, scratch)
        _score(index, steps, leaders, scratch)
        best = Ranking(found.items[end:], found.scores[end:])
        sizes[done] = rank_best(
            scratch.scores, scratch.leaders, leaders.size, top, scratch.keys, best
        )
        end += sizes[done]
        done += 1
    return done, end
