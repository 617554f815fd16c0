import numpy as np
import pytest
from support import generated

import termbag
from termbag.counting import rows


@pytest.mark.parametrize("method", ["fit_transform", "transform"])
def test_indices_widen_only_when_they_must(monkeypatch, small_shares, method):
    texts = generated.prose(50)
    run = getattr(termbag.Vectorizer(threads=3).fit(texts), method)
    narrow = run(texts).matrix
    monkeypatch.setattr(rows, "LARGEST_INT32_INDEX", narrow.nnz)
    assert run(texts).matrix.indices.dtype == np.int32
    monkeypatch.setattr(rows, "LARGEST_INT32_INDEX", narrow.nnz - 1)
    wide = run(texts).matrix
    assert wide.indices.dtype == wide.indptr.dtype == np.int64
    assert (wide != narrow).nnz == 0
