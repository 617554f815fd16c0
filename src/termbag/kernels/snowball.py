"""Calls Snowball's C stemmer on packed words, with no Python string and no GIL."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.decorators import kernel
from termbag.kernels.jit.instructions import SLACK, address_of, bytes_at, copy
from termbag.kernels.jit.libstemmer import call_stem, call_stem_length

LONGEST_WORD = 256  # bytes; nothing longer is a word, and some stemmers are quadratic


class Snowball(NamedTuple):
    """Addresses: of one thread's `sb_stemmer`, of `sb_stemmer_stem` and of `sb_stemmer_length`."""

    stemmer: int
    stem: int
    length: int


@kernel
def stem_words(snowball: Snowball, data: Bytes, offsets: Int64s, out: Bytes, ends: Int64s) -> bool:
    """Pack each word's stem into `out`. Return False if Snowball or `out` runs out of memory.

    A word that is too long, or whose stem is empty, stands for itself.
    """
    end = ends[0] = 0
    for word in range(len(offsets) - 1):
        stem = address_of(data) + offsets[word]
        size = offsets[word + 1] - offsets[word]
        if size <= LONGEST_WORD:
            found = call_stem(snowball.stem, snowball.stemmer, stem, size)
            if not found:
                return False
            found_size = call_stem_length(snowball.length, snowball.stemmer)
            if found_size:
                stem = found
                size = found_size
        if end + size + SLACK > len(out):
            return False
        copy(out, end, bytes_at(stem, size), 0, size)
        end += size
        ends[word + 1] = end
    return True
