"""Checks on sparse matrices from outside. SciPy's loops trust their indices, as kernels do."""

from typing import Any

import numpy as np
import scipy

_INDEX_TYPES = (np.dtype(np.int32), np.dtype(np.int64))


class BadIndexError(IndexError, ValueError):
    """An index points outside its matrix. scikit-learn raises either type, or crashes."""


def check_indices(matrix: Any) -> None:
    """Raise unless it is safe to convert or weigh `matrix`. It is left as it is."""
    if not scipy.sparse.issparse(matrix) or matrix.ndim != 2:
        return
    height, width = matrix.shape
    if matrix.format == "csr":
        _check_compressed(matrix, height, width)
    elif matrix.format == "csc":
        _check_compressed(matrix, width, height)
    elif matrix.format == "bsr":
        block_height, block_width = matrix.blocksize
        _check_compressed(matrix, height // block_height, width // block_width)
    elif matrix.format == "coo":
        _check_range(matrix.row, len(matrix.data), height)
        _check_range(matrix.col, len(matrix.data), width)


def _check_compressed(matrix: Any, lines: int, line_length: int) -> None:
    indptr = np.asarray(matrix.indptr)
    cells = len(matrix.data)
    rises = indptr.shape == (lines + 1,) and (indptr[:-1] <= indptr[1:]).all()
    if not (rises and indptr[0] == 0 and indptr[-1] <= cells):
        raise BadIndexError(
            f"The matrix is damaged: its indptr must be {lines + 1:,} numbers that rise from 0 to "
            f"at most {cells:,}. Build it again."
        )
    _check_range(matrix.indices, cells, line_length)


def _check_range(indices: Any, cells: int, limit: int) -> None:
    fits = np.shape(indices) == (cells,)
    if not fits or (cells and not 0 <= np.min(indices) <= np.max(indices) < limit):
        raise BadIndexError(
            f"The matrix is damaged: each of its {cells:,} values needs an index from 0 to "
            f"{limit - 1:,}. Check how it was built, and any edits to vocabulary_."
        )


def suits_kernels(matrix: Any) -> bool:
    """Whether a checked CSR matrix has plain arrays, with no spare cells and writable values."""
    arrays = matrix.indptr, matrix.indices, matrix.data
    return bool(
        all(isinstance(each, np.ndarray) and each.ndim == 1 for each in arrays)
        and all(each.flags.c_contiguous and each.dtype.isnative for each in arrays)
        and matrix.indptr.dtype in _INDEX_TYPES
        and matrix.indices.dtype in _INDEX_TYPES
        and matrix.indptr[-1] == len(matrix.data)
        and matrix.data.flags.writeable
    )
