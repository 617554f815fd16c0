"""Writing a matrix. To add a format, write its function and give it a record in `_RECORDS`."""

import functools
import itertools
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from termbag.base.atomic import replacing_together
from termbag.base.limits import MOST_SHEET_CELLS
from termbag.errors import DataError, SettingError
from termbag.strings.packed import Strings
from termbag.tables import cells, sheets, svmlight, writers
from termbag.tables.labelled_matrix import LabelledMatrix

_LARGEST_PADDED_NAMES = 1 << 25
_LARGEST_FOOTER = 1 << 26  # Parquet readers refuse a footer much larger


class _Output(NamedTuple):
    """What is to be written: a matrix, in parts that have the same columns."""

    first: LabelledMatrix  # the whole matrix, unless the format is streamed
    rest: Iterator[LabelledMatrix]
    long: bool
    classes: Sequence[Any]

    def pages(self) -> Iterator[LabelledMatrix]:
        for part in itertools.chain([self.first], self.rest):
            yield from part.pages()


class _Format(NamedTuple):
    """A format that a matrix can be written in."""

    suffixes: tuple[str, ...]
    write: Callable[[_Output, Path], None]
    is_streamed: bool = False  # it takes a matrix in several parts
    allows_long: bool = False  # it can hold `id, term, weight` rows
    sidecar: Callable[[_Output], dict[str, Strings]] | None = None  # what goes in NAME.json


def matrix_lines(labelled: LabelledMatrix, file_format: str, long: bool) -> Iterator[bytes]:
    """The matrix as CSV, TSV or JSON Lines, in blocks of whole lines."""
    if long:
        return writers.table_lines((page.long() for page in labelled.pages()), file_format)
    labelled.refuse_too_wide(len(labelled.rows))
    if file_format == "jsonl" and labelled.corner in labelled.columns.to_list():
        raise DataError(
            f"A column is named {labelled.corner}, like the row names. Use --long or CSV."
        )
    header = cells.header_line(labelled.header(), cells.DIALECTS[file_format])
    return itertools.chain([header], labelled.wide_lines(file_format))


def _write_text(file_format: str, output: _Output, path: Path) -> None:
    writers.write_lines(matrix_lines(output.first, file_format, output.long), path)


def _write_sheet(output: _Output, path: Path) -> None:
    labelled = output.first
    if output.long:
        sheets.write_pages([labelled.long()], path)
        return
    sheets.refuse_large_sheet(len(labelled.rows) + 1, len(labelled.columns) + 1)
    labelled.refuse_too_wide(len(labelled.rows), MOST_SHEET_CELLS)
    sheets.write_rows(itertools.chain([labelled.header().to_list()], labelled.wide_rows()), path)


def _write_npz(output: _Output, path: Path) -> None:
    matrix = output.first.matrix
    names = output.first.names()
    arrays: dict[str, Any] = {"names": np.array(cells.json_object(names))}
    for key, strings in names.items():
        # NumPy pads every string to the longest, at four bytes a letter.
        if 4 * len(strings) * strings.sizes().max(initial=0) <= _LARGEST_PADDED_NAMES:
            arrays[key] = np.array(strings.to_list(), str)
    arrays = {"format": np.array(b"csr"), **matrix._asdict(), **arrays}
    with zipfile.ZipFile(path, "w") as archive:
        for name, value in arrays.items():
            array = np.asarray(value, order="C")
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(array))
                member.write(array.reshape(-1).view(np.uint8).data)  # np.savez would copy it


def _write_matrix_market(output: _Output, path: Path) -> None:
    import scipy.io

    with path.open("wb") as file:
        scipy.io.mmwrite(file, output.first.matrix.to_scipy(), symmetry="general")


def _write_parquet(output: _Output, path: Path) -> None:
    terms = cells.json_list(output.first.columns)
    metadata = {"terms": terms} if len(terms) < _LARGEST_FOOTER else {}
    tables = (page.long(keep_empty_rows=not output.long) for page in output.pages())
    writers.write_parquet(tables, path, metadata)


def _write_svmlight(output: _Output, path: Path) -> None:
    svmlight.write_pages(output.pages(), output.classes, path)


def _terms_and_ids(output: _Output) -> dict[str, Strings]:
    return output.first.names()


def _terms_and_classes(output: _Output) -> dict[str, Strings]:
    classes = svmlight.numbered_classes(output.classes)
    return {"terms": output.first.columns, "classes": Strings.of(classes)}


_RECORDS = (
    _Format(("csv",), functools.partial(_write_text, "csv"), allows_long=True),
    _Format(("tsv",), functools.partial(_write_text, "tsv"), allows_long=True),
    _Format(("jsonl",), functools.partial(_write_text, "jsonl"), allows_long=True),
    _Format(("xlsx",), _write_sheet, allows_long=True),
    _Format(("npz",), _write_npz),
    _Format(("mtx",), _write_matrix_market, sidecar=_terms_and_ids),
    _Format(("parquet",), _write_parquet, is_streamed=True, allows_long=True),
    _Format(
        ("svmlight", "svm", "libsvm"), _write_svmlight, is_streamed=True, sidecar=_terms_and_classes
    ),
)
_BY_SUFFIX = {suffix: record for record in _RECORDS for suffix in record.suffixes}
MATRIX_SUFFIXES = tuple(_BY_SUFFIX)
STREAMED_SUFFIXES = tuple(suffix for suffix, record in _BY_SUFFIX.items() if record.is_streamed)


def refuse_transposing(transpose: bool, long: bool, is_streamed: bool) -> None:
    """Raise if the layout or the format goes document by document."""
    if transpose and (long or is_streamed):
        raise SettingError("The long layout, Parquet and svmlight cannot be transposed. Drop one.")


def write_matrix(
    parts: Iterable[LabelledMatrix],
    path: str | os.PathLike[str],
    long: bool,
    transpose: bool,
    classes: Sequence[Any] = (),
) -> None:
    """Write in the format that the name ends in. Only the streamed formats take several parts."""
    suffix = writers.format_of(path, MATRIX_SUFFIXES)
    file_format = _BY_SUFFIX[suffix]
    if long and not file_format.allows_long:
        raise SettingError(f"The long layout is a table, and .{suffix} is not. Drop it.")
    refuse_transposing(transpose, long, file_format.is_streamed)
    rest = iter(parts)
    first = next(rest)
    if transpose:
        first = first.transposed()
    output = _Output(first, rest, long, classes)
    paths = [path, f"{path}.json"] if file_format.sidecar else [path]
    with replacing_together(paths) as drafts:
        file_format.write(output, drafts[0])
        if file_format.sidecar:
            drafts[1].write_bytes(cells.json_object(file_format.sidecar(output)))
