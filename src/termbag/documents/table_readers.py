"""A reader for each kind of table in memory. None imports a library that the caller has not.

To add a kind, subclass `TableReader` and give it a line in `reader_for`.
"""

import abc
import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from termbag.base.state import lazy
from termbag.base.wording import listing
from termbag.documents.arrow import arrow_column, holds_strings, is_table, stored_size
from termbag.documents.chunks import Values, values_as_list
from termbag.documents.joining import KEPT_KINDS
from termbag.documents.nested import field, field_names
from termbag.documents.prose import PROSE_SAMPLE_ROWS
from termbag.errors import DataError, InputTypeError
from termbag.strings.batching import BATCH_CHARACTERS, ITEM_COST, grouped

Block: TypeAlias = dict[str, Values]  # some rows, as columns by name

_STEP_ROWS = 2048  # asked of a stream at a time
_BLOCK_BYTES = BATCH_CHARACTERS // 2


class TableReader(abc.ABC):
    """Gives the named columns of a table, and converts no other."""

    header: list[str]
    fields: Sequence[str] = ()  # inside its columns, each as a dotted path
    index_name = ""
    is_one_shot = False
    has_begun = False  # to give rows that it cannot give again

    @abc.abstractmethod
    def blocks(self, names: list[str]) -> Iterator[Block]:
        """All the rows, from the start."""

    @abc.abstractmethod
    def sample(self, name: str) -> list[Any]:
        """The first values of a column. It uses none of them up."""

    def has_rows(self) -> bool:
        """False if a reader that is one-shot found none."""
        return True

    def index(self) -> Values | None:
        """What subscripts each row, if that is not its position."""
        return None


def _pandas_values(column: Any) -> Values:
    """A Series or an Index, in its own type."""
    if (stored := arrow_column(column)) is not None:
        return stored
    is_numpy = isinstance(column.dtype, np.dtype)
    return column.to_numpy() if is_numpy and column.dtype.kind in KEPT_KINDS else column.tolist()


class _Pandas(TableReader):
    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.header = list(map(str, frame.columns))
        self.index_name = str(frame.index.name or "")

    def _column(self, name: str) -> Any:
        return self._frame.iloc[:, self.header.index(name)]

    def blocks(self, names: list[str]) -> Iterator[Block]:
        yield {name: _pandas_values(self._column(name)) for name in names}

    def sample(self, name: str) -> list[Any]:
        return values_as_list(_pandas_values(self._column(name).head(PROSE_SAMPLE_ROWS)))

    def index(self) -> Values:
        index = self._frame.index
        return index.tolist() if index.nlevels > 1 else _pandas_values(index)


def _polars_values(series: Any) -> Values:
    stored = arrow_column(series)
    return series.to_list() if stored is None else stored


class _Polars(TableReader):
    """A DataFrame or a LazyFrame."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame
        self.header = frame.collect_schema().names()

    def blocks(self, names: list[str]) -> Iterator[Block]:
        import polars

        chosen = self._frame.select(polars.nth(list(map(self.header.index, names))))
        can_stream = hasattr(chosen, "collect_batches")
        for frame in chosen.collect_batches() if can_stream else [chosen.lazy().collect()]:
            yield {name: _polars_values(frame[name]) for name in names}

    @lazy
    def _head(self) -> Any:
        return self._frame.head(PROSE_SAMPLE_ROWS).lazy().collect()

    def sample(self, name: str) -> list[Any]:
        return list(self._head[name])


class _Batches(TableReader):
    """A table that comes as Arrow tables or record batches."""

    @abc.abstractmethod
    def _batches(self, names: list[str]) -> Iterable[Any]: ...

    @abc.abstractmethod
    def _first_batches(self) -> Iterable[Any]:
        """With all the columns."""

    def blocks(self, names: list[str]) -> Iterator[Block]:
        import pyarrow as pa

        tables = (pa.table(batch.select(names)) for batch in self._batches(names))
        for group in grouped(tables, stored_size, _BLOCK_BYTES):
            table = pa.concat_tables(group)
            yield {name: arrow_column(table[name]) for name in names}

    @lazy
    def _head(self) -> list[Any]:
        return next(grouped(self._first_batches(), len, PROSE_SAMPLE_ROWS), [])

    def sample(self, name: str) -> list[Any]:
        columns = (each.column(self.header.index(name))[:PROSE_SAMPLE_ROWS] for each in self._head)
        texts = filter(holds_strings, columns)
        return [value for column in texts for value in arrow_column(column).to_pylist()]


class _ArrowTable(_Batches):
    def __init__(self, table: Any) -> None:
        self._table = table
        self.header = table.column_names

    def _batches(self, names: list[str]) -> Iterable[Any]:
        return [self._table]

    def _first_batches(self) -> Iterable[Any]:
        return [self._table]


class _DuckDB(_Batches):
    """A relation, whose query runs anew for each reading."""

    def __init__(self, relation: Any) -> None:
        self._relation = relation
        self.header = relation.columns

    def _batches(self, names: list[str]) -> Iterable[Any]:
        quoted = ('"' + name.replace('"', '""') + '"' for name in names)
        chosen = self._relation.project(", ".join(quoted))
        open_reader = getattr(chosen, "to_arrow_reader", None) or chosen.fetch_arrow_reader
        yield from open_reader(_STEP_ROWS)

    def _first_batches(self) -> Iterable[Any]:
        return [self._relation.limit(PROSE_SAMPLE_ROWS).to_arrow_table()]


class _HuggingFace(_Batches):
    """A Dataset, read through its own methods, which follow any selection or shuffle."""

    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset.with_format("arrow")
        self.header = dataset.column_names

    def _batches(self, names: list[str]) -> Iterable[Any]:
        for table in self._dataset.select_columns(names).iter(_STEP_ROWS):
            yield table.combine_chunks()  # a shuffled one has a chunk for each row

    def _first_batches(self) -> Iterable[Any]:
        return [self._dataset[:PROSE_SAMPLE_ROWS]]


def _open_stream(table: Any) -> Any:
    import pyarrow as pa

    try:
        return pa.RecordBatchReader.from_stream(table)
    except pa.ArrowException as error:
        raise DataError(f"The Arrow stream cannot be read as a table ({error}).") from None


class _ArrowStream(_Batches):
    """Whatever exports a stream. Only one that lists its columns is taken to start again."""

    def __init__(self, table: Any) -> None:
        self._table = table
        self._stream = _open_stream(table)
        self.header = self._stream.schema.names
        self.is_one_shot = not is_table(table)

    def _batches(self, names: list[str]) -> Iterable[Any]:
        if self.is_one_shot:
            yield from itertools.chain(self._head, self._stream)
        else:
            yield from _open_stream(self._table)

    def _first_batches(self) -> Iterable[Any]:
        yield from self._stream

    def has_rows(self) -> bool:
        return any(map(len, self._head))


def _row_size(values: Iterable[Any]) -> int:
    return sum(len(value) if isinstance(value, str | bytes) else ITEM_COST for value in values)


def _checked_records(records: Iterable[Any]) -> Iterator[Mapping[Any, Any]]:
    for position, record in enumerate(records):
        if type(record) is not dict and not isinstance(record, Mapping):
            raise InputTypeError(
                f"Row {position + 1:,} (index {position}) is {record!r:.40}, but earlier rows are "
                "dicts. Make every row a dict."
            )
        yield record


class _Records(TableReader):
    """A dict for each row. The columns of a stream are the keys of its first rows."""

    def __init__(self, records: Iterable[Any]) -> None:
        self._records = records
        self._head = list(itertools.islice(records, PROSE_SAMPLE_ROWS))
        known = records if isinstance(records, list | tuple) else self._head
        keys = dict.fromkeys(itertools.chain.from_iterable(_checked_records(known)))
        self._keys = {str(key): key for key in keys}
        self.header = list(map(str, keys))
        self.fields = list(dict.fromkeys(field_names(self._head)))

    def blocks(self, names: list[str]) -> Iterator[Block]:
        records = iter(self._records)
        # A list is in memory already, so it is taken whole.
        step = None if isinstance(self._records, list | tuple) else _STEP_ROWS
        while rows := list(itertools.islice(records, step)):
            yield {name: self._column(rows, name) for name in names}

    def _column(self, rows: Sequence[Mapping[Any, Any]], name: str) -> list[Any]:
        if name not in self._keys:
            return [field(row, name) for row in rows]
        key = self._keys[name]
        return [row.get(key) for row in rows]

    def sample(self, name: str) -> list[Any]:
        return self._column(self._head, name)


class _Cursor(TableReader):
    """A database cursor, as Python's DB-API defines one."""

    is_one_shot = True

    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor
        self._head = self._fetch()  # a cursor on a server has no description before this
        if cursor.description is None:
            raise DataError("The cursor has no rows to give. Run a SELECT on it first.")
        self.header = [str(column[0]) for column in cursor.description]

    def has_rows(self) -> bool:
        return bool(self._head)

    def _fetch(self) -> list[Sequence[Any]]:
        rows = self._cursor.fetchmany(PROSE_SAMPLE_ROWS)
        return [tuple(row.values()) if isinstance(row, Mapping) else row for row in rows]

    def blocks(self, names: list[str]) -> Iterator[Block]:
        steps = itertools.chain([self._head], iter(self._fetch, []))
        for rows in grouped(itertools.chain.from_iterable(steps), _row_size, _BLOCK_BYTES):
            yield {name: self._column(rows, name) for name in names}

    def _column(self, rows: list[Sequence[Any]], name: str) -> list[Any]:
        index = self.header.index(name)
        return [row[index] for row in rows]

    def sample(self, name: str) -> list[Any]:
        return self._column(self._head, name)


def _is_from(thing: object, library: str, *class_names: str) -> bool:
    classes = (getattr(sys.modules.get(library), name, None) for name in class_names)
    return any(isinstance(each, type) and isinstance(thing, each) for each in classes)


def _exports_table(thing: object) -> bool:
    """A single column exports a stream too, and is known by having one type."""
    is_column = hasattr(type(thing), "dtype") or hasattr(type(thing), "type")
    return hasattr(type(thing), "__arrow_c_stream__") and (is_table(thing) or not is_column)


def reader_for(thing: Any) -> TableReader | None:
    """None if this is no table of a known kind."""
    if isinstance(thing, list | tuple):
        is_records = bool(thing) and type(thing[0]) is not str and isinstance(thing[0], Mapping)
        return _Records(thing) if is_records else None
    if _is_from(thing, "pandas", "DataFrame"):
        return _Pandas(thing)
    if _is_from(thing, "polars", "DataFrame", "LazyFrame"):
        return _Polars(thing)
    if _is_from(thing, "pyarrow", "Table", "RecordBatch"):
        return _ArrowTable(thing)
    if _is_from(thing, "duckdb", "DuckDBPyRelation"):
        return _DuckDB(thing)
    if _is_from(thing, "datasets", "DatasetDict", "IterableDatasetDict"):
        raise InputTypeError(
            f"The dataset has the splits {listing(list(thing))}. Give one of them."
        )
    if _is_from(thing, "datasets", "Dataset") and thing.format["type"] != "custom":
        return _HuggingFace(thing)
    if _is_from(thing, "datasets", "Dataset", "IterableDataset"):
        return _Records(thing)  # its rows are computed as they are asked for
    if _exports_table(thing):
        return _ArrowStream(thing)
    return _Cursor(thing) if hasattr(thing, "fetchmany") else None
