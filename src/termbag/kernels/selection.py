"""Choosing and ranking the best of some scored documents, with few branches to mispredict."""

from termbag.base.arrays import Floats, Int32s, Int64s, UInt16s, UInt64s
from termbag.kernels.heap import Ranking, is_worse, offer, sort_best_first
from termbag.kernels.jit.decorators import helper, kernel
from termbag.kernels.sorting import sort

MANY_BINS = 512
_FEW_BINS = 128
_DOCUMENT_BITS = 31
_LEVELS = 1 << 31  # of a coarse score


@helper
def lowest_of_best(
    estimates: UInt16s, documents: Int32s, count: int, top: int, bins: UInt64s
) -> int:
    """An estimate that `top` of the documents reach, and few more, by a histogram."""
    lowest = highest = estimates[documents[0]]
    for at in range(count):
        lowest = min(lowest, estimates[documents[at]])
        highest = max(highest, estimates[documents[at]])
    most_bins = MANY_BINS if count > _FEW_BINS else _FEW_BINS
    shift = 0
    while (highest - lowest) >> shift >= most_bins:
        shift += 1
    levels = ((highest - lowest) >> shift) + 1
    for level in range(levels):
        bins[level] = 0
    for at in range(count):
        bins[(estimates[documents[at]] - lowest) >> shift] += 1
    cut = reached = 0
    for level in range(levels - 1, 0, -1):
        reached += bins[level]
        cut += reached >= top
    return int(lowest + (cut << shift))


@helper
def keep_reaching(estimates: UInt16s, documents: Int32s, count: int, least: int) -> int:
    """Keep the documents whose estimate is at least this, and return how many."""
    kept = 0
    for at in range(count):
        document = documents[at]
        documents[kept] = document
        kept += estimates[document] >= least
    return kept


@helper
def rank_best(
    scores: Floats, documents: Int32s, count: int, top: int, keys: UInt64s, best: Ranking
) -> int:
    """Put the `top` best in order, and return how many there are. They are sorted as integers:

        | how far the score is below the highest, coarsely | the document |

    If two scores were too close to be told apart in that way, a heap does it again.
    """
    highest = 1e-300
    for at in range(count):
        highest = max(highest, scores[documents[at]])
    for at in range(count):
        level = int(scores[documents[at]] / highest * (_LEVELS - 1))
        keys[at] = (_LEVELS - 1 - level) << _DOCUMENT_BITS | documents[at]
    sort(keys, count)
    is_ordered = True
    score_before = highest
    for at in range(count):
        document = keys[at] & ((1 << _DOCUMENT_BITS) - 1)
        is_ordered &= scores[document] <= score_before
        score_before = scores[document]
        if at < top:
            best.items[at] = document
            best.scores[at] = scores[document]
    if not is_ordered:
        size = 0
        for at in range(count):
            size = offer(best, size, top, documents[at], scores[documents[at]])
        sort_best_first(best, size)
    return min(count, top)


@kernel
def merge_rankings(
    left: Ranking, left_offsets: Int64s, right: Ranking, right_offsets: Int64s, merged: Ranking,
    offsets: Int64s,
) -> None:  # fmt: skip
    """Merge two rankings for each query, keeping as many as `offsets` has room for."""
    for query in range(len(offsets) - 1):
        in_left = left_offsets[query]
        in_right = right_offsets[query]
        for at in range(offsets[query], offsets[query + 1]):
            takes_right = in_left == left_offsets[query + 1]
            if not takes_right and in_right < right_offsets[query + 1]:
                takes_right = is_worse(
                    left.scores[in_left], left.items[in_left], right.scores[in_right],
                    right.items[in_right],
                )  # fmt: skip
            if takes_right:
                merged.items[at] = right.items[in_right]
                merged.scores[at] = right.scores[in_right]
                in_right += 1
            else:
                merged.items[at] = left.items[in_left]
                merged.scores[at] = left.scores[in_left]
                in_left += 1
