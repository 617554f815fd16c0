"""Texts cut at blanks, so that a word is found again by reading little of its text."""

from typing import NamedTuple, Self

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.limits import LARGEST_TEXT
from termbag.kernels.concordance import cut_at_blanks
from termbag.kernels.texts import TextPointers
from termbag.strings.batches import Texts
from termbag.strings.packed import empty_pointers

WHOLE = LARGEST_TEXT  # as the least size of a piece, it keeps a text uncut


class Pieces(NamedTuple):
    """Text i is cut into `texts[firsts[i]:firsts[i + 1]]`. Nothing is copied."""

    texts: Texts
    firsts: Int64s

    @classmethod
    def of(cls, wholes: Texts, least: Int64s | int) -> Self:
        """`least` is the shortest that a text's pieces may be, other than its last."""
        least = np.full(len(wholes), least)
        pointers = empty_pointers(int((wholes.pointers.sizes // (least + 1)).sum()) + len(wholes))
        firsts = np.empty(len(wholes) + 1, np.int64)
        count = cut_at_blanks(wholes.pointers, least, pointers, firsts)
        return cls(Texts(pointers, 0, wholes.owner).between(0, count), firsts)

    def joined(self, firsts: Int64s, lasts: Int64s) -> Texts:
        """Runs of pieces, each within one text, with the blanks between them."""
        addresses, sizes, forms = self.texts.pointers
        run_sizes = addresses[lasts] + sizes[lasts] - addresses[firsts]
        pointers = TextPointers(addresses[firsts], run_sizes, forms[firsts])
        return Texts(pointers, int(run_sizes.sum()), self.texts.owner)
