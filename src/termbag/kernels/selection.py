"""The best hundreds or thousands of some scored documents, for which a heap is slow.

A histogram of the scores shows about where the cut is. What passes is sorted as integers:

    | how far the score is below the best, coarsely | the document |

That order is then checked against the exact scores.
"""

from termbag.base.arrays import Floats, Int32s, Int64s, UInt64s
from termbag.kernels.heap import Ranking, is_worse
from termbag.kernels.jit.decorators import helper, kernel
from termbag.kernels.sorting import sort

BINS = 1024
_ROUNDING = 1 - 1e-9
_DOCUMENT_BITS = 31
_LEVELS = 1 << 31  # of a coarse score


@helper
def lowest_of_best(
    scores: Floats, documents: Int32s, count: int, top: int, limit: float, bins: UInt64s
) -> float:
    """A score that `top` of the documents reach, and not many more. None is above `limit`."""
    scale = (BINS - 1) / limit
    for level in range(BINS):
        bins[level] = 0
    for at in range(count):
        bins[max(0, min(int(scores[documents[at]] * scale), BINS - 1))] += 1
    level = BINS
    reached = 0
    while level and reached < top:
        level -= 1
        reached += bins[level]
    return level / scale * _ROUNDING


@helper
def sort_best(
    scores: Floats, documents: Int32s, count: int, top: int, limit: float, keys: UInt64s,
    best: Ranking,
) -> bool:  # fmt: skip
    """Rank the `top` best. Return False if some scores are too close to be told apart coarsely."""
    scale = (_LEVELS - 1) / limit
    for at in range(count):
        level = max(0, min(int(scores[documents[at]] * scale), _LEVELS - 1))
        keys[at] = (_LEVELS - 1 - level) << _DOCUMENT_BITS | documents[at]
    sort(keys, count)
    is_ordered = True
    score_before = 2 * limit
    for at in range(count):
        document = keys[at] & ((1 << _DOCUMENT_BITS) - 1)
        score = scores[document]
        is_ordered &= score <= score_before
        score_before = score
        if at < top:
            best.items[at] = document
            best.scores[at] = score
    return is_ordered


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
