"""Writing a table, given as pages, to a stream or a file."""

import functools
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from termbag.base.atomic import replacing
from termbag.base.wording import without_secrets
from termbag.errors import SettingError
from termbag.strings.packed import Strings
from termbag.tables import cells, sheets
from termbag.tables.columns import NamedColumns, columns_of, take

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


def write_parquet(
    pages: Iterable[NamedColumns], path: Path, metadata: Mapping[str, bytes] | None = None
) -> None:
    from termbag.tables import parquet  # pyarrow is slow to import

    parquet.write_parquet(pages, path, metadata)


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
    shown = without_secrets(os.fspath(path))
    suffix = Path(shown).suffix.lower().removeprefix(".")
    if suffix not in known:
        choices = ", ".join(f".{each}" for each in known)
        raise SettingError(
            f"Cannot tell which format to write {shown} in. End it in one of {choices}."
        )
    return suffix


def write_tables(pages: Iterable[NamedColumns], path: str | os.PathLike[str]) -> None:
    """Write one or more pages with the same columns, in the format that the name ends in."""
    write = TABLE_WRITERS[format_of(path)]
    with replacing(path) as draft:
        write(pages, draft)
