"""Counting one thread's share of the documents."""

from typing import NamedTuple

import numpy as np

from termbag.analysis.analyzer import Analysis
from termbag.base.arrays import Int32s, Int64s
from termbag.counting.rows import Piece
from termbag.counting.shard import Shard
from termbag.kernels.cells import Cells, cells_with_a_column, count_cells
from termbag.kernels.scan import Stream

_NO_EXPANSION = Stream(np.zeros(0, np.int32), np.zeros(0, np.int64))


class CountedShare(NamedTuple):
    """What is kept of a share until its terms have columns."""

    cells: Cells
    length_offsets: Int64s
    document_frequencies: Int32s

    def piece(self, columns: Int32s) -> Piece:
        most_cells = cells_with_a_column(self.document_frequencies, columns)
        return Piece(self.cells, self.length_offsets, columns, most_cells)


def count_share(analysis: Analysis) -> tuple[Shard, CountedShare]:
    """The statistics of the documents, and their cells. It uses up the analysis's stream."""
    terms, stream, length_offsets, expansion = analysis
    ids = stream.ids if expansion is None else analysis.room_for_expansion()
    cells = Cells(ids, np.empty(len(ids), np.uint8), *np.empty((2, len(stream.offsets)), np.int64))
    in_text = np.zeros(len(terms), np.uint8)
    counts = np.zeros(len(terms), np.int64)
    document_frequencies = np.empty(len(terms), np.int32)
    count_cells(stream, expansion or _NO_EXPANSION, cells, in_text, counts, document_frequencies)
    documents = len(stream.offsets) - 1
    length = int(length_offsets[-1])
    shard = Shard(terms, counts, document_frequencies.astype(np.int64), documents, length)
    return shard, CountedShare(cells, length_offsets, document_frequencies)
