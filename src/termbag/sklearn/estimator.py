"""What TextVectorizer and TextClassifier share: their parameters, their input and their pickles."""

import dataclasses
import inspect
import pathlib
import tempfile
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from termbag.documents.arrow import is_table
from termbag.documents.given import pandas_index
from termbag.documents.memory import InMemory, TextInput
from termbag.errors import InputTypeError
from termbag.settings import Settings, refuse_unknown, signature_with_settings
from termbag.sklearn import private
from termbag.storage import Saved
from termbag.vectorizing.model import Model

Kind = TypeVar("Kind", bound=type["TextEstimator"])

# A setting with this value is not given. None cannot say so: it turns stems off, for one.
DEFAULT = "default"


class _Pickled(Saved):
    """The bytes of a saved file, out of a pickle."""

    def __init__(self, content: NDArray[np.uint8]) -> None:
        self._pickled = content
        super().__init__("This pickle")

    def _read(self) -> memoryview:
        return np.array(self._pickled).data.toreadonly()  # a copy, since a mapped file can change


def _saved_bytes(fitted: Any) -> NDArray[np.uint8]:
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "model")
        fitted.save(path)
        return np.fromfile(path, np.uint8)


class TextEstimator(BaseEstimator):
    """An estimator whose parameters are the settings, and which is pickled as a saved file."""

    _FITTED: ClassVar[str]  # the attribute that holds the fitted Vectorizer or Classifier
    _restore: ClassVar[Callable[[Saved, Model], Any]]
    _defaults: ClassVar[dict[str, Any]]  # of each parameter

    def __init__(self, **settings: Any) -> None:
        refuse_unknown(settings)
        self.__dict__.update(self._defaults | settings)

    def _given_settings(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in Settings.__dataclass_fields__}
        return {name: value for name, value in values.items() if not _is_default(value)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if self._FITTED in state:
            state[self._FITTED] = _saved_bytes(state[self._FITTED])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(self._defaults | state)  # an older pickle lacks the newer parameters
        if self._FITTED in state:
            saved = _Pickled(state[self._FITTED])
            with saved.known_settings():
                model = Model.load(saved, self._given_settings().get("threads"))
                setattr(self, self._FITTED, type(self)._restore(saved, model))


def _is_default(value: Any) -> bool:
    return isinstance(value, str) and value == DEFAULT


def settings_as_parameters(left_open: Iterable[str]) -> Callable[[Kind], Kind]:
    """Name each setting in a class's signature, which scikit-learn reads, and in its help.

    The default of those `left_open` is "default", because it depends on the other settings.
    """

    def declare(kind: Kind) -> Kind:
        signature = signature_with_settings(kind.__init__, dict.fromkeys(left_open, DEFAULT))
        vars(kind.__init__)["__signature__"] = signature
        _self, *parameters = signature.parameters.values()
        kind._defaults = {each.name: each.default for each in parameters}
        described = [
            f"{each.name} : default={kind._defaults[each.name]!r}\n    {each.metadata['about']}"
            for each in dataclasses.fields(Settings)
        ]
        kind.__doc__ = inspect.cleandoc(kind.__doc__ or "").format(settings="\n".join(described))
        return kind

    return declare


def texts_in(given: Any) -> TextInput:
    """The texts of an `X`, by position. A table's text is not guessed, as folds might differ."""
    if is_table(given):
        if np.shape(given)[1:] != (1,):
            raise InputTypeError(
                "A whole table was given where texts are expected. Give one column, such as "
                "table['text'], or use a ColumnTransformer with one entry for each column of text."
            )
        given = private.first_column(given)
    return given if pandas_index(given) is None else InMemory(given)
