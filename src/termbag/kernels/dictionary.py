"""Matching many patterns at once: wildcards against words, and phrases against a stream of words.

Both walk a trie whose nodes are numbered level by level, so edge e leads to node e + 1.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.scan import NEW_PHRASE, Stream

STAR = 256  # the label of a wildcard's `*`; the other labels are bytes
_ROOT = 0
_NO_NODE = -1


class PatternTrie(NamedTuple):
    """Sequences of labels, each of which ends in some values."""

    edges: Stream  # for each node, the labels of its edges in rising order
    values: Stream  # for each node, the values of the sequences that end there


class Covered(NamedTuple):
    """For each category, where its latest occurrence starts and stops."""

    starts: Int64s
    stops: Int64s


@inline
def _child(trie: PatternTrie, node: int, label: int) -> int:
    labels, offsets = trie.edges
    low: int = offsets[node]
    high: int = offsets[node + 1]
    while low < high:
        middle = (low + high) >> 1
        if labels[middle] == label:
            return middle + 1
        if labels[middle] < label:
            low = middle + 1
        else:
            high = middle
    return _NO_NODE


@inline
def _append(ids: Int32s, count: int, value: int) -> int:
    """What does not fit is only counted, so that the caller learns how much room it takes."""
    if count < len(ids):
        ids[count] = value
    return count + 1


@inline
def _list_values(trie: PatternTrie, nodes: Int32s, size: int, ids: Int32s, count: int) -> int:
    for index in range(size):
        node = nodes[index]
        for at in range(trie.values.offsets[node], trie.values.offsets[node + 1]):
            count = _append(ids, count, trie.values.ids[at])
    return count


@inline
def _enter_star(trie: PatternTrie, node: int, stars: Int32s, count: int) -> int:
    """Add the node that follows a `*` from this one, if there is one and it is new."""
    last_edge = trie.edges.offsets[node + 1] - 1
    if last_edge < trie.edges.offsets[node] or trie.edges.ids[last_edge] != STAR:
        return count
    for index in range(count):
        if stars[index] == last_edge + 1:
            return count
    stars[count] = last_edge + 1
    return count + 1


@inline
def _follow(
    trie: PatternTrie, nodes: Int32s, size: int, label: int, reached: Int32s, count: int
) -> int:
    """Add the children that these nodes have under a label. Return how many are then reached."""
    for index in range(size):
        child = _child(trie, nodes[index], label)
        if child != _NO_NODE:
            reached[count] = child
            count += 1
    return count


@kernel
def match_wildcards(
    data: Bytes, offsets: Int64s, trie: PatternTrie, nodes: Int32s, stars: Int32s, found: Stream
) -> None:
    """List the patterns that each word fits. `nodes` and `stars` have room for every node.

    A node after a `*` stays reached for the rest of the word, so those are kept apart.
    """
    count = 0
    for word in range(len(offsets) - 1):
        nodes[0] = _ROOT
        size = 1
        star_count = _enter_star(trie, _ROOT, stars, 0)
        for at in range(offsets[word], offsets[word + 1]):
            size = _follow(trie, nodes, size, data[at], nodes, 0)
            size = _follow(trie, stars, star_count, data[at], nodes, size)
            if size + star_count == 0:
                break
            for index in range(size):
                star_count = _enter_star(trie, nodes[index], stars, star_count)
        count = _list_values(trie, nodes, size, found.ids, count)
        count = _list_values(trie, stars, star_count, found.ids, count)
        found.offsets[word + 1] = count


@inline
def _any_goes_on(trie: PatternTrie, nodes: Int32s, first: int, last: int) -> bool:
    edges = 0
    for index in range(first, last):
        edges += trie.edges.offsets[nodes[index] + 1] - trie.edges.offsets[nodes[index]]
    return edges > 0


@inline
def _follow_word(
    trie: PatternTrie, nodes: Int32s, first: int, last: int, labels: Stream, marked: int
) -> int:
    """Put after `nodes[first:last]` the nodes that a word leads to. Return where those end."""
    word = marked & ~NEW_PHRASE
    end = last
    for at in range(labels.offsets[word], labels.offsets[word + 1]):
        label = 2 * labels.ids[at]
        end = _follow(trie, nodes[first:], last - first, label + 1, nodes, end)
        if not marked & NEW_PHRASE:
            end = _follow(trie, nodes[first:], last - first, label, nodes, end)
    return end


@inline
def _count_once(
    categories: Stream, node: int, start: int, stop: int, covered: Covered, ids: Int32s, count: int
) -> int:
    """List the categories whose entries end at a node, unless an earlier match covers them."""
    for at in range(categories.offsets[node], categories.offsets[node + 1]):
        category = categories.ids[at]
        if start >= covered.stops[category]:
            count = _append(ids, count, category)
            covered.starts[category] = start
        if start == covered.starts[category]:
            covered.stops[category] = stop
    return count


@kernel
def match_entries(
    words: Stream,
    patterns: Stream,
    openings: Stream,
    trie: PatternTrie,
    nodes: Int32s,
    covered: Covered,
    found: Stream,
) -> None:
    """List the categories that occur in each text.

    For each word, `patterns` lists those that it fits, and `openings` the nodes that it leads to
    from the root. An edge's label is twice a pattern's number, plus 1 if punctuation may come
    before the word. Within a category the earliest match wins, and of those the longest.
    """
    count = 0
    for text in range(1, len(words.offsets)):
        end = words.offsets[text]
        for start in range(words.offsets[text - 1], end):
            word = words.ids[start] & ~NEW_PHRASE
            first = 0
            last = 0
            for at in range(openings.offsets[word], openings.offsets[word + 1]):
                nodes[last] = openings.ids[at]
                last += 1
            stop = start + 1
            while first < last:  # these nodes are where the words before `stop` lead
                for index in range(first, last):
                    node = nodes[index]
                    count = _count_once(trie.values, node, start, stop, covered, found.ids, count)
                if stop == end or not _any_goes_on(trie, nodes, first, last):
                    break
                reached = _follow_word(trie, nodes, first, last, patterns, words.ids[stop])
                first = last
                last = reached
                stop += 1
        found.offsets[text] = count
