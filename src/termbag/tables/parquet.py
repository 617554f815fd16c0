"""Writing pages as one Parquet file."""

import base64
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from termbag.errors import DataError
from termbag.tables.columns import Categorical, Column, NamedColumns, columns_of, to_arrow

_TEXT = pa.large_string()
_DICTIONARY_BYTES = 1 << 24
_VALUES_AT_ONCE = 1 << 14


def _encoded(column: Column) -> Any:
    """Repeated strings go as numbers into a dictionary, which saves Parquet from hashing each."""
    if not isinstance(column, Categorical):
        return to_arrow(column)
    is_used = np.zeros(len(column.strings) + 1, bool)  # the last is for a blank
    is_used[column.numbers] = True
    used = np.flatnonzero(is_used[:-1])
    new_numbers = np.zeros(len(is_used), np.int32)
    new_numbers[used] = np.arange(len(used))
    numbers = new_numbers.take(column.numbers)
    if is_used[-1]:
        numbers = np.ma.array(numbers, mask=column.numbers < 0)
    strings = column.strings.take(used).to_arrow()
    return pa.DictionaryArray.from_arrays(to_arrow(numbers), strings, safe=False)


def _in_schema(page: NamedColumns, schema: Any) -> Any:
    """A page in the types of the first, which a Parquet file has throughout."""
    arrays = []
    for column, field in zip(columns_of(page).values(), schema, strict=True):
        array = _encoded(column)
        try:
            arrays.append(array if array.type == field.type else array.cast(field.type))
        except pa.ArrowException:
            raise DataError(
                f"The column {field.name!r} begins as {field.type} and goes on as {array.type}, "
                "but in Parquet a column has one type. Write .csv or .jsonl."
            ) from None
    return pa.Table.from_arrays(arrays, schema=schema)


def _schema_for_readers(page: NamedColumns, schema: Any) -> bytes:
    """The dictionaries are only a way to write, so readers are told of plain strings."""
    fields = [
        field.with_type(_TEXT) if isinstance(column, Categorical) else field
        for column, field in zip(columns_of(page).values(), schema, strict=True)
    ]
    return base64.b64encode(pa.schema(fields).serialize())


def write_parquet(
    pages: Iterable[NamedColumns], path: Path, metadata: Mapping[str, bytes] | None = None
) -> None:
    """Each page is written on another thread while the next is made."""
    rest = iter(pages)
    first = next(rest)
    table = pa.table({name: _encoded(column) for name, column in columns_of(first).items()})
    schema = table.schema
    footer = {"ARROW:schema": _schema_for_readers(first, schema), **(metadata or {})}
    del first
    texts = [
        each.name for each in schema if each.type == _TEXT or pa.types.is_dictionary(each.type)
    ]
    writer = pq.ParquetWriter(
        path,
        schema,
        use_dictionary=texts,
        dictionary_pagesize_limit=_DICTIONARY_BYTES,
        write_batch_size=_VALUES_AT_ONCE,
        write_statistics=False,
        store_schema=False,
    )
    with writer, ThreadPoolExecutor(1) as thread:
        writing: Future[None] = thread.submit(writer.write_table, table)
        for page in rest:
            table = _in_schema(page, schema)
            writing.result()
            writing = thread.submit(writer.write_table, table)
        writing.result()
        writer.add_key_value_metadata(footer)
