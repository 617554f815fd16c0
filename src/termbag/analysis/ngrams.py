"""From words, or from texts, to their n-grams."""

import functools
import math

import numpy as np

from termbag.analysis.alphabet import Alphabet
from termbag.analysis.scanner import USUAL_SCRATCH, Folding, Tokens, expected_words, write_stream
from termbag.analysis.trie import sorted_grams, suits_trie
from termbag.base.arrays import Bytes
from termbag.kernels import grams
from termbag.kernels.intern import HashTable
from termbag.kernels.scan import Scratch, Stream
from termbag.strings.batches import Texts
from termbag.strings.interner import Interner

_LAST_SPACE = 0x3000
_SELDOM_REPEATED = 1 << 10  # so few character n-grams are mostly distinct


def word_grams(words: Tokens, low: int, high: int) -> Tokens:
    """Join neighbouring words with blanks. It uses up the ids of `words`."""
    if suits_trie(words, high):
        return sorted_grams(words, low, high)
    distinct = words.terms
    total = words.total

    def step(first: int, scratch: Scratch, table: HashTable, stream: Stream) -> tuple[int, int]:
        return grams.word_grams(
            words.stream, first, distinct.data, distinct.offsets, scratch, table, stream, low, high
        )

    lengths = min(high - low + 1, 4)
    expected = len(distinct) + min(total, 8 * len(distinct)) * min(high - 1, lengths)
    interner = Interner(expected, 10 * min(high, 4) * expected)
    if low == 1:
        interner.add(distinct)
    documents = len(words.stream.offsets) - 1
    return write_stream(step, interner, documents, total * lengths, min(8 * total, USUAL_SCRATCH))


@functools.cache
def _spaces() -> Bytes:
    return np.array([chr(point).isspace() for point in range(_LAST_SPACE + 1)], np.uint8)


def _pending() -> grams.Pending:
    return grams.Pending(np.empty(3 * grams.PENDING, np.uint32), np.empty(grams.PENDING, np.int32))


def character_grams(texts: Texts, alphabet: Alphabet, low: int, high: int) -> Tokens:
    """`char` n-grams, which run across words."""
    folding = Folding(texts, alphabet)
    ids = texts.size * min(high - low + 1, 8)
    expected = max(4 * expected_words(texts.size), min(ids, _SELDOM_REPEATED))
    interner = Interner(expected, 8 * expected)
    prefixes = np.zeros(len(interner.table.offsets), np.int32)
    pending = _pending()

    def step(first: int, scratch: Scratch, table: HashTable, stream: Stream) -> tuple[int, int]:
        nonlocal prefixes
        if len(prefixes) < len(table.offsets):
            unknown = np.zeros(len(table.offsets) - len(prefixes), np.int32)
            prefixes = np.concatenate([prefixes, unknown])
        return grams.character_grams(
            folding.pointers, first, alphabet.table, scratch, table, stream, low, high, _spaces(),
            prefixes, pending,
        )  # fmt: skip

    return write_stream(step, interner, len(texts), ids, folding.room, folding.mend)


def padded_grams(words: Tokens, low: int, high: int) -> Tokens:
    """The `char_wb` n-grams of each distinct word, as if each were a document."""
    distinct = words.terms
    pending = _pending()

    def step(first: int, scratch: Scratch, table: HashTable, stream: Stream) -> tuple[int, int]:
        return grams.padded_grams(
            distinct.data, first, distinct.offsets, scratch, table, stream, low, high, pending
        )

    ids = (distinct.size + 2 * len(distinct)) * min(high - low + 1, 8)
    expected = min(ids, 64 * math.isqrt(ids))
    interner = Interner(expected, 8 * expected)
    terms, by_word = write_stream(step, interner, len(distinct), ids, grams.PADDED_GROUP_BYTES)
    if len(by_word.ids) < by_word.offsets[-1] + grams.SPARE_IDS:
        by_word = by_word._replace(ids=np.pad(by_word.ids, (0, grams.SPARE_IDS)))
    return Tokens(terms, by_word)
