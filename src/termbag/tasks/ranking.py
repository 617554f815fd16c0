"""The heaviest terms of each row."""

from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.kernels.heap import Ranking, heaviest_cells
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_within, row_numbers, running_total
from termbag.tables.columns import Categorical, Column, ListColumn

_CELL_COST = 10  # nanoseconds


def heaviest(matrix: Any, top: int, threads: int | None) -> tuple[Int64s, Ranking]:
    """The columns and weights of each row's heaviest cells, and where each row starts."""
    offsets = running_total(np.diff(matrix.indptr).clip(max=min(top, matrix.shape[1])))
    best = Ranking(np.empty(offsets[-1], np.int32), np.empty(offsets[-1]))
    weights = matrix.data.astype(np.float64, copy=False)

    def rank(rows: tuple[int, int]) -> None:
        bounds = slice(rows[0], rows[1] + 1)
        heaviest_cells(matrix.indptr[bounds], matrix.indices, weights, offsets[bounds], best)

    shares = share_count(_CELL_COST * len(weights), threads)
    in_parallel(rank, even_ranges(matrix.indptr, shares), shares)
    return offsets, best


def ranked_terms(
    matrix: Any, terms: Strings, top: int, threads: int | None
) -> tuple[Int64s, dict[str, Column]]:
    """The columns `rank, term, score`, and the row of the matrix that each line is about."""
    offsets, best = heaviest(matrix, top, threads)
    sizes = np.diff(offsets)
    return row_numbers(offsets), {
        "rank": positions_within(sizes) + 1,
        "term": Categorical(terms, best.items),
        "score": best.scores,
    }


def term_lists(matrix: Any, terms: Strings, top: int, threads: int | None) -> ListColumn:
    """A column with a list of each row's heaviest terms."""
    offsets, best = heaviest(matrix, top, threads)
    return ListColumn(Categorical(terms, best.items), offsets)


def positive_part(matrix: Any) -> Any:
    """Drop, in place, every cell that is not above 0."""
    matrix.data[~(matrix.data > 0)] = 0
    matrix.eliminate_zeros()
    return matrix
