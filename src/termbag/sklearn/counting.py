"""CountVectorizer, and the counting that TfidfVectorizer shares with it."""

import functools
import itertools
import math
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import text as parents

from termbag.counting.columns import Columns, Vocabulary
from termbag.counting.passes import Counted, count_known
from termbag.counting.prune import Limits, columns_of, prune
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.kernels.buffers import Int32s, Int64s
from termbag.sklearn import private
from termbag.sklearn.paths import CannotCountError, ExplainsPath, engine_input
from termbag.strings import Strings
from termbag.weighting import plain_formula, weigh

_LAZY = "_columns"


class _DictColumns:
    """A `vocabulary_` that the user has seen, and so may have edited."""

    def __init__(self, vocabulary: dict[Any, int]) -> None:
        self._vocabulary, self.width = vocabulary, len(vocabulary)
        self._asked = 0

    def find(self, terms: Strings) -> Int32s:
        self._asked += len(terms)
        if self._asked > self.width // 4 and (packed := self._packed) is not None:
            return packed[1][packed[0].find(terms)]
        found = map(self._vocabulary.get, terms.to_list(), itertools.repeat(-1))
        return np.fromiter(found, np.int32, len(terms))

    @functools.cached_property
    def _packed(self) -> tuple[Vocabulary, Int32s] | None:
        """The same map with no Python in it, which pays once many terms are asked about."""
        try:
            terms = Vocabulary(Strings.of(self._vocabulary))
        except TypeError:
            return None
        columns = itertools.chain(self._vocabulary.values(), [-1])
        return terms, np.fromiter(columns, np.int32, self.width + 1)


class CountVectorizer(ExplainsPath, parents.CountVectorizer):
    """`sklearn.feature_extraction.text.CountVectorizer`, with the same parameters and results."""

    def __getattr__(self, name: str) -> Any:
        """Build `vocabulary_` on first use. From then on the dict is the truth."""
        state = self.__dict__
        if name == "vocabulary_" and _LAZY in state:
            return state.setdefault(
                name, dict(zip(state[_LAZY].terms.to_list(), itertools.count()))
            )
        if isinstance(found := getattr(type(self), name, None), property):
            return found.__get__(self)  # it failed, and its own error says why
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *(["vocabulary_"] if _LAZY in self.__dict__ else [])}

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
            return parents.CountVectorizer.transform(self, error.documents)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Return the terms, in the order of the columns."""
        columns = self._unseen_columns()
        if columns is None:
            names: NDArray[Any] = super().get_feature_names_out(input_features)
            return names
        return np.fromiter(columns.terms.to_list(), object, columns.width)

    def _unseen_columns(self) -> Vocabulary | None:
        state = self.__dict__
        return None if "vocabulary_" in state else state.get(_LAZY)

    def _fit_by_parent(self, error: CannotCountError) -> Any:
        matrix = parents.CountVectorizer.fit_transform(self, error.documents)
        self.__dict__.pop(_LAZY, None)
        self._fallback = error.path
        return matrix.sorted_indices()

    def _known_rows(self, documents: Iterable[Any]) -> Rows:
        batches, analyzer = engine_input(self, documents)
        columns: Columns | None = self._unseen_columns()
        if columns is None:
            private.check_vocabulary(self)
            columns = _DictColumns(self.vocabulary_)
        return count_known(batches, analyzer, columns, None)

    @private.validates_parameters
    def _fit_rows(self, documents: Iterable[Any]) -> tuple[Rows, Int64s]:
        """Learn the vocabulary. Return the rows, and how many documents hold each term."""
        private.check_before_fit(self)
        self.__dict__.pop("_fallback", None)
        if self.fixed_vocabulary_:
            self._warn_of_capitals()
            rows = self._known_rows(documents)
            return rows, rows.frequencies()
        counted = Counted(*engine_input(self, documents), None)
        kept = self._kept_terms(counted.shard)
        corpus = counted.shard if kept is None else counted.shard.take(kept)
        self.__dict__.pop("vocabulary_", None)
        self.__dict__[_LAZY] = Vocabulary(corpus.terms)
        columns = None if kept is None else columns_of(kept, len(counted.shard.terms))
        del counted.shard  # the pruned terms can be most of the memory in use
        return counted.rows(columns, len(corpus.terms)), corpus.frequencies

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
        totals = (shard.frequencies if self.binary else shard.counts)[candidates]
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
        formula = plain_formula("binary" if self.binary else "count", None, "none")
        values = weigh(rows, formula, np.empty(len(rows.counts), self.dtype), None)
        return rows.matrix(values, private.csr_kind())
