"""CountVectorizer, and the counting that TfidfVectorizer shares with it."""

import functools
import itertools
import math
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.counting.columns import Columns, Vocabulary
from termbag.counting.matrices import check_indices
from termbag.counting.passes import Counted, count_known
from termbag.counting.prune import Limits, columns_of, prune
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.sklearn import parents, private
from termbag.sklearn.converting import Converts
from termbag.sklearn.paths import CannotCountError, ExplainsPath, Path, engine_input
from termbag.sklearn.pickling import StampsPickles, pack_terms, unpack_terms
from termbag.sklearn.vocabulary import DictColumns, packed

_LAZY = "_columns"
_FALLBACK = "_fallback"


@parents.with_parents_help
class CountVectorizer(Converts, ExplainsPath, StampsPickles, parents.CountVectorizer):
    """`sklearn.feature_extraction.text.CountVectorizer`, with the same parameters and results."""

    # This and `fit` are named here for `super(TfidfVectorizer, self)`, which would otherwise find
    # those of scikit-learn's TfidfVectorizer.
    __init__ = parents.CountVectorizer.__init__

    @functools.cached_property
    def vocabulary_(self) -> dict[Any, Any]:
        """Each term's column. It is built on first use, and from then on the dict is the truth."""
        state = self.__dict__
        if (columns := state.get(_LAZY)) is not None:
            state.setdefault("vocabulary_", dict(zip(columns.terms.to_list(), itertools.count())))
            state.pop(_LAZY, None)
        vocabulary: dict[Any, Any] | None = state.get("vocabulary_")  # maybe another thread's
        if vocabulary is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute 'vocabulary_'")
        return vocabulary

    def __dir__(self) -> Iterable[str]:
        names = set(super().__dir__())
        is_fitted = _LAZY in self.__dict__ or "vocabulary_" in self.__dict__
        return names if is_fitted else names - {"vocabulary_"}

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        columns = state.pop(_LAZY, None)
        if columns is not None and "vocabulary_" not in state:
            state[_LAZY] = pack_terms(columns)
        if _FALLBACK in state:
            state[_FALLBACK] = tuple(state[_FALLBACK])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if _LAZY in state:
            state[_LAZY] = unpack_terms(state[_LAZY])
        if _FALLBACK in state:
            state[_FALLBACK] = Path(*state[_FALLBACK])
        super().__setstate__(state)

    def fit(self, raw_documents: Iterable[Any], y: Any = None) -> Self:
        """Learn the vocabulary."""
        self.fit_transform(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[Any], y: Any = None) -> Any:
        """Learn the vocabulary and return the document-term matrix."""
        try:
            rows, _ = self._fit_rows(raw_documents)
        except CannotCountError as error:
            return self._fit_by_parent(error)
        return self._count_matrix(rows)

    def transform(self, raw_documents: Iterable[Any]) -> Any:
        """Return the document-term matrix over the vocabulary already learned."""
        try:
            return self._count_matrix(self._known_rows(raw_documents))
        except CannotCountError as error:
            return self._count_by_parent(error)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Return the terms, in the order of the columns."""
        columns = self._unseen_columns()
        if columns is None:
            names: NDArray[Any] = super().get_feature_names_out(input_features)
            return names
        return np.fromiter(columns.terms.to_list(), object, columns.width)

    def _become_theirs(self) -> None:
        getattr(self, "vocabulary_", None)  # builds it
        self.__dict__.pop(_LAZY, None)
        self.__dict__.pop(_FALLBACK, None)
        super()._become_theirs()

    def _settle_in(self) -> None:
        if (columns := packed(self.__dict__.get("vocabulary_"))) is not None:
            self.__dict__[_LAZY] = columns
            del self.vocabulary_

    def _unseen_columns(self) -> Vocabulary | None:
        state = self.__dict__
        return None if "vocabulary_" in state else state.get(_LAZY)

    def _fit_by_parent(self, error: CannotCountError) -> Any:
        matrix = parents.CountVectorizer.fit_transform(self, error.documents)
        self.__dict__.pop(_LAZY, None)
        self._fallback = error.path
        return matrix.sorted_indices()

    def _count_by_parent(self, error: CannotCountError) -> Any:
        matrix = parents.CountVectorizer.transform(self, error.documents)
        check_indices(matrix)  # it takes an edited vocabulary on trust
        return matrix

    def _known_rows(self, documents: Iterable[Any]) -> Rows:
        vocabulary = self.__dict__.get("vocabulary_")
        if vocabulary is not None and type(vocabulary) is not dict:  # it may make up entries
            raise CannotCountError(Path("scikit-learn", "vocabulary_ is no plain dict"), documents)
        batches, analyzer = engine_input(self, documents)
        columns: Columns | None = self._unseen_columns()
        if columns is None:
            if not vocabulary:
                private.check_vocabulary(self)
            columns = DictColumns(self.vocabulary_)
        return count_known(batches, analyzer, columns, None, dtype=self.dtype)

    @private.validates_parameters
    def _fit_rows(self, documents: Iterable[Any]) -> tuple[Rows, Int64s]:
        """Learn the vocabulary. Return the rows, and how many documents hold each term."""
        private.check_before_fit(self)
        self.__dict__.pop(_FALLBACK, None)
        if self.fixed_vocabulary_:
            self._warn_of_capitals()
            rows = self._known_rows(documents)
            return rows, rows.document_frequencies()
        counted = Counted(*engine_input(self, documents), None)
        kept = self._kept_terms(counted.shard)
        corpus = counted.shard if kept is None else counted.shard.take(kept)
        self.__dict__[_LAZY] = Vocabulary(corpus.terms)
        self.__dict__.pop("vocabulary_", None)
        columns = None if kept is None else columns_of(kept, len(counted.shard.terms))
        del counted.shard  # the pruned terms can be most of the memory in use
        return counted.rows(columns, len(corpus.terms), self.dtype), corpus.document_frequencies

    def _kept_terms(self, shard: Shard) -> Int64s | None:
        if not len(shard.terms):
            raise ValueError("empty vocabulary: the documents hold no terms, or only stop words")
        least, most = (
            float(limit if isinstance(limit, Integral) else limit * shard.documents)
            for limit in (self.min_df, self.max_df)
        )
        if most < least:
            raise ValueError("max_df corresponds to < documents than min_df")
        limits = Limits(1, math.ceil(least), math.floor(most), self.max_features, self._tie_order)
        kept = prune(shard, limits)
        if kept is not None and not len(kept):
            raise ValueError(
                "After pruning, no terms remain. Try a lower min_df or a higher max_df."
            )
        return kept

    def _tie_order(self, shard: Shard, candidates: Int64s) -> Int64s:
        """NumPy's unstable sort decides ties, so it must see the array that scikit-learn's does."""
        totals = (shard.document_frequencies if self.binary else shard.counts)[candidates]
        dtype = np.dtype(self.dtype)
        order: Int64s = (-totals.astype(dtype if dtype.kind == "f" else np.int_)).argsort()
        return order

    def _warn_of_capitals(self) -> None:
        if self.lowercase and any(any(map(str.isupper, term)) for term in self.vocabulary):
            warnings.warn(
                "Upper case characters found in vocabulary while 'lowercase' is True. "
                "These entries will not be matched with any documents",
                stacklevel=2,
            )

    def _count_matrix(self, rows: Rows) -> Any:
        if self.binary:
            rows.counts.fill(1)
        return rows.matrix(rows.counts, private.csr_kind())
