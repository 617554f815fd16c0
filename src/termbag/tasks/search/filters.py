"""`where` and `among`: which of an index's documents a search may find."""

import functools
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from termbag.base.arrays import Bytes
from termbag.documents.arrow import is_table
from termbag.documents.column_index import REMEMBERED_FILTERS, ColumnIndex
from termbag.documents.conditions import (
    Clause,
    Condition,
    Rule,
    Where,
    clauses_of,
    columns_in,
    conditions_in,
    one_of,
)
from termbag.documents.given import given_values
from termbag.documents.ids import as_integers, one_or_several
from termbag.documents.joining import column_of
from termbag.documents.judging import Judge
from termbag.documents.references import Cells
from termbag.errors import InputTypeError, TermbagWarning
from termbag.notation.columns import Kind
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, as_text
from termbag.tasks.search.collection import Collection
from termbag.tasks.search.kept_columns import kept_name
from termbag.tasks.search.segments import Segment

_NO_ROWS = np.zeros(0, np.int64)


class Filterable(Protocol):
    """One segment's values under one name, ready for conditions, as in a `ColumnIndex`."""

    def witnesses(self, kind: Kind, live: Bytes) -> list[Any]: ...

    def flags(self, rule: Rule, convention: int) -> Bytes: ...


class _Passing(NamedTuple):
    """Flags for the documents that meet `where`, and for those that slip past a `!=` by case."""

    flags: Bytes
    by_case: dict[str, Bytes]  # by the written condition


def remembering(
    segments: tuple[Segment, ...], names: list[str], keeps_all: bool
) -> Callable[[Where, Bytes | None], Bytes | None]:
    """A function from `where`, and any flags of `among`, to flags. It keeps its latest answers."""

    @functools.lru_cache(REMEMBERED_FILTERS)
    def meeting_all(where: str | tuple[Clause, ...]) -> _Passing | None:
        clauses = clauses_of(where) if isinstance(where, str) else where
        if keeps_all and not segments:  # any column may yet come
            return None
        keys = {column: kept_name(column, names) for column in columns_in(clauses)}
        if not segments or not clauses:
            return None
        indexes = {column: _indexes_of(segments, key) for column, key in keys.items()}
        flags = meeting_clauses(clauses, segments, indexes)
        return _Passing(flags, _in_other_case(clauses, segments, indexes))

    def flags_for(where: Where, listed: Bytes | None) -> Bytes | None:
        if isinstance(where, str):
            passing = meeting_all(where)
        else:
            passing = meeting_all(tuple(clause.hashable() for clause in clauses_of(where)))
        if passing is None:
            return listed
        allowed = passing.flags if listed is None else passing.flags & listed
        for written, flags in passing.by_case.items():
            if (flags & allowed).any():  # a hidden document must make no difference
                warnings.warn(
                    f"{written!r} keeps documents that have this value in another case. Write it "
                    "as the column does.",
                    TermbagWarning,
                    stacklevel=4,
                )
        return allowed

    return flags_for


def _in_other_case(
    clauses: Sequence[Clause], segments: tuple[Segment, ...], indexes: dict[str, list[ColumnIndex]]
) -> dict[str, Bytes]:
    found = {}
    for condition in conditions_in(clauses):
        column = condition.reference.column
        if (text := condition.excluded_text) is None:
            continue
        if cells := [cell for each in indexes[column] for cell in each.other_cases(text)]:
            flags = _meeting(one_of(column, cells), segments, indexes[column])
            found[condition.written] = flags & Collection(segments).live
    return found


def _indexes_of(segments: tuple[Segment, ...], key: str) -> list[ColumnIndex]:
    return [each.columns.index_of(key, each.ids, each.content.texts) for each in segments]


def meeting_clauses(
    clauses: Sequence[Clause],
    segments: tuple[Segment, ...],
    indexes: Mapping[str, Sequence[Filterable]],
) -> Bytes:
    """`indexes` has those of each column that the clauses name."""

    def meeting_any(clause: Clause) -> Bytes:
        flags = (
            _meeting(condition, segments, indexes[condition.reference.column])
            for condition in clause.conditions
        )
        return functools.reduce(np.bitwise_or, flags)

    return functools.reduce(np.bitwise_and, map(meeting_any, clauses))


def _meeting(
    condition: Condition, segments: tuple[Segment, ...], indexes: Sequence[Filterable]
) -> Bytes:
    """The live rows of all the segments settle together how the column is written."""
    judge = Judge(condition, is_private=True)  # other conditions may hide the cell at fault
    for bound in condition.bounds:
        if judge.notation is None:
            for index, segment in zip(indexes, segments, strict=True):
                judge.learn(Cells(index.witnesses(bound.kind, segment.live), _NO_ROWS))
    convention = judge.notation.convention() if judge.notation else 0
    rule = judge.rule()
    return np.concatenate([index.flags(rule, convention) for index in indexes])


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
