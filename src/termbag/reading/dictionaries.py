"""A dictionary's file: a table of `category, pattern`, with or without a header, or JSON."""

import dataclasses
import itertools
import json
from collections.abc import Iterator, Sequence

from termbag.documents.choosing import Choice, OtherNames, Sample
from termbag.documents.pages import page_batch
from termbag.errors import DataError
from termbag.reading.damage import naming_damage
from termbag.reading.decoding import whole_text
from termbag.reading.detection import format_of
from termbag.reading.dictionary_headers import named_columns
from termbag.reading.file_documents import input_set_of, read
from termbag.reading.formats.grids.rows import Row
from termbag.reading.formats.registry import FORMATS, TableFormat
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_ADVICE = "Give a table with the two columns category and pattern, and one entry in each row."

NumberedRows = list[tuple[int, Row]]


@dataclasses.dataclass(frozen=True)
class _TwoColumns(ReadOptions):
    """Takes a dictionary's columns from a table, in place of its texts."""

    def is_header(self, cells: Sequence[str]) -> bool:
        return named_columns(cells) is not None

    def choose(
        self,
        header: Sequence[str],
        source: str,
        sample: Sample = lambda _: (),
        other_names: OtherNames | None = None,
    ) -> Choice:
        columns = named_columns(header)
        if columns is None and len(header) != 2:
            raise DataError(f"{source} is not a dictionary. {_ADVICE}")
        return Choice([header[at] for at in columns or (0, 1)], None, None)


def _rows_of_records(source: Source, file_format: TableFormat) -> Iterator[Row]:
    for page in file_format.load_reader()(source, _TwoColumns(), Summary()):
        columns = [
            page_batch(page._replace(choice=Choice([name], None, None)), source.name).to_list()
            for name in page.choice.texts
        ]
        yield from zip(*columns, strict=True)


def _below_header(rows: NumberedRows) -> NumberedRows:
    """The two named columns if there is a header, which may be below a title. Else all the rows."""
    table = list(itertools.dropwhile(lambda row: sum(map(bool, row[1])) < 2, rows))
    columns = named_columns(table[0][1]) if table else None
    if columns is None:
        return rows
    return [
        (number, [cells[at] if at < len(cells) else "" for at in columns])
        for number, cells in table[1:]
    ]


def _rows(source: Source, format_name: str) -> NumberedRows:
    file_format = FORMATS[format_name]
    if format_name in ("csv", "tsv", "text"):
        from termbag.reading.formats.grids.delimited import all_rows

        return _below_header(list(all_rows(source, _TwoColumns())))
    if format_name == "xlsx":
        from termbag.reading.formats.grids.spreadsheet import all_rows

        return _below_header(list(all_rows(source, _TwoColumns())))
    if isinstance(file_format, TableFormat):
        return list(enumerate(_rows_of_records(source, file_format), 1))
    raise DataError(f"{source.name} is not a table. {_ADVICE}")


def _categories(rows: NumberedRows, name: str) -> dict[str, list[str]]:
    categories: dict[str, list[str]] = {}
    category = ""
    for number, row in rows:
        cells = [cell.strip() for cell in row]
        if not any(cells):
            continue
        category = cells[0] or category  # people write it once, or merge its cells
        if not category or len(cells) < 2 or not cells[1] or any(cells[2:]):
            raise DataError(f"{name}, row {number:,}: not a category and a pattern. {_ADVICE}")
        categories.setdefault(category, []).append(cells[1])
    return categories


def _items_of_object(source: Source) -> tuple[tuple[str, object], ...]:
    """The categories in a JSON object, with any repeats. None are in JSON that is a table."""
    try:
        items = json.loads(whole_text(source, None, Summary()), object_pairs_hook=tuple)
    except (ValueError, RecursionError):  # the reader of tables says where the fault is
        return ()
    is_mapping = isinstance(items, tuple) and not named_columns([name for name, _ in items])
    return items if is_mapping else ()


def read_dictionary(path: str) -> object:
    """The entries of each category, as the `dictionary` setting takes them. They are unchecked."""
    sources = input_set_of(read(path)).sources()
    if len(sources) != 1 or sources[0].in_folder:
        raise DataError(f"A dictionary is one file. {_ADVICE}")
    source = sources[0]
    with naming_damage(source.name):
        format_name = format_of(source, ReadOptions())
        if format_name == "json" and (items := _items_of_object(source)):
            return items
        return _categories(_rows(source, format_name), source.name)
