"""`termbag.read` of a table in memory, which adds splitting, `where` and a summary."""

from collections.abc import Iterator

from termbag.documents.choosing import ColumnOptions
from termbag.documents.chunks import Chunk, Role, Wanted
from termbag.documents.filters import Filter
from termbag.documents.metadata import ids_of_chunk
from termbag.documents.table_documents import TableDocuments
from termbag.documents.table_readers import TableReader
from termbag.errors import SettingError
from termbag.reading.extraction import split_rows
from termbag.reading.options import ReadOptions
from termbag.reading.summary import Summary
from termbag.tables.columns import as_text

_FOR_FILES = ("select", "encoding", "input_format", "sheet", "header_rows")


class TableInMemory(TableDocuments):
    """What `read` returns for a table."""

    def __init__(self, reader: TableReader, options: ReadOptions) -> None:
        for name in _FOR_FILES:
            if getattr(options, name) not in (None, "", ()):
                raise SettingError(f"{name} is for files, and this is a table in memory. Drop it.")
        super().__init__(reader, ColumnOptions(options.text, options.id, options.label))
        self._language = options.language
        self._split = options.split or "file"
        self._where = options.where
        self._latest = [Summary()]  # in a list, which copies with other labels share

    def __repr__(self) -> str:
        return "<termbag.Documents from a table in memory>"

    @property
    def summary(self) -> Summary:
        """What the last whole reading found."""
        return self._latest[0]

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        summary = Summary(is_in_memory=True)
        row_filter = Filter(self._where, summary.tally)
        yield from row_filter.chunks(self._noted_chunks(row_filter.wanted(wanted), summary), wanted)
        summary.tally.check(self._where)
        self._latest[0] = summary

    def _noted_chunks(self, wanted: Wanted, summary: Summary) -> Iterator[Chunk]:
        summary.note_choice(self._choice(wanted))
        rows_done = 0
        for rows in super()._read_chunks(wanted):
            chunk = self._split_rows(rows, rows_done)
            rows_done += len(rows.batch)
            summary.documents += len(chunk.batch)
            summary.empty += chunk.batch.count_empty()
            yield chunk

    def _split_rows(self, rows: Chunk, rows_done: int) -> Chunk:
        """A part's id is text: its row's id, and where in the row it is."""
        if self._split == "file":
            return rows
        ids = as_text(ids_of_chunk(rows, self._numbering, rows_done)).to_list()
        return split_rows(
            rows.with_column(Role.ID, ids), self._split, "row", rows_done, self._language
        )
