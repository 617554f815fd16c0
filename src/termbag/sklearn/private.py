"""Every use of a private scikit-learn name, so that a new release breaks at most this file."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import scipy.sparse
from sklearn import _config, base, utils

# Users override these to change how a document is analyzed.
ANALYSIS_HOOKS = (
    "build_analyzer",
    "build_preprocessor",
    "build_tokenizer",
    "get_stop_words",
    "_word_ngrams",
    "_char_ngrams",
    "_char_wb_ngrams",
    "_white_spaces",
)
# With one of these overridden, only scikit-learn's own loop gives the user's answer.
COUNTING_HOOKS = ("_count_vocab", "_limit_features", "_sort_features", "_get_hasher")

# The attribute in which a TfidfVectorizer keeps its TfidfTransformer.
TRANSFORMER = "_tfidf"

_CSR_KINDS = {"sparray": scipy.sparse.csr_array, "spmatrix": scipy.sparse.csr_matrix}

Method = TypeVar("Method", bound=Callable[..., Any])


def validates_parameters(method: Method) -> Method:
    return cast(Method, base._fit_context(prefer_skip_nested_validation=True)(method))


def csr_kind(unless_configured: Any = scipy.sparse.csr_matrix) -> Any:
    """The class of results. scikit-learn has a setting for it from 1.9 on."""
    interface: Any = _config._get_threadlocal_config().get("sparse_interface")
    return _CSR_KINDS.get(interface, unless_configured)


def check_ngram_range(vectorizer: Any) -> None:
    vectorizer._validate_ngram_range()


def check_before_fit(vectorizer: Any) -> None:
    vectorizer._validate_ngram_range()
    vectorizer._warn_for_unused_params()
    vectorizer._validate_vocabulary()


def check_vocabulary(vectorizer: Any) -> None:
    vectorizer._check_vocabulary()


def has_checked_stop_words(vectorizer: Any) -> bool:
    stop_words = vectorizer.stop_words
    return stop_words is None or vectorizer.__dict__.get("_stop_words_id") == id(stop_words)


def check_dtype(vectorizer: Any) -> None:
    vectorizer._check_params()


def transformer_of(vectorizer: Any) -> Any:
    return vectorizer._tfidf


def set_transformer(vectorizer: Any, transformer: Any) -> None:
    vectorizer._tfidf = transformer


def first_column(table: Any) -> Any:
    return utils._safe_indexing(table, 0, axis=1)
