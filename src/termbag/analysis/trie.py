"""The word n-grams of a large batch, in sorted order, which makes the later steps sequential."""

import numpy as np

from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int32s
from termbag.kernels import trie as kernels
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.scan import Stream
from termbag.kernels.sorting import sorting_room
from termbag.kernels.trie import Groups, Path, Trie
from termbag.strings.interner import MOST_STRINGS
from termbag.strings.ordering import sorted_order
from termbag.strings.packed import Strings

_FEWEST_WORDS = 1 << 16
_MOST_LEVELS = 5


def suits_trie(words: Tokens, high: int) -> bool:
    """Whether a trie pays, fits 32 bits, and gives distinct terms in order."""
    if words.total < _FEWEST_WORDS or high > _MOST_LEVELS:
        return False
    if (words.total + words.terms.size) * high >= MOST_STRINGS:
        return False
    # N-grams sort as their words do only if the blank between words is the least byte.
    data = words.terms.data
    offsets = words.terms.offsets
    return bool(data[offsets[0] : offsets[-1]].min(initial=0xFF) > ord(" "))


def _sort_words(words: Tokens) -> Strings:
    """Return the distinct words in order, and renumber the stream to match."""
    order = sorted_order(words.terms)
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order), dtype=np.int32)
    kernels.rank_words(words.stream, ranks)
    return words.terms.take(order)


def _grow(distinct: Strings, words: Int32s, levels: Int32s, room: Int32s) -> tuple[Trie, list[int]]:
    """Fill each row of `levels`. Return the trie, and the first node of each level."""
    last_words = [np.arange(len(distinct), dtype=np.int32)]
    first_children = []
    firsts = [0, len(distinct)]
    latest = np.zeros(len(distinct), np.int32)
    sorting = np.empty(sorting_room(len(distinct)), np.uint32)
    parents = words
    for nodes in levels:
        groups = Groups(firsts[-2], np.zeros(len(last_words[-1]), np.int32), room)
        kernels.group_followers(words, parents, groups)
        first_children.append(np.empty_like(groups.cursors))
        # Until they are found, the nodes lend their memory.
        count = kernels.number_followers(groups, latest, sorting, first_children[-1], nodes)
        last_words.append(nodes[:count].copy())
        kernels.ungroup_nodes(words, parents, groups, nodes)
        firsts.append(firsts[-1] + count)
        parents = nodes
    first_children.append(np.array(firsts[-1:], np.int32))
    links = np.concatenate(last_words), np.concatenate(first_children)
    return Trie(distinct.data, distinct.offsets, *links), firsts


def _terms(trie: Trie, first_node: int, low: int, high: int) -> tuple[Strings, Int32s]:
    """The sorted n-grams of the nodes from `first_node` on, and each node's place among them."""
    sizes = np.empty_like(trie.last_words)
    kernels.measure_nodes(trie, sizes)
    data = np.empty(sizes[first_node:].sum(dtype=np.int64) + SLACK, np.uint8)
    offsets = np.empty(len(sizes) - first_node + 1, np.int64)
    text = np.empty(sizes.max() + 1 + SLACK, np.uint8)
    path = Path(text, np.empty(high, np.int64), np.empty(high, np.int64))
    numbers = sizes  # its memory is free
    kernels.write_terms(trie, low, path, data, offsets, numbers)
    return Strings(data, offsets), numbers


def sorted_grams(words: Tokens, low: int, high: int) -> Tokens:
    """The n-grams of words that `suits_trie`. It uses up the ids of `words`."""
    total = words.total
    ids = np.empty(total * (high - low + 1), np.int32)
    levels = np.empty((high - 1, total), np.int32)
    trie, firsts = _grow(_sort_words(words), words.stream.ids[:total], levels, ids)
    terms, numbers = _terms(trie, firsts[low - 1], low, high)
    stream = Stream(ids, np.empty_like(words.stream.offsets))
    kernels.write_ids(words.stream, levels.ravel(), numbers, low, high, stream)
    return Tokens(terms, stream)
