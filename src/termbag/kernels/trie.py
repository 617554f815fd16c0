"""Word n-grams as a trie, which numbers them in sorted order with no hashing and no comparing.

A node is an n-gram: its parent, and one more word. Words are known by their rank in sorted order,
and are the first nodes. Then come the pairs, then the triples, each level in sorted order. A level
is made by a counting sort of the tokens on their parent, so that each parent's followers lie
together and can be told apart in a table with one element for each word.

For each level, an array as long as the text says which node ends at each word.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, UInt32s
from termbag.kernels.intern import copy_string
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import prefetch
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.sorting import sort

_NO_NODE = ~NEW_PHRASE  # too few words of the phrase have gone by
_AHEAD = 24  # how many words early memory is asked for
_BLANK = ord(" ")


class Trie(NamedTuple):
    """The children of node i are those from `first_children[i]` to `first_children[i + 1]`."""

    data: Bytes  # the words, packed in sorted order
    offsets: Int64s
    last_words: Int32s  # of each node
    first_children: Int32s  # the last level has no elements here


class Groups(NamedTuple):
    """The words that follow the nodes of one level, in a group for each node."""

    first_parent: int
    cursors: Int32s  # where each group is being written or read
    followers: Int32s


class Path(NamedTuple):
    """The ancestors of the node that a walk has reached."""

    text: Bytes  # their words, with a blank after each
    nodes: Int64s
    sizes: Int64s  # of the text before each


@kernel
def rank_words(words: Stream, ranks: Int32s) -> None:
    """Turn ids into ranks, in place, and make each text start a phrase."""
    ids, offsets = words
    for at in range(offsets[len(offsets) - 1]):
        ids[at] = ranks[ids[at] & ~NEW_PHRASE] | ids[at] & NEW_PHRASE
    for text in range(len(offsets) - 1):
        if offsets[text] < offsets[text + 1]:
            ids[offsets[text]] |= NEW_PHRASE


@inline
def _follows(words: Int32s, parents: Int32s, at: int) -> bool:
    return bool(words[at] >= 0 and parents[at - 1] != _NO_NODE)


@inline
def _group_of(groups: Groups, parent: int) -> int:
    return (parent & ~NEW_PHRASE) - groups.first_parent


@inline
def _ask_for_group(groups: Groups, parents: Int32s, at: int) -> None:
    if at < len(parents) - 2 * _AHEAD:
        prefetch(groups.cursors, _group_of(groups, parents[at + 2 * _AHEAD]))
        sooner = parents[at + _AHEAD]
        if sooner != _NO_NODE:
            prefetch(groups.followers, groups.cursors[_group_of(groups, sooner)])


@kernel
def group_followers(words: Int32s, parents: Int32s, groups: Groups) -> None:
    """Put each word in the group of the node that ends just before it. Cursors start at zero."""
    _, cursors, followers = groups
    for at in range(len(words)):
        if _follows(words, parents, at):
            cursors[_group_of(groups, parents[at - 1])] += 1
    start = 0
    for group in range(len(cursors)):
        size = cursors[group]
        cursors[group] = start
        start += size
    for at in range(len(words)):
        _ask_for_group(groups, parents, at)
        if _follows(words, parents, at):
            group = _group_of(groups, parents[at - 1])
            cursor = cursors[group]
            followers[cursor] = words[at]
            cursors[group] = cursor + 1


@kernel
def number_followers(
    groups: Groups, latest: Int32s, room: UInt32s, first_children: Int32s, last_words: Int32s
) -> int:
    """Make a node of each distinct word of each group, and put it in that word's place.

    `latest` is the last node that each word ended. Rewind the cursors, and count the new nodes.
    """
    first_parent, cursors, followers = groups
    first_node = node = first_parent + len(cursors)
    start = 0
    for group in range(len(cursors)):
        stop = cursors[group]
        cursors[group] = start
        first_children[group] = node
        distinct = 0
        for at in range(start, stop):
            word = followers[at]
            room[distinct] = word
            distinct += latest[word] < node
            latest[word] = node
        if distinct > 1:
            sort(room, distinct)
        for child in range(distinct):
            latest[room[child]] = node + child
            last_words[node - first_node + child] = room[child]
        for at in range(start, stop):
            followers[at] = latest[followers[at]]
        node += distinct
        start = stop
    return node - first_node


@kernel
def ungroup_nodes(words: Int32s, parents: Int32s, groups: Groups, nodes: Int32s) -> None:
    """Retrace `group_followers`, to find the new node that ends at each word."""
    _, cursors, followers = groups
    for at in range(len(words)):
        _ask_for_group(groups, parents, at)
        if _follows(words, parents, at):
            group = _group_of(groups, parents[at - 1])
            cursor = cursors[group]
            cursors[group] = cursor + 1
            nodes[at] = followers[cursor]
        else:
            nodes[at] = _NO_NODE


@inline
def _last_word(trie: Trie, node: int) -> tuple[int, int]:
    word = trie.last_words[node]
    return trie.offsets[word], trie.offsets[word + 1] - trie.offsets[word]


@inline
def _ask_for_word(trie: Trie, node: int) -> None:
    if node + _AHEAD < len(trie.last_words):
        prefetch(trie.offsets, trie.last_words[node + _AHEAD])
        prefetch(trie.data, trie.offsets[trie.last_words[node + _AHEAD // 2]])


@kernel
def measure_nodes(trie: Trie, sizes: Int32s) -> None:
    """How many bytes each node's n-gram has."""
    for node in range(len(sizes)):
        sizes[node] = _last_word(trie, node)[1]
    for parent in range(len(trie.first_children) - 1):
        before = sizes[parent] + 1
        for node in range(trie.first_children[parent], trie.first_children[parent + 1]):
            sizes[node] += before


@kernel
def write_terms(
    trie: Trie, low: int, path: Path, data: Bytes, offsets: Int64s, numbers: Int32s
) -> None:
    """Write the n-grams of `low` words or more, depth first, and give each node its number."""
    node = depth = prefix = count = 0
    end = offsets[0] = 0
    stop = words = len(trie.offsets) - 1
    while node < stop or depth > 0:
        if node == stop:  # go on to the parent's next sibling
            depth -= 1
            node = path.nodes[depth] + 1
            prefix = path.sizes[depth]
            stop = trie.first_children[path.nodes[depth - 1] + 1] if depth else words
            continue
        _ask_for_word(trie, node)
        start, size = _last_word(trie, node)
        if depth + 1 >= low:
            copy_string(data, end, path.text, 0, prefix)
            copy_string(data, end + prefix, trie.data, start, size)
            end += prefix + size
            numbers[node] = count
            count += 1
            offsets[count] = end
        if node + 1 < len(trie.first_children):
            path.nodes[depth] = node
            path.sizes[depth] = prefix
            copy_string(path.text, prefix, trie.data, start, size)
            path.text[prefix + size] = _BLANK
            prefix += size + 1
            depth += 1
            stop = trie.first_children[node + 1]
            node = trie.first_children[node]
        else:
            node += 1


@inline
def _append(nodes: Int32s, start: int, stop: int, numbers: Int32s, ids: Int32s, end: int) -> int:
    for at in range(start, stop):
        prefetch(numbers, nodes[min(at + _AHEAD, len(nodes) - 1)] & ~NEW_PHRASE)
        ids[end] = numbers[nodes[at] & ~NEW_PHRASE]
        end += 1
    return end


@kernel
def write_ids(
    words: Stream, levels: Int32s, numbers: Int32s, low: int, high: int, stream: Stream
) -> None:
    """List each text's words, then each phrase's n-grams, the shortest first.

    `levels` has the nodes that end at each word: the pairs, then the triples, and so on.
    """
    ids, offsets = words
    total = offsets[len(offsets) - 1]
    end = stream.offsets[0] = 0
    for text in range(len(offsets) - 1):
        start = offsets[text]
        if low == 1:
            end = _append(ids, start, offsets[text + 1], numbers, stream.ids, end)
        while start < offsets[text + 1]:
            stop = start + 1
            while stop < total and ids[stop] >= 0:
                stop += 1
            for n in range(max(low, 2), high + 1):
                nodes = levels[(n - 2) * total :]
                end = _append(nodes, start + n - 1, stop, numbers, stream.ids, end)
            start = stop
        stream.offsets[text + 1] = end
