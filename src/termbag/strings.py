"""Many strings in two arrays, laid out as Arrow does, and the table that numbers them."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.errors import DataError
from termbag.kernels import intern
from termbag.kernels.buffers import Bytes, Int32s, Int64s
from termbag.kernels.instructions import SLACK
from termbag.kernels.packed import copy_spans, spell_numbers
from termbag.kernels.texts import Places, decode_packed, encode_texts, locate_strings

if TYPE_CHECKING:
    import pyarrow as pa

MOST_STRINGS = 1 << 30
_SEED = int.from_bytes(os.urandom(8), signed=True)


def empty_places(count: int) -> Places:
    return Places(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.uint8))


class NotTextError(TypeError):
    """The item at `index` is not a str."""

    def __init__(self, index: int, item: object) -> None:
        super().__init__(f"Expected a string, not {item!r}.")
        self.index, self.item = index, item


def locate(items: tuple[Any, ...]) -> tuple[Places, int]:
    """Where Python keeps these strings, for as long as the tuple lives, and their total size."""
    places = empty_places(len(items))
    size = locate_strings(id(items), id(str), places)
    if size < 0:
        raise NotTextError(~size, items[~size])
    return places, size


def running_total(sizes: NDArray[Any]) -> Int64s:
    """Offsets from sizes: 0, then each cumulative sum."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=offsets[1:])
    return offsets


def places_within(sizes: NDArray[Any]) -> Int64s:
    """0, 1, 2 and so on, starting again for each size."""
    offsets = running_total(sizes)
    return np.arange(offsets[-1]) - offsets[:-1].repeat(sizes)


def ranges(offsets: NDArray[Any], rows: NDArray[Any]) -> tuple[Int64s, Int64s]:
    """The positions in some rows of a ragged array, and those rows' offsets end to end."""
    sizes = offsets[1:][rows] - offsets[rows]
    packed = running_total(sizes)
    return np.arange(packed[-1]) + np.repeat(offsets[rows] - packed[:-1], sizes), packed


class Strings:
    """String i is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`. SLACK spare bytes follow."""

    __slots__ = ("data", "offsets")

    def __init__(self, data: Bytes, offsets: Int64s) -> None:
        self.data, self.offsets = data, offsets

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        items = tuple(strings)
        return cls.encode(*locate(items))

    @classmethod
    def encode(cls, places: Places, size: int) -> Self:
        data = np.empty(2 * size + SLACK, np.uint8)
        offsets = np.empty(len(places.forms) + 1, np.int64)
        encode_texts(places, data, offsets)
        return cls(data, offsets)

    @classmethod
    def spans(cls, source: Bytes, starts: Int64s, sizes: Int64s) -> Self:
        """Copy pieces out of a buffer that ends in SLACK spare bytes."""
        offsets = running_total(sizes)
        data = np.empty(offsets[-1] + SLACK, np.uint8)
        copy_spans(source, np.ascontiguousarray(starts), data, offsets)
        return cls(data, offsets)

    @classmethod
    def numerals(cls, numbers: NDArray[Any]) -> Self:
        """The decimal spelling of each whole number, none of them negative."""
        data = np.empty(len(numbers) * len(str(numbers.max(initial=0))) + SLACK, np.uint8)
        offsets = np.empty(len(numbers) + 1, np.int64)
        spell_numbers(numbers.astype(np.int64, copy=False), data, offsets)
        return cls(data, offsets)

    @classmethod
    def concatenate(cls, pieces: Sequence[Self]) -> Self:
        used = [piece.data[piece.offsets[0] : piece.offsets[-1]] for piece in pieces]
        offsets, first = np.zeros(sum(map(len, pieces)) + 1, np.int64), 0
        for piece in pieces:
            shift, last = offsets[first] - piece.offsets[0], first + len(piece)
            np.add(piece.offsets[1:], shift, out=offsets[first + 1 : last + 1])
            first = last
        return cls(np.concatenate([*used, np.zeros(SLACK, np.uint8)]), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        spelled = self.data[self.offsets[index] : self.offsets[index + 1]]
        return spelled.tobytes().decode(errors="surrogatepass")

    def __reduce__(self) -> tuple[Any, ...]:
        tight = self.concatenate([self])  # spare capacity holds whatever was in memory before
        return type(self), (tight.data, tight.offsets)

    @property
    def size(self) -> int:
        return int(self.offsets[-1] - self.offsets[0])

    def sizes(self) -> Int64s:
        return self.offsets[1:] - self.offsets[:-1]

    def between(self, start: int, stop: int) -> Self:
        return type(self)(self.data, self.offsets[start : stop + 1])

    def take(self, picks: NDArray[Any]) -> Self:
        starts = self.offsets[picks]
        return self.spans(self.data, starts, self.offsets[1:][picks] - starts)

    def trimmed(self) -> Self:
        """The same strings, copied if that frees most of their buffer."""
        return self.concatenate([self]) if len(self.data) > 4 * (self.size + SLACK) else self

    def replaced(self, positions: NDArray[Any], replacements: Self) -> Self:
        """A copy with other strings at these positions."""
        picks = np.arange(len(self))
        picks[positions] = np.arange(len(self), len(self) + len(positions))
        return self.concatenate([self, replacements]).take(picks)

    def to_bytes(self) -> bytes:
        return self.data[self.offsets[0] : self.offsets[-1]].tobytes()

    def well_formed(self) -> Self:
        """The same strings with U+FFFD, which is as long, for each lone surrogate."""
        used = self.data[: self.offsets[-1]]
        leads = np.flatnonzero(used == 0xED)
        leads = leads[used[leads + 1] >= 0xA0]
        if not len(leads):
            return self
        data = self.data.copy()
        data[leads[:, None] + np.arange(3)] = list("\ufffd".encode())
        return type(self)(data, self.offsets)

    def to_list(self) -> list[str]:
        strings = [""] * len(self)
        decoded = decode_packed(self.data, self.offsets, id(strings))
        if decoded < len(strings):
            raise DataError(f"String {decoded + 1:,} is not valid UTF-8. The data is damaged.")
        return strings

    def to_arrow(self) -> "pa.LargeStringArray":
        import pyarrow as pa

        buffers = map(pa.py_buffer, (self.offsets, self.well_formed().data[: self.offsets[-1]]))
        return pa.LargeStringArray.from_buffers(len(self), *buffers)


class Numbered(NamedTuple):
    """Strings with repeats, as the distinct ones and a number for each."""

    distinct: Strings
    numbers: Int32s


def _empty_table(capacity: int, size: int) -> intern.Table:
    capacity = 1 << max(capacity - 1, 1).bit_length()
    if capacity > MOST_STRINGS:
        raise DataError(f"There are over {MOST_STRINGS:,} distinct terms. Use hashing.")
    offsets, keys = np.empty(capacity + 1, np.int64), np.empty(2 * capacity + 2, np.int64)
    state = np.empty(1 + intern.WORK, np.int64)
    offsets[0], keys[1], state[0] = 0, intern.NO_KEY, 0
    return intern.Table(
        np.zeros(2 * capacity, np.uint32),
        keys,
        np.empty(size + SLACK, np.uint8),
        offsets,
        state,
        _SEED,
    )


class Interner:
    """Numbers distinct strings in order of first appearance. It grows as it must."""

    __slots__ = ("table",)

    def __init__(self, capacity: int, size: int) -> None:
        self.table = _empty_table(capacity, size)

    @classmethod
    def of(cls, strings: Strings) -> Self:
        interner = cls(len(strings), strings.size)
        interner.add(strings)
        return interner

    def __len__(self) -> int:
        return int(self.table.state[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.strings(),)

    def strings(self) -> Strings:
        return Strings(self.table.data, self.table.offsets[: self.table.state[0] + 1])

    def grow(self, progress: float = 0.0) -> None:
        """`progress` is the share of the input that filled the table, if that is known."""
        old, count = self.table, len(self)
        size = int(old.offsets[count])
        if count + 1 < len(old.offsets):  # it was the bytes that ran out
            self.table = old._replace(data=np.empty(4 * len(old.data), np.uint8))
        else:
            factor = 4 if not progress else 2 if progress > 0.4 else 4 if progress > 0.2 else 8
            factor = min(factor, max(2, MOST_STRINGS // count))
            self.table = _empty_table(factor * count, max((factor + 1) * size, len(old.data)))
            self.table.keys[: len(old.keys)] = old.keys
            self.table.offsets[: count + 1] = old.offsets
            self.table.state[0] = count
            intern.refill_slots(self.table)
        self.table.data[:size] = old.data[:size]

    def add(self, strings: Strings) -> Int32s:
        numbers = np.empty(len(strings), np.int32)
        while not intern.intern_packed(self.table, strings.data, strings.offsets, numbers):
            self.grow()
        return numbers

    def find(self, strings: Strings) -> Int32s:
        """Each string's number, or -1."""
        numbers = np.empty(len(strings), np.int32)
        intern.find_packed(self.table, strings.data, strings.offsets, numbers)
        return numbers


def number_distinct(strings: Strings, expected: int | None = None) -> Numbered:
    interner = Interner(expected or len(strings), strings.size)
    numbers = interner.add(strings)
    return Numbered(interner.strings(), numbers)


def first_repeat(strings: Strings) -> str | None:
    repeats = np.flatnonzero(number_distinct(strings).numbers != np.arange(len(strings)))
    return strings[repeats[0]] if len(repeats) else None
