"""The words of an index that are a few edits from a given one, and where they may be seen.

Sorted words are walked as a trie. Each character of a word adds a row to the table of edit
distances, so words that begin alike share rows. Once a row is all above the limit, every word that
begins so is skipped. An edit adds, drops or changes a character, or swaps two neighbours.

`flags` marks the documents that may be seen. If it is empty, all may.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.concordance import Packed
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.positions import WordIndex, document_at
from termbag.kernels.texts import LAST_CODE_POINT, UTF8, read_character

NOWHERE = -1


class Walk(NamedTuple):
    """Work space. Each part has an entry or a row for every depth, from 0, in the trie."""

    characters: Int64s  # the one that leads to each depth
    sizes: Int64s  # the bytes up to each depth
    distances: Int64s  # each row has those to the first 0, 1, 2... characters of the word sought


@inline
def _add_row(walk: Walk, depth: int, sought: Int32s) -> int:
    """Fill in the distances at a depth, and return the least."""
    width = len(sought) + 1
    row = depth * width
    character = walk.characters[depth]
    previous = walk.characters[depth - 1]
    least = distance = walk.distances[row] = depth
    for at in range(1, width):
        changed = walk.distances[row - width + at - 1] + (character != sought[at - 1])
        distance = min(changed, distance + 1, walk.distances[row - width + at] + 1)
        if depth > 1 and at > 1 and character == sought[at - 2] and previous == sought[at - 1]:
            distance = min(distance, walk.distances[row - 2 * width + at - 2] + 1)
        walk.distances[row + at] = distance
        least = min(least, distance)
    return least


@inline
def _next_hope(sought: Int32s, depth: int, limit: int, failed: int) -> int:
    """With no edit to spare, only a character from near this place in `sought` can come next."""
    hope = LAST_CODE_POINT + 1
    for at in range(max(depth - 1 - limit, 0), min(depth + limit, len(sought))):
        if failed < sought[at] < hope:
            hope = sought[at]
    return hope


@inline
def _is_skipped(words: Packed, word: int, start: int, size: int, hope: int) -> bool:
    """Whether a word begins with the `size` bytes at `start`, and then a character below `hope`."""
    own_start = words.offsets[word]
    if words.offsets[word + 1] - own_start <= size:
        return False
    for at in range(size):
        if words.data[own_start + at] != words.data[start + at]:
            return False
    return read_character(words.data, own_start + size, UTF8)[0] < hope


@inline
def _skip(words: Packed, word: int, size: int, hope: int) -> int:
    """The next word that differs in the first `size` bytes, or goes on with `hope` or above."""
    start = words.offsets[word]
    count = len(words.offsets) - 1
    step = 1
    while word + step < count and _is_skipped(words, word + step, start, size, hope):
        word += step
        step *= 4
    beyond = min(word + step, count)
    while word + 1 < beyond:
        middle = (word + beyond) >> 1
        if _is_skipped(words, middle, start, size, hope):
            word = middle
        else:
            beyond = middle
    return beyond


@kernel
def find_close_words(words: Packed, sought: Int32s, edits: int, walk: Walk, found: Int64s) -> int:
    """Count the words just so many edits from `sought`, and list those that `found` has room for.

    Beyond one edit the first character must be right, which spares most of the walk.
    """
    width = len(sought) + 1
    for at in range(width):
        walk.distances[at] = at
    walk.sizes[0] = 0
    filled = 0  # the depth to which the rows are those of the last word
    count = 0
    word = 0
    while word < len(words.offsets) - 1:
        start = words.offsets[word]
        stop = words.offsets[word + 1]
        depth = 0
        is_close = True
        while is_close and start + walk.sizes[depth] < stop:
            character, end = read_character(words.data, start + walk.sizes[depth], UTF8)
            depth += 1
            if depth > filled or character != walk.characters[depth]:
                walk.characters[depth] = character
                walk.sizes[depth] = end - start
                is_close = _add_row(walk, depth, sought) <= edits
                is_close &= edits == 1 or walk.characters[1] == sought[0]
                filled = depth if is_close else depth - 1
        if not is_close:
            hope = _next_hope(sought, depth, edits, walk.characters[depth])
            word = _skip(words, word, walk.sizes[depth - 1], hope)
            continue
        if walk.distances[depth * width + len(sought)] == edits:
            if count < len(found):
                found[count] = word
            count += 1
        word += 1
    return count


@kernel
def count_visible(index: WordIndex, words: Int64s, flags: Bytes, counts: Int64s) -> None:
    """Note how often each of these words occurs in the flagged documents."""
    for which in range(len(words)):
        start = index.starts[words[which]]
        stop = index.starts[words[which] + 1]
        count = stop - start
        if len(flags):
            document = 0
            for at in range(start, stop):
                document = document_at(index.stream.offsets, index.positions[at], document)
                count -= flags[document] == 0
        counts[which] = count


@kernel
def first_visible(index: WordIndex, low: int, high: int, flags: Bytes) -> tuple[int, int]:
    """A flagged document with a word from `low` up to `high`, and the word's place in it."""
    document = 0
    for at in range(index.starts[low], index.starts[high]):
        document = document_at(index.stream.offsets, index.positions[at], document)
        if not len(flags) or flags[document]:
            return document, index.positions[at] - index.stream.offsets[document]
    return NOWHERE, NOWHERE
