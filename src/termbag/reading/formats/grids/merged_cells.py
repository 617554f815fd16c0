"""Merged cells. A sheet stores the value in the top left one, and leaves the others empty."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from termbag.reading.formats.grids.rows import Row


class Merge(NamedTuple):
    """The rows and columns that one cell covers, counted from 0."""

    rows: range
    columns: range


def _is_blank(cells: Iterable[Any]) -> bool:
    return all(cell == "" for cell in cells)


def filled_down(rows: Iterable[list[Any]], merges: Iterable[Merge]) -> Iterator[list[Any]]:
    """Each row gets the value of any cell that is merged into it. A blank row stays blank."""
    starting: dict[int, list[Merge]] = {}
    for merge in merges:
        if len(merge.rows) > 1:
            starting.setdefault(merge.rows.start, []).append(merge)
    covering: dict[int, tuple[Merge, Any]] = {}  # by column, with its value
    for index, cells in enumerate(rows):
        if covering and not _is_blank(cells):
            covering = {column: each for column, each in covering.items() if index in each[0].rows}
            for column, (_, value) in covering.items():
                cells[column] = value
        for merge in starting.get(index, ()):
            if 0 <= merge.columns.start < len(cells):
                covering[merge.columns.start] = merge, cells[merge.columns.start]
        yield cells


def merged_header(rows: Sequence[Row], index: int, merges: Sequence[Merge]) -> range | None:
    """The rows of a header in tiers, if the row at `index` is in one.

    There, some names are merged downwards, beside others that are merged over a group of columns.
    """
    for span in (merge.rows for merge in merges if index in merge.rows):
        if len(span) == 1 or span.stop > len(rows) or not any(rows[span.start]):
            continue
        for other in merges:
            is_on_top = other.rows.start == span.start and other.rows.stop < span.stop
            if is_on_top and len(other.columns) > 1:
                return span
    return None
