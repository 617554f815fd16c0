"""Many strings in two arrays, laid out as Arrow does."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Bytes, Int64s
from termbag.errors import DataError
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.packed import copy_spans, format_numbers
from termbag.kernels.texts import TextPointers, decode_packed, encode_texts, locate_strings
from termbag.strings.ragged import running_total

if TYPE_CHECKING:
    import pyarrow as pa


def empty_pointers(count: int) -> TextPointers:
    return TextPointers(
        np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.uint8)
    )


class NotTextError(TypeError):
    """The item at `index` is not a str."""

    def __init__(self, index: int, item: object) -> None:
        super().__init__(f"Expected a string, not {item!r}.")
        self.index = index
        self.item = item


def locate(items: tuple[Any, ...]) -> tuple[TextPointers, int]:
    """Where Python keeps these strings, for as long as the tuple lives, and their total size."""
    pointers = empty_pointers(len(items))
    size = locate_strings(id(items), id(str), pointers)
    if size < 0:
        raise NotTextError(~size, items[~size])
    return pointers, size


def _not_utf8(index: int) -> DataError:
    return DataError(f"String {index + 1:,} is not valid UTF-8. The data is damaged.")


class Strings:
    """String i is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`. SLACK spare bytes follow."""

    __slots__ = ("data", "offsets")

    def __init__(self, data: Bytes, offsets: Int64s) -> None:
        self.data = data
        self.offsets = offsets

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        items = tuple(strings)
        return cls.encode(*locate(items))

    @classmethod
    def encode(cls, pointers: TextPointers, size: int) -> Self:
        data = np.empty(2 * size + SLACK, np.uint8)
        offsets = np.empty(len(pointers.forms) + 1, np.int64)
        encode_texts(pointers, data, offsets)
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
        """Whole numbers as decimal digits. None may be negative."""
        data = np.empty(len(numbers) * len(str(numbers.max(initial=0))) + SLACK, np.uint8)
        offsets = np.empty(len(numbers) + 1, np.int64)
        format_numbers(numbers.astype(np.int64, copy=False), data, offsets)
        return cls(data, offsets)

    @classmethod
    def concatenate(cls, pieces: Sequence[Self]) -> Self:
        used = [piece.data[piece.offsets[0] : piece.offsets[-1]] for piece in pieces]
        offsets = np.zeros(sum(map(len, pieces)) + 1, np.int64)
        first = 0
        for piece in pieces:
            shift = offsets[first] - piece.offsets[0]
            last = first + len(piece)
            np.add(piece.offsets[1:], shift, out=offsets[first + 1 : last + 1])
            first = last
        return cls(np.concatenate([*used, np.zeros(SLACK, np.uint8)]), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        encoded = self.data[self.offsets.item(index) : self.offsets.item(index + 1)]
        try:
            return encoded.tobytes().decode(errors="surrogatepass")
        except UnicodeDecodeError:
            raise _not_utf8(index) from None

    def __reduce__(self) -> tuple[Any, ...]:
        tight = self.concatenate([self])  # spare capacity holds whatever was in memory before
        return type(self), (tight.data, tight.offsets)

    @property
    def size(self) -> int:
        return int(self.offsets.item(-1) - self.offsets.item(0))

    def sizes(self) -> Int64s:
        return self.offsets[1:] - self.offsets[:-1]

    def between(self, start: int, stop: int) -> Self:
        return type(self)(self.data, self.offsets[start : stop + 1])

    def take(self, positions: NDArray[Any]) -> Self:
        starts = self.offsets[positions]
        return self.spans(self.data, starts, self.offsets[1:][positions] - starts)

    def trimmed(self) -> Self:
        """The same strings, copied if that frees most of their buffer."""
        return self.concatenate([self]) if len(self.data) > 4 * (self.size + SLACK) else self

    def replaced(self, positions: NDArray[Any], replacements: Self) -> Self:
        """A copy with other strings at these positions."""
        sources = np.arange(len(self))
        sources[positions] = np.arange(len(self), len(self) + len(positions))
        return self.concatenate([self, replacements]).take(sources)

    def to_bytes(self) -> bytes:
        return self.data[self.offsets.item(0) : self.offsets.item(-1)].tobytes()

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
            raise _not_utf8(decoded)
        return strings

    def to_arrow(self) -> "pa.LargeStringArray":
        import pyarrow as pa

        buffers = map(pa.py_buffer, (self.offsets, self.well_formed().data[: self.offsets[-1]]))
        return pa.LargeStringArray.from_buffers(len(self), *buffers)
