"""`termbag.read`: files, folders, URLs and standard input as Documents."""

import dataclasses
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from termbag.errors import DataError, InputTypeError, MissingInputError
from termbag.settings import checked, one_of
from termbag.sources import extraction, files, streams
from termbag.sources.documents import Chunk, Documents, Label, classes_of
from termbag.sources.files import Source
from termbag.sources.gathering import Loose, gathered
from termbag.sources.request import FORMATS, SPLITS, Request, Summary
from termbag.wording import listing

PathLike = str | os.PathLike[str]


class Files(Documents):
    """What `read` returns. Nothing is read until it is used, and it can be used again."""

    def __init__(self, inputs: list[str], request: Request, spools: dict[str, Source]) -> None:
        self.inputs, self.request, self._spools = inputs, request, spools
        self.summary = Summary()
        self._classes: list[str] | None = None  # as of the last whole reading

    def __repr__(self) -> str:
        return f"<termbag.Documents from {listing(self.inputs)}>"

    def labelled_by(self, column: str) -> Self:
        twin = type(self)(
            self.inputs, dataclasses.replace(self.request, label=column), self._spools
        )
        twin.summary = self.summary
        return twin

    def chunks(self) -> Iterator[Chunk]:
        self.summary.reset()
        classes: set[Label] = set()
        for chunk in self.chunks_of(self.sources()):
            classes.update(chunk.labels or ())
            yield chunk
        self.refuse_if_empty()
        self._classes = classes_of(classes)

    def refuse_if_empty(self) -> None:
        if not self.summary.documents:
            raise DataError(f"There are no documents in {listing(self.inputs)}. {self.summary}")

    def classes(self) -> list[str]:
        return super().classes() if self._classes is None else self._classes

    def __bool__(self) -> bool:
        return True  # without reading everything to count it

    def sources(self) -> list[Source]:
        """Every file to read, in order. An archive counts as one."""
        return [source for name in self.inputs for source in self._expand(name)]

    def chunks_of(self, sources: list[Source]) -> Iterator[Chunk]:
        summary = self.summary
        summary.bytes_in_all = sum(source.size for source in sources)
        for chunk in gathered(self._pieces(sources)):
            summary.documents += len(chunk.batch)
            summary.empty += chunk.batch.count_empty()
            yield chunk

    @property
    def is_spooled(self) -> bool:
        """Whether some input is a pipe or a URL, which only this process can read."""
        return not all(map(_is_on_disk, self.inputs))

    def _expand(self, name: str) -> Iterable[Source]:
        if name in self._spools:
            return [self._spools[name]]
        if _is_on_disk(name) and os.path.isdir(name):
            return files.folder_sources(name, self._prefix(name), self.summary.skipped)
        if _is_on_disk(name):
            return [files.file_source(os.path.abspath(name), name, os.path.getsize(name))]
        if streams.is_url(name):
            self._spools[name] = streams.url_source(name)
        elif name == "-":
            self._spools[name] = streams.pipe_source(sys.stdin.buffer, "stdin")
        else:
            with files.naming_damage(name), open(name, "rb") as pipe:
                self._spools[name] = streams.pipe_source(pipe, name)
        return [self._spools[name]]

    def _prefix(self, folder: str) -> str:
        return "" if len(self.inputs) == 1 else os.path.normpath(folder) + "/"

    def _unpacked(self, sources: list[Source]) -> Iterator[Source]:
        for source in sources:
            self.summary.source = source
            if source.format in ("zip", "tar") and not source.in_folder:
                yield from files.archive_sources(
                    source, self._prefix(source.name), self.summary.skipped
                )
            else:
                yield source
            self.summary.bytes_done += source.size

    def _pieces(self, sources: list[Source]) -> Iterator[Chunk | Loose]:
        for source in self._unpacked(sources):
            request, is_alone = self.request, len(self.inputs) == 1 and not source.in_folder
            if source.encoding and not request.encoding and _is_encoding(source.encoding):
                request = dataclasses.replace(request, encoding=source.encoding)
            yield from extraction.documents_in(source, is_alone, request, self.summary)


def _is_on_disk(name: str) -> bool:
    return name != "-" and (os.path.isfile(name) or os.path.isdir(name))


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
    names = [os.fspath(each) for each in given]
    for name in names:
        if name != "-" and not streams.is_url(name) and not os.path.exists(name):
            raise MissingInputError(
                f"There is no file or folder named {name!r:.200}. Check the path."
            )
    request = Request(
        (text,) if isinstance(text, str) else tuple(text or ()),
        id,
        label,
        checked("split", split, one_of(None, *SPLITS)),
        select,
        checked("encoding", encoding, _encoding),
        checked("input_format", input_format, one_of(None, *FORMATS)),
        sheet,
    )
    return Files(names, request, {})
