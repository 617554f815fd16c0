"""The same model in the other library's class, for tools that know only scikit-learn's own."""

import copy
from typing import Any, Self

import numpy as np

from termbag.errors import InputTypeError
from termbag.sklearn import parents


def _is_termbags(kind: type) -> bool:
    return kind.__module__.startswith("termbag.")


class Converts:
    """Gives a drop-in class its way to scikit-learn's class, and back."""

    def to_sklearn(self) -> Any:
        """A copy, fitted if this is, whose class is exactly scikit-learn's."""
        return to_sklearn(self)

    @classmethod
    def from_sklearn(cls, fitted: Any) -> Self:
        """A copy of an instance of scikit-learn's class of this name, with all that it learned."""
        parent = parents.parent_of(cls)
        if (kind := type(fitted)) is not parent:
            raise InputTypeError(
                f"{cls.__name__}.from_sklearn takes scikit-learn's own {parent.__name__}, not a "
                f"{kind.__module__}.{kind.__name__}. Give exactly that class: a subclass or "
                "another vectorizer may give other results."
            )
        ours: Self = copy.deepcopy(fitted)
        ours.__class__ = cls
        ours._settle_in()
        return ours

    def _settle_in(self) -> None:
        """Put what scikit-learn learned into the form that the engine reads fastest."""

    def _become_theirs(self) -> None:
        """Turn into an instance of the parent class, with only the attributes that it has."""
        self.__class__ = parents.parent_of(type(self))


def _refuse_without_equal(kind: type) -> None:
    if issubclass(kind, Converts) and not _is_termbags(kind):
        raise InputTypeError(
            f"{kind.__name__} is a subclass, whose own methods scikit-learn's "
            f"{parents.parent_of(kind).__name__} would lack. Give your code as the tokenizer, "
            "preprocessor or analyzer of the plain class."
        )
    if _is_termbags(kind) and not issubclass(kind, Converts):
        raise InputTypeError(
            f"scikit-learn has no class that does the work of termbag's {kind.__name__}. Ship the "
            "model with termbag installed, or fit it with termbag.sklearn.TfidfVectorizer."
        )


def to_sklearn(model: Any) -> Any:
    """A copy of any estimator, in which each drop-in class, however deep, is scikit-learn's own.

    >>> from sklearn.pipeline import make_pipeline
    >>> from termbag.sklearn import CountVectorizer
    >>> type(to_sklearn(make_pipeline(CountVectorizer()))[0])
    <class 'sklearn.feature_extraction.text.CountVectorizer'>
    """
    copies: dict[int, Any] = {}  # of the model and of every object in it
    copied = copy.deepcopy(model, copies)
    for each in copies.values():
        _refuse_without_equal(type(each))
        if isinstance(each, Converts):
            each._become_theirs()
        elif isinstance(each, np.ma.MaskedArray) and each.dtype == object:
            # A search's results hold these, whose cells NumPy copies without noting them.
            each.data[...] = to_sklearn(each.data)
    return copied
