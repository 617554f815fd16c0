"""Making packed strings from other strings, and from numbers."""

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.intern import copy_string
from termbag.kernels.jit.decorators import kernel

_ZERO = ord("0")


@kernel
def copy_spans(data: Bytes, starts: Int64s, out: Bytes, offsets: Int64s) -> None:
    """Pack the strings at `starts` into `out`, whose `offsets` give their sizes."""
    for at in range(len(starts)):
        copy_string(out, offsets[at], data, starts[at], offsets[at + 1] - offsets[at])


@kernel
def format_numbers(numbers: Int64s, data: Bytes, offsets: Int64s) -> None:
    """Pack the decimal digits of each number. None may be negative."""
    end = offsets[0] = 0
    for index in range(len(numbers)):
        rest = numbers[index]
        end += 1
        while rest >= 10:
            rest //= 10
            end += 1
        rest = numbers[index]
        for at in range(end - 1, offsets[index] - 1, -1):
            data[at] = _ZERO + rest % 10
            rest //= 10
        offsets[index + 1] = end


@kernel
def join_rows(
    data: Bytes, offsets: Int64s, firsts: Int64s, strides: Int64s, out: Bytes, ends: Int64s
) -> None:
    """Row r is string `firsts[p] + r * strides[p]` for each part p, joined."""
    end = ends[0] = 0
    for row in range(len(ends) - 1):
        for part in range(len(firsts)):
            string = firsts[part] + row * strides[part]
            size = offsets[string + 1] - offsets[string]
            copy_string(out, end, data, offsets[string], size)
            end += size
        ends[row + 1] = end
