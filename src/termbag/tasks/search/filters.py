"""`where` and `among`: which of an index's documents a search may find."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np

from termbag.base.arrays import Bytes
from termbag.documents.arrow import is_table
from termbag.documents.column_index import REMEMBERED_FILTERS
from termbag.documents.conditions import Condition, Judge, Rule, Where, conditions_of
from termbag.documents.given import given_values
from termbag.documents.ids import as_integers, one_or_several
from termbag.documents.joining import column_of
from termbag.documents.references import Cells
from termbag.errors import InputTypeError
from termbag.notation.columns import Kind
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, as_text
from termbag.tasks.search.kept_columns import kept_name
from termbag.tasks.search.segments import Segment

_NO_ROWS = np.zeros(0, np.int64)


class Filterable(Protocol):
    """One segment's values under one name, ready for conditions, as in a `ColumnIndex`."""

    def witnesses(self, kind: Kind, live: Bytes) -> list[Any]: ...

    def flags(self, rule: Rule, convention: int) -> Bytes: ...


def remembering(
    segments: tuple[Segment, ...], names: list[str], keeps_all: bool
) -> Callable[[Where], Bytes | None]:
    """A function from `where` to flags for the documents. It keeps its latest answers."""

    @functools.lru_cache(REMEMBERED_FILTERS)
    def meeting_all(where: str | tuple[Condition, ...]) -> Bytes | None:
        conditions = conditions_of(where) if isinstance(where, str) else where
        if keeps_all and not segments:  # any column may yet come
            return None
        keys = [kept_name(each.reference.column, names) for each in conditions]
        if not segments or not conditions:
            return None
        return functools.reduce(np.bitwise_and, map(meeting_one, conditions, keys))

    def meeting_one(condition: Condition, key: str) -> Bytes:
        indexes = [each.columns.index_of(key, each.ids, each.content.texts) for each in segments]
        return meeting(condition, segments, indexes)

    def flags_for(where: Where) -> Bytes | None:
        if isinstance(where, str):
            return meeting_all(where)
        return meeting_all(tuple(condition.hashable() for condition in conditions_of(where)))

    return flags_for


def meeting(
    condition: Condition, segments: tuple[Segment, ...], indexes: Sequence[Filterable]
) -> Bytes:
    """The live rows of all the segments settle together how the column is written."""
    judge = Judge(condition)
    for bound in condition.bounds:
        if judge.notation is None:
            for index, segment in zip(indexes, segments, strict=True):
                judge.learn(Cells(index.witnesses(bound.kind, segment.live), _NO_ROWS))
    convention = judge.notation.convention() if judge.notation else 0
    return np.concatenate([index.flags(judge.rule, convention) for index in indexes])


def ids_among(among: Any, holds: Callable[[Column], Any]) -> Column:
    """The ids that `among` gives. A tuple is several, unless the index `holds` it as one."""
    if is_table(among):
        raise InputTypeError("among takes ids, not a table. Give one column, such as hits['id'].")
    if isinstance(among, str | bytes | bytearray) or not isinstance(among, Iterable):
        return column_of(one_or_several(among))
    if isinstance(among, tuple) and holds(one := column_of(one_or_several(among)))[0]:
        return one
    if isinstance(among, list | set) and set(map(type, among)) in ({int}, {str}):
        return column_of(list(among))
    values = given_values(among, "ids")
    ids = values if isinstance(values, np.ndarray) else column_of(values)
    if isinstance(ids, np.ndarray) and ids.dtype.kind == "b":
        raise InputTypeError("among takes ids, not a mask. Give the ids, such as ids[mask].")
    return ids


def quickest_to_find(ids: Column, segments: tuple[Segment, ...], are_numbers_text: bool) -> Column:
    """Whole numbers are found sooner in order, or among the ids of files, as their text."""
    if (integers := as_integers(ids)) is None:
        return ids
    if are_numbers_text and all(isinstance(segment.ids, Strings) for segment in segments):
        return as_text(integers)
    return np.sort(integers)
