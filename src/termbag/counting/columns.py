"""Maps from terms to columns. Each is asked once about a distinct term, not once per token."""

from typing import Protocol

import numpy as np

from termbag.base.arrays import Int32s
from termbag.base.state import lazy
from termbag.kernels.intern import HashTable
from termbag.kernels.murmur import hash_columns
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings


class Columns(Protocol):
    """Says which column of a matrix a term belongs to."""

    @property
    def width(self) -> int: ...

    def find(self, terms: Strings) -> Int32s:
        """Each term's column, or -1. Threads call this at once."""


class Vocabulary:
    """Distinct terms, each standing for the column of its position."""

    def __init__(self, terms: Strings) -> None:
        self.terms = terms
        self.width = len(terms)

    def __reduce__(self) -> tuple[type, tuple[Strings]]:
        return type(self), (self.terms,)

    @lazy
    def _interner(self) -> Interner:
        return Interner.of(self.terms)

    def prepare(self) -> None:
        """Build the table now, and not at the first look-up."""
        _ = self._interner

    @property
    def table(self) -> HashTable:
        return self._interner.table

    def has_repeats(self) -> bool:
        return len(self._interner) < self.width

    def find(self, terms: Strings) -> Int32s:
        return self._interner.find(terms)


class HashedColumns:
    """scikit-learn's hashing trick. With `signed`, see `fill_rows` for the form of a column."""

    def __init__(self, width: int, signed: bool = False) -> None:
        self.width = width
        self.signed = signed

    def find(self, terms: Strings) -> Int32s:
        columns = np.empty(len(terms), np.int32)
        hash_columns(terms.data, terms.offsets, self.width, self.signed, columns)
        return columns

    def names(self, terms: Strings) -> Strings:
        """Each term as the number of its column."""
        return Strings.numerals(self.find(terms))
