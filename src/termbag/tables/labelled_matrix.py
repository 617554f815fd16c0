"""A sparse matrix with named rows and columns, laid out long or wide a few rows at a time."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.limits import MOST_DENSE_CELLS
from termbag.base.threads import even_ranges
from termbag.base.wording import plural
from termbag.errors import DataError
from termbag.strings.packed import Strings
from termbag.tables import cells, display
from termbag.tables.columns import Categorical, Column, as_text, pick, take, to_list
from termbag.tables.table import Table
from termbag.tables.values import simplified

LONG_COLUMNS = ["id", "term", "weight"]

_PAGE_CELLS = 1 << 20
_PAGE_BYTES = 1 << 24


class CsrArrays(NamedTuple):
    """A CSR matrix with sorted indices. Most outputs need no more, and SciPy is slow to import."""

    data: NDArray[Any]
    indices: NDArray[Any]
    indptr: NDArray[Any]
    shape: tuple[int, int]

    @classmethod
    def of(cls, matrix: Any) -> Self:
        return cls(matrix.data, matrix.indices, matrix.indptr, matrix.shape)

    def between(self, start: int, stop: int) -> Self:
        """These rows, with no cell copied."""
        indptr = self.indptr[start : stop + 1]
        cells = slice(indptr[0], indptr[-1])
        shape = (len(indptr) - 1, self.shape[1])
        return type(self)(self.data[cells], self.indices[cells], indptr - indptr[0], shape)

    def to_scipy(self) -> Any:
        import scipy.sparse

        return scipy.sparse.csr_matrix((self.data, self.indices, self.indptr), self.shape)


class LabelledMatrix(NamedTuple):
    """A matrix and the names of its rows and columns. `corner` heads the column of row names."""

    matrix: CsrArrays
    rows: Column
    columns: Strings
    labels: Sequence[Any] | None = None
    corner: str = "_id"

    def transposed(self) -> Self:
        """With terms as the rows and documents as the columns."""
        matrix = CsrArrays.of(self.matrix.to_scipy().T.tocsr())
        return type(self)(matrix, self.columns, as_text(self.rows), None, "_term")

    def names(self) -> dict[str, Strings]:
        """The terms and the ids, whichever of them are the rows."""
        if self.corner == "_id":
            return {"terms": self.columns, "ids": as_text(self.rows)}
        return {"terms": as_text(self.rows), "ids": self.columns}

    def pages(self, row_cost: int = 1) -> Iterator[Self]:
        """A few rows at a time. A row counts as its non-zero cells plus `row_cost`."""
        costs = self.matrix.indptr + row_cost * np.arange(len(self.rows) + 1)
        for start, stop in even_ranges(costs, int(costs[-1]) // _PAGE_CELLS + 1):
            labels = self.labels and self.labels[start:stop]
            rows = take(self.rows, np.arange(start, stop))
            yield self._replace(matrix=self.matrix.between(start, stop), rows=rows, labels=labels)

    def long(self, keep_empty_rows: bool = False) -> Table:
        """`id, term, weight` for each non-zero cell. A row with none can be kept, with no term."""
        indptr = self.matrix.indptr
        terms = self.matrix.indices
        weights = self.matrix.data
        sizes = np.diff(indptr)
        if keep_empty_rows and not sizes.all():
            positions = indptr[:-1][sizes == 0]
            terms = np.insert(terms, positions, -1)
            weights = np.insert(weights, positions, 0)
            sizes = sizes.clip(1)
        ids = pick(self.rows, np.repeat(np.arange(len(sizes)), sizes))
        columns = ids, Categorical(self.columns, terms), weights
        return Table(dict(zip(LONG_COLUMNS, columns, strict=True)))

    def header(self) -> Strings:
        return Strings.concatenate([Strings.of([self.corner]), self.columns])

    def refuse_too_wide(self, rows: int, limit: int = MOST_DENSE_CELLS) -> None:
        if rows * len(self.columns) > limit:
            raise DataError(
                f"A table of {rows:,} rows and {len(self.columns):,} columns is past the limit of "
                f"{limit:,} cells, and nearly all are 0. Use the long layout (--long), a sparse "
                "format such as .npz or .parquet, or max_terms=N."
            )

    def wide_lines(self, file_format: str) -> Iterator[bytes]:
        """Every cell as text. Runs of zeros are cut from one line of nothing but zeros."""
        dialect = cells.DIALECTS[file_format]
        lead_ins = cells.lead_ins(self.header(), dialect)
        zeros = cells.join_columns([lead_ins.between(1, len(lead_ins)), "0"])
        blank_line = Strings.of([zeros.to_bytes().decode() + cells.line_end(dialect)])
        for page in self.pages(1 + blank_line.size * _PAGE_CELLS // _PAGE_BYTES):
            indptr = page.matrix.indptr
            rows = len(page.rows)
            names = cells.join_columns([lead_ins[0], cells.format_column(page.rows, dialect)])
            pool = Strings.concatenate([blank_line, names, cells.format_numbers(page.matrix.data)])
            # A line is pairs of spans: the id or a value, then the blank line up to the next value.
            values = np.insert(1 + rows + np.arange(indptr[-1]), indptr[:-1], 1 + np.arange(rows))
            after = zeros.offsets[1:][page.matrix.indices]
            gap_starts = np.insert(after, indptr[:-1], 0)
            gap_stops = np.insert(after - 1, indptr[1:], blank_line.size)
            starts = np.column_stack([pool.offsets[values], gap_starts]).ravel()
            stops = np.column_stack([pool.offsets[values + 1], gap_stops]).ravel()
            yield Strings.spans(pool.data, starts, stops - starts).to_bytes()

    def wide_rows(self) -> Iterator[list[Any]]:
        for page in self.pages(len(self.columns)):
            rows = page.matrix.to_scipy().toarray().tolist()
            for name, values in zip(simplified(to_list(page.rows)), rows, strict=True):
                yield [name, *values]

    def preview(self, rows: int | None, width: int, note: str = "") -> display.Preview:
        """The first rows, and as many of their heaviest columns as fit."""
        head = self.matrix.to_scipy()[:rows]
        by_column = head.tocsc()
        names = as_text(take(self.rows, np.arange(head.shape[0]))).to_list()
        names_width = max(map(display.width_of, [self.corner, *names]))
        room = width - min(names_width, width // 3)
        totals = np.bincount(head.indices, abs(head.data), head.shape[1])
        heaviest = np.argsort(-totals, kind="stable")
        shown: dict[int, list[Any]] = {}
        for column in itertools.islice(heaviest.tolist(), width):
            values = by_column[:, [column]].toarray().ravel().tolist()
            texts = map(display.format_value, [self.columns[column], *values])
            room -= 2 + max(map(display.width_of, texts))
            if room < 0:
                break
            shown[column] = values
        if len(shown) < len(self.columns):
            note = f"The heaviest {len(shown):,} of {plural(len(self.columns), 'column')}. {note}"
        header = [self.corner, *(self.columns[column] for column in sorted(shown))]
        columns = [names, *(shown[column] for column in sorted(shown))]
        return display.Preview(header, columns, len(self.rows), note.strip())
