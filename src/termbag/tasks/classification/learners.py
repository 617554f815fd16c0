"""Training a network with scikit-learn, and running it with NumPy. A linear model is one layer."""

import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.base.threads import even_ranges
from termbag.tasks.solvers import solve
from termbag.vectorizing.contents import membership

_SMOOTHING = 0.3
_HIDDEN_UNITS = 32
_BATCH_ROWS = 128
_MOST_BATCHES = 60
_FEWEST_EPOCHS = 4
_FEWEST_STEPS = 100
_CELLS_AT_ONCE = 1 << 22
# Up to this many classes, scikit-learn is given the whole problem in one call.
_FEW_CLASSES = 32
# With more, a call makes it hold at most about this many numbers.
_SOLVER_CELLS = 1 << 24


class Layer(NamedTuple):
    weights: Float32s  # inputs by outputs
    biases: Float32s


class Network(NamedTuple):
    output: Layer
    hidden: Layer | None = None  # with ReLU

    @property
    def first(self) -> Layer:
        return self.hidden or self.output

    def _first_outputs(self, matrix: Any) -> NDArray[Any]:
        outputs: NDArray[Any] = matrix.astype(np.float32) @ self.first.weights + self.first.biases
        return outputs

    def margins(self, matrix: Any) -> Floats:
        values = self._first_outputs(matrix)
        if self.hidden is not None:
            values = values.clip(0) @ self.output.weights + self.output.biases
        return values.astype(np.float64)

    def margins_in_blocks(self, matrix: Any) -> Iterator[tuple[slice, Floats]]:
        """Some rows at a time, since all rows by all classes may not fit in memory."""
        step = max(_CELLS_AT_ONCE // len(self.output.biases), 1)
        for start in range(0, matrix.shape[0], step):
            rows = slice(start, start + step)
            yield rows, self.margins(matrix[rows] if step < matrix.shape[0] else matrix)

    def evidence(self, matrix: Any, chosen: Int64s, rival: Int64s) -> Any:
        """What each cell adds to the lead of the chosen class over its rival. This is exact for a
        linear model, and for a neural one given which of its units are active.
        """
        shares = matrix.astype(np.float64)
        weights = self.first.weights
        pieces = matrix.nnz * (weights.shape[1] if self.hidden else 1) // _CELLS_AT_ONCE + 1
        for start, stop in even_ranges(matrix.indptr, pieces):
            cells = slice(matrix.indptr[start], matrix.indptr[stop])
            rows = np.arange(start, stop).repeat(np.diff(matrix.indptr[start : stop + 1]))
            terms = matrix.indices[cells]
            if self.hidden is None:
                shares.data[cells] *= weights[terms, chosen[rows]] - weights[terms, rival[rows]]
            else:
                lead = (
                    self.output.weights.T[chosen[start:stop]]
                    - self.output.weights.T[rival[start:stop]]
                )
                lead *= self._first_outputs(matrix[start:stop]) > 0
                shares.data[cells] *= np.einsum("ij,ij->i", weights[terms], lead[rows - start])
        return shares


def _term_scales(matrix: Any, codes: Int64s, classes: int) -> Floats:
    """Naive Bayes scaling: the root of a term's strongest log odds for or against any class."""
    present = scipy.sparse.csr_matrix(
        (np.ones(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape
    )
    by_class = membership(codes, classes) @ present
    everywhere = np.asarray(by_class.sum(0))[0]
    strongest = np.zeros(matrix.shape[1])
    for code in range(1 if classes == 2 else classes):
        inside = by_class[code].toarray()[0] + _SMOOTHING
        outside = everywhere - inside + 2 * _SMOOTHING
        odds = np.log(inside / outside * (outside.sum() / inside.sum()))
        strongest = np.maximum(strongest, np.abs(odds))
    return np.sqrt(strongest)


def _layer(weights: NDArray[Any], biases: NDArray[Any], is_last: bool) -> Layer:
    if is_last and weights.shape[1] == 1:  # scikit-learn gives two classes one margin
        weights = weights * [-0.5, 0.5]
        biases = biases * [-0.5, 0.5]
    return Layer(np.ascontiguousarray(weights, np.float32), biases.astype(np.float32))


def _liblinear_bytes(matrix: Any, outputs: int) -> int:
    """It copies the matrix, keeps a score of numbers a row, and its weights are copied out."""
    rows, terms = matrix.shape
    return int(16 * matrix.nnz + 256 * rows + 16 * (outputs + 1) * (terms + 1))


def _linear(matrix: Any, codes: Int64s, classes: int, scales: Floats) -> Network:
    """Each class is learned against all the others, so they can be learned a group at a time."""
    from sklearn.svm import LinearSVC

    terms = matrix.shape[1]
    learned = np.arange(1 if classes == 2 else 0, classes)  # two classes share one margin
    step = classes if classes <= _FEW_CLASSES else max(_SOLVER_CELLS // terms, 1)
    weights = np.empty((terms, len(learned)), np.float32)
    biases = np.empty(len(learned))
    for start in range(0, len(learned), step):
        part = slice(start, start + step)
        group = learned[part]
        targets = np.where(np.isin(codes, group), codes, -1)  # the rest, which sorts first
        svm = LinearSVC(dual=True, tol=0.1, random_state=0)
        solve(functools.partial(svm.fit, matrix, targets), _liblinear_bytes(matrix, len(group) + 1))
        np.multiply(svm.coef_[-len(group) :].T, scales, out=weights[:, part])
        biases[part] = svm.intercept_[-len(group) :]
    return Network(_layer(weights, biases, True))


def _fit_by_batch(network: Any, matrix: Any, codes: Int64s, classes: int) -> None:
    """As `network.fit`, which would make a dense table of all rows by all classes."""
    rng = np.random.default_rng(0)
    batches = math.ceil(len(codes) / network.batch_size)
    for _ in range(network.max_iter):
        for rows in np.array_split(rng.permutation(len(codes)), batches):
            network.set_params(batch_size=len(rows))
            network.partial_fit(matrix[rows], codes[rows], classes=np.arange(classes))


def _neural(matrix: Any, codes: Int64s, classes: int, scales: Floats) -> Network:
    from sklearn.neural_network import MLPClassifier

    # A step costs the same for any number of rows, so a large corpus takes large batches.
    batch = min(len(codes), max(_BATCH_ROWS, math.ceil(len(codes) / _MOST_BATCHES)))
    network = MLPClassifier(
        (_HIDDEN_UNITS,),
        alpha=0,  # decay would drive unused weights into subnormal numbers, which are slow
        batch_size=batch,
        learning_rate_init=0.005,
        max_iter=max(_FEWEST_EPOCHS, _FEWEST_STEPS // math.ceil(len(codes) / batch)),
        random_state=0,
    )
    matrix = matrix.astype(np.float32)
    if classes <= _FEW_CLASSES or len(codes) * classes <= _SOLVER_CELLS:
        solve(lambda: network.fit(matrix, codes))
    else:
        solve(lambda: _fit_by_batch(network, matrix, codes, classes))
    into, out_of = network.coefs_
    hidden_biases, biases = network.intercepts_
    return Network(_layer(out_of, biases, True), _layer(into * scales, hidden_biases, False))


def train(kind: str, matrix: Any, codes: Int64s, classes: int) -> Network:
    """Every class must occur. The scaling of the inputs ends up inside the first layer."""
    scales = _term_scales(matrix, codes, classes)
    values = matrix.data * scales[matrix.indices]
    # Rows are brought to a typical length of 1, so that any weighting trains well.
    typical_length = math.sqrt(values @ values / matrix.shape[0]) or 1.0
    values /= typical_length
    scaled = scipy.sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)
    learn = _linear if kind == "linear" else _neural
    return learn(scaled, codes, classes, scales[:, None] / typical_length)


def probabilities(margins: Floats, sharpness: float) -> Floats:
    odds = np.exp(sharpness * (margins - margins.max(1, keepdims=True)))
    shares: Floats = odds / odds.sum(1, keepdims=True)
    return shares


def calibration_rows(rows: Int64s, classes: int) -> Int64s:
    """The rows, or an even sample if their margins for many classes would take too much memory."""
    if classes <= _FEW_CLASSES:
        return rows
    return rows[:: len(rows) * classes // _CELLS_AT_ONCE + 1]


def calibrate(margins: Floats, codes: Int64s) -> float:
    """The sharpness that makes held-out margins into the best probabilities.

    As in Platt's method a row counts as slightly in doubt, so a few easy rows cannot prove
    certainty.
    """
    if not len(codes):
        return 1.0
    trust = len(codes) / (len(codes) + 2)
    goal = (trust * margins[np.arange(len(codes)), codes] + (1 - trust) * margins.mean(1)).sum()
    low = 0.1
    high = 100.0
    for _ in range(16):  # the loss is convex, so its slope changes sign once
        middle = math.sqrt(low * high)
        too_sharp = (probabilities(margins, middle) * margins).sum() > goal
        if too_sharp:
            high = middle
        else:
            low = middle
    return low
