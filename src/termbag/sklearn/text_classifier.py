"""The Classifier as a scikit-learn classifier."""

from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from termbag.base.arrays import Floats
from termbag.base.checks import checked
from termbag.documents.memory import TextInput
from termbag.settings import SettingArguments, Settings, values
from termbag.sklearn.estimator import TextEstimator, settings_as_parameters, texts_in
from termbag.sklearn.targets import classes_and_targets
from termbag.tasks.classification.classifier import (
    Classifier,
    fit_targets,
    logits_of,
    restore_classifier,
)
from termbag.tasks.classification.scoring import prior_logits, probabilities_of


@settings_as_parameters(left_open=Settings.__dataclass_fields__)
class TextClassifier(ClassifierMixin, TextEstimator):
    """`termbag.Classifier` as a scikit-learn classifier of texts, which labels every one.

    A setting left at "default" is the Classifier's own. Giving one that picks the terms, such as
    `ngrams` or `stem`, leaves the character n-grams out.

    Parameters
    ----------
    classifier : default='linear'
        "linear", a support vector machine, or "neural", a network with one hidden layer.
    calibrate : default=True
        Train a second model without some rows, to make the probabilities true. If False, `fit`
        is quicker, rare labels win close calls, and the probabilities only rank.
    {settings}

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. If `y` was a matrix, the numbers of its columns.
    multilabel_ : bool
        Whether `y` was a matrix.
    prior_logits_ : ndarray
        What a text gets if nothing in it is known: the logits of the classes' shares of `y`.
    classifier_ : termbag.Classifier
        The fitted model.

    Examples
    --------
    >>> texts = ["fine film", "fine cast", "dull film", "dull cast"]
    >>> TextClassifier().fit(texts, [1, 1, 0, 0]).predict(["a dull plot", "so fine"])
    array([0, 1])
    """

    _FITTED = "classifier_"
    _restore = restore_classifier

    def __init__(
        self,
        classifier: str = "linear",
        *,
        calibrate: bool = True,
        **settings: Unpack[SettingArguments],
    ) -> None:
        super().__init__(**settings)
        self.classifier = classifier
        self.calibrate = calibrate

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: TextInput, y: Any) -> Self:  # noqa: N803
        """Learn a label for each text, or several from a 0/1 matrix of texts by labels."""
        classifier = Classifier(self.classifier, **self._given_settings())
        calibrate = checked("calibrate", self.calibrate, values.switch)
        classes, targets = classes_and_targets(y)
        fit_targets(classifier, texts_in(X), targets, calibrate)
        self.classes_ = classes
        self.multilabel_ = targets.is_multilabel
        self.prior_logits_ = prior_logits(targets)
        self.classifier_ = classifier
        return self

    def predict(self, X: TextInput) -> NDArray[Any]:  # noqa: N803
        """Each text's likeliest class, or a 0/1 matrix of the labels more likely than not."""
        logits = self._logits(X)
        if self.multilabel_:
            return (logits > 0).astype(np.int64)
        labels: NDArray[Any] = self.classes_[logits.argmax(1)]
        return labels

    def predict_proba(self, X: TextInput) -> Floats:  # noqa: N803
        """A row for each text, and a column for each of `classes_`."""
        return probabilities_of(self._logits(X), self.multilabel_)

    def decision_function(self, X: TextInput) -> Floats:  # noqa: N803
        """The logits of `predict_proba`. With two classes, just the log odds of the second."""
        logits = self._logits(X)
        if len(self.classes_) == 2 and not self.multilabel_:
            return logits[:, 1] - logits[:, 0]
        return logits

    def _logits(self, texts: TextInput) -> Floats:
        check_is_fitted(self)
        return logits_of(self.classifier_, texts_in(texts), self.prior_logits_)
