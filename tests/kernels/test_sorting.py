import numpy as np
import pytest

from termbag.analysis.analyzer import Analysis
from termbag.counting.rows import build_rows
from termbag.counting.shares import count_share
from termbag.kernels.scan import Stream
from termbag.strings.packed import Strings


@pytest.mark.parametrize("sizes", [range(300), [1023, 1025, 8191, 8192, 8193, 50_000]])
@pytest.mark.parametrize("width", [3, 5000, 2**24, 2**24 + 1, 2**31 - 2])
@pytest.mark.parametrize("terms", [5, 20_000])
def test_rows_of_every_length_come_out_sorted_and_counted(sizes, width, terms):
    rng = np.random.default_rng(0)
    columns = rng.integers(-1, width, terms).astype(np.int32)
    columns[0] = width - 1
    offsets = np.cumsum([0, *sizes])
    ids = rng.integers(0, len(columns), offsets[-1]).astype(np.int32)
    analysis = Analysis(Strings.numerals(np.arange(terms)), Stream(ids.copy(), offsets), offsets)
    shard, share = count_share(analysis)
    rows = build_rows([share.piece(columns)], width, 1)
    distinct = np.concatenate([np.unique(row) for row in np.split(ids, offsets[1:-1])])
    assert shard.counts.tolist() == np.bincount(ids, minlength=terms).tolist()
    assert shard.document_frequencies.tolist() == np.bincount(distinct, minlength=terms).tolist()
    for row in range(len(sizes)):
        found = columns[ids[offsets[row] : offsets[row + 1]]]
        expected, counts = np.unique(found[found >= 0], return_counts=True)
        cells = slice(*rows.indptr[row : row + 2])
        assert rows.indices[cells].tolist() == expected.tolist()
        assert rows.counts[cells].tolist() == counts.tolist()
