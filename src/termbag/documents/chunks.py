"""A chunk: some consecutive documents and their columns, as a reader hands them over."""

import decimal
import enum
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from termbag.strings.batches import Batch

Label: TypeAlias = Any  # any hashable value, or None for a blank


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


class Formula(str):
    """A wanted name, such as `rating<3`, that stands for other columns unless a column has it."""

    operands: Callable[[], Iterable[str]]  # gives their names, or raises if it is malformed


def resolved(names: Iterable[str], is_column: Callable[[str], object]) -> list[str]:
    """The names, with each formula that names no column replaced by the columns that it reads."""
    found: list[str] = []
    for name in names:
        if isinstance(name, Formula) and not is_column(name):
            found += name.operands()
        else:
            found.append(str(name))
    return list(dict.fromkeys(found))


def classes_of(labels: Iterable[Label]) -> list[Label]:
    """The distinct labels, sorted. If all are numbers, even as text, 2 comes before 10."""
    distinct = [label for label in dict.fromkeys(labels) if label is not None]
    for key in (_numeric_order, lambda label: label):
        try:
            return sorted(distinct, key=key)
        except (TypeError, ValueError, ArithmeticError):
            continue
    return sorted(distinct, key=lambda label: (type(label).__name__, str(label)))


def _numeric_order(label: Label) -> tuple[decimal.Decimal, str]:
    if isinstance(label, tuple) or "_" in str(label):  # Decimal would take (0, (1,), 0) and 1_0
        raise ValueError(label)
    return decimal.Decimal(label), repr(label)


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
