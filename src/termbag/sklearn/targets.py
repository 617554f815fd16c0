"""A `y`, in the forms that scikit-learn's classifiers take, as Targets."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils.multiclass import is_multilabel
from sklearn.utils.validation import column_or_1d

from termbag.documents.values import as_value, is_missing
from termbag.errors import DataError, InputTypeError
from termbag.tasks.classification.targets import Targets

_SEVERAL_LABELS = (list, tuple, set, frozenset, np.ndarray)


def _refuse_other_than_classes(cells: NDArray[Any]) -> None:
    for row, label in enumerate(cells.tolist()):
        if type(label) in (str, int, bool):
            continue
        if isinstance(label, _SEVERAL_LABELS):
            raise DataError(
                f"y has {label!r:.60} at position {row:,}. For several labels to a text, give a "
                "matrix of 0 and 1, such as MultiLabelBinarizer().fit_transform(y)."
            )
        if is_missing(label):
            raise DataError(f"y has no label at position {row:,}. Label the row, or leave it out.")
        if isinstance(label, float) and not label.is_integer():
            raise DataError(
                f"y has {label} at position {row:,}, so it is continuous. Give classes, or put a "
                "TextVectorizer before a regressor."
            )


def _labels(y: Any) -> NDArray[Any]:
    cells = np.asarray(y, object)  # or NumPy would turn a NaN among strings into "nan"
    if not cells.ndim:
        raise DataError(f"y is {y!r:.40}. Give a list, an array or a column of labels.")
    if not len(cells):
        raise DataError("y is empty. Give a label for each text.")
    if cells.shape[1:] == (1,):
        cells = cells[:, 0]
    _refuse_other_than_classes(cells)
    labels: NDArray[Any] = column_or_1d(np.asarray(y), warn=True)
    return labels


def _flags(y: Any) -> Any:
    """`y` as a sparse matrix of texts by labels, or None unless it is a matrix of 0 and 1."""
    if not is_multilabel(y):
        return None
    flags = scipy.sparse.csr_matrix(y if scipy.sparse.issparse(y) else np.asarray(y, np.int64))
    return (flags > 0).astype(np.int64) if flags.max() <= 1 else None


def classes_and_targets(y: Any) -> tuple[NDArray[Any], Targets]:
    """The classes are the labels in NumPy's order, or the numbers of a matrix's columns."""
    if (members := _flags(y)) is not None:
        classes = np.arange(members.shape[1])
        return classes, Targets(classes.tolist(), members, is_multilabel=True)
    labels = _labels(y)
    try:
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise InputTypeError(f"y cannot be sorted ({error}). Give labels of one type.") from None
    members = scipy.sparse.identity(len(classes), np.int64, "csr")[codes]
    return classes, Targets(list(map(as_value, classes)), members, is_multilabel=False)
