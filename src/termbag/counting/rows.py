"""Rows of counts: the arrays of a CSR matrix, with sorted indices."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.arrays import Int32s, Int64s
from termbag.base.threads import even_ranges, in_parallel_apart
from termbag.counting.shard import Shard
from termbag.kernels.cells import COUNT_BITS, Cells
from termbag.kernels.rows import BLOCK_KEYS, add_up_columns, differences, fill_rows, longest_row
from termbag.kernels.short import fill_row
from termbag.kernels.sorting import sorting_room
from termbag.strings.packed import Strings

LARGEST_INT32_INDEX = 2**31 - 1
_CELLS_AT_ONCE = 1 << 19  # small enough that threads finish together
_NOT_WORTH_MEASURING = 1 << 12


class Piece(NamedTuple):
    """Some consecutive documents, ready to become rows."""

    cells: Cells
    length_offsets: Int64s
    columns: Int32s  # of each id; -1 for none
    most_cells: int  # that its rows can have

    def cut(self, parts: int) -> list["Piece"]:
        """Even parts. If some term has no column, their sizes are unknown, so it stays whole."""
        ids, counts, offsets, term_offsets = self.cells
        if parts < 2 or self.most_cells < term_offsets[-1]:
            return [self]
        return [
            Piece(
                Cells(ids, counts, offsets[start : stop + 1], term_offsets[start : stop + 1]),
                self.length_offsets[start : stop + 1],
                self.columns,
                int(term_offsets[stop] - term_offsets[start]),
            )
            for start, stop in even_ranges(term_offsets, parts)
        ]


class Rows(NamedTuple):
    """Document i has `counts[c]` of the term `indices[c]`, for c in `indptr[i]:indptr[i + 1]`."""

    indptr: NDArray[Any]
    indices: NDArray[Any]
    counts: NDArray[Any]
    lengths: Int64s  # pruned and unknown words count too
    width: int

    @classmethod
    def of(cls, counts: Any, lengths: Int64s) -> Self:
        """From a CSR matrix of counts."""
        counts.sort_indices()
        return cls(counts.indptr, counts.indices, counts.data, lengths, counts.shape[1])

    def take(self, rows: Int64s) -> Self:
        return self.of(self.matrix(self.counts)[rows], self.lengths[rows])

    def _totals(self) -> Int64s:
        """Two rows: each term's count, and its document frequency."""
        totals = np.zeros(2 * self.width, np.int64)
        counts = self.counts if self.counts.dtype.kind == "i" else self.counts.astype(np.int64)
        add_up_columns(self.indices, counts, totals)
        return totals.reshape(-1, 2).T.copy()

    def term_counts(self) -> Int64s:
        counts: Int64s = self._totals()[0]
        return counts

    def document_frequencies(self) -> Int64s:
        document_frequencies: Int64s = self._totals()[1]
        return document_frequencies

    def shard(self, terms: Strings) -> Shard:
        counts, document_frequencies = self._totals()
        return Shard(
            terms, counts, document_frequencies, len(self.lengths), int(self.lengths.sum())
        )

    def moved(self, columns: Int32s, width: int) -> Self:
        """The same counts under new, distinct column numbers. Those given -1 are dropped."""
        indices = columns[self.indices]
        kept = np.flatnonzero(indices >= 0)
        arrays = self.counts[kept], indices[kept], kept.searchsorted(self.indptr)
        return self.of(scipy.sparse.csr_matrix(arrays, (len(self.lengths), width)), self.lengths)

    def own_matrix(self, values: NDArray[Any]) -> Any:
        """A matrix that its user may change in place without harm to these rows."""
        return Rows(self.indptr.copy(), self.indices.copy(), *self[2:]).matrix(values)

    def matrix(self, values: NDArray[Any], kind: Any = None) -> Any:
        """Wrap the arrays as a SciPy CSR `kind`, with none of the checks its constructor makes."""
        kind = kind or scipy.sparse.csr_matrix
        matrix = kind.__new__(kind)
        matrix.__dict__.update(_blank(kind, len(self.indptr) - 1, self.width))
        matrix.data = values
        matrix.indices = self.indices
        matrix.indptr = self.indptr
        return matrix


@functools.lru_cache(maxsize=16)
def _blank(kind: Any, height: int, width: int) -> dict[str, Any]:
    matrix = kind((height, width))
    matrix.has_canonical_format = True
    return {**vars(matrix), "indptr": None}


def row_bound(offsets: NDArray[Any], total: int) -> int:
    """A length that no row exceeds."""
    return total if total < _NOT_WORTH_MEASURING else longest_row(offsets)


def _index_type(cells: int, width: int) -> Any:
    return np.int32 if max(cells, width) <= LARGEST_INT32_INDEX else np.int64


def build_row(columns: Int32s, length: int, width: int, signed: bool, dtype: Any) -> Rows:
    """The one row of a short text, whose tokens have these columns."""
    tokens = len(columns)
    keys = np.empty(sorting_room(tokens), np.uint64)
    indices = np.empty(tokens, np.int32)
    counts = np.empty(tokens, dtype)
    cells = fill_row(columns, signed, keys, indices, counts)
    indptr = np.array((0, cells), np.int32)
    return Rows(indptr, indices[:cells], counts[:cells], np.array((length,), np.int64), width)


def build_rows(
    pieces: Sequence[Piece],
    width: int,
    threads: int | None,
    signed: bool = False,
    dtype: Any = np.int32,
) -> Rows:
    """The rows of all the pieces, one after another, with counts of this `dtype`."""
    pieces = [part for piece in pieces for part in piece.cut(piece.most_cells // _CELLS_AT_ONCE)]
    first_rows = [0]
    first_cells = [0]
    for piece in pieces:
        first_rows.append(first_rows[-1] + len(piece.cells.offsets) - 1)
        first_cells.append(first_cells[-1] + piece.most_cells)
    index_type = _index_type(first_cells[-1], width)
    indptr = np.empty(first_rows[-1] + 1, index_type)
    lengths = np.empty(first_rows[-1], np.int64)
    indices = np.empty(first_cells[-1], index_type)
    counts = np.empty(first_cells[-1], dtype)
    indptr[0] = 0
    key_type = np.uint32 if width << signed <= 1 << (32 - COUNT_BITS) else np.uint64

    def fill(number: int) -> int:
        cells, length_offsets, columns, most_cells = pieces[number]
        start = first_rows[number]
        stop = first_rows[number + 1]
        differences(length_offsets, lengths[start:])
        longest = row_bound(cells.offsets, len(cells.ids))
        keys = np.empty(BLOCK_KEYS + sorting_room(longest), key_type)
        drops = most_cells < int(cells.term_offsets[-1] - cells.term_offsets[0])
        row_ends = indptr[start + 1 : stop + 1]
        return fill_rows(
            cells, columns, drops, signed, keys, first_cells[number], row_ends, indices, counts
        )

    end = 0
    for number, stop in enumerate(in_parallel_apart(fill, len(pieces), threads)):
        start = first_cells[number]
        if start > end:  # the pieces before it needed fewer cells than they were given
            indices[end : end + stop - start] = indices[start:stop]
            counts[end : end + stop - start] = counts[start:stop]
            indptr[first_rows[number] + 1 : first_rows[number + 1] + 1] -= start - end
        end += stop - start
    if end < len(indices):
        indices.resize(end, refcheck=False)
        counts.resize(end, refcheck=False)
        if index_type is np.int64 and _index_type(end, width) is np.int32:
            indptr = indptr.astype(np.int32)
            indices = indices.astype(np.int32)
    return Rows(indptr, indices, counts, lengths, width)
