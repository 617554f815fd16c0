"""Room for the kernels that edit texts, and the texts that they leave."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Int64s
from termbag.kernels.editing import LONGEST_NAME, TRAIL_FIELDS, Edits
from termbag.kernels.intern import HashTable
from termbag.kernels.texts import TextPointers
from termbag.settings import Settings
from termbag.strings.batches import Texts
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings

_PHRASE_END = " ; "
_SHORTEST_EDIT = len("e-")


def separator_for(settings: Settings) -> bytes:
    """What takes the place of a block tag or a link: punctuation, unless that would be a term."""
    pattern = settings.token_pattern
    if settings.unit != "word" or (pattern is not None and re.search(pattern, _PHRASE_END)):
        return b" "
    return _PHRASE_END.encode()


def table_of(names: list[str]) -> HashTable:
    return Interner.of(Strings.of(names)).table


def room_for_edits(texts: Texts, separator: bytes, traced: bool = False) -> Edits:
    """Room that is not used is not touched, and so costs nothing."""
    most_runs = texts.size // _SHORTEST_EDIT + 2 * len(texts)
    return Edits(
        np.empty(len(texts), np.int64),
        np.empty(2 * texts.size + 2 * LONGEST_NAME, np.uint8),
        np.empty(len(texts) + 1, np.int64),
        np.array(list(separator), np.uint8),
        np.zeros(1 + TRAIL_FIELDS * most_runs if traced else 0, np.int64),
    )


def edited(texts: Texts, edits: Edits, count: int) -> Texts:
    """The texts with the first `count` edits in place. With none, the very same object."""
    if not count:
        return texts
    return texts.replaced(edits.rows[:count], Texts.packed(edits.data, edits.offsets[: count + 1]))


class Trail(NamedTuple):
    """The runs that an edit kept, in order. Places are bytes in the `data` of the two Strings."""

    edited: Strings
    old_starts: Int64s
    new_starts: Int64s
    sizes: Int64s

    def back(self, starts: Int64s, stops: Int64s) -> tuple[Int64s, Int64s]:
        """Where some spans were. One that begins or ends in an entity takes in all of it."""
        first = self.new_starts.searchsorted(starts, "right") - 1
        last = (self.new_starts + self.sizes).searchsorted(stops)
        into_first = np.minimum(starts - self.new_starts[first], self.sizes[first])
        into_last = np.maximum(stops - self.new_starts[last], 0)
        return self.old_starts[first] + into_first, self.old_starts[last] + into_last


def trail_of(texts: Strings, edits: Edits, count: int) -> Trail:
    """What a kernel did to some texts, given room with a trail."""
    rows = edits.rows[:count]
    result = texts.replaced(rows, Strings(edits.data, edits.offsets[: count + 1]))
    entries = edits.trail[1 : 1 + TRAIL_FIELDS * edits.trail[0]]
    addresses, starts, stops, places = entries.reshape(-1, TRAIL_FIELDS).T
    text_starts = addresses - texts.data.ctypes.data
    edit_of_run = texts.offsets[rows].searchsorted(text_starts)
    shifts = result.offsets[rows] - edits.offsets[:count]
    untouched = np.setdiff1d(np.arange(len(texts)), rows, assume_unique=True)
    old_starts = np.concatenate([text_starts + starts, texts.offsets[untouched]])
    new_starts = np.concatenate([places + shifts[edit_of_run], result.offsets[untouched]])
    sizes = np.concatenate([stops - starts, texts.sizes()[untouched]])
    order = np.lexsort((sizes, old_starts))
    return Trail(result, old_starts[order], new_starts[order], sizes[order])


def trails_of(
    texts: Strings, separator: bytes, edit: Callable[[TextPointers, Edits], int]
) -> list[Trail]:
    """Run a kernel that edits texts, and give the way back. There is none if nothing changes."""
    in_place = Texts.packed(texts.data, texts.offsets)
    edits = room_for_edits(in_place, separator, traced=True)
    count = edit(in_place.pointers, edits)
    return [trail_of(texts, edits, count)] if count else []
