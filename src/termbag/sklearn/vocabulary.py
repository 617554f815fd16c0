"""Columns from a `vocabulary_` that the user has seen, and so may have edited."""

import functools
from typing import Any

import numpy as np

from termbag.base.arrays import Int32s
from termbag.counting.columns import Vocabulary
from termbag.counting.matrices import BadIndexError
from termbag.strings.packed import Strings

_ABSENT = object()


def packed(vocabulary: Any) -> Vocabulary | None:
    """The terms in the order of their columns, if a plain dict numbers some strings from 0."""
    if type(vocabulary) is not dict or set(map(type, vocabulary)) != {str}:
        return None
    if set(vocabulary.values()) != set(range(len(vocabulary))):
        return None
    return Vocabulary(Strings.of(sorted(vocabulary, key=vocabulary.__getitem__)))


class DictColumns:
    """Serves one call. As in scikit-learn, a bad entry matters only if a document has its term."""

    def __init__(self, vocabulary: dict[Any, Any]) -> None:
        self._vocabulary = vocabulary
        self._terms_asked = 0
        self._columns_given: list[int] = []

    @property
    def width(self) -> int:
        """Read after the last `find` and before any row is made, so it checks the columns."""
        width = len(self._vocabulary)
        for column in self._columns_given:
            if not 0 <= column < width:
                raise BadIndexError(
                    f"vocabulary_ gives a term the column {column:,}, but has {width:,} entries. "
                    f"Number them from 0 to {width - 1:,}."
                )
        return width

    def find(self, terms: Strings) -> Int32s:
        self._terms_asked += len(terms)
        if self._terms_asked > len(self._vocabulary) // 4 and self._packed is not None:
            return self._find_packed(terms, *self._packed)
        columns = []
        for term in terms.to_list():
            column = self._vocabulary.get(term, _ABSENT)
            if column is _ABSENT:
                columns.append(-1)
            else:
                column = int(column)
                columns.append(column)
                self._columns_given.append(column)
        return np.fromiter(columns, np.int32, len(columns))

    def _find_packed(self, terms: Strings, known: Vocabulary, columns: Int32s) -> Int32s:
        found: Int32s = columns[known.find(terms)]
        if (highest := int(found.max(initial=-1))) >= 0:
            self._columns_given.append(highest)
        return found

    @functools.cached_property
    def _packed(self) -> tuple[Vocabulary, Int32s] | None:
        """The same map with no Python in it, which pays once many terms are asked about.

        The columns end in -1, for an unknown term. A map with an odd entry is not packed.
        """
        entries = self._vocabulary.copy()  # another thread may be editing it
        try:
            terms = Strings.of(entries)
            columns = np.fromiter([*entries.values(), -1], np.int32, len(entries) + 1)
        except (TypeError, ValueError, OverflowError):
            return None
        if columns[:-1].min(initial=0) < 0:
            return None
        return Vocabulary(terms), columns
