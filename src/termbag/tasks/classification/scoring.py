"""From a network's margins to labels and probabilities.

The label is the class with the greatest margin, and rare classes have a head start in their
margins. Part of that start makes up for how little was learned of them. The rest is a favour, which
finds more of their texts, and which the probabilities take back so that they stay true.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.arrays import Floats
from termbag.tasks.classification.targets import Targets

# What a class's margin gains each time that it is e times rarer, by kind of classifier.
_HEAD_START = {"linear": 0.12, "neural": 0.8}
_HEAD_START_AMONG_LISTS = {"linear": 0.03, "neural": 0.3}
_RARE = 0.5  # of the average class's rows
MOST_FAVOUR = 4.0
_LIKELY = 0.5
_LEAST_SHARPNESS = 0.1
_MOST_SHARPNESS = 100.0


def head_starts(kind: str, targets: Targets) -> Floats:
    """What to add to each class's margin."""
    sizes = targets.sizes.clip(1)
    if targets.is_multilabel:
        others = (targets.members.shape[0] - sizes).clip(1)
        return np.asarray(_HEAD_START_AMONG_LISTS[kind] * np.log(others / sizes))
    return np.asarray(_HEAD_START[kind] * np.log(sizes.max() / sizes))


def _logistic(log_odds: Floats) -> Floats:
    shares: Floats = 0.5 + 0.5 * np.tanh(0.5 * log_odds)  # this form cannot overflow
    return shares


def probabilities_of(logits: Floats, is_multilabel: bool) -> Floats:
    """Each row's softmax, or with several labels each cell's logistic function."""
    if is_multilabel:
        return _logistic(logits)
    shares: Floats = np.exp(logits - logits.max(1, keepdims=True))
    shares /= shares.sum(1, keepdims=True)
    return shares


def prior_logits(targets: Targets) -> Floats:
    """The logits whose probabilities are the classes' shares of the rows."""
    if not targets.is_multilabel:
        return np.asarray(np.log(targets.sizes))
    others = targets.members.shape[0] - targets.sizes
    odds = (targets.sizes + 1) / (others + 1)  # finite for a label on no row, or on all
    return np.asarray(np.log(odds))


def _logistic_fit(margins: Floats, goals: Floats) -> tuple[float, float]:
    """A sharpness and an offset, by Newton's method. It takes evidence to move the offset."""
    inputs = np.stack([margins, np.ones_like(margins)])
    penalty = np.diag([1e-3, 1.0])
    fitted = np.zeros(2)
    for _ in range(16):
        shares = _logistic(fitted @ inputs)
        slope = inputs @ (shares - goals) + penalty @ fitted
        curvature = (inputs * (shares * (1 - shares))) @ inputs.T + penalty
        fitted -= np.linalg.solve(curvature, slope)
    # Rounded, since the last digits of these sums depend on the number of threads.
    sharpness, offset = fitted.round(4).tolist()
    return max(sharpness, _LEAST_SHARPNESS), offset


class Scorer(NamedTuple):
    """Turns margins into probabilities, and both into labels."""

    is_multilabel: bool
    favours: Floats  # the label is the class whose probability, times this, is greatest
    sharpness: float = 1.0
    offset: float = 0.0  # added to the log odds of each of several labels

    @classmethod
    def of(cls, targets: Targets) -> Self:
        sizes = targets.sizes.clip(1)
        most = 1 if targets.is_multilabel else MOST_FAVOUR
        return cls(targets.is_multilabel, (_RARE * sizes.mean() / sizes).clip(1, most))

    def logits(self, margins: Floats) -> Floats:
        return self.sharpness * margins + (self.offset - np.log(self.favours))

    def probabilities(self, margins: Floats) -> Floats:
        return probabilities_of(self.logits(margins), self.is_multilabel)

    def given(self, margins: Floats, known: NDArray[np.bool_], min_score: float | None) -> Any:
        """A CSR matrix of rows by classes, with a 1 for each label that is given."""
        shares = self.probabilities(margins)
        if self.is_multilabel:
            is_given = shares >= (_LIKELY if min_score is None else min_score)
        else:
            is_given = np.arange(margins.shape[1]) == margins.argmax(1)[:, None]
            is_given &= shares >= (min_score or 0)
        return scipy.sparse.csr_matrix(is_given & known[:, None], dtype=np.int64)

    def calibrated(self, margins: Floats, members: Any) -> Self:
        """With the sharpness that makes held-out margins into the best probabilities.

        As in Platt's method a row counts as slightly in doubt, so a few easy rows cannot prove
        certainty.
        """
        if not len(margins):
            return self
        answers = margins.size if self.is_multilabel else len(margins)
        trust = answers / (answers + 2)
        guess = 0.5 if self.is_multilabel else 1 / margins.shape[1]
        goals = trust * members.toarray() + (1 - trust) * guess
        if self.is_multilabel:
            sharpness, offset = _logistic_fit(margins.ravel(), goals.ravel())
            return self._replace(sharpness=sharpness, offset=offset)
        goal = (goals * margins).sum()
        low = _LEAST_SHARPNESS
        high = _MOST_SHARPNESS
        for _ in range(16):  # the loss is convex, so its slope changes sign once
            middle = math.sqrt(low * high)
            shares = self._replace(sharpness=middle).probabilities(margins)
            if (shares * margins).sum() > goal:
                high = middle
            else:
                low = middle
        return self._replace(sharpness=low)
