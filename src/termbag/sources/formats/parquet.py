"""Parquet. Its texts stay in Arrow memory."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from termbag.errors import DataError
from termbag.sources.batching import BATCH_CHARACTERS
from termbag.sources.files import Source
from termbag.sources.request import Page, Request, Summary


def read_parquet(source: Source, request: Request, _summary: Summary) -> Iterator[Page]:
    try:
        with source.open() as stream:
            seekable = source.whole() if source.compression else stream
            file = pq.ParquetFile(seekable, buffer_size=1 << 20, pre_buffer=False)
            names = [
                name for name in file.schema_arrow.names if not name.startswith("__index_level")
            ]
            choice, done = request.choose(names, source.name), 0
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            row_size = max((g.total_byte_size // max(g.num_rows, 1) for g in groups), default=0)
            for batch in file.iter_batches(
                BATCH_CHARACTERS // (row_size + 256) + 1, columns=choice.names
            ):
                batch.validate(full=True)
                columns = {name: batch.column(name) for name in choice.names}
                yield Page(choice, columns, range(done + 1, done + len(batch) + 1))
                done += len(batch)
    except pa.ArrowException as error:
        raise DataError(f"{source.name} is not a Parquet file, or is damaged ({error}).") from None
