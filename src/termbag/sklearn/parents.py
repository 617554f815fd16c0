"""scikit-learn's own classes, kept here because a program may assign ours over them."""

import inspect
from typing import TypeVar

from sklearn.feature_extraction import text

Kind = TypeVar("Kind", bound=type)

MODULE = text.__name__

CountVectorizer = text.CountVectorizer
HashingVectorizer = text.HashingVectorizer
TfidfTransformer = text.TfidfTransformer
TfidfVectorizer = text.TfidfVectorizer


def parent_of(kind: type) -> type:
    """The class of scikit-learn's that one of ours, or a subclass of it, stands in for."""
    return next(each for each in kind.__mro__ if each.__module__ == MODULE)


def with_parents_help(kind: Kind) -> Kind:
    """Add scikit-learn's account of the parameters to the docstring of our class of that name."""
    parent = parent_of(kind)
    kind.__doc__ = "\n\n".join(inspect.cleandoc(each.__doc__ or "") for each in (kind, parent))
    return kind
