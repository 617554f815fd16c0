"""Parquet. Its texts stay in Arrow memory.

A file does not say how large its rows are once decoded: a dictionary or a delta encoding can store
a gigabyte in kilobytes. So rows are read in short steps, each sized by the one before.
"""

import functools
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from termbag.documents.arrow import decoded_sizes, holds_strings, stored_size, validate
from termbag.documents.choosing import OtherNames
from termbag.documents.pages import Page
from termbag.documents.prose import PROSE_SAMPLE_ROWS
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary
from termbag.strings.batching import BATCH_CHARACTERS, ITEM_COST, bounded_ranges, grouped

_LONGEST_STEP = 4096  # rows; short enough to survive a sudden run of long ones
_STEP_BYTES = 1 << 22
_GROWTH = 8


def _dictionary_bytes(array: pa.Array) -> int:
    if isinstance(array, pa.ListArray | pa.LargeListArray):
        return _dictionary_bytes(array.values)
    return array.dictionary.nbytes if isinstance(array, pa.DictionaryArray) else 0


def _paths(columns: Iterable[pa.Field], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for column in columns:
        if pa.types.is_struct(column.type):
            yield from _paths(column.type, (*above, column.name))
        elif above:
            yield (*above, column.name)


def _fields(schema: pa.Schema) -> dict[str, tuple[str, ...]]:
    """The path to each field of a struct, by its dotted name, unless a column has that name."""
    columns = set(schema.names)
    named = {".".join(path): path for path in _paths(schema)}
    return {name: path for name, path in named.items() if name not in columns}


def _column(step: pa.RecordBatch, name: str, fields: dict[str, tuple[str, ...]]) -> pa.Array:
    top, *inner = fields.get(name, [name])
    column = step.column(top)
    for key in inner:
        column = column.flatten()[column.type.get_field_index(key)]  # with the struct's own nulls
    return column


def _steps(file: pq.ParquetFile, names: list[str], groups: range) -> Iterator[pa.RecordBatch]:
    fields = _fields(file.schema_arrow)
    for step in file.iter_batches(1, groups, columns=names, use_threads=False):
        if fields:
            step = pa.record_batch([_column(step, name, fields) for name in names], names)
        shared = sum(map(_dictionary_bytes, step.columns))
        if shared:
            step.validate(full=True)  # joining steps would follow a bad index
        row_bytes = max(step.get_total_buffer_size() - shared, 0) // len(step) + 1
        # Each step comes with a copy of its dictionaries, so a large one needs long steps.
        longest = max(_LONGEST_STEP, shared // ITEM_COST)
        fitting = max(_STEP_BYTES, shared) // row_bytes + 1
        file.reader.set_batch_size(min(longest, fitting, _GROWTH * len(step)))
        yield step


def _batches(file: pq.ParquetFile, names: list[str], groups: range) -> Iterator[pa.RecordBatch]:
    for steps in grouped(_steps(file, names, groups), stored_size, BATCH_CHARACTERS // 2):
        for batch in pa.Table.from_batches(steps).combine_chunks().to_batches():
            steps.clear()
            for column in batch.columns:
                validate(column)
            sizes = sum(decoded_sizes(column) for column in batch.columns)
            for start, stop in bounded_ranges(sizes, BATCH_CHARACTERS):
                yield batch[start:stop]


def _sample(file: pq.ParquetFile, name: str) -> Iterator[str | None]:
    """The first texts of a column, and none if it holds something else."""
    rows = 0
    size = 0
    for step in _steps(file, [name], range(file.num_row_groups)):
        column = step.column(0)[: PROSE_SAMPLE_ROWS - rows]
        if not holds_strings(column):
            return
        validate(column)
        yield from column.to_pylist()
        rows += len(column)
        size += decoded_sizes(column).sum()
        if rows == PROSE_SAMPLE_ROWS or size > _STEP_BYTES:
            return


def read_parquet(source: Source, options: ReadOptions, _summary: Summary) -> Iterator[Page]:
    with source.open() as stream:
        file = pq.ParquetFile(
            source.whole() if source.compression else stream,
            buffer_size=1 << 20,
            pre_buffer=False,
            page_checksum_verification=True,
        )
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level")]
        other_names = OtherNames(fields=list(_fields(file.schema_arrow)))
        choice = options.choose(names, source.name, functools.partial(_sample, file), other_names)
        sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
        groups = source.piece.row_groups(sizes) if source.piece else range(len(sizes))
        done = sum(sizes[: groups.start])
        for batch in _batches(file, choice.names, groups):
            columns = {name: batch.column(name) for name in choice.names}
            yield Page(choice, columns, range(done + 1, done + len(batch) + 1))
            done += len(batch)
        done += sum(sizes[groups.stop :])
        if done != file.metadata.num_rows:
            raise EOFError(f"it has {done:,} of its {file.metadata.num_rows:,} rows")
