"""A workbook's sheets as rows of text, through calamine."""

import io
import itertools
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from termbag.base.state import lazy
from termbag.documents.values import as_name
from termbag.reading.formats.grids.cell_rows import find_header, head_size, sample_size
from termbag.reading.formats.grids.headings import Heading, read_heading
from termbag.reading.formats.grids.merged_cells import Merge, filled_down
from termbag.reading.formats.grids.ods_merges import ods_merges
from termbag.reading.formats.grids.rows import Row, TypedRow
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source

_EXACT = 1 << 53  # below this, a float holds every whole number


def _value(cell: Any) -> Any:
    """A sheet stores every number as a float."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < _EXACT else cell


class Sheet:
    """Its rows begin with the sheet's first, and its columns with the first that is filled."""

    def __init__(self, cells: CalamineSheet, merges: Sequence[Merge]) -> None:
        self._cells = cells
        self.title = cells.name
        self.is_empty = not cells.height
        self._top, left = cells.start or (0, 0)
        self.merges = [
            Merge(rows, range(columns.start - left, columns.stop - left))
            for rows, columns in merges
        ]

    def rows(self, merges: Sequence[Merge] = (), is_typed: bool = False) -> Iterator[Row]:
        """Each of `merges` gives its value to all its rows."""
        if self.is_empty:
            return
        stored = self._cells.iter_rows()
        for cells in filled_down(stored, merges) if merges else stored:
            row = [cell if type(cell) is str else as_name(cell) or "" for cell in cells]
            if is_typed:
                row = TypedRow(row)
                row.values = list(map(_value, cells))
            yield row

    def head(self, options: ReadOptions) -> list[Row]:
        """The first rows, as a reader sees them."""
        return list(itertools.islice(self.rows(self.merges), self._top + head_size(options)))

    def heading(self, options: ReadOptions) -> Heading | None:
        """None if the sheet holds nothing."""
        rows = list(itertools.islice(self.rows(self.merges), self._top + sample_size(options)))
        if not any(cell.strip() for row in rows for cell in row):
            return None
        return read_heading(rows, find_header(rows, options).row_index, options, self.merges)


class Workbook:
    """The titles of the sheets, each of which is loaded when it is asked for."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self._content = source.whole_zip()
        self._book = CalamineWorkbook.from_filelike(self._content)
        self.visible: list[str] = []
        self.hidden: list[str] = []
        for sheet in self._book.sheets_metadata:
            is_visible = sheet.visible == SheetVisibleEnum.Visible
            (self.visible if is_visible else self.hidden).append(sheet.name)

    @lazy
    def _parts(self) -> list[str]:
        return zipfile.ZipFile(self._content).namelist() if _is_zip(self._content) else []

    @lazy
    def _ods_merges(self) -> dict[str, list[Merge]]:
        return ods_merges(self._content)

    def sheet(self, title: str) -> Sheet:
        if "content.xml" in self._parts:
            cells = self._book.get_sheet_by_name(title, load_merged_cells=False)
            return Sheet(cells, self._ods_merges.get(title, []))
        cells = self._book.get_sheet_by_name(title, load_merged_cells=True)
        merges = [
            Merge(range(top, bottom + 1), range(left, right + 1))
            for (top, left), (bottom, right) in cells.merged_cell_ranges
        ]
        return Sheet(cells, merges)


def _is_zip(content: io.BytesIO) -> bool:
    return content.getvalue().startswith(b"PK")
