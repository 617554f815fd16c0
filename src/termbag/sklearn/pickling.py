"""Pickles hold arrays and builtins, and the versions that wrote them."""

import warnings
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.exceptions import InconsistentVersionWarning

import termbag
from termbag.counting.columns import Vocabulary
from termbag.errors import DataError
from termbag.strings.packed import Strings

_STAMP = "_versions"
_UNSTAMPED = {"termbag": "0.1.0", "scikit-learn": "unknown"}


class VersionWarning(InconsistentVersionWarning):
    """A pickle was written under another version of termbag or of scikit-learn."""

    def __init__(self, name: str, original: dict[str, str], current: dict[str, str]) -> None:
        super().__init__(
            estimator_name=name,
            current_sklearn_version=current["scikit-learn"],
            original_sklearn_version=original["scikit-learn"],
        )
        self.current_termbag_version = current["termbag"]
        self.original_termbag_version = original["termbag"]

    def __str__(self) -> str:
        return (
            f"Trying to unpickle estimator {self.estimator_name} from termbag "
            f"{self.original_termbag_version} (scikit-learn {self.original_sklearn_version}) with "
            f"termbag {self.current_termbag_version} (scikit-learn {self.current_sklearn_version})."
            " Its results may differ. Check them, or fit it again."
        )


def _versions() -> dict[str, str]:
    return {"termbag": termbag.__version__, "scikit-learn": sklearn.__version__}


class StampsPickles:
    """scikit-learn stamps only the classes of its own package."""

    def __getstate__(self) -> dict[str, Any]:
        state: Any = super().__getstate__()
        return {**state, _STAMP: _versions()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        original = state.pop(_STAMP, _UNSTAMPED)
        if original != _versions():
            warnings.warn(VersionWarning(type(self).__name__, original, _versions()), stacklevel=2)
        super().__setstate__(state)  # type: ignore[misc]


def pack_terms(vocabulary: Vocabulary) -> tuple[NDArray[Any], NDArray[Any]]:
    """The terms' UTF-8, end to end, and the offsets that divide it."""
    terms = vocabulary.terms
    return np.frombuffer(terms.to_bytes(), np.uint8), terms.offsets - terms.offsets[0]


def unpack_terms(stored: Any) -> Vocabulary:
    """Check what `pack_terms` gave, or the Vocabulary in a pickle from 0.1.0."""
    if isinstance(stored, Vocabulary):
        stored = stored.terms.data, stored.terms.offsets
    data, offsets = map(np.array, stored)  # copies, because a mapped file can change
    if _are_strings(data, offsets):
        padded = Strings.concatenate([Strings(data, offsets)])
        vocabulary = Vocabulary(padded)
        if not vocabulary.has_repeats():
            return vocabulary
    raise DataError("The vocabulary in this pickle is damaged. Use another copy, or fit again.")


def _are_strings(data: NDArray[Any], offsets: NDArray[Any]) -> bool:
    if data.dtype != np.uint8 or offsets.dtype != np.int64:
        return False
    if data.ndim != 1 or offsets.ndim != 1 or len(offsets) < 2:
        return False
    if offsets[0] != 0 or offsets[-1] > len(data) or (offsets[:-1] > offsets[1:]).any():
        return False
    try:
        data[: offsets[-1]].tobytes().decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return False
    return True
