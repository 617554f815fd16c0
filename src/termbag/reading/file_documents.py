"""`termbag.read`: files, folders, URLs and standard input as Documents."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, overload

from termbag.base.checks import checked, one_of
from termbag.base.limits import MOST_HEADER_ROWS
from termbag.base.wording import listing
from termbag.documents.arrow import is_table
from termbag.documents.chunks import Chunk, Label, Wanted, classes_of
from termbag.documents.conditions import Where, clauses_of
from termbag.documents.documents import Documents
from termbag.documents.ids import Numbering
from termbag.documents.table_readers import reader_for
from termbag.errors import InputTypeError
from termbag.reading import iteration
from termbag.reading.charsets import is_encoding
from termbag.reading.formats.registry import (
    FORMATS,
    INPUT_FORMATS,
    ArchiveFormat,
    TableFormat,
    TreeFormat,
)
from termbag.reading.in_memory import TableInMemory
from termbag.reading.input_set import InputSet
from termbag.reading.inputs import inputs_named
from termbag.reading.options import SPLITS, ReadOptions
from termbag.reading.passes import Reading
from termbag.reading.source import Source
from termbag.reading.summary import Summary
from termbag.settings import values

PathLike = str | os.PathLike[str]


class Files(Documents):
    """What `read` returns. Nothing is read until it is used, and any thread may use it again."""

    _numbering = Numbering(as_text=True)

    def __init__(self, input_set: InputSet) -> None:
        self._input_set = input_set
        self._classes: list[str] | None = None  # known after a whole reading

    def __repr__(self) -> str:
        return f"<termbag.Documents from {listing(self._input_set.names)}>"

    def __getstate__(self) -> dict[str, Any]:
        """Even a shallow copy has summaries of its own."""
        return vars(self) | {"_input_set": copy.copy(self._input_set)}

    def __iter__(self) -> Iterator[str]:
        return iteration.texts_of(self)

    def __len__(self) -> int:
        return iteration.length_of(self)

    def __bool__(self) -> bool:
        return True  # without reading everything to count it

    @property
    def summary(self) -> Summary:
        """What the last whole reading found."""
        return self._input_set.summary

    def _may_have_columns(self) -> bool:
        options = self._input_set.options
        if options.expects_table or options.input_format:
            return True
        return any(map(_may_be_table, self._input_set.sources()))

    def _with_label_column(self, column: str) -> Self:
        return type(self)(self._input_set.labelled_by(column))

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        classes: set[Label] = set()
        for chunk in self._input_set.chunks(wanted):
            classes.update(chunk.labels or ())
            yield chunk
        self._classes = classes_of(classes)

    def _find_classes(self) -> list[str]:
        return super()._find_classes() if self._classes is None else list(self._classes)


def _may_be_table(source: Source) -> bool:
    if source.format is None:
        return not source.in_folder
    return isinstance(FORMATS[source.format], TableFormat | TreeFormat | ArchiveFormat)


def input_set_of(documents: Files) -> InputSet:
    """The inputs behind what `read` returned, for the command and for Dask."""
    return documents._input_set


def _language(given: str | None) -> str | None:
    """With "none" there is no language to follow, and English rules are the plainest."""
    from termbag.analysis.languages import known_codes

    if given is None:
        return None
    language = checked("language", given, values.language) or "en"
    return ",".join(known_codes(language)) or None


def _encoding(name: str | None) -> str | None:
    if name is not None and not is_encoding(name):
        raise ValueError("the name of an encoding, such as utf-8, utf-16 or cp1252")
    return name


def _header_rows(count: int | None) -> int | None:
    if count is not None and (type(count) is not int or not 0 <= count <= MOST_HEADER_ROWS):
        raise ValueError(f"a whole number from 0 to {MOST_HEADER_ROWS:,}")
    return count


@overload
def read(
    inputs: PathLike | Iterable[PathLike],
    *more_inputs: PathLike,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: str | None = None,
    split: str | None = None,
    language: str | None = None,
    select: str | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    sheet: str | Sequence[str] | None = None,
    header_rows: int | None = None,
    where: Where = None,
) -> Files: ...


@overload
def read(
    inputs: Any,
    *,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: str | None = None,
    split: str | None = None,
    language: str | None = None,
    where: Where = None,
) -> TableInMemory: ...


def read(
    inputs: Any,
    *more_inputs: PathLike,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: str | None = None,
    split: str | None = None,
    language: str | None = None,
    select: str | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    sheet: str | Sequence[str] | None = None,
    header_rows: int | None = None,
    where: Where = None,
) -> Files | TableInMemory:
    """Read documents from files, folders, archives, URLs, "-" for standard input, or a table.

    Args:
        inputs: One or more inputs, or one table in memory: a DataFrame, an Arrow table or stream,
            a DuckDB relation, a Hugging Face dataset, a list of dicts or a database cursor.
        text: A table's text column, or several to join. By default the one named text, or else
            the only one that holds prose. "review.body" names a nested field.
        id: Its column of ids. By default the one named id, or else rows are numbered from 1.
            In memory the default is the table's index, or else positions from 0.
        label: Its column of labels. By default the one named label. In a folder, a file's label is
            the name of its subfolder.
        split: "file", "paragraph", "line" or "sentence". By default a lone text file gives its
            lines, a lone page its paragraphs, and several files a document each.
        language: The language whose rules end sentences. By default each file's or cell's own.
        select: A CSS selector for the parts of a web page or an XML file to read.
        encoding: The text encoding, if it should not be detected.
        input_format: The format, if the file's name does not tell.
        sheet: The sheet of a workbook that has several, several to read in turn, or "all". Each
            row then has the column "sheet".
        header_rows: How many rows of a CSV file or a sheet are above the data, if that should not
            be detected. With 0 there is no header, and the columns are named "1", "2" and so on.
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
    """
    options = ReadOptions(
        text=(text,) if isinstance(text, str) else tuple(text or ()),
        id=id,
        label=label,
        where=clauses_of(where),
        split=checked("split", split, one_of(None, *SPLITS)),
        language=_language(language),
        select=select,
        encoding=checked("encoding", encoding, _encoding),
        input_format=checked("input_format", input_format, one_of(None, *INPUT_FORMATS)),
        sheet=(sheet,) if isinstance(sheet, str) else tuple(sheet or ()),
        header_rows=checked("header_rows", header_rows, _header_rows),
    )
    if not more_inputs and (reader := reader_for(inputs)):
        return TableInMemory(reader, options)
    is_several = isinstance(inputs, Iterable) and not isinstance(inputs, str | Mapping)
    given = [*(inputs if is_several and not is_table(inputs) else [inputs]), *more_inputs]
    if not given or not all(isinstance(each, str | os.PathLike) for each in given):
        raise InputTypeError("read takes the paths or URLs of one or more inputs, or one table.")
    return Files(InputSet(inputs_named([os.fspath(each) for each in given]), options))


def read_lines(path: PathLike) -> list[str]:
    """The lines of a file of words that are not blank. There may be none."""
    input_set = input_set_of(read(path, input_format="text"))
    chunks = Reading(input_set.options, True, Summary()).chunks(input_set.sources())
    return [line for chunk in chunks for line in chunk.batch.to_list()]
