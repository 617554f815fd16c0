"""One pass over some sources, in this process or on a Dask worker."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence

from termbag.documents.chunks import Chunk, Role
from termbag.errors import DataError, UnreadableError
from termbag.reading.extraction import documents_in, file_columns
from termbag.reading.files import archive_sources, refuse_system_file
from termbag.reading.formats.registry import FORMATS, ArchiveFormat
from termbag.reading.gathering import PendingDocuments, gathered
from termbag.reading.inputs import id_prefix
from termbag.reading.objects import fetched_in_groups
from termbag.reading.options import ReadOptions
from termbag.reading.small_files import is_small_text, small_text
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_FILES_AT_ONCE = 64


class Reading:
    """One pass over some files, with its own summary. It gives no text from a file that changed."""

    def __init__(self, options: ReadOptions, is_only_input: bool, summary: Summary) -> None:
        self._options = options
        self._is_only_input = is_only_input
        self._summary = summary
        self._unchecked: list[Source] = []  # the last of them is being read

    def chunks(self, sources: list[Source]) -> Iterator[Chunk]:
        summary = self._summary
        summary.bytes_in_all = sum(source.size for source in sources)
        pieces = itertools.chain.from_iterable(map(self._pieces, fetched_in_groups(sources)))
        try:
            for chunk in gathered(pieces):
                self._refuse_changes()
                del self._unchecked[:-1]
                summary.documents += len(chunk.batch)
                summary.empty += chunk.batch.count_empty()
                yield chunk
        except DataError:
            self._refuse_changes()  # a file that is being rewritten looks damaged
            raise
        self._refuse_changes()
        summary.source = None

    def _refuse_changes(self) -> None:
        for source in self._unchecked:
            source.refuse_if_changed()

    def _unpacked(self, sources: Iterable[Source]) -> Iterator[Source]:
        summary = self._summary
        for listed in sources:
            if not listed.stored:  # the store checks those, and they may hold their bytes
                self._unchecked.append(listed)
            source = dataclasses.replace(listed)  # the copy will hold this reading's open stream
            summary.source = source
            file_format = FORMATS[source.format or "text"]
            if isinstance(file_format, ArchiveFormat) and (source.is_match or not source.in_folder):
                prefix = id_prefix(source.id, self._is_only_input and not source.is_match)
                yield from archive_sources(source, file_format, prefix, summary.skipped)
            else:
                yield source
            summary.bytes_done += source.size

    def _pieces(self, sources: list[Source]) -> Iterator[Chunk | PendingDocuments]:
        options = self._options
        if options.encoding or options.input_format or options.split not in (None, "file"):
            yield from self._pieces_of_any(sources)
            return
        for start in range(0, len(sources), _FILES_AT_ONCE):
            some = sources[start : start + _FILES_AT_ONCE]
            texts = [small_text(source) if is_small_text(source) else None for source in some]
            pairs = zip(some, texts, strict=True)
            for is_read, run in itertools.groupby(pairs, lambda pair: pair[1] is not None):
                files, their_texts = zip(*run, strict=True)
                if is_read:
                    yield self._small_files(files, their_texts)
                else:
                    yield from self._pieces_of_any(files)

    def _small_files(self, sources: Sequence[Source], texts: Sequence[str]) -> PendingDocuments:
        self._summary.source = None
        self._summary.files += len(sources)
        self._summary.bytes_done += sum(source.size for source in sources)
        columns = file_columns(sources, self._options)
        columns[Role.ID] = [source.id for source in sources]
        return PendingDocuments(texts, columns)

    def _pieces_of_any(self, sources: Iterable[Source]) -> Iterator[Chunk | PendingDocuments]:
        """In a folder or an archive, a sound file that cannot be read is skipped and noted."""
        for source in self._unpacked(sources):
            has_given_text = False
            try:
                for piece in self._pieces_of_one(source):
                    yield piece
                    has_given_text = True
            except UnreadableError as error:
                if has_given_text or not source.in_folder:
                    raise
                self._summary.note_unreadable(source.name, str(error))

    def _pieces_of_one(self, source: Source) -> Iterator[Chunk | PendingDocuments]:
        if not source.in_folder and not self._options.input_format:
            refuse_system_file(source.name)
        is_alone = self._is_only_input and not source.in_folder
        try:
            yield from documents_in(source, is_alone, self._options, self._summary)
        except UnreadableError:
            source.check()  # damage may be what made it unreadable
            raise
