"""The best few of many: a binary heap with the worst at its root. A tie goes to the lower item."""

from typing import NamedTuple

from termbag.base.arrays import Floats, Int32s, Int64s, Numbers
from termbag.kernels.jit.decorators import helper, inline, kernel


class Ranking(NamedTuple):
    """Items with their scores: a heap while it is filled, and best first once sorted."""

    items: Int32s
    scores: Floats


@inline
def is_worse(score: float, item: int, other_score: float, other_item: int) -> bool:
    """Whether an item ranks below another."""
    return (score < other_score) | ((score == other_score) & (item > other_item))


@inline
def _replace_root(heap: Ranking, size: int, item: int, score: float) -> None:
    items, scores = heap
    at = 0
    child = 1
    while child < size:
        right = min(child + 1, size - 1)
        child += is_worse(scores[right], items[right], scores[child], items[child])
        if is_worse(score, item, scores[child], items[child]):
            break
        items[at], scores[at] = items[child], scores[child]
        at = child
        child = 2 * child + 1
    items[at], scores[at] = item, score


@helper
def offer(heap: Ranking, size: int, top: int, item: int, score: float) -> int:
    """Keep the item if it is among the `top` best so far. Return the new size."""
    items, scores = heap
    if size == top:
        if is_worse(scores[0], items[0], score, item):
            _replace_root(heap, size, item, score)
        return size
    at = size
    while at and is_worse(score, item, scores[(at - 1) >> 1], items[(at - 1) >> 1]):
        items[at], scores[at] = items[(at - 1) >> 1], scores[(at - 1) >> 1]
        at = (at - 1) >> 1
    items[at], scores[at] = item, score
    return size + 1


@helper
def sort_best_first(heap: Ranking, size: int) -> None:
    """Turn a heap into a sorted ranking, in place."""
    for last in range(size - 1, 0, -1):
        item, score = heap.items[last], heap.scores[last]
        heap.items[last], heap.scores[last] = heap.items[0], heap.scores[0]
        _replace_root(heap, last, item, score)


@kernel
def heaviest_cells(
    indptr: Numbers, indices: Numbers, weights: Floats, offsets: Int64s, best: Ranking
) -> None:
    """Rank the cells of each row, keeping as many as `offsets` has room for."""
    for row in range(len(offsets) - 1):
        heap = Ranking(best.items[offsets[row] :], best.scores[offsets[row] :])
        size = 0
        top = offsets[row + 1] - offsets[row]
        for cell in range(indptr[row], indptr[row + 1]):
            if size < top or weights[cell] > heap.scores[0]:
                size = offer(heap, size, top, indices[cell], weights[cell])
        sort_best_first(heap, size)
