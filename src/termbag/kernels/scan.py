"""The scanner: texts in, a stream of string numbers out.

It folds a group of texts that fits the cache, cuts the group into words or character n-grams, and
interns them. When it cannot go on it returns the first text that is not done and the reason; Python
removes the obstacle and calls again. Interning twice is harmless, so a group is simply redone.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, UInt32s
from termbag.kernels.fold import UNKNOWN_CHARACTERS, FoldTable, fold_text
from termbag.kernels.intern import HashTable, Spans, intern_spans
from termbag.kernels.jit.blocks import (
    BLOCK,
    PUNCTUATION,
    SPACE,
    STRIDE,
    continuation_mask,
    store_positions,
    word_mask,
)
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import (
    bytes_at,
    choose,
    count_ones,
    prefetch,
    shift_right,
    trailing_zeros,
)
from termbag.kernels.jit.masks import range_mask
from termbag.kernels.symbols import SymbolRules, settle_symbols
from termbag.kernels.texts import TextPointers

DONE = 0
TABLE_FULL = -4
STREAM_FULL = -5

GROUP_BYTES = 1 << 14
NEW_PHRASE = -1 << 31  # the sign bit of an id: punctuation came before this word
_LOOK_AHEAD_BYTES = 1 << 20


class Stream(NamedTuple):
    """Texts as the ids of their words or n-grams, one text after another."""

    ids: Int32s
    offsets: Int64s  # text i has ids[offsets[i]:offsets[i + 1]]


class Scratch(NamedTuple):
    """One thread's work space: a group of folded texts, and where it is cut."""

    folded: Bytes
    edges: UInt32s  # as long as `folded`


@helper
def _fold(pointers: TextPointers, index: int, folding: FoldTable, folded: Bytes, end: int) -> int:
    text = bytes_at(pointers.addresses[index], pointers.sizes[index])
    return fold_text(text, pointers.forms[index], folding, folded, end)


@helper
def fold_group(
    pointers: TextPointers, first: int, folding: FoldTable, folded: Bytes, ends: Int64s
) -> tuple[int, int, int]:
    """Fold texts from `first` on, a SPACE after each, noting where each stops in `ends[text]`.

    Return the first text left out, the size of the group, and the obstacle if there was one.
    """
    last = first
    size = 0
    obstacle = DONE
    while last < len(pointers.forms) and size < GROUP_BYTES:
        coming = min(last + 2, len(pointers.forms) - 1)
        for line in range(0, min(pointers.sizes[coming], 1024), BLOCK):
            prefetch(bytes_at(pointers.addresses[coming], 0), line)
        end = _fold(pointers, last, folding, folded, size)
        if end < 0:
            obstacle = end
            break
        folded[end] = SPACE
        ends[last] = end
        last += 1
        size = end + 1
    if obstacle == UNKNOWN_CHARACTERS:  # ask for those of the coming texts in the same round
        ahead = last + 1
        seen = 0
        while ahead < len(pointers.forms) and seen < _LOOK_AHEAD_BYTES:
            _fold(pointers, ahead, folding, folded, size)
            seen += pointers.sizes[ahead] + 1
            ahead += 1
    return last, size, obstacle


@inline
def _without_lone_characters(mask: int, continuations: int, carry: int) -> int:
    """Clear the words of one character from a word mask. `carry` is the bit before the result."""
    last_characters = shift_right(~mask, 1)
    if continuations:
        for _ in range(3):
            last_characters |= shift_right(last_characters & continuations, 1)
    starts = mask & (~(mask << 1) & ~last_characters | carry)
    return int(mask & ~(mask + starts))  # adding a word's first bit flips all of its bits


@helper
def split_words(
    scratch: Scratch, size: int, ends: Int64s, texts: int, base: int, lone: bool
) -> int:
    """Note where each word starts and stops, and turn `ends` from bytes into words past `base`."""
    folded, edges = scratch
    for at in range(BLOCK):
        folded[size + at] = SPACE
    count = carry = text = 0
    for block in range(0, size, STRIDE):
        mask = word_mask(folded, block)
        if not lone:
            mask = _without_lone_characters(mask, continuation_mask(folded, block), carry)
        changes = mask ^ (mask << 1 | carry)  # a bit wherever a word starts or stops
        carry = mask >> (STRIDE - 1) & 1
        while text < texts and ends[text] < block + STRIDE:
            so_far = count + count_ones(changes & ((2 << (ends[text] - block)) - 1))
            ends[text] = base + (so_far >> 1)
            text += 1
        count = store_positions(edges, count, changes, block)
    return count >> 1


@inline
def _mark_phrases(scratch: Scratch, words: int, ids: Int32s) -> None:
    for word in range(1, words):
        at = int(scratch.edges[2 * word - 1])
        stop = int(scratch.edges[2 * word])
        marks = range_mask(scratch.folded, at, PUNCTUATION, SPACE)
        while stop - at > BLOCK and not marks:
            at += BLOCK
            marks = range_mask(scratch.folded, at, PUNCTUATION, SPACE)
        ids[word] |= choose(at + trailing_zeros(marks) < stop, NEW_PHRASE, 0)


@kernel
def scan_words(
    pointers: TextPointers, first: int, folding: FoldTable, symbols: SymbolRules, scratch: Scratch,
    table: HashTable, stream: Stream, phrases: bool, lone: bool,
) -> tuple[int, int]:  # fmt: skip
    """Number the words of texts from `first` on. Return the first text not done, and why.

    Words of one character are passed over, unless `lone` is set.
    """
    ends = stream.offsets[1:]
    obstacle = DONE
    while first < len(pointers.forms) and obstacle == DONE:
        last, size, obstacle = fold_group(pointers, first, folding, scratch.folded, ends)
        settle_symbols(scratch.folded, size, symbols)
        base = stream.offsets[first]
        words = split_words(scratch, size, ends[first:], last - first, base, lone)
        if base + words > len(stream.ids):
            return first, STREAM_FULL
        ids = stream.ids[base:]
        if not intern_spans(table, Spans(scratch.folded, scratch.edges, 2, 1, 0), words, ids):
            return first, TABLE_FULL
        if phrases:
            _mark_phrases(scratch, words, ids)
        first = last
    return first, obstacle
