"""HashingVectorizer."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.feature_extraction import text as parents

from termbag.counting.columns import HashedColumns
from termbag.counting.passes import count_known
from termbag.kernels.buffers import Int32s
from termbag.sklearn import private
from termbag.sklearn.paths import CannotCountError, ExplainsPath, engine_input
from termbag.strings import Strings
from termbag.weighting import plain_formula, weigh

_SURROGATE_LEAD = 0xED


class _StrictColumns(HashedColumns):
    """scikit-learn encodes a feature to hash it, and so raises on a lone surrogate."""

    def find(self, terms: Strings) -> Int32s:
        spelled = terms.to_bytes()
        if _SURROGATE_LEAD in spelled:
            spelled.decode(errors="surrogatepass").encode()
        return super().find(terms)


class HashingVectorizer(ExplainsPath, parents.HashingVectorizer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """`sklearn.feature_extraction.text.HashingVectorizer`, with the same parameters and results."""

    def transform(self, X: Iterable[Any]) -> Any:  # noqa: N803
        """Return the hashed document-term matrix."""
        private.check_ngram_range(self)
        if self.norm not in ("l1", "l2", None) or not 0 < self.n_features < 1 << 31:
            return super().transform(X)  # `fit` refuses these, but need not be called
        columns = _StrictColumns(self.n_features, bool(self.alternate_sign))
        try:
            rows = count_known(*engine_input(self, X), columns, None, columns.signed)
        except CannotCountError as error:
            return super().transform(error.documents)
        if not len(rows.lengths):
            return super().transform([])  # raises scikit-learn's error
        formula = plain_formula("binary" if self.binary else "count", None, self.norm or "none")
        keeps_dtype = np.dtype(self.dtype).kind == "f" or not self.norm
        weights = np.empty(len(rows.counts), self.dtype if keeps_dtype else np.float64)
        return rows.matrix(weigh(rows, formula, weights, None), private.csr_kind())
