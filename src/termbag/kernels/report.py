"""Writing numbers and texts as a report's page holds them.

A text is held as its words' ids and its skeleton: its UTF-8 with a marker in place of each word.
The marker says how to write the word there. UTF-8 never uses these bytes.
"""

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.concordance import Packed, Ranges
from termbag.kernels.editing import LOWER_CASE, is_letter
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.scan import Stream

AS_LISTED = 0xFF
CAPITALIZED = 0xFE  # of ASCII letters only, as is the next
IN_CAPITALS = 0xFD
SPELLED_OUT = 0xFC  # the word's own bytes follow, and then END_OF_SPELLING
END_OF_SPELLING = 0xFB

_DIGIT_BITS = 7
_HAS_MORE = 1 << _DIGIT_BITS


@kernel
def write_varints(numbers: Int64s, data: Bytes) -> int:
    """Write seven bits to a byte, lowest first, and return the size. No number is negative."""
    size = 0
    for index in range(len(numbers)):
        number = numbers[index]
        while number >= _HAS_MORE:
            data[size] = number % _HAS_MORE + _HAS_MORE
            size += 1
            number >>= _DIGIT_BITS
        data[size] = number
        size += 1
    return size


@inline
def _is_written(data: Bytes, start: int, words: Packed, word: int, capitals: int) -> bool:
    """Whether the word stands at `start`, with so many of its first bytes in upper case."""
    first = words.offsets[word]
    for step in range(words.offsets[word + 1] - first):
        byte = int(words.data[first + step])
        if step < capitals and is_letter(byte):
            byte &= ~LOWER_CASE
        if data[start + step] != byte:
            return False
    return True


@inline
def _marker(data: Bytes, start: int, stop: int, words: Packed, word: int) -> int:
    size = words.offsets[word + 1] - words.offsets[word]
    if stop - start != size:
        return SPELLED_OUT
    if _is_written(data, start, words, word, 0):
        return AS_LISTED
    if _is_written(data, start, words, word, 1):
        return CAPITALIZED
    return IN_CAPITALS if _is_written(data, start, words, word, size) else SPELLED_OUT


@inline
def _append(target: Bytes, size: int, source: Bytes, start: int, stop: int) -> int:
    for at in range(start, stop):
        target[size + at - start] = source[at]
    return size + stop - start


@kernel
def write_skeletons(
    texts: Packed, stream: Stream, spans: Ranges, words: Packed, skeletons: Packed
) -> None:
    """`spans` says where each word of the stream is. The room is the texts' and 2 bytes a word."""
    target = skeletons.data
    size = 0
    skeletons.offsets[0] = 0
    for text in range(len(texts.offsets) - 1):
        done = texts.offsets[text]
        for token in range(stream.offsets[text], stream.offsets[text + 1]):
            start = max(spans.starts[token], done)  # pairs of characters overlap
            stop = max(spans.stops[token], start)
            size = _append(target, size, texts.data, done, start)
            marker = _marker(texts.data, start, stop, words, stream.ids[token])
            target[size] = marker
            size += 1
            if marker == SPELLED_OUT:
                size = _append(target, size, texts.data, start, stop)
                target[size] = END_OF_SPELLING
                size += 1
            done = stop
        size = _append(target, size, texts.data, done, texts.offsets[text + 1])
        skeletons.offsets[text + 1] = size
