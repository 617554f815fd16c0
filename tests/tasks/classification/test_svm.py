import numpy as np
import pytest
import scipy
from sklearn.svm import LinearSVC

from termbag.kernels.svm import Block
from termbag.tasks.classification import svm
from termbag.tasks.classification.scaling import Scaled


def as_block(dense):
    matrix = scipy.sparse.csr_matrix(dense)
    block = Block(matrix.indptr.astype(np.int64), matrix.indices, matrix.data)
    return Scaled(block, np.ones(dense.shape[1], np.float32), (dense**2).sum(1, dtype=float))


@pytest.mark.parametrize("blocks", [1, 2])
@pytest.mark.parametrize("classes", [1, 3, 7, 21])
def test_generated_machines_are_those_of_liblinear(monkeypatch, classes, blocks):
    monkeypatch.setattr(svm, "_TOLERANCE", 1e-10)
    rng = np.random.default_rng(classes)
    dense = (0.4 * rng.random((300, 60)) * (rng.random((300, 60)) < 0.2)).astype(np.float32)
    rows = np.flatnonzero(rng.random(300) < 0.8)
    scores = dense[rows] @ rng.normal(size=(60, classes))
    is_member = scores > np.quantile(scores, 0.85, axis=0)
    parts = list(map(as_block, np.hsplit(dense, blocks)))
    layer = svm.train(parts, rows, [rows[column] for column in is_member.T], 2)
    for code, column in enumerate(is_member.T):
        peer = LinearSVC(C=svm._COST / blocks, class_weight="balanced", tol=1e-8)
        peer.fit(dense[rows], column)
        np.testing.assert_allclose(layer.weights[:, code], peer.coef_[0], atol=1e-3)
        assert layer.biases[code] == pytest.approx(peer.intercept_[0], abs=1e-3)
