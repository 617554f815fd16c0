"""TfidfTransformer and TfidfVectorizer."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.feature_extraction import text as parents
from sklearn.utils.validation import assert_all_finite, check_is_fitted, validate_data

from termbag.counting.rows import Rows
from termbag.kernels.weigh import Formula
from termbag.sklearn import private
from termbag.sklearn.counting import CountVectorizer
from termbag.sklearn.paths import CannotCountError
from termbag.weighting import inverse_frequencies, plain_formula, weigh

_NO_LENGTHS = np.zeros(0, np.int64)


def _formula(transformer: Any, width: int, binary: bool = False) -> Formula | None:
    """The transformer's weighting, or None if a user has set something that the engine lacks."""
    idf = vars(transformer).get("idf_")
    if idf is not None:
        idf = np.ascontiguousarray(idf, np.float64)
    if (idf is not None and idf.shape != (width,)) or transformer.norm not in ("l1", "l2", None):
        return None
    tf = "binary" if binary else "log" if transformer.sublinear_tf else "count"
    return plain_formula(tf, idf, transformer.norm or "none")


def _weigh(transformer: Any, rows: Rows, formula: Formula, weights: NDArray[Any]) -> NDArray[Any]:
    weigh(rows, formula, weights, None)
    if transformer.norm and not transformer.smooth_idf:  # a term seen in no document has idf inf
        assert_all_finite(weights)
    return weights


class TfidfTransformer(parents.TfidfTransformer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """`sklearn.feature_extraction.text.TfidfTransformer`, with the same parameters and results."""

    def transform(self, X: Any, copy: bool = True) -> Any:  # noqa: N803
        """Turn a matrix of counts into TF-IDF weights."""
        check_is_fitted(self)
        if not scipy.sparse.issparse(X) or (formula := _formula(self, X.shape[-1])) is None:
            return super().transform(X, copy)
        floats = [np.float64, np.float32]
        matrix = validate_data(self, X, accept_sparse="csr", dtype=floats, copy=copy, reset=False)
        arrays = matrix.indptr, matrix.indices, matrix.data
        if not all(array.flags.c_contiguous for array in arrays) or not matrix.data.flags.writeable:
            return super().transform(X, copy)
        matrix.check_format()  # the kernel trusts the indices
        rows = Rows(matrix.indptr, matrix.indices, matrix.data, _NO_LENGTHS, matrix.shape[1])
        _weigh(self, rows, formula, matrix.data)
        kind = private.csr_kind(unless_configured=type(matrix))
        return matrix if isinstance(matrix, kind) else kind(matrix)


class TfidfVectorizer(parents.TfidfVectorizer, CountVectorizer):
    """`sklearn.feature_extraction.text.TfidfVectorizer`, with the same parameters and results."""

    def fit(self, raw_documents: Iterable[Any], y: Any = None) -> Self:
        """Learn the vocabulary and the idf."""
        self._fit_weights(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[Any], y: Any = None) -> Any:
        """Learn the vocabulary and the idf, and return the TF-IDF matrix."""
        return self._weighted(self._fit_weights(raw_documents))

    def transform(self, raw_documents: Iterable[Any]) -> Any:
        """Return the TF-IDF matrix, by the vocabulary and the idf already learned."""
        if "fixed_vocabulary_" not in vars(self):
            check_is_fitted(self, msg="The TF-IDF vectorizer is not fitted")
        try:
            return self._weighted(self._known_rows(raw_documents))
        except CannotCountError as error:
            return self._weighted(parents.CountVectorizer.transform(self, error.documents))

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
            rows, frequencies = self._fit_rows(documents)
        except CannotCountError as error:
            counts = self._fit_by_parent(error)
            transformer.fit(counts)
            return counts
        if not len(rows.lengths):
            transformer.fit(self._count_matrix(rows))  # raises scikit-learn's error
        transformer.n_features_in_ = rows.width
        if self.use_idf:
            idf = "smooth" if self.smooth_idf else "unsmoothed"
            transformer.idf_ = inverse_frequencies(
                idf, len(rows.lengths), frequencies, self._floats
            )
        return rows

    @property
    def _floats(self) -> Any:
        return np.float32 if np.dtype(self.dtype) == np.float32 else np.float64

    def _weighted(self, counts: Any) -> Any:
        transformer = private.transformer_of(self)
        if isinstance(counts, Rows):
            fits = len(counts.lengths) and vars(transformer).get("n_features_in_") == counts.width
            if fits and (formula := _formula(transformer, counts.width, self.binary)):
                weights = _weigh(
                    transformer, counts, formula, np.empty(len(counts.counts), self._floats)
                )
                return counts.matrix(weights, private.csr_kind())
            counts = self._count_matrix(counts)
        return transformer.transform(counts, copy=False)
