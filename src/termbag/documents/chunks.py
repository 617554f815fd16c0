"""A chunk: some consecutive documents and their columns, as a reader hands them over."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from termbag.strings.batches import Batch

Label = str | None


class Role(enum.Enum):
    """The columns that mean something to termbag, whatever the input calls them."""

    ID = enum.auto()
    LABEL = enum.auto()
    POSITION = enum.auto()  # in the whole input, from 0; only once a filter has dropped rows


ColumnKey: TypeAlias = str | Role
# One value for each document: a list with None for a blank, a NumPy array or an Arrow array.
Values: TypeAlias = Any
# The input's other columns that a reading is to bring along. None is read unasked.
Wanted: TypeAlias = tuple[str, ...] | Literal["all"]


def classes_of(labels: Iterable[Label]) -> list[str]:
    """The distinct labels, sorted."""
    return sorted(filter(None, set(labels)))


class Chunk(NamedTuple):
    """A batch of texts and their columns. A wanted column has the name that it was asked by."""

    batch: Batch
    columns: Mapping[ColumnKey, Values] = {}

    @property
    def ids(self) -> Sequence[Any] | None:
        """A document without one is numbered."""
        return self.columns.get(Role.ID)

    @property
    def labels(self) -> Sequence[Any] | None:
        return self.columns.get(Role.LABEL)

    def with_column(self, key: ColumnKey, values: Values | None) -> "Chunk":
        return self if values is None else Chunk(self.batch, {**self.columns, key: values})


def take_values(values: Values, rows: Sequence[int]) -> Values:
    """The values in these rows, in the same kind of container."""
    return [values[row] for row in rows] if isinstance(values, list) else values.take(rows)


def values_as_list(values: Values) -> list[Any]:
    """The values as Python objects."""
    if isinstance(values, list):
        return values
    convert = getattr(values, "to_pylist", None) or values.tolist
    return list(convert())
