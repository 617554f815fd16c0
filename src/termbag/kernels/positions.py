"""Where each word stands, and the phrases and prefixes that this finds.

Words are numbered in sorted order, so those that begin alike have a range of numbers, and their
positions lie together. A phrase is sought at the positions of its rarest word alone.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, Numbers
from termbag.kernels.concordance import Packed
from termbag.kernels.jit.decorators import built_for, helper, inline, kernel
from termbag.kernels.jit.instructions import choose, prefetch
from termbag.kernels.scan import Stream

_AHEAD = 16  # positions whose neighbours are fetched from memory before they are needed


class WordIndex(NamedTuple):
    """Word i stands at the indices `positions[starts[i]:starts[i + 1]]` of the stream."""

    words: Packed
    stream: Stream
    starts: Int64s
    positions: Int32s


@kernel
def count_words(ids: Int32s, counts: Int32s) -> None:
    """Add how often each id occurs to `counts`."""
    for at in range(len(ids)):
        counts[ids[at]] += 1


@kernel
def list_positions(ids: Int32s, first: int, ends: Int32s, positions: Int32s) -> None:
    """Append the position of each id, counted from `first`, to those that end at `ends[id]`."""
    for at in range(len(ids)):
        word = ids[at]
        end = ends[word]
        positions[end] = first + at
        ends[word] = end + 1


@inline
def _comparison(words: Packed, word: int, sought: Packed, which: int, is_prefix: bool) -> int:
    """Below 0 if the word sorts before the one sought, 0 if it is a match, and else above 0."""
    start = words.offsets[word]
    size = words.offsets[word + 1] - start
    sought_start = sought.offsets[which]
    sought_size = sought.offsets[which + 1] - sought_start
    for at in range(min(size, sought_size)):
        difference = words.data[start + at] - sought.data[sought_start + at]
        if difference:
            return int(difference)
    return int(min(size - sought_size, 0) if is_prefix else size - sought_size)


@helper
def _first_reaching(
    words: Packed, low: int, sought: Packed, which: int, is_prefix: bool, least: int
) -> int:
    """The first word from `low` on whose comparison is at least `least`."""
    high = len(words.offsets) - 1
    while low < high:
        middle = (low + high) >> 1
        if _comparison(words, middle, sought, which, is_prefix) < least:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def _look_up_words(index: WordIndex, phrase: Packed, prefixes: Bytes, ranges: Int64s) -> int:
    """Note the range of words that each word of the phrase stands for. Return the rarest."""
    rarest = 0
    fewest = len(index.positions)
    for which in range(len(prefixes)):
        is_prefix = prefixes[which] != 0
        low = _first_reaching(index.words, 0, phrase, which, is_prefix, 0)
        high = low
        if is_prefix:
            high = _first_reaching(index.words, low, phrase, which, True, 1)
        elif low < len(index.starts) - 1:
            high += _comparison(index.words, low, phrase, which, False) == 0
        ranges[2 * which] = low
        ranges[2 * which + 1] = high
        if index.starts[high] - index.starts[low] < fewest:
            fewest = index.starts[high] - index.starts[low]
            rarest = which
    return rarest


@inline
def _stands_at(ids: Int32s, start: int, length: int, ranges: Int64s) -> bool:
    if start < 0 or start + length > len(ids):
        return False
    which = 0
    while which < length and ranges[2 * which] <= ids[start + which] < ranges[2 * which + 1]:
        which += 1
    return which == length


@inline
def document_at(offsets: Int64s, position: int, guess: int) -> int:
    """The document that holds a position. It is often the one guessed, or soon after it."""
    low = guess if offsets[guess] <= position else 0
    documents = len(offsets) - 1
    span = 1
    while low + span < documents and offsets[low + span] <= position:
        low += span
        span *= 4
    span = min(span, documents - low)
    while span > 1:
        half = span >> 1
        low = choose(offsets[low + half] <= position, low + half, low)
        span -= half
    return low


@kernel
@built_for("uint8", "int32")
def count_phrase(
    index: WordIndex, phrase: Packed, prefixes: Bytes, ranges: Int64s, most: int, counts: Numbers
) -> None:
    """Count a phrase in each document, up to `most`. `prefixes` flags the words that end in `*`.

    `ranges` is work space, with two elements for each word of the phrase.
    """
    ids, offsets = index.stream
    length = len(prefixes)
    rarest = _look_up_words(index, phrase, prefixes, ranges)
    stop = index.starts[ranges[2 * rarest + 1]]
    first = index.starts[ranges[2 * rarest]]
    for at in range(first, min(first + _AHEAD, stop)):
        prefetch(ids, index.positions[at])
    document = 0
    for at in range(first, stop):
        start = index.positions[at] - rarest
        if length > 1:
            prefetch(ids, index.positions[min(at + _AHEAD, stop - 1)])
            if not _stands_at(ids, start, length, ranges):
                continue
        document = document_at(offsets, start, document)
        if start + length <= offsets[document + 1]:
            counts[document] = min(counts[document] + 1, most)
