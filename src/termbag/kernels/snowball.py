"""Calls Snowball's C stemmer on packed words, with no Python string and no GIL."""

from typing import Any, NamedTuple

from llvmlite import ir

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.buffers import INT32, INT64
from termbag.kernels.jit.decorators import Code, instruction, kernel
from termbag.kernels.jit.instructions import address_of, bytes_at, copy


class Snowball(NamedTuple):
    """Addresses: of one thread's `sb_stemmer`, of `sb_stemmer_stem` and of `sb_stemmer_length`."""

    stemmer: int
    stem: int
    length: int


def _call(code: Code, address: Any, returns: Any, *values: Any) -> Any:
    shape = ir.FunctionType(returns, [value.type for value in values])
    return code.builder.call(code.builder.inttoptr(address, shape.as_pointer()), values)


@instruction()
def _stem(code: Code, function: Any, stemmer: Any, word: Any, size: Any) -> Any:
    return _call(code, function, INT64, stemmer, word, code.builder.trunc(size, INT32))


@instruction()
def _stem_length(code: Code, function: Any, stemmer: Any) -> Any:
    return code.builder.sext(_call(code, function, INT32, stemmer), INT64)


@kernel
def stem_words(snowball: Snowball, data: Bytes, offsets: Int64s, out: Bytes, ends: Int64s) -> bool:
    """Return False if Snowball or `out` runs out of memory."""
    end = ends[0] = 0
    for word in range(len(offsets) - 1):
        start = address_of(data) + offsets[word]
        stem = _stem(snowball.stem, snowball.stemmer, start, offsets[word + 1] - offsets[word])
        size = _stem_length(snowball.length, snowball.stemmer)
        if not stem or end + size > len(out):
            return False
        copy(out, end, bytes_at(stem, size), 0, size)
        ends[word + 1] = end = end + size
    return True
