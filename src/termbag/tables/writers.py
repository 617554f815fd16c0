"""Writing a table, given as pages, to a stream or a file."""

import functools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from termbag.base.atomic import replacing
from termbag.errors import DataError, SettingError
from termbag.strings.packed import Strings
from termbag.tables import cells, sheets
from termbag.tables.columns import NamedColumns, arrow_table, columns_of, take

PAGE_ROWS = 1 << 18


def table_lines(pages: Iterable[NamedColumns], file_format: str) -> Iterator[bytes]:
    """The pages as CSV, TSV or JSON Lines, in blocks of whole lines."""
    dialect = cells.DIALECTS[file_format]
    for number, page in enumerate(pages):
        names = Strings.of(page.columns)
        if number == 0:
            yield cells.header_line(names, dialect)
        lead_ins = cells.lead_ins(names, dialect).to_list()
        for start in range(0, len(page), PAGE_ROWS):
            rows = np.arange(start, min(start + PAGE_ROWS, len(page)))
            parts: list[Strings | str] = []
            for lead_in, column in zip(lead_ins, columns_of(page).values(), strict=True):
                parts += [lead_in, cells.format_column(take(column, rows), dialect)]
            yield cells.join_columns([*parts, cells.line_end(dialect)]).to_bytes()


def write_lines(lines: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(lines)


def _in_schema(table: Any, schema: Any) -> Any:
    """A later page in the types of the first, which a Parquet file has throughout."""
    import pyarrow as pa

    for index, field in enumerate(schema):
        column = table.column(index)
        if column.type == field.type:
            continue
        try:
            table = table.set_column(index, field, column.cast(field.type))
        except pa.ArrowException:
            raise DataError(
                f"The column {field.name!r} begins as {field.type} and goes on as {column.type}, "
                "but in Parquet a column has one type. Write .csv or .jsonl."
            ) from None
    return table


def write_parquet(
    pages: Iterable[NamedColumns], path: Path, metadata: Mapping[str, bytes] | None = None
) -> None:
    import pyarrow.parquet as pq

    tables = (arrow_table(page) for page in pages)
    first = next(tables)
    texts = [field.name for field in first.schema if field.type == "large_string"]
    with pq.ParquetWriter(
        path, first.schema, use_dictionary=texts, write_statistics=False
    ) as writer:
        writer.write_table(first)
        del first
        for table in tables:
            writer.write_table(_in_schema(table, writer.schema))
        writer.add_key_value_metadata(metadata or {})


def _write_text(file_format: str, pages: Iterable[NamedColumns], path: Path) -> None:
    write_lines(table_lines(pages, file_format), path)


# To add a format, write its function and list it here by its suffix.
TABLE_WRITERS: dict[str, Callable[[Iterable[NamedColumns], Path], None]] = {
    "csv": functools.partial(_write_text, "csv"),
    "tsv": functools.partial(_write_text, "tsv"),
    "jsonl": functools.partial(_write_text, "jsonl"),
    "parquet": write_parquet,
    "xlsx": sheets.write_pages,
}
TABLE_SUFFIXES = tuple(TABLE_WRITERS)


def format_of(path: str | os.PathLike[str], known: Collection[str] = TABLE_SUFFIXES) -> str:
    """The suffix of a file to be written, which must be a known one."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in known:
        choices = ", ".join(f".{each}" for each in known)
        raise SettingError(
            f"Cannot tell which format to write {path} in. End it in one of {choices}."
        )
    return suffix


def write_tables(pages: Iterable[NamedColumns], path: str | os.PathLike[str]) -> None:
    """Write one or more pages with the same columns, in the format that the name ends in."""
    write = TABLE_WRITERS[format_of(path)]
    with replacing(path) as draft:
        write(pages, draft)
