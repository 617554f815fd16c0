"""The merged cells of an OpenDocument spreadsheet, which calamine does not give."""

import io
import zipfile
from xml.parsers import expat

from termbag.reading.formats.grids.merged_cells import Merge

_CONTENT = "content.xml"
_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_CELLS = (_TABLE + "table-cell", _TABLE + "covered-table-cell")


def _count(attributes: dict[str, str], name: str) -> int:
    return int(attributes.get(_TABLE + name, 1))


class _Finder:
    """Follows the rows and cells as their elements start."""

    def __init__(self) -> None:
        self.merges: dict[str, list[Merge]] = {}
        self._of_sheet: list[Merge] = []
        self._row = 0
        self._next_row = 0
        self._column = 0

    def start(self, element: str, attributes: dict[str, str]) -> None:
        if element in _CELLS:
            height = _count(attributes, "number-rows-spanned")
            width = _count(attributes, "number-columns-spanned")
            if height > 1 or width > 1:
                rows = range(self._row, self._row + height)
                self._of_sheet.append(Merge(rows, range(self._column, self._column + width)))
            self._column += _count(attributes, "number-columns-repeated")
        elif element == _TABLE + "table-row":
            self._row = self._next_row
            self._next_row += _count(attributes, "number-rows-repeated")
            self._column = 0
        elif element == _TABLE + "table":
            self._of_sheet = self.merges.setdefault(attributes.get(_TABLE + "name", ""), [])
            self._next_row = 0


def _refuse_entity(*_: object) -> None:
    raise ValueError("it declares an XML entity")


def ods_merges(content: io.BytesIO) -> dict[str, list[Merge]]:
    """The merges of each sheet, by its name."""
    finder = _Finder()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = finder.start
    parser.EntityDeclHandler = _refuse_entity
    with zipfile.ZipFile(content).open(_CONTENT) as stream:
        parser.ParseFile(stream)
    return finder.merges
