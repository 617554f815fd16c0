import numpy as np
import pytest

from termbag.counting.rows import Piece, build_rows
from termbag.kernels.scan import Stream


@pytest.mark.parametrize("sizes", [range(300), [1023, 1025, 8191, 8192, 8193, 50_000]])
@pytest.mark.parametrize("width", [3, 5000, 2**31 - 2])
def test_rows_of_every_length_come_out_sorted_and_counted(sizes, width):
    rng = np.random.default_rng(0)
    columns = rng.integers(-1, width, 20_000).astype(np.int32)
    offsets = np.cumsum([0, *sizes])
    ids = rng.integers(0, len(columns), offsets[-1]).astype(np.int32)
    rows = build_rows([Piece(Stream(ids, offsets), offsets, columns, len(ids))], width, 1)
    for row in range(len(sizes)):
        found = columns[ids[offsets[row] : offsets[row + 1]]]
        expected, counts = np.unique(found[found >= 0], return_counts=True)
        cells = slice(*rows.indptr[row : row + 2])
        assert rows.indices[cells].tolist() == expected.tolist()
        assert rows.counts[cells].tolist() == counts.tolist()
