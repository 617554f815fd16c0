"""One field of many dicts, made ready for conditions. A field may hold a list of values."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from termbag.base.arrays import Bytes
from termbag.documents.column_index import ColumnIndex
from termbag.documents.conditions import Rule
from termbag.documents.nested import field
from termbag.documents.references import as_text
from termbag.notation.columns import Kind
from termbag.strings.ragged import running_total


def _items_of(value: Any) -> list[Any]:
    """At least one: an empty list is a blank."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return list(value) or [None]
    return [value]


def _as_cell(item: Any) -> Any:
    """Cells are told apart as a dict's keys are, so they must hash."""
    return item if isinstance(item, Hashable) else as_text(item)


class FieldIndex:
    """A list meets a condition if any of its items does, and meets `!=` if all do."""

    def __init__(self, records: Iterable[Mapping[Any, Any]], path: str) -> None:
        items = [_items_of(field(record, path)) for record in records]
        self._sizes = np.fromiter(map(len, items), np.int64, len(items))
        self._starts = running_total(self._sizes)[:-1]
        self._has_several = bool((self._sizes > 1).any())
        self._items = ColumnIndex([_as_cell(item) for each in items for item in each])

    def witnesses(self, kind: Kind, live: Bytes) -> list[Any]:
        if self._has_several and len(live):
            live = live.repeat(self._sizes)
        return self._items.witnesses(kind, live)

    def flags(self, rule: Rule, convention: int) -> Bytes:
        flags = self._items.flags(rule, convention)
        if not self._has_several:
            return flags
        combine = np.bitwise_and if rule.sign == "!=" else np.bitwise_or
        return combine.reduceat(flags, self._starts)
