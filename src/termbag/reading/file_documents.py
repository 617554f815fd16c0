"""`termbag.read`: files, folders, URLs and standard input as Documents."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

from termbag.base.checks import checked, one_of
from termbag.base.wording import listing
from termbag.documents.chunks import Chunk, Label, classes_of
from termbag.documents.documents import Documents
from termbag.errors import DataError, InputTypeError
from termbag.reading import extraction, files
from termbag.reading.files import Source
from termbag.reading.gathering import PendingDocuments, gathered
from termbag.reading.inputs import Found, Input, id_prefix, inputs_named, refuse_changes
from termbag.reading.options import FORMATS, SPLITS, ReadOptions
from termbag.reading.summary import Summary

PathLike = str | os.PathLike[str]


class Reading:
    """One pass over some files, with its own summary. It gives no text from a file that changed."""

    def __init__(self, options: ReadOptions, is_only_input: bool, summary: Summary) -> None:
        self._options = options
        self._is_only_input = is_only_input
        self._summary = summary
        self._unchecked: list[Found] = []  # the last of them is being read

    def chunks(self, found: list[Found]) -> Iterator[Chunk]:
        summary = self._summary
        summary.bytes_in_all = sum(each.source.size for each in found)
        try:
            for chunk in gathered(self._pieces(found)):
                refuse_changes(self._unchecked)
                del self._unchecked[:-1]
                summary.documents += len(chunk.batch)
                summary.empty += chunk.batch.count_empty()
                yield chunk
        except DataError:
            refuse_changes(self._unchecked)  # a file that is being rewritten looks damaged
            raise
        refuse_changes(self._unchecked)
        summary.source = None

    def _unpacked(self, found: list[Found]) -> Iterator[Source]:
        summary = self._summary
        for each in found:
            self._unchecked.append(each)
            source = dataclasses.replace(each.source)  # it will hold this reading's open stream
            summary.source = source
            if source.format in ("zip", "tar") and not source.in_folder:
                prefix = id_prefix(source.id, self._is_only_input)
                yield from files.archive_sources(source, prefix, summary.skipped)
            else:
                yield source
            summary.bytes_done += source.size

    def _pieces(self, found: list[Found]) -> Iterator[Chunk | PendingDocuments]:
        for source in self._unpacked(found):
            options = self._options
            if source.encoding and not options.encoding and _is_encoding(source.encoding):
                options = dataclasses.replace(options, encoding=source.encoding)
            is_alone = self._is_only_input and not source.in_folder
            yield from extraction.documents_in(source, is_alone, options, self._summary)


@dataclasses.dataclass
class _Latest:
    """The summaries of the reading that began last, and of the one that finished last."""

    begun: Summary
    finished: Summary


class Files(Documents):
    """What `read` returns. Nothing is read until it is used, and any thread may use it again."""

    def __init__(self, inputs: list[Input], options: ReadOptions) -> None:
        self._inputs = inputs
        self.options = options
        self._latest = _Latest(Summary(), Summary())
        self._classes: list[str] | None = None  # known after a whole reading

    def __repr__(self) -> str:
        return f"<termbag.Documents from {listing(self.inputs)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no part in the readings that are under way."""
        return vars(self) | {"_latest": _Latest(Summary(), self.summary)}

    @property
    def inputs(self) -> list[str]:
        """The names of the inputs, fit to be shown."""
        return [each.name for each in self._inputs]

    @property
    def summary(self) -> Summary:
        """What the last whole reading found."""
        return self._latest.finished

    def progress(self) -> float:
        """The share of the input that the newest reading has read."""
        return self._latest.begun.progress()

    @property
    def is_spooled(self) -> bool:
        """Whether some input is a pipe or a URL, which only this process can read."""
        return any(each.is_spooled for each in self._inputs)

    def labelled_by(self, column: str) -> Self:
        twin = type(self)(self._inputs, dataclasses.replace(self.options, label=column))
        twin._latest = self._latest
        return twin

    def chunks(self) -> Iterator[Chunk]:
        listed_before = [each for each in self._inputs if each.is_listed]
        summary = Summary()
        self._latest.begun = summary
        classes: set[Label] = set()
        for chunk in Reading(self.options, len(self._inputs) == 1, summary).chunks(self.found()):
            classes.update(chunk.labels or ())
            yield chunk
        for each in listed_before:
            each.refuse_new_files()
        self.finish([summary])
        self._classes = classes_of(classes)

    def found(self) -> list[Found]:
        """Every file to read, in order, as it was first seen. An archive counts as one."""
        return [found for each in self._inputs for found in each.listing().found]

    def refuse_new_files(self) -> None:
        for each in self._inputs:
            each.refuse_new_files()

    def finish(self, parts: Iterable[Summary]) -> None:
        """Keep the summary of a whole reading, which was done in these parts."""
        whole = Summary(skipped=[name for each in self._inputs for name in each.listing().skipped])
        for part in parts:
            whole.add(part)
        self._latest.finished = whole
        if not whole.documents:
            raise DataError(f"There are no documents in {listing(self.inputs)}. {whole}")

    def classes(self) -> list[str]:
        return super().classes() if self._classes is None else list(self._classes)

    def __bool__(self) -> bool:
        return True  # without reading everything to count it


def _is_encoding(name: str) -> bool:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError):
        return False
    return True


def _encoding(name: str | None) -> str | None:
    if name is not None and not _is_encoding(name):
        raise ValueError("the name of an encoding, such as utf-8, utf-16 or cp1252")
    return name


def read(
    inputs: PathLike | Iterable[PathLike],
    *more_inputs: PathLike,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: str | None = None,
    split: str | None = None,
    select: str | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    sheet: str | None = None,
) -> Files:
    """Read documents from files, folders, archives, URLs, or "-" for standard input.

    Args:
        inputs: One or more inputs.
        text: A table's text column, or several to join. By default the one named text.
        id: Its column of ids. By default the one named id, or else rows are numbered from 1.
        label: Its column of labels. By default the one named label. In a folder, a file's label is
            the name of its subfolder.
        split: "file", "paragraph", "line" or "sentence". By default a lone text file gives its
            lines, a lone page its paragraphs, and several files a document each.
        select: A CSS selector for the parts of a web page to read.
        encoding: The text encoding, if it should not be detected.
        input_format: The format, if the file's name does not tell.
        sheet: The sheet of a workbook that has several.
    """
    given = [*([inputs] if isinstance(inputs, str | os.PathLike) else inputs), *more_inputs]
    if not given or not all(isinstance(each, str | os.PathLike) for each in given):
        raise InputTypeError("read takes the paths or URLs of one or more inputs.")
    named = inputs_named([os.fspath(each) for each in given])
    options = ReadOptions(
        (text,) if isinstance(text, str) else tuple(text or ()),
        id,
        label,
        checked("split", split, one_of(None, *SPLITS)),
        select,
        checked("encoding", encoding, _encoding),
        checked("input_format", input_format, one_of(None, *FORMATS)),
        sheet,
    )
    return Files(named, options)


def read_lines(path: PathLike) -> list[str]:
    """The lines of a file of words that are not blank. There may be none."""
    file = read(path, input_format="text")
    chunks = Reading(file.options, True, Summary()).chunks(file.found())
    return [line for chunk in chunks for line in chunk.batch.to_list()]
