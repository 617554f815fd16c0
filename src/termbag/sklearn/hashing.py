"""HashingVectorizer."""

from collections.abc import Iterable
from typing import Any, SupportsFloat

import numpy as np

from termbag.base.arrays import Int32s
from termbag.counting.columns import HashedColumns
from termbag.counting.passes import count_known
from termbag.errors import SettingError
from termbag.sklearn import parents, private
from termbag.sklearn.converting import Converts
from termbag.sklearn.paths import CannotCountError, ExplainsPath, engine_input
from termbag.sklearn.pickling import StampsPickles
from termbag.strings.packed import Strings
from termbag.vectorizing.weighting import plain_formula, weigh

_SURROGATE_LEAD = 0xED


class _StrictColumns(HashedColumns):
    """scikit-learn encodes a feature to hash it, and so raises on a lone surrogate."""

    def find(self, terms: Strings) -> Int32s:
        encoded = terms.to_bytes()
        if _SURROGATE_LEAD in encoded:
            encoded.decode(errors="surrogatepass").encode()
        return super().find(terms)


@parents.with_parents_help
class HashingVectorizer(  # type: ignore[call-arg]
    Converts, ExplainsPath, StampsPickles, parents.HashingVectorizer, auto_wrap_output_keys=None
):
    """`sklearn.feature_extraction.text.HashingVectorizer`, with the same parameters and results."""

    def transform(self, X: Iterable[Any]) -> Any:  # noqa: N803
        """Return the hashed document-term matrix."""
        private.check_ngram_range(self)
        width = self.n_features
        norm = self.norm
        is_whole = type(width) is int or isinstance(width, np.integer)
        if not (is_whole and 0 < width < 1 << 31 and norm in ("l1", "l2", None)):
            return self._hash_by_parent(X)  # `fit` refuses these, but need not be called
        columns = _StrictColumns(int(width), bool(self.alternate_sign))
        try:
            batches, analyzer = engine_input(self, X)
            keeps_dtype = np.dtype(self.dtype).kind == "f" or not norm
            dtype = self.dtype if keeps_dtype else np.float64
            rows = count_known(batches, analyzer, columns, None, columns.signed, dtype)
        except CannotCountError as error:
            return super().transform(error.documents)
        if not len(rows.lengths):
            return super().transform([])  # raises scikit-learn's error
        if self.binary:
            rows.counts.fill(1)
        if norm:
            weigh(rows, plain_formula("count", None, norm), rows.counts, None)
        return rows.matrix(rows.counts, private.csr_kind())

    def _hash_by_parent(self, documents: Iterable[Any]) -> Any:
        if isinstance(self.n_features, SupportsFloat) and -1 < float(self.n_features) < 1:
            # scikit-learn would divide by zero in C, which ends the process.
            raise SettingError(f"n_features={self.n_features} leaves no columns. Use 1 or more.")
        return super().transform(documents)
