"""MurmurHash3 (x86, 32 bits, seed 0), which is how scikit-learn hashes a feature."""

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import load_32_bits

_WORD = 0xFFFFFFFF


@inline
def _rotate(bits: int, distance: int) -> int:
    return (bits << distance | bits >> 32 - distance) & _WORD


@inline
def _scramble(block: int) -> int:
    return _rotate(block * 0xCC9E2D51 & _WORD, 15) * 0x1B873593 & _WORD


@inline
def _murmur(data: Bytes, start: int, size: int) -> int:
    state = 0
    tail = start + (size & ~3)
    for at in range(start, tail, 4):
        state = _rotate(state ^ _scramble(load_32_bits(data, at)), 13) * 5 + 0xE6546B64 & _WORD
    state ^= _scramble(load_32_bits(data, tail) & (1 << 8 * (size & 3)) - 1) ^ size
    state = (state ^ state >> 16) * 0x85EBCA6B & _WORD
    state = (state ^ state >> 13) * 0xC2B2AE35 & _WORD
    return state ^ state >> 16


@kernel
def hash_columns(data: Bytes, offsets: Int64s, width: int, signed: bool, columns: Int32s) -> None:
    """Give each string its column, in the form that `fill_rows` takes."""
    for index in range(len(columns)):
        digest = _murmur(data, offsets[index], offsets[index + 1] - offsets[index])
        negative = digest >> 31
        column = ((1 << 32) - digest if negative else digest) % width
        columns[index] = 2 * column + negative if signed else column
