"""Texts without URLs and e-mail addresses."""

import functools
from dataclasses import dataclass

from termbag.analysis.editing import Trail, edited, room_for_edits, table_of, trails_of
from termbag.kernels.editing import Edits
from termbag.kernels.intern import HashTable
from termbag.kernels.links import drop_from_texts
from termbag.kernels.texts import TextPointers
from termbag.strings.batches import Texts
from termbag.strings.packed import Strings

# With neither a scheme nor www, only a host that ends in one of these begins a link. The endings of
# file names are left out, so that `node.js/react` stays.
_DOMAINS = """
    ai app at au be biz br ca ch cn co com de dev edu es eu fm fr gd gg gl gov gy in info io is it
    jp kr link ly me ms net nl nz org ru se st tt to tv tw uk us ws xyz
"""


@functools.cache
def _domains() -> HashTable:
    return table_of(_DOMAINS.split())


def _drop_links(texts: TextPointers, edits: Edits) -> int:
    return drop_from_texts(texts, _domains(), edits)


@dataclass(frozen=True)
class DropLinks:
    """Calling one gives the texts with `separator` in the place of each link."""

    separator: bytes

    def __call__(self, texts: Texts) -> Texts:
        edits = room_for_edits(texts, self.separator)
        return edited(texts, edits, _drop_links(texts.pointers, edits))

    def trails(self, texts: Strings) -> list[Trail]:
        """The same edit, with the way back from it. There is none if nothing changes."""
        return trails_of(texts, self.separator, _drop_links)
