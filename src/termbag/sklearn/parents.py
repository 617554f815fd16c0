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


def with_parents_help(kind: Kind) -> Kind:
    """Add scikit-learn's account of the parameters to the docstring of our class of that name."""
    parent = next(each for each in kind.__mro__ if each.__module__ == MODULE)
    kind.__doc__ = "\n\n".join(inspect.cleandoc(each.__doc__ or "") for each in (kind, parent))
    return kind
