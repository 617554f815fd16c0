"""Leaving out the rows that fail `where`, before anything is counted."""

import warnings
from collections import Counter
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
    resolved,
    take_values,
    values_as_list,
)
from termbag.documents.conditions import (
    Clause,
    Condition,
    Where,
    clauses_of,
    columns_in,
    conditions_in,
)
from termbag.documents.documents import (
    Documents,
    chunks_of,
    has_unused_id_column,
    labelled_by,
    may_have_columns,
    may_have_labels,
    numbering_of,
)
from termbag.documents.judging import Judge
from termbag.documents.metadata import Metadata
from termbag.documents.references import Cells, key_among, no_column_error, quoted, wanted_with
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
    other_case: str | None = None  # a cell that `!=` lets through only because of its case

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
        self.other_case = self.other_case or other.other_case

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
    matches: Counter[str] = field(default_factory=Counter)  # by the written clause
    keys: dict[ColumnKey, None] = field(default_factory=dict)

    def add(self, other: "Tally") -> None:
        self.seen += other.seen
        self.kept += other.kept
        self.matches.update(other.matches)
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

    def check(self, clauses: tuple[Clause, ...], fate: str = "left out {}") -> None:
        """After the whole input: refuse a filter that kept nothing, and show what there is.

        `fate` says what became of the rows that could not be compared.
        """
        if not self.seen:
            return
        for condition in conditions_in(clauses):
            if not self.findings[condition.written].has_column:
                raise no_column_error(condition.reference.column, self.keys)
        for clause in clauses:
            if not self.matches[clause.written]:
                contents = dict.fromkeys(map(self._about_column, clause.conditions))
                raise DataError(f"No row has {clause.written!r}. {' '.join(contents)}")
            for condition in clause.conditions:
                self._check_condition(condition, fate)
        if not self.kept:
            each = (f"{count:,} for {written!r}" for written, count in self.matches.items())
            raise DataError(
                f"No row meets all the conditions at once. Alone they keep {', '.join(each)}."
            )

    def _about_column(self, condition: Condition) -> str:
        contents = self.findings[condition.written].contents()
        return f"The column {condition.reference.column!r} {contents}."

    def _check_condition(self, condition: Condition, fate: str) -> None:
        written = condition.written
        findings = self.findings[written]
        if not findings.matches:
            _warn(f"No row has {written!r}. {self._about_column(condition)}")
        elif condition.excluded_text and findings.matches == self.seen:
            if findings.other_case:
                raise DataError(
                    f"{written!r} leaves out no row, because case counts. Write "
                    f"{findings.other_case!r}, as the column does."
                )
            _warn(f"{written!r} leaves out no row. {self._about_column(condition)}")
        elif findings.unreadable and condition.sign not in ("=", "!="):
            rows = f"{plural(findings.unreadable, 'row')} that it cannot compare"
            example = quoted(findings.unreadable_example)
            _warn(f"{written!r} {fate.format(rows)}, such as {example}.")


def _warn(message: str) -> None:
    warnings.warn(message, TermbagWarning, stacklevel=3)


class Verdicts(NamedTuple):
    """For each row, whether it meets a test, and whether its cells could tell."""

    meets: np.ndarray
    is_known: np.ndarray


def _any_of(parts: list[Verdicts]) -> Verdicts:
    meets = np.any([part.meets for part in parts], axis=0)
    surely_meets = np.any([part.meets & part.is_known for part in parts], axis=0)
    return Verdicts(meets, surely_meets | np.all([part.is_known for part in parts], axis=0))


def _all_of(parts: list[Verdicts]) -> Verdicts:
    fails, is_known = _any_of([Verdicts(~part.meets, part.is_known) for part in parts])
    return Verdicts(~fails, is_known)


class _TestedColumn(NamedTuple):
    """One condition's column in one chunk."""

    has_column: bool
    cells: Cells
    readings: list[tuple[Any, Any]] | None


class Filter:
    """One pass of some conditions over an input."""

    def __init__(self, clauses: tuple[Clause, ...], tally: Tally, start: int = 0) -> None:
        self._start = start  # the first document's position, if this is part of an input
        self._clauses = clauses
        self._judges = list(map(Judge, conditions_in(clauses)))
        self._tally = tally

    def wanted(self, wanted: Wanted) -> Wanted:
        """The columns to read, if these are to be handed on."""
        return wanted_with(wanted, columns_in(self._clauses))

    def chunks(self, chunks: Iterable[Chunk], wanted: Wanted) -> Iterator[Chunk]:
        """Chunks wait while it is in doubt how a column is written: a later cell may tell."""
        if not self._judges:
            yield from chunks
            return
        waiting: list[tuple[Chunk, list[_TestedColumn]]] = []
        for chunk in chunks:
            waiting.append((chunk, self._learn(chunk.columns, len(chunk.batch))))
            if not any(judge.is_in_doubt for judge in self._judges):
                yield from self._release(waiting, wanted)
                waiting = []
        yield from self._release(waiting, wanted)

    def verdicts(self, columns: Mapping[ColumnKey, Values], count: int) -> Verdicts:
        """Those on columns that are whole already."""
        return self._judge(self._learn(columns, count), count)

    def _learn(self, columns: Mapping[ColumnKey, Values], count: int) -> list[_TestedColumn]:
        self._tally.keys |= dict.fromkeys(columns)
        all_learned = []
        for judge in self._judges:
            key = key_among(judge.condition.reference.column, columns)
            cells = Cells.of([None] * count if key is None else values_as_list(columns[key]))
            all_learned.append(_TestedColumn(key is not None, cells, judge.learn(cells)))
        return all_learned

    def _judge(self, all_learned: list[_TestedColumn], count: int) -> Verdicts:
        tally = Tally(seen=count)
        by_condition = []
        for judge, learned in zip(self._judges, all_learned, strict=True):
            verdicts, tally.findings[judge.condition.written] = _apply(judge, learned)
            by_condition.append(verdicts)
        in_turn = iter(by_condition)
        by_clause = []
        for clause in self._clauses:
            by_clause.append(_any_of([next(in_turn) for _ in clause.conditions]))
            tally.matches[clause.written] = int(np.count_nonzero(by_clause[-1].meets))
        verdicts = _all_of(by_clause)
        tally.kept = int(np.count_nonzero(verdicts.meets))
        self._tally.add(tally)
        return verdicts

    def _release(
        self, waiting: list[tuple[Chunk, list[_TestedColumn]]], wanted: Wanted
    ) -> Iterator[Chunk]:
        for chunk, all_learned in waiting:
            first = self._start + self._tally.seen
            rows = np.flatnonzero(self._judge(all_learned, len(chunk.batch)).meets)
            if len(rows):
                yield _rows_of(chunk, rows, first, wanted)


def _apply(judge: Judge, learned: _TestedColumn) -> tuple[Verdicts, _Findings]:
    has_column, cells, readings = learned
    values = judge.values(cells, readings)
    verdicts = judge.verdicts(cells, values)
    readable = [value for value in values if value is not None]
    unreadable = [number for number, value in enumerate(values) if value is None]
    is_unreadable = np.isin(cells.numbers, unreadable)
    notation = judge.notation
    is_known = (cells.numbers >= 0) | (None in judge.condition.values)
    if notation:
        is_known &= ~is_unreadable
    return Verdicts(verdicts, is_known), _Findings(
        has_column=has_column,
        matches=int(np.count_nonzero(verdicts)),
        examples=dict.fromkeys(map(str, cells.distinct[: _EXAMPLES + 1])),
        extremes=[min(readable), max(readable)] if readable else [],
        unreadable=int(np.count_nonzero(is_unreadable)),
        unreadable_example=cells.distinct[unreadable[0]] if unreadable else None,
        kinds={notation.kind.noun} if notation else set(),
        conventions={notation.settled} if notation and notation.settled else set(),
        other_case=_in_any_case(judge.condition.excluded_text, cells),
    )


def _in_any_case(text: str | None, cells: Cells) -> str | None:
    if text is None:
        return None
    folded = text.casefold()
    texts = (cell for cell in cells.distinct if isinstance(cell, str))
    return next((cell for cell in texts if cell.casefold() == folded), None)


def _rows_of(chunk: Chunk, rows: np.ndarray, first: int, wanted: Wanted) -> Chunk:
    columns: dict[ColumnKey, Any] = {Role.POSITION: first + rows}
    names = chunk.columns if wanted == "all" else resolved(wanted, chunk.columns.__contains__)
    for key, values in chunk.columns.items():
        if isinstance(key, Role) or key in names:
            columns[key] = take_values(values, rows.tolist())
    return Chunk(chunk.batch.take(rows), columns)


class _Filtered(Documents):
    """The documents that meet some conditions, under the ids that they had among all."""

    def __init__(self, documents: Documents, clauses: tuple[Clause, ...]) -> None:
        self._documents = documents
        self._clauses = clauses
        self._may_have_labels = may_have_labels(documents)
        self._numbering = numbering_of(documents)
        self._has_unused_id_column = has_unused_id_column(documents)

    def _may_have_columns(self) -> bool:
        return may_have_columns(self._documents)

    def _with_label_column(self, column: str) -> Documents:
        return _Filtered(labelled_by(self._documents, column), self._clauses)

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        tally = Tally()
        row_filter = Filter(self._clauses, tally)
        yield from row_filter.chunks(chunks_of(self._documents, row_filter.wanted(wanted)), wanted)
        tally.check(self._clauses)


def filtered(documents: Documents, where: Where) -> Documents:
    return documents if where is None else _Filtered(documents, clauses_of(where))


def judged(clauses: tuple[Clause, ...], metadata: Metadata) -> tuple[Verdicts, Tally]:
    """The same test on documents that were read already."""
    tally = Tally(keys=dict.fromkeys(metadata.column_keys()))
    keys = {key_among(name, tally.keys) for name in columns_in(clauses)}
    columns = {key: metadata.column(key) for key in keys if key is not None}
    lists = {key: to_list(column) for key, column in columns.items() if column is not None}
    return Filter(clauses, tally).verdicts(lists, metadata.count), tally


def rows_meeting(where: Where, metadata: Metadata) -> Int64s:
    clauses = clauses_of(where)
    if not clauses:
        return np.arange(metadata.count)
    verdicts, tally = judged(clauses, metadata)
    tally.check(clauses)
    return np.flatnonzero(verdicts.meets)
