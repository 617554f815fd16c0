"""Writing a matrix. It may come as several grids with the same columns, one after another."""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from termbag.base.atomic import replacing
from termbag.base.limits import MOST_SHEET_CELLS
from termbag.errors import DataError, SettingError
from termbag.strings.packed import Strings
from termbag.tables import cells, writers
from termbag.tables.labelled_matrix import LabelledMatrix

STREAMED_SUFFIXES = ("parquet", "svmlight", "svm", "libsvm")
MATRIX_SUFFIXES = ("csv", "tsv", "jsonl", "xlsx", "npz", "mtx", *STREAMED_SUFFIXES)
_LARGEST_PADDED_NAMES = 1 << 25
_LARGEST_FOOTER = 1 << 26  # Parquet readers refuse a footer much larger
_JSON = cells.DIALECTS["jsonl"]


def _json_list(strings: Strings) -> bytes:
    return (
        b"[" + cells.join_columns([",", cells.format_strings(strings, _JSON)]).to_bytes()[1:] + b"]"
    )


def _names(grid: LabelledMatrix) -> dict[str, Strings]:
    terms, ids = (grid.columns, grid.rows) if grid.corner == "_id" else (grid.rows, grid.columns)
    return {"terms": terms, "ids": ids}


def _json_object(lists: dict[str, Strings]) -> bytes:
    return b"{%s}" % b",".join(b'"%s":%s' % (k.encode(), _json_list(v)) for k, v in lists.items())


def matrix_lines(grid: LabelledMatrix, file_format: str, long: bool) -> Iterator[bytes]:
    if long:
        return writers.table_lines((page.long() for page in grid.pages()), file_format)
    grid.refuse_too_wide(len(grid.rows))
    if file_format == "jsonl" and grid.corner in grid.columns.to_list():
        raise DataError(f"A column is named {grid.corner}, like the row names. Use --long or CSV.")
    header = cells.header_line(grid.header(), cells.DIALECTS[file_format])
    return itertools.chain([header], grid.wide_lines(file_format))


def _write_npz(grid: LabelledMatrix, path: Path) -> None:
    matrix, names = grid.matrix, _names(grid)
    arrays: dict[str, Any] = {"names": np.array(_json_object(names))}
    for key, strings in names.items():
        # NumPy pads every string to the longest, at four bytes a letter.
        if 4 * len(strings) * strings.sizes().max(initial=0) <= _LARGEST_PADDED_NAMES:
            arrays[key] = np.array(strings.to_list(), str)
    csr = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    with path.open("wb") as file:
        np.savez(file, format=b"csr", shape=matrix.shape, **csr, **arrays)


def _write_matrix_market(grid: LabelledMatrix, path: Path) -> dict[str, Strings]:
    import scipy.io

    with path.open("wb") as file:
        scipy.io.mmwrite(file, grid.matrix, symmetry="general")
    return _names(grid)


def _svmlight_lines(page: LabelledMatrix, targets: Strings) -> bytes:
    matrix = page.matrix
    columns = Strings.numerals(matrix.indices + 1)
    pairs = cells.join_columns([" ", columns, ":", cells.format_numbers(matrix.data)])
    rows = Strings(pairs.data, pairs.offsets[matrix.indptr])
    return cells.join_columns(
        [targets, rows, " # ", cells.format_strings(page.rows, _JSON), "\n"]
    ).to_bytes()


def _is_number(label: str) -> bool:
    try:
        return label.isascii() and "_" not in label and bool(np.isfinite(float(label)))
    except ValueError:
        return False


def _write_svmlight(
    grids: Iterable[LabelledMatrix], path: Path, classes: Sequence[str]
) -> dict[str, Strings]:
    """Labels that are all numbers stay as they are. Others become their place in `classes`."""
    as_given = all(map(_is_number, classes))
    targets = {label: label.strip() if as_given else str(at) for at, label in enumerate(classes)}
    with path.open("wb") as file:
        for page in (page for grid in grids for page in grid.pages()):
            labels = page.labels or [None] * len(page.rows)
            if classes and (odd := set(labels) - targets.keys()):
                name = page.rows[labels.index(odd.pop())]
                raise DataError(f"Document {name!r} has no known label, and svmlight needs one.")
            file.write(
                _svmlight_lines(page, Strings.of(targets.get(each or "", "0") for each in labels))
            )
    return {"terms": page.columns, "classes": Strings.of([] if as_given else classes)}


def refuse_transposing(transpose: bool, long: bool, is_streamed: bool) -> None:
    if transpose and (long or is_streamed):
        raise SettingError("The long layout, Parquet and svmlight cannot be transposed. Drop one.")


def write_matrix(
    grids: Iterable[LabelledMatrix],
    path: str | os.PathLike[str],
    long: bool,
    transpose: bool,
    classes: Sequence[str] = (),
) -> None:
    """Write in the format that the name ends in. Only the streamed formats take several grids."""
    file_format = writers.format_of(path, MATRIX_SUFFIXES)
    if long and file_format not in writers.TABLE_SUFFIXES:
        raise SettingError(f"The long layout is a table, and .{file_format} is not. Drop it.")
    refuse_transposing(transpose, long, file_format in STREAMED_SUFFIXES)
    rest = iter(grids)
    grid, beside = next(rest).transposed() if transpose else next(rest), None
    grids = itertools.chain([grid], rest)
    with replacing(path) as draft:
        if file_format == "parquet":
            terms = _json_list(grid.columns)
            pages = (page.long(not long) for each in grids for page in each.pages())
            writers.write_parquet(
                pages, draft, {"terms": terms} if len(terms) < _LARGEST_FOOTER else {}
            )
        elif file_format in STREAMED_SUFFIXES:
            beside = _write_svmlight(grids, draft, classes)
        elif file_format == "mtx":
            beside = _write_matrix_market(grid, draft)
        elif file_format == "npz":
            _write_npz(grid, draft)
        elif file_format != "xlsx":
            writers.write_lines(matrix_lines(grid, file_format, long), draft)
        elif long:
            writers.write_sheet(writers.sheet_rows([grid.long()]), draft)
        else:
            writers.refuse_large_sheet(len(grid.rows) + 1, len(grid.columns) + 1)
            grid.refuse_too_wide(len(grid.rows), MOST_SHEET_CELLS)
            writers.write_sheet(itertools.chain([grid.header().to_list()], grid.wide_rows()), draft)
        if beside is not None:
            with replacing(f"{path}.json") as names:
                names.write_bytes(_json_object(beside))
