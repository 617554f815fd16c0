"""One pass over some sources, in this process or on a Dask worker."""

import dataclasses
from collections.abc import Iterator

from termbag.documents.chunks import Chunk
from termbag.errors import DataError
from termbag.reading.decoding import is_encoding
from termbag.reading.extraction import documents_in
from termbag.reading.files import archive_sources
from termbag.reading.formats.registry import FORMATS, ArchiveFormat
from termbag.reading.gathering import PendingDocuments, gathered
from termbag.reading.inputs import id_prefix
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary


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
        try:
            for chunk in gathered(self._pieces(sources)):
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

    def _unpacked(self, sources: list[Source]) -> Iterator[Source]:
        summary = self._summary
        for listed in sources:
            self._unchecked.append(listed)
            source = dataclasses.replace(listed)  # the copy will hold this reading's open stream
            summary.source = source
            file_format = FORMATS[source.format or "text"]
            if isinstance(file_format, ArchiveFormat) and not source.in_folder:
                prefix = id_prefix(source.id, self._is_only_input)
                yield from archive_sources(source, file_format, prefix, summary.skipped)
            else:
                yield source
            summary.bytes_done += source.size

    def _pieces(self, sources: list[Source]) -> Iterator[Chunk | PendingDocuments]:
        for source in self._unpacked(sources):
            options = self._options
            if source.encoding and not options.encoding and is_encoding(source.encoding):
                options = dataclasses.replace(options, encoding=source.encoding)
            is_alone = self._is_only_input and not source.in_folder
            yield from documents_in(source, is_alone, options, self._summary)
