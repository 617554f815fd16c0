"""Work done once per distinct word, and the pass that applies it to a stream."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.intern import MISSING, HashTable, find, string_count
from termbag.kernels.jit.blocks import SPOILER
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import choose, copy, count_ones, load_padded
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.texts import UTF8, read_character

_SPOILED = -1  # shorter than any word that is kept
_LOW_BITS = 0x0101010101010101
_TOP_BITS = 0x8080808080808080 - (1 << 64)


class TokenFilter(NamedTuple):
    """What a word must be like to stay."""

    stop_words: HashTable
    shortest: int  # in characters
    longest: int
    letters: Bytes  # 1 for each code point that is a letter, if a word must have one; else empty


@inline
def _measure(data: Bytes, start: int, size: int) -> int:
    """A word's length in characters, or _SPOILED if it holds a SPOILER."""
    characters = size
    spoiled = 0
    for at in range(0, size, 16):
        for eight in load_padded(data, start + at, min(size - at, 16)):
            continuation_bytes = eight & ~(eight << 1) & _TOP_BITS
            characters -= count_ones(continuation_bytes)
            matches = eight ^ (SPOILER * _LOW_BITS)  # a zero byte for each SPOILER
            spoiled |= (matches - _LOW_BITS) & ~matches & _TOP_BITS
    return _SPOILED if spoiled else characters


@inline
def _has_letter(data: Bytes, at: int, stop: int, letters: Bytes) -> bool:
    while at < stop:
        point, at = read_character(data, at, UTF8)
        if letters[point]:
            return True
    return False


@inline
def passes(token_filter: TokenFilter, data: Bytes, start: int, size: int) -> bool:
    """Whether the word of `size` bytes at `start` stays."""
    stop_words, shortest, longest, letters = token_filter
    if not shortest <= _measure(data, start, size) <= longest:
        return False
    if string_count(stop_words) and find(stop_words, data, start, size) != MISSING:
        return False
    return not len(letters) or _has_letter(data, start, start + size, letters)


@kernel
def filter_words(data: Bytes, offsets: Int64s, token_filter: TokenFilter, numbers: Int32s) -> int:
    """Close up the words that stay, in place. Give each word's new number, and return how many."""
    kept = start = 0
    for word in range(len(numbers)):
        size = offsets[word + 1] - start
        if passes(token_filter, data, start, size):
            if kept < word:
                copy(data, offsets[kept], data, start, size)
            offsets[kept + 1] = offsets[kept] + size
            numbers[word] = kept
            kept += 1
        else:
            numbers[word] = MISSING
        start += size
    return kept


@kernel
def renumber(stream: Stream, numbers: Int32s, phrases: bool) -> None:
    """Renumber ids in place, dropping the MISSING. With `phrases`, the gap ends a phrase."""
    ids, offsets = stream
    start = end = gap = 0
    for text in range(1, len(offsets)):
        if phrases:
            for at in range(start, offsets[text]):
                number = numbers[ids[at] & ~NEW_PHRASE]
                ids[end] = number | ids[at] & NEW_PHRASE | gap
                gap = choose(number < 0, NEW_PHRASE, 0)
                end += number >= 0
        else:
            for at in range(start, offsets[text]):
                number = numbers[ids[at]]
                ids[end] = number
                end += number >= 0
        start = offsets[text]
        offsets[text] = end
