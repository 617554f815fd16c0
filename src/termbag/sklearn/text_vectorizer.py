"""The Vectorizer as a scikit-learn transformer."""

from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from termbag.documents.memory import TextInput
from termbag.settings import SettingArguments
from termbag.sklearn import private
from termbag.sklearn.estimator import TextEstimator, settings_as_parameters, texts_in
from termbag.vectorizing.bag import Bag
from termbag.vectorizing.vectorizer import Vectorizer, restore_vectorizer


def _matrix_of(bag: Bag) -> Any:
    kind = private.csr_kind()
    return bag.matrix if isinstance(bag.matrix, kind) else kind(bag.matrix)


@settings_as_parameters(left_open=["stop_words", "stem"])
class TextVectorizer(TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """`termbag.Vectorizer` as a scikit-learn transformer, which gives a sparse matrix.

    By default `stop_words` and `stem` are those of `language`, and none without it.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    vectorizer_ : termbag.Vectorizer
        The fitted model.

    Examples
    --------
    >>> TextVectorizer(language="en").fit(["the dogs ran", "a dog"]).get_feature_names_out()
    array(['dog', 'ran'], dtype=object)
    """

    _FITTED = "vectorizer_"
    _restore = restore_vectorizer

    def __init__(self, **settings: Unpack[SettingArguments]) -> None:
        super().__init__(**settings)

    def fit(self, X: TextInput, y: Any = None) -> Self:  # noqa: N803
        """Learn the terms and their statistics."""
        self.vectorizer_ = Vectorizer(**self._given_settings()).fit(texts_in(X))
        return self

    def fit_transform(self, X: TextInput, y: Any = None) -> Any:  # noqa: N803
        """Learn from the texts and return their matrix, reading them once."""
        vectorizer = Vectorizer(**self._given_settings())
        bag = vectorizer.fit_transform(texts_in(X))
        self.vectorizer_ = vectorizer
        return _matrix_of(bag)

    def transform(self, X: TextInput) -> Any:  # noqa: N803
        """The matrix of new texts, over the terms and statistics already learned."""
        return _matrix_of(self._fitted().transform(texts_in(X)))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The terms, in the order of the columns."""
        return np.array(self._fitted().terms, object)

    def _fitted(self) -> Vectorizer:
        check_is_fitted(self)
        return self.vectorizer_
