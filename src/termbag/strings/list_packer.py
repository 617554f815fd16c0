"""Runs the kernel that packs lists of tokens, and gives it more room whenever it asks."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.kernels import token_lists
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.token_lists import PackedLists
from termbag.strings.packed import NotTextError, Strings

_FIRST_SIZES = (1 << 14, 1 << 11, 1 << 8)  # bytes, tokens and lists
_GROWTH = 4


def _with_room(array: NDArray[Any], used: int, more: int) -> NDArray[Any]:
    if used + more <= len(array):
        return array
    larger = np.empty(max(_GROWTH * len(array), used + more), array.dtype)
    larger[:used] = array[:used]
    return larger


def _grown(packed: PackedLists, done: int, tokens: list[Any]) -> PackedLists:
    """The `done` lists that are packed, with room for one more."""
    count = packed.lists[done]
    most_bytes = token_lists.WIDEST_CHARACTER * sum(map(str.__len__, tokens))
    return PackedLists(
        _with_room(packed.data, packed.offsets[count], most_bytes + SLACK),
        _with_room(packed.offsets, count + 1, len(tokens)),
        _with_room(packed.lists, done + 1, 1),
    )


class ListPacker:
    """Takes lists of tokens from an iterable, a batch at a time."""

    def __init__(self, documents: Iterable[Iterable[Any]]) -> None:
        self.is_exhausted = False
        self._documents = iter(documents)
        self._sizes = _FIRST_SIZES  # then those of the latest batch, which the next is like

    def take(self, limit: int) -> tuple[Strings, Int64s]:
        """About `limit` tokens, and where each list starts and stops among them."""
        size, tokens, lists = self._sizes
        packed = PackedLists(
            np.empty(size, np.uint8), np.empty(tokens, np.int64), np.empty(lists, np.int64)
        )
        packed.offsets[0] = packed.lists[0] = done = 0
        source = self._documents
        while True:
            refused: list[list[Any]] = []
            done, self.is_exhausted = token_lists.pack_lists(
                id(source), id(str), packed, done, limit, id(refused)
            )
            if not refused:
                break
            for token in refused[0]:
                if not issubclass(type(token), str):
                    raise NotTextError(done, token)
            packed = _grown(packed, done, refused[0])
            source = itertools.chain(refused, self._documents)
        self._sizes = len(packed.data), len(packed.offsets), len(packed.lists)
        offsets = packed.lists[: done + 1]
        return Strings(packed.data, packed.offsets[: offsets[-1] + 1]), offsets
