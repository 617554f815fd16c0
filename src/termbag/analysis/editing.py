"""Room for the kernels that edit texts, and the texts that they leave."""

import re

import numpy as np

from termbag.kernels.editing import LONGEST_NAME, Edits
from termbag.kernels.intern import HashTable
from termbag.settings import Settings
from termbag.strings.batches import Texts
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings

_PHRASE_END = " ; "


def separator_for(settings: Settings) -> bytes:
    """What takes the place of a block tag or a link: punctuation, unless that would be a term."""
    pattern = settings.token_pattern
    if settings.unit != "word" or (pattern is not None and re.search(pattern, _PHRASE_END)):
        return b" "
    return _PHRASE_END.encode()


def table_of(names: list[str]) -> HashTable:
    return Interner.of(Strings.of(names)).table


def room_for_edits(texts: Texts, separator: bytes) -> Edits:
    """Room that is not used is not touched, and so costs nothing."""
    return Edits(
        np.empty(len(texts), np.int64),
        np.empty(2 * texts.size + 2 * LONGEST_NAME, np.uint8),
        np.empty(len(texts) + 1, np.int64),
        np.array(list(separator), np.uint8),
    )


def edited(texts: Texts, edits: Edits, count: int) -> Texts:
    """The texts with the first `count` edits in place. With none, the very same object."""
    if not count:
        return texts
    return texts.replaced(edits.rows[:count], Texts.packed(edits.data, edits.offsets[: count + 1]))
