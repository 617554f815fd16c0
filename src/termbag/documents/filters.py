"""Leaving out the rows that fail `where`, before anything is counted."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.wording import listing, plural
from termbag.documents.chunks import (
    Chunk,
    ColumnKey,
    Role,
    Values,
    Wanted,
    take_values,
    values_as_list,
)
from termbag.documents.conditions import Condition, Judge, Where, conditions_of
from termbag.documents.documents import (
    Documents,
    chunks_of,
    labelled_by,
    may_have_columns,
    may_have_labels,
    numbering_of,
)
from termbag.documents.metadata import Metadata
from termbag.documents.references import Cells, key_among, no_column_error, wanted_with
from termbag.errors import DataError, TermbagWarning
from termbag.tables.columns import to_list

_EXAMPLES = 12


@dataclass
class _Findings:
    """What one condition met in its column."""

    has_column: bool = False
    matches: int = 0
    examples: dict[str, None] = field(default_factory=dict)
    extremes: list[Any] = field(default_factory=list)  # of its numbers or dates
    unreadable: int = 0  # rows that are not blank, and hold no number or date
    unreadable_example: Any = None
    kinds: set[str] = field(default_factory=set)  # what its cells were read as
    conventions: set[str] = field(default_factory=set)

    def add(self, other: "_Findings") -> None:
        self.has_column |= other.has_column
        self.matches += other.matches
        if len(self.examples) <= _EXAMPLES:
            self.examples |= other.examples
        values = self.extremes + other.extremes
        if len(set(map(type, values))) == 1:
            self.extremes = [min(values), max(values)]
        self.unreadable += other.unreadable
        self.unreadable_example = self.unreadable_example or other.unreadable_example
        self.kinds |= other.kinds
        self.conventions |= other.conventions

    def contents(self) -> str:
        if self.extremes:
            least, most = (str(value).removesuffix(" 00:00:00") for value in self.extremes)
            return f"runs from {least} to {most}"
        if not self.examples:
            return "is blank"
        more = " and more" if len(self.examples) > _EXAMPLES else ""
        return f"holds {listing(sorted(self.examples)[:_EXAMPLES], _EXAMPLES)}{more}"


@dataclass
class Tally:
    """What a filter saw and kept. Those of the parts of an input add up."""

    seen: int = 0
    kept: int = 0
    findings: dict[str, _Findings] = field(default_factory=dict)  # by the written condition
    keys: dict[ColumnKey, None] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.seen += other.seen
        self.kept += other.kept
        self.keys |= other.keys
        for written, findings in other.findings.items():
            self.findings.setdefault(written, _Findings()).add(findings)

    @property
    def is_consistent(self) -> bool:
        """Whether the parts that were added up read each column's numbers or dates alike."""
        all_findings = self.findings.values()
        return all(len(each.kinds) < 2 and len(each.conventions) < 2 for each in all_findings)

    def __str__(self) -> str:
        return f"kept {self.kept:,} of {plural(self.seen, 'row')}"

    def check(self, conditions: Iterable[Condition]) -> None:
        """After the whole input: refuse a filter that kept nothing, and show what there is."""
        if not self.seen:
            return
        for condition in conditions:
            findings = self.findings[condition.written]
            column = condition.reference.column
            if not findings.has_column:
                raise no_column_error(column, self.keys)
            if not findings.matches:
                raise DataError(
                    f"No row has {condition.written!r}. The column {column!r} "
                    f"{findings.contents()}."
                )
            if findings.unreadable and condition.sign not in ("=", "!="):
                warnings.warn(
                    f"{condition.written!r} left out {plural(findings.unreadable, 'row')} that it "
                    f"cannot compare, such as {findings.unreadable_example!r:.60}.",
                    TermbagWarning,
                    stacklevel=2,
                )
        if not self.kept:
            each = (f"{found.matches:,} for {text!r}" for text, found in self.findings.items())
            raise DataError(
                f"No row meets all the conditions at once. Alone they keep {', '.join(each)}."
            )


class _TestedColumn(NamedTuple):
    """One condition's column in one chunk."""

    has_column: bool
    cells: Cells
    readings: list[tuple[Any, Any]] | None


class Filter:
    """One pass of some conditions over an input."""

    def __init__(self, conditions: Iterable[Condition], tally: Tally, start: int = 0) -> None:
        self._start = start  # the first document's position, if this is part of an input
        self._judges = [Judge(condition) for condition in conditions]
        self._tally = tally

    def wanted(self, wanted: Wanted) -> Wanted:
        """The columns to read, if these are to be handed on."""
        return wanted_with(wanted, (judge.condition.reference.column for judge in self._judges))

    def chunks(self, chunks: Iterable[Chunk], wanted: Wanted) -> Iterator[Chunk]:
        """Chunks wait while it is in doubt how a column is written: a later cell may tell."""
        if not self._judges:
            yield from chunks
            return
        waiting: list[tuple[Chunk, list[_TestedColumn]]] = []
        for chunk in chunks:
            waiting.append((chunk, self._learn(chunk.columns, len(chunk.batch))))
            if not any(judge.notation and judge.notation.is_in_doubt for judge in self._judges):
                yield from self._release(waiting, wanted)
                waiting = []
        yield from self._release(waiting, wanted)

    def rows(self, columns: Mapping[ColumnKey, Values], count: int) -> Int64s:
        """The rows to keep, of columns that are whole already."""
        return self._judge(self._learn(columns, count), count)

    def _learn(self, columns: Mapping[ColumnKey, Values], count: int) -> list[_TestedColumn]:
        self._tally.keys |= dict.fromkeys(columns)
        all_learned = []
        for judge in self._judges:
            key = key_among(judge.condition.reference.column, columns)
            cells = Cells.of([None] * count if key is None else values_as_list(columns[key]))
            all_learned.append(_TestedColumn(key is not None, cells, judge.learn(cells)))
        return all_learned

    def _judge(self, all_learned: list[_TestedColumn], count: int) -> Int64s:
        tally = Tally(seen=count)
        is_kept = np.ones(count, bool)
        for judge, learned in zip(self._judges, all_learned, strict=True):
            verdicts, tally.findings[judge.condition.written] = _apply(judge, learned)
            is_kept &= verdicts
        tally.kept = int(np.count_nonzero(is_kept))
        self._tally.add(tally)
        return np.flatnonzero(is_kept)

    def _release(
        self, waiting: list[tuple[Chunk, list[_TestedColumn]]], wanted: Wanted
    ) -> Iterator[Chunk]:
        for chunk, all_learned in waiting:
            first = self._start + self._tally.seen
            rows = self._judge(all_learned, len(chunk.batch))
            if len(rows):
                yield _rows_of(chunk, rows, first, wanted)


def _apply(judge: Judge, learned: _TestedColumn) -> tuple[np.ndarray, _Findings]:
    has_column, cells, readings = learned
    values = judge.values(cells, readings)
    verdicts = judge.verdicts(cells, values)
    readable = [value for value in values if value is not None]
    unreadable = [number for number, value in enumerate(values) if value is None]
    notation = judge.notation
    return verdicts, _Findings(
        has_column=has_column,
        matches=int(np.count_nonzero(verdicts)),
        examples=dict.fromkeys(map(str, cells.distinct[: _EXAMPLES + 1])),
        extremes=[min(readable), max(readable)] if readable else [],
        unreadable=int(np.count_nonzero(np.isin(cells.numbers, unreadable))),
        unreadable_example=cells.distinct[unreadable[0]] if unreadable else None,
        kinds={notation.kind.noun} if notation else set(),
        conventions={notation.settled} if notation and notation.settled else set(),
    )


def _rows_of(chunk: Chunk, rows: np.ndarray, first: int, wanted: Wanted) -> Chunk:
    columns: dict[ColumnKey, Any] = {Role.POSITION: first + rows}
    for key, values in chunk.columns.items():
        if isinstance(key, Role) or wanted == "all" or key in wanted:
            columns[key] = take_values(values, rows.tolist())
    return Chunk(chunk.batch.take(rows), columns)


class _Filtered(Documents):
    """The documents that meet some conditions, under the ids that they had among all."""

    def __init__(self, documents: Documents, conditions: tuple[Condition, ...]) -> None:
        self._documents = documents
        self._conditions = conditions
        self._may_have_labels = may_have_labels(documents)
        self._numbering = numbering_of(documents)

    def _may_have_columns(self) -> bool:
        return may_have_columns(self._documents)

    def _with_label_column(self, column: str) -> Documents:
        return _Filtered(labelled_by(self._documents, column), self._conditions)

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        tally = Tally()
        row_filter = Filter(self._conditions, tally)
        yield from row_filter.chunks(chunks_of(self._documents, row_filter.wanted(wanted)), wanted)
        tally.check(self._conditions)


def filtered(documents: Documents, where: Where) -> Documents:
    return documents if where is None else _Filtered(documents, conditions_of(where))


def rows_meeting(where: Where, metadata: Metadata) -> Int64s:
    """The same test on documents that were read already."""
    conditions = conditions_of(where)
    tally = Tally(keys=dict.fromkeys(metadata.column_keys()))
    keys = {key_among(each.reference.column, tally.keys) for each in conditions}
    columns = {key: metadata.column(key) for key in keys if key is not None}
    lists = {key: to_list(column) for key, column in columns.items() if column is not None}
    rows = Filter(conditions, tally).rows(lists, metadata.count)
    tally.check(conditions)
    return rows
