"""Texts cut into tasks, and the reading of one on a worker."""

import dataclasses
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from termbag.dask.allocator import reusing_memory
from termbag.dask.cluster import worker_threads
from termbag.documents.arrow import is_table
from termbag.documents.chunks import Chunk
from termbag.documents.documents import chunks_of
from termbag.documents.filters import Tally
from termbag.documents.ids import Numbering
from termbag.documents.memory import as_documents
from termbag.errors import DataError, InputTypeError, SettingError, import_extra
from termbag.reading.file_documents import Files, input_set_of
from termbag.reading.input_set import InputSet, selected_chunks
from termbag.reading.options import ReadOptions
from termbag.reading.partitioning import partitioned
from termbag.reading.source import Source
from termbag.reading.summary import Summary

delayed = import_extra("dask", "dask", "termbag.dask").delayed


@dataclass(frozen=True)
class _SomeFiles:
    options: ReadOptions
    is_only_input: bool
    found: list[Source]

    @property
    def cut_file(self) -> Source | None:
        """The file of which this is a piece, if it is one."""
        return self.found[0] if self.found and self.found[0].piece else None


class OpenPartition:
    """One partition, opened on a worker."""

    def __init__(self, partition: Any, start: int = 0) -> None:
        self.summary = Summary()
        self.numbering = Numbering(as_text=isinstance(partition, _SomeFiles))
        if isinstance(partition, _SomeFiles):
            self.chunks = selected_chunks(
                partition.found, partition.options, partition.is_only_input, self.summary, start
            )
        else:
            texts = list(partition) if isinstance(partition, Iterator) else partition
            self.chunks = self._counting(chunks_of(as_documents(texts)))

    def _counting(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        for chunk in chunks:
            self.summary.documents += len(chunk.batch)
            yield chunk


@reusing_memory()
def _survey(
    work: Callable[..., Any], partition: Any, *arguments: Any
) -> tuple[Any, Summary | None]:
    """What `work` makes of a partition's batches, and its summary. A piece may give neither."""
    source = partition.cut_file if isinstance(partition, _SomeFiles) else None
    reading = OpenPartition(partition)
    try:
        result = work((chunk.batch for chunk in reading.chunks), *arguments)
    except DataError:
        if source is None:
            raise
        return None, None
    if source is not None:
        if reading.summary.unreadable:
            return None, None
        reading.summary.files = int(source.is_from_start)
    return result, reading.summary


def _drain(batches: Iterator[Any]) -> None:
    for _ in batches:
        pass


def _agree(summaries: list[Summary | None]) -> bool:
    """Whether the pieces of a file, with these summaries, gave what one reading of it would."""
    tally = Tally()
    for summary in summaries:
        if summary is None:
            return False
        tally.add(summary.tally)
    return tally.is_consistent


class Partitions:
    """Texts cut into tasks. A fit notes their sizes, which saves a later transform one reading."""

    def __init__(self, tasks: list[Any], files: InputSet | None = None) -> None:
        self.tasks = tasks
        self._files = files
        self._parts: list[_SomeFiles] = []
        self._kept_whole: set[str] = set()  # the files whose pieces failed
        self._summaries: list[Summary] = []
        self._is_finished = False

    @classmethod
    def of(cls, texts: Any) -> Self:
        if isinstance(texts, cls):
            return texts
        if not isinstance(texts, Files):
            if not hasattr(texts, "to_delayed") or (is_table(texts) and texts.ndim > 1):
                raise InputTypeError("Give a Dask Series, a Dask Bag, or termbag.read(files).")
            return cls(list(texts.to_delayed()))
        files = input_set_of(texts)
        if files.is_spooled:
            raise SettingError("Dask workers cannot read a pipe or a URL. Save it to a file first.")
        partitions = cls([], files)
        partitions._share_out(files)
        files.refuse_new_files()
        return partitions

    def _share_out(self, files: InputSet) -> None:
        is_only_input = len(files.names) == 1
        groups = partitioned(
            files.sources(), files.options, is_only_input, self._kept_whole, worker_threads()
        )
        self._parts = [_SomeFiles(files.options, is_only_input, group) for group in groups]
        self.tasks = list(map(opaque, self._parts))

    @property
    def has_pieces(self) -> bool:
        return any(part.cut_file for part in self._parts)

    def refuse_new_files(self) -> None:
        """Workers check the files that they read. Only the client lists folders."""
        if self._files is not None:
            self._files.refuse_new_files()

    def survey(
        self, work: Callable[..., Any], join: Callable[[list[Any]], Any], *arguments: Any
    ) -> Any:
        """Compute the `join` of the delayed results of `work(batches, *arguments)` on each task.

        If some file's pieces fail, the results are void, and all is done again with it whole.
        """
        while True:
            surveys = [delayed(_survey, nout=2)(work, task, *arguments) for task in self.tasks]
            results = join([result for result, _ in surveys])
            joined, summaries = delayed((results, [summary for _, summary in surveys])).compute()
            failed = self._failed_files(summaries)
            if not failed or self._files is None:
                break
            self._kept_whole |= failed
            self._share_out(self._files)
        self._number_pieces(summaries)
        self._summaries = summaries
        return joined

    def _failed_files(self, summaries: list[Summary | None]) -> set[str]:
        by_file: dict[str, list[Summary | None]] = {}
        for part, summary in zip(self._parts, summaries, strict=False):
            if source := part.cut_file:
                by_file.setdefault(source.name, []).append(summary)
        return {name for name, theirs in by_file.items() if not _agree(theirs)}

    def _number_pieces(self, summaries: list[Summary]) -> None:
        """Tell each piece how many rows or lines of its file are before it."""
        earlier = 0
        for at, part in enumerate(self._parts):
            source = part.cut_file
            if source and source.piece:
                earlier = 0 if source.is_from_start else earlier + summaries[at - 1].numbered
                source = dataclasses.replace(source, piece=source.piece._replace(earlier=earlier))
                self.tasks[at] = opaque(dataclasses.replace(part, found=[source]))

    def finish(self) -> None:
        """Give the documents the summary of the last survey, with its warnings and errors."""
        self.refuse_new_files()
        if self._files is not None:
            self._files.finish(self._summaries)
        self._is_finished = True

    def summaries(self) -> list[Summary]:
        """One for each task. From here on the tasks stay as they are, and their ids are right."""
        if not self._is_finished:
            self.survey(_drain, list)
            self.finish()
        return self._summaries


def opaque(value: Any) -> Any:
    """A value that Dask sends to each worker once, without looking inside it."""
    return delayed(value, name=f"{type(value).__name__}-{os.urandom(8).hex()}", traverse=False)
