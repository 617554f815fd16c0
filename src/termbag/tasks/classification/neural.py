"""Training a network with one hidden layer, by scikit-learn."""

import math
from typing import Any

import numpy as np

from termbag.base.arrays import Float32s
from termbag.tasks.classification.network import Layer, Network
from termbag.tasks.classification.solvers import solve
from termbag.tasks.classification.targets import Targets

_HIDDEN_UNITS = 32
_BATCH_ROWS = 128
_MOST_BATCHES = 60
_FEWEST_EPOCHS = 4
_FEWEST_STEPS = 100
# `fit` makes a dense table of all rows by all classes, which is allowed this many cells.
_SOLVER_CELLS = 1 << 24


def _answers(targets: Targets) -> Any:
    """As scikit-learn takes them."""
    return targets.members.toarray() if targets.is_multilabel else targets.members.indices


def _fit_by_batch(network: Any, matrix: Any, targets: Targets) -> None:
    rng = np.random.default_rng(0)
    height = matrix.shape[0]
    batches = math.ceil(height / network.batch_size)
    classes = np.arange(len(targets.classes))
    for _ in range(network.max_iter):
        for rows in np.array_split(rng.permutation(height), batches):
            network.set_params(batch_size=len(rows))
            network.partial_fit(matrix[rows], _answers(targets.take(rows)), classes=classes)


def _layer(weights: Any, biases: Any) -> Layer:
    return Layer(np.ascontiguousarray(weights, np.float32), biases.astype(np.float32))


def train(matrix: Any, scales: Float32s, targets: Targets) -> Network:
    """The matrix was scaled by `scales`, which end up inside the first layer."""
    from sklearn.neural_network import MLPClassifier

    height = matrix.shape[0]
    # A step costs the same for any number of rows, so a large corpus takes large batches.
    batch = min(height, max(_BATCH_ROWS, math.ceil(height / _MOST_BATCHES)))
    network = MLPClassifier(
        (_HIDDEN_UNITS,),
        alpha=0,  # decay would drive unused weights into subnormal numbers, which are slow
        batch_size=batch,
        learning_rate_init=0.005,
        max_iter=max(_FEWEST_EPOCHS, _FEWEST_STEPS // math.ceil(height / batch)),
        random_state=0,
    )
    if height * len(targets.classes) <= _SOLVER_CELLS:
        solve(lambda: network.fit(matrix, _answers(targets)))
    else:
        solve(lambda: _fit_by_batch(network, matrix, targets))
    into, out_of = network.coefs_
    hidden_biases, biases = network.intercepts_
    return Network(_layer(out_of, biases), _layer(into * scales[:, None], hidden_biases))
