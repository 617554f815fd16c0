"""One row of a CSV file or a sheet, as its cells."""

from collections.abc import Sequence
from typing import Any

Row = Sequence[str]


class TypedRow(list[str]):
    """A row of a spreadsheet as text, which also has its numbers and dates as they are."""

    values: Sequence[Any]
