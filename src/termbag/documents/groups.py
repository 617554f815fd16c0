"""`by`: from some columns, or a group for each text, to each document's group."""

import contextlib
import functools
import re
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.wording import listing, plural
from termbag.documents.chunks import ColumnKey, Formula, Role, classes_of, resolved
from termbag.documents.conditions import Where, clauses_of, columns_in, conditions_in, opposite_of
from termbag.documents.documents import Documents, may_have_columns
from termbag.documents.file_names import warn_of_file_names
from termbag.documents.filters import filtered, judged
from termbag.documents.joining import column_of
from termbag.documents.joints import SIGN
from termbag.documents.labels import refuse_label_lists
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Metadata
from termbag.documents.references import BLANK, Cells, Reference, as_text, column_named, key_among
from termbag.errors import DataError, SettingError, TermbagWarning
from termbag.notation.columns import DATES, NUMBERS, Notation, read_wholly
from termbag.notation.dates import PERIODS
from termbag.tables.columns import Column, pick, to_list

By: TypeAlias = str | Iterable[Any] | None

_MOST_COLUMNS = 8  # a longer list holds a group for each text


class Groups(NamedTuple):
    """The groups in order, and each document's code: its group's position among them."""

    names: list[Any]
    codes: Int64s
    parts: dict[str, list[Any]]  # if several columns make a group, its value in each

    def column(self, rows: Int64s) -> Column:
        """The names of the groups with these codes."""
        return pick(column_of(self.names), rows)

    def part_columns(self, rows: Int64s) -> dict[str, Column]:
        """Their values in each column, if several columns make a group."""
        return {name: pick(column_of(values), rows) for name, values in self.parts.items()}


class Grouping(NamedTuple):
    """What `by` asks for: the columns to read, or else a group for each text."""

    columns: tuple[str, ...] = ()
    given: Iterable[Any] | None = None
    is_listed: bool = False

    @classmethod
    def of(cls, by: By) -> "Grouping":
        if isinstance(by, Grouping):
            return by
        if isinstance(by, str):
            return cls((by,))
        if isinstance(by, list | tuple) and _may_name_columns(by):
            return cls(tuple(by), is_listed=True)
        return cls(given=by)

    def lists_groups(self, metadata: Metadata) -> bool:
        """Whether what might have named columns names none, and has a group for each document."""
        is_known = self.names_any(metadata.column_keys())
        return self.is_listed and not is_known and len(self.columns) == metadata.count

    def names_any(self, keys: list[ColumnKey]) -> bool:
        """Whether it names one of these columns, by itself or in a condition."""
        names = list(self.wanted)
        with contextlib.suppress(SettingError):  # what looked like a condition may be a group
            names += resolved(self.wanted, lambda name: key_among(name, keys))
        return any(key_among(name, keys) for name in names)

    @property
    def wanted(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_wanted_name, self.columns)))

    def groups(self, metadata: Metadata) -> Groups:
        """Given groups must be the metadata's labels by now, as they are when nothing is asked."""
        if not self.columns:
            labels = _labels_of(metadata)
            if self.given is not None:
                refuse_label_lists(labels)
            return _one_way(labels, Reference("label"))
        if self.lists_groups(metadata):
            return _one_way(list(self.columns), Reference("label"))
        ways = {text: _by_name(metadata, text) for text in self.columns}
        return _crossed(ways) if len(ways) > 1 else ways[self.columns[0]]


def grouped_documents(
    texts: TextInput, ids: Iterable[Any] | None, by: By, where: Where
) -> tuple[Documents, Grouping]:
    """The documents to read. Given groups become their labels before any row is left out."""
    grouping = Grouping.of(by)
    warn_of_file_names(texts)
    documents = as_documents(texts, ids, grouping.given)
    names_role = grouping.names_any(list(Role))
    if grouping.is_listed and not names_role and not may_have_columns(documents):
        return filtered(as_documents(documents, labels=by), where), Grouping(given=by)
    return filtered(documents, where), grouping


def grouped_metadata(metadata: Metadata, by: By) -> tuple[Metadata, Grouping]:
    """The same for documents that were read already."""
    grouping = Grouping.of(by)
    if grouping.lists_groups(metadata):
        grouping = Grouping(given=by)
    return metadata.with_given(Role.LABEL, grouping.given), grouping


def _may_name_columns(by: list[Any] | tuple[Any, ...]) -> bool:
    are_names = 0 < len(by) <= _MOST_COLUMNS and all(isinstance(name, str) for name in by)
    return are_names and len(set(by)) == len(by)


def _labels_of(metadata: Metadata) -> list[Any]:
    column = metadata.column(Role.LABEL)
    if column is None:
        raise DataError(
            "The documents have no labels. Give a group for each, name a column, or put the files "
            "in a subfolder for each label."
        )
    return to_list(column)


def _wanted_name(text: str) -> str:
    column = Reference.parse(text).column
    if not re.search(SIGN, text):
        return column
    formula = Formula(column)
    formula.operands = functools.partial(_tested_columns, text)
    return formula


def _tested_columns(written: str) -> list[str]:
    return columns_in(clauses_of(written))


def _by_name(metadata: Metadata, text: str) -> Groups:
    """By the column of this name, or else by the condition that it spells."""
    name = _wanted_name(text)
    if isinstance(name, Formula) and key_among(name, metadata.column_keys()) is None:
        return _by_condition(metadata, text.strip())
    return _one_way(to_list(column_named(metadata, name)), Reference.parse(text))


def _by_condition(metadata: Metadata, written: str) -> Groups:
    """The rows that meet it, those that do not, and those whose cells cannot tell."""
    clauses = clauses_of(written)
    (meets, is_known), tally = judged(clauses, metadata)
    tally.check(clauses, f"gives {BLANK} for {{}}")
    first, *others = conditions_in(clauses)
    names = [written, f"not ({written})" if others else opposite_of(first), BLANK]
    all_codes = np.where(is_known, ~meets, names.index(BLANK))
    used, codes = np.unique(all_codes, return_inverse=True)
    return Groups([names[code] for code in used], codes, {})


def _one_way(values: list[Any], reference: Reference) -> Groups:
    cells = Cells.of(values)
    if reference.period:
        periods = Cells.of(_periods(cells, reference, reference.period))
        cells = Cells(periods.distinct, np.append(periods.numbers, -1)[cells.numbers])
    order = _order(cells.distinct, reference.convention)
    names = [cells.distinct[number] for number in order]
    codes = np.full(len(names) + 1, len(names), np.int64)  # the last is that of a blank
    codes[order] = np.arange(len(names))
    if (cells.numbers < 0).any():
        if BLANK in names:
            codes[-1] = names.index(BLANK)
        else:
            names.append(BLANK)
    return Groups(names, codes[cells.numbers], {})


def _periods(cells: Cells, reference: Reference, period: str) -> list[str | None]:
    notation = Notation(DATES, reference.column, reference.convention)
    moments = notation.choose(notation.learn(cells.distinct))
    undated = [number for number, moment in enumerate(moments) if moment is None]
    examples = listing([str(cells.distinct[number]) for number in undated[:3]])
    if undated and len(undated) == len(moments):
        raise DataError(
            f"The column {reference.column!r} has no dates to take the {period} of: it holds "
            f"{examples}. Write them as 2026-03-31, or drop ':{period}'."
        )
    if undated:
        rows = int(np.count_nonzero(np.isin(cells.numbers, undated)))
        warnings.warn(
            f"The column {reference.column!r} has no date in {plural(rows, 'row')}, such as "
            f"{examples}. Their {period} is {BLANK}.",
            TermbagWarning,
            stacklevel=2,
        )
    return [moment and PERIODS[period](moment) for moment in moments]


def _order(cells: list[Any], convention: str | None) -> list[int]:
    """As numbers or as dates if all are such, and otherwise as classes are."""
    keys = read_wholly(cells, NUMBERS, convention) or read_wholly(cells, DATES, convention)
    if keys is None:
        numbers = {cell: number for number, cell in enumerate(cells)}
        return [numbers[cell] for cell in classes_of(cells)]
    return sorted(range(len(cells)), key=keys.__getitem__)


def _crossed(ways: dict[str, Groups]) -> Groups:
    """A group for each combination that occurs."""
    all_codes = np.column_stack([way.codes for way in ways.values()])
    combinations, codes = np.unique(all_codes, axis=0, return_inverse=True)
    parts = {
        name: [way.names[code] for code in way_codes]
        for (name, way), way_codes in zip(ways.items(), combinations.T, strict=True)
    }
    names = [", ".join(map(as_text, values)) for values in zip(*parts.values(), strict=True)]
    return Groups(names, codes.ravel(), parts)
