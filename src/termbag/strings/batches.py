"""A batch of texts, or of token lists, as the engine takes it."""

import ctypes
import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from termbag.base.arrays import Bytes, Int64s
from termbag.base.limits import LARGEST_TEXT
from termbag.base.threads import even_ranges, share_count
from termbag.errors import DataError
from termbag.kernels.texts import UTF8, WIDTH, TextPointers, locate_packed
from termbag.strings.batching import BATCH_TOKENS
from termbag.strings.list_packer import ListPacker
from termbag.strings.packed import Strings, empty_pointers, locate
from termbag.strings.ragged import ranges, running_total

if TYPE_CHECKING:
    import pyarrow as pa

_TEXT_COST = 32  # the overhead of a text, in bytes' worth of scanning
_LARGEST_SHARE = 1 << 29  # so that a share's counts fit 32 bits
_LARGEST_BATCH = 1 << 27
_CODECS = {UTF8: "utf-8", 1: "latin-1", 4: "utf-32-le"}


def _share_count(size: int, threads: int | None) -> int:
    return max(share_count(size, threads), size // _LARGEST_SHARE + 1)


class Texts:
    """Texts in place. `owner` keeps their memory alive, and is a tuple if they are Python's."""

    __slots__ = ("owner", "pointers", "size")

    def __init__(self, pointers: TextPointers, size: int, owner: Any) -> None:
        self.pointers = pointers
        self.size = size
        self.owner = owner
        if size > LARGEST_TEXT and pointers.sizes.max() > LARGEST_TEXT:
            raise DataError(
                f"One text takes {pointers.sizes.max():,} bytes; the limit is {LARGEST_TEXT:,}. "
                "Split it into paragraphs or lines."
            )

    @classmethod
    def of(cls, strings: Iterable[Any]) -> Self:
        items = tuple(strings)
        return cls(*locate(items), items)

    @classmethod
    def packed(cls, data: Bytes, offsets: Int64s) -> Self:
        pointers = empty_pointers(len(offsets) - 1)
        locate_packed(data, offsets, pointers)
        return cls(pointers, int(offsets[-1] - offsets[0]), data)

    @classmethod
    def from_arrow(cls, array: "pa.Array") -> Self:
        """View a string or large_string array. A null is an empty text."""
        _, offset_buffer, data_buffer = array.buffers()
        width = np.int64 if array.type == "large_string" else np.int32
        offsets = np.frombuffer(
            offset_buffer, width, len(array) + 1, array.offset * width().itemsize
        )
        texts = cls.packed(np.frombuffer(data_buffer or b"", np.uint8), offsets.astype(np.int64))
        if array.null_count:
            bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
            texts.pointers.sizes[bits[array.offset : array.offset + len(array)] == 0] = 0
        return texts

    def __len__(self) -> int:
        return len(self.pointers.forms)

    def __getitem__(self, index: int) -> str:
        if isinstance(self.owner, tuple):
            return str(self.owner[index])
        address, size, form = (int(field[index]) for field in self.pointers)
        stored = ctypes.string_at(address, size)
        if form & WIDTH == 2:  # as UTF-16, two lone surrogates would join
            stored = np.frombuffer(stored, np.uint16).astype("<u4").tobytes()
            form = 4
        return stored.decode(_CODECS[form & WIDTH], "surrogatepass")

    def between(self, start: int, stop: int) -> Self:
        addresses, sizes, forms = self.pointers
        pointers = TextPointers(addresses[start:stop], sizes[start:stop], forms[start:stop])
        return type(self)(pointers, int(pointers.sizes.sum()), [self.owner])

    def take(self, rows: Int64s) -> Self:
        addresses, sizes, forms = self.pointers
        pointers = TextPointers(addresses[rows], sizes[rows], forms[rows])
        return type(self)(pointers, int(pointers.sizes.sum()), [self.owner])

    def replaced(self, rows: Int64s, replacements: "Texts") -> Self:
        """A copy with other texts in these rows."""
        addresses, sizes, forms = self.pointers
        pointers = TextPointers(addresses.copy(), sizes.copy(), forms.copy())
        pointers.addresses[rows] = replacements.pointers.addresses
        pointers.sizes[rows] = replacements.pointers.sizes
        pointers.forms[rows] = replacements.pointers.forms
        return type(self)(pointers, int(pointers.sizes.sum()), [self.owner, replacements.owner])

    def split(self, threads: int | None) -> list[Self]:
        """Shares of like cost, one for each thread that is worth waking."""
        shares = _share_count(self.size + _TEXT_COST * len(self), threads)
        if shares == 1:
            return [self]
        stride = max(1, len(self) // (shares << 10))  # a sample balances the shares well enough
        if stride > 1:
            sizes = np.add.reduceat(self.pointers.sizes, np.arange(0, len(self), stride))
        else:
            sizes = self.pointers.sizes
        bounds = even_ranges(running_total(sizes + _TEXT_COST * stride), shares)
        return [self.between(start * stride, stop * stride) for start, stop in bounds]

    def count_empty(self) -> int:
        return len(self) - int(np.count_nonzero(self.pointers.sizes))

    def to_strings(self) -> Strings:
        return Strings.encode(self.pointers, self.size)

    def to_list(self) -> Sequence[str]:
        return self.owner if isinstance(self.owner, tuple) else self.to_strings().to_list()


class TokenLists:
    """Documents that are already split: document i is `tokens[offsets[i]:offsets[i + 1]]`."""

    __slots__ = ("offsets", "tokens")

    def __init__(self, tokens: Strings, offsets: Int64s) -> None:
        self.tokens = tokens
        self.offsets = offsets

    @classmethod
    def of(cls, documents: Iterable[Iterable[Any]]) -> Self:
        return cls(*ListPacker(documents).take(sys.maxsize))

    @classmethod
    def batches(cls, documents: Iterable[Iterable[Any]]) -> Iterator[Self]:
        packer = ListPacker(documents)
        while not packer.is_exhausted:
            if batch := cls(*packer.take(BATCH_TOKENS)):
                yield batch

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def size(self) -> int:
        return self.tokens.size + _TEXT_COST * len(self.tokens)

    def between(self, start: int, stop: int) -> Self:
        offsets = self.offsets[start : stop + 1]
        return type(self)(self.tokens.between(offsets[0], offsets[-1]), offsets - offsets[0])

    def take(self, rows: Int64s) -> Self:
        tokens, offsets = ranges(self.offsets, rows)
        return type(self)(self.tokens.take(tokens), offsets)

    def split(self, threads: int | None) -> list[Self]:
        shares = _share_count(self.size, threads)
        return [self.between(*rows) for rows in even_ranges(self.offsets, shares)]

    def count_empty(self) -> int:
        return len(self) - int(np.count_nonzero(np.diff(self.offsets)))

    def to_strings(self) -> Strings:
        return Strings.of(self.to_list())

    def to_list(self) -> Sequence[str]:
        """Each document's tokens, joined by spaces."""
        tokens = self.tokens.to_list()
        return [" ".join(tokens[a:b]) for a, b in itertools.pairwise(self.offsets.tolist())]


Batch: TypeAlias = Texts | TokenLists


def bounded(batch: Batch) -> Sequence[Batch]:
    """Cut up a huge batch from memory, for a pass that keeps none of it."""
    return batch.split(batch.size // _LARGEST_BATCH + 1)
