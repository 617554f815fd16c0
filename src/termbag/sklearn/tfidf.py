"""TfidfTransformer and TfidfVectorizer."""

import math
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted, validate_data

from termbag.counting.matrices import check_indices, suits_kernels
from termbag.counting.rows import Rows
from termbag.kernels.weigh import NO_NORM, Formula
from termbag.sklearn import parents, private
from termbag.sklearn.converting import Converts
from termbag.sklearn.counting import CountVectorizer
from termbag.sklearn.paths import CannotCountError
from termbag.sklearn.pickling import StampsPickles
from termbag.vectorizing.weighting import inverse_frequencies, plain_formula, weigh

_NO_LENGTHS = np.zeros(0, np.int64)
_PLAIN_ARRAYS = (np.ndarray, np.memmap)
_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_FEW_CELLS = 64  # Python adds up this many sooner than NumPy starts to


def _formula(transformer: Any, width: int, binary: bool = False) -> Formula | None:
    """The transformer's weighting, or None if a user has set something that the engine lacks."""
    norm = transformer.norm
    if norm not in ("l1", "l2", None):
        return None
    tf = "log" if transformer.sublinear_tf else "count"
    if binary:
        tf = "binary"
    if not hasattr(transformer, "idf_"):
        return plain_formula(tf, None, norm or "none")
    idf = transformer.idf_
    if type(idf) not in _PLAIN_ARRAYS or idf.dtype not in _FLOATS or idf.shape != (width,):
        return None
    return plain_formula(tf, np.ascontiguousarray(idf, np.float64), norm or "none")


def _is_refused(formula: Formula, weights: NDArray[Any]) -> bool:
    """scikit-learn will not normalize a row that holds NaN or infinity. Here it comes out NaN."""
    if formula.norm == NO_NORM:
        return False
    return math.isnan(sum(weights.tolist()) if len(weights) < _FEW_CELLS else weights.sum())


@parents.with_parents_help
class TfidfTransformer(  # type: ignore[call-arg]
    Converts, StampsPickles, parents.TfidfTransformer, auto_wrap_output_keys=None
):
    """`sklearn.feature_extraction.text.TfidfTransformer`, with the same parameters and results."""

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803
        """Learn the idf from a matrix of counts."""
        check_indices(X)
        super().fit(X, y)
        return self

    def transform(self, X: Any, copy: bool = True) -> Any:  # noqa: N803
        """Turn a matrix of counts into TF-IDF weights."""
        check_is_fitted(self)
        check_indices(X)
        matrix = self._weighted(X, copy) if scipy.sparse.issparse(X) else None
        if matrix is None:
            return super().transform(X, copy)
        kind = private.csr_kind(unless_configured=type(matrix))
        return matrix if isinstance(matrix, kind) else kind(matrix)

    def _weighted(self, counts: Any, copy: bool) -> Any:
        """The weights, or None, with `counts` unchanged, if the parent class must answer."""
        if (formula := _formula(self, counts.shape[-1])) is None:
            return None
        floats = [np.float64, np.float32]
        matrix = validate_data(
            self, counts, accept_sparse="csr", dtype=floats, copy=copy, reset=False
        )
        if counts.format != "csr":
            check_indices(matrix)
        if not suits_kernels(matrix):
            return None
        rows = Rows(matrix.indptr, matrix.indices, matrix.data, _NO_LENGTHS, matrix.shape[1])
        weights = weigh(rows, formula, matrix.data if copy else np.empty_like(matrix.data), None)
        if _is_refused(formula, weights):
            return None
        if not copy:
            matrix.data[:] = weights
        return matrix


_PLAIN_TRANSFORMERS = (TfidfTransformer, parents.TfidfTransformer)


# CountVectorizer comes first, so that `super(TfidfVectorizer, self)` counts.
@parents.with_parents_help
class TfidfVectorizer(CountVectorizer, parents.TfidfVectorizer):
    """`sklearn.feature_extraction.text.TfidfVectorizer`, with the same parameters and results."""

    __init__ = parents.TfidfVectorizer.__init__

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if type(transformer := state.get(private.TRANSFORMER)) in _PLAIN_TRANSFORMERS:
            state[private.TRANSFORMER] = dict(vars(transformer))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if isinstance(attributes := state.get(private.TRANSFORMER), dict):
            transformer = TfidfTransformer()
            transformer.__dict__.update(attributes)
            state = {**state, private.TRANSFORMER: transformer}
        super().__setstate__(state)

    def fit(self, raw_documents: Iterable[Any], y: Any = None) -> Self:
        """Learn the vocabulary and the idf."""
        self._fit_weights(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[Any], y: Any = None) -> Any:
        """Learn the vocabulary and the idf, and return the TF-IDF matrix."""
        return self._weighted(self._fit_weights(raw_documents))

    def transform(self, raw_documents: Iterable[Any]) -> Any:
        """Return the TF-IDF matrix, by the vocabulary and the idf already learned."""
        if not hasattr(self, "fixed_vocabulary_"):
            check_is_fitted(self, msg="The TF-IDF vectorizer is not fitted")
        try:
            return self._weighted(self._known_rows(raw_documents))
        except CannotCountError as error:
            return self._weighted(self._count_by_parent(error))

    def _become_theirs(self) -> None:
        if isinstance(transformer := vars(self).get(private.TRANSFORMER), Converts):
            private.set_transformer(self, transformer.to_sklearn())
        super()._become_theirs()

    def _fit_weights(self, documents: Iterable[Any]) -> Any:
        """Return the counts: as Rows, or as a matrix if the parent class made them."""
        private.check_dtype(self)
        transformer = TfidfTransformer(
            norm=self.norm,
            use_idf=self.use_idf,
            smooth_idf=self.smooth_idf,
            sublinear_tf=self.sublinear_tf,
        )
        private.set_transformer(self, transformer)
        try:
            rows, document_frequencies = self._fit_rows(documents)
        except CannotCountError as error:
            counts = self._fit_by_parent(error)
            transformer.fit(counts)
            return counts
        if not len(rows.lengths):
            transformer.fit(self._count_matrix(rows))  # raises scikit-learn's error
        if self.use_idf:
            idf = "smooth" if self.smooth_idf else "unsmoothed"
            transformer.idf_ = inverse_frequencies(
                idf, len(rows.lengths), document_frequencies, self._floats
            )
        transformer.n_features_in_ = rows.width  # last, because it marks the fit as complete
        return rows

    @property
    def _floats(self) -> Any:
        return np.float32 if np.dtype(self.dtype).type is np.float32 else np.float64

    def _weighted(self, counts: Any) -> Any:
        transformer = private.transformer_of(self)
        if not isinstance(counts, Rows):
            return transformer.transform(counts, copy=False)
        fits = (
            type(transformer) in _PLAIN_TRANSFORMERS
            and getattr(transformer, "n_features_in_", None) == counts.width
            and len(counts.lengths)
        )
        if fits and (formula := _formula(transformer, counts.width, self.binary)):
            if counts.counts.dtype.kind != "f":
                counts = counts._replace(counts=counts.counts.astype(np.float64))
            weights = weigh(counts, formula, counts.counts, None)
            if _is_refused(formula, weights):
                raise ValueError("Input contains NaN or infinity. Check idf_.")
            return counts.matrix(weights, private.csr_kind())
        return transformer.transform(self._count_matrix(counts), copy=False)
