"""Choosing how much of a vectorizer's work the engine can do, and feeding it the documents."""

import copy
import functools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.rules import Rule
from termbag.documents.arrow import arrow_batches, is_table
from termbag.errors import InputTypeError
from termbag.sklearn import parents, private
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.batching import BATCH_CHARACTERS, batched
from termbag.strings.packed import NotTextError

_HOOKS = frozenset({"decode", *private.ANALYSIS_HOOKS, *private.COUNTING_HOOKS})
_SPLITTING_HOOKS = frozenset({"decode", "build_preprocessor", "build_tokenizer"})
_ENGINE_DTYPES = frozenset(map(np.dtype, ["int32", "int64", "float32", "float64"]))
_FUNCTION_SETTINGS = ("analyzer", "preprocessor", "tokenizer", "strip_accents")
_read_settings = operator.attrgetter(
    "__class__",
    "lowercase",
    "token_pattern",
    "stop_words",
    "ngram_range",
    "dtype",
    *_FUNCTION_SETTINGS,
)
_AS_GIVEN = Analyzer(normalizing=Rule())

Steps = list[Callable[[Any], Any]]  # one after another, they turn a document into its tokens


class Path(NamedTuple):
    """Which code does the work, and why.

    `name` is "scanner" (the engine does it all), "tokens" (Python splits the text and the engine
    counts) or "scikit-learn" (the parent class does it all).
    """

    name: str
    reason: str


class Plan(NamedTuple):
    path: Path
    analyzer: Analyzer = _AS_GIVEN
    split: Callable[[Any], Steps] | None = None  # given the vectorizer
    own_decode: bool = False


class _KnownPlan(NamedTuple):
    settings: tuple[Any, ...]  # the very objects
    stop_words: Any  # a copy, since a list can change in place
    plan: Plan


# The last plain plan: short texts come one by one.
_latest: list[_KnownPlan | None] = [None]


class CannotCountError(Exception):
    """The engine cannot give scikit-learn's answer. The parent class must read `documents`."""

    def __init__(self, path: Path, documents: Iterable[Any]) -> None:
        self.path = path
        self.documents = documents


@functools.lru_cache(maxsize=256)
def _overridden(kind: type) -> frozenset[str]:
    parent = parents.parent_of(kind)
    return frozenset(
        name for name in _HOOKS if getattr(kind, name, None) is not getattr(parent, name, None)
    )


def _whole_analyzer(vectorizer: Any) -> Steps:
    return [vectorizer.build_analyzer()]


def _own_analyzer(vectorizer: Any) -> Steps:
    return [vectorizer.decode, vectorizer.analyzer]


def _tokenizer(vectorizer: Any) -> Steps:
    return [vectorizer.decode, vectorizer.build_preprocessor(), vectorizer.build_tokenizer()]


def _ngram_sizes(ngram_range: Any) -> tuple[int, int] | None:
    """The least and greatest size, or None unless they are whole, positive and in order."""
    if not isinstance(ngram_range, tuple | list) or len(ngram_range) != 2:
        return None
    low, high = ngram_range
    if not (isinstance(low, int | np.integer) and isinstance(high, int | np.integer)):
        return None
    return (int(low), int(high)) if 0 < low <= high < 1 << 31 else None


def _odd_setting(unit: str, stop_words: frozenset[Any]) -> str | None:
    if not all(isinstance(word, str) for word in stop_words):
        return "a stop word is not a string"
    return None if unit in ("word", "char", "char_wb") else f"analyzer is {unit!r}"


@functools.lru_cache(maxsize=64, typed=True)
def _plan(
    hooks: frozenset[str], custom: tuple[str, ...], unit: str, lowercase: bool, accents: Any,
    pattern: Any, stop_words: frozenset[Any], ngrams: tuple[int, int] | None, dtype: Any,
) -> Plan:  # fmt: skip
    if replaced := hooks.intersection(private.COUNTING_HOOKS):
        return Plan(Path("scikit-learn", f"{min(replaced)} is overridden"))
    if dtype is None:  # NumPy reads this as float64, and SciPy as "leave it as it is"
        return Plan(Path("scikit-learn", "dtype is None"))
    if np.dtype(dtype) not in _ENGINE_DTYPES:
        return Plan(Path("scikit-learn", f"dtype is {np.dtype(dtype)}"))
    reasons = [f"{name} is overridden" for name in sorted(hooks - {"decode"})]
    reasons += [f"{name} is a function" for name in custom]
    if "analyzer" in custom and hooks <= _SPLITTING_HOOKS:
        return Plan(Path("tokens", reasons[0]), split=_own_analyzer)
    if ngrams is None:
        reasons.append("ngram_range is not two whole numbers that rise from 1 or more")
        return Plan(Path("tokens", reasons[0]), split=_whole_analyzer)
    if odd := _odd_setting(unit, stop_words):
        return Plan(Path("tokens", [*reasons, odd][0]), split=_whole_analyzer)
    if reasons and (unit != "word" or not hooks <= _SPLITTING_HOOKS):
        return Plan(Path("tokens", reasons[0]), split=_whole_analyzer)
    analyzer = Analyzer(
        normalizing=Rule(lowercase, accents, canonical=False),
        token_pattern=pattern,
        stop_words=stop_words,
        unit=unit,
        ngrams=ngrams,
    )
    if unit == "word" and pattern is None:
        reasons.append("token_pattern is not a string")
    if not reasons and analyzer.words.why_re_splits:
        reasons.append(analyzer.words.why_re_splits)
    if reasons:
        return Plan(Path("tokens", reasons[0]), analyzer, _tokenizer)
    return Plan(Path("scanner", "every setting is built in"), analyzer, None, "decode" in hooks)


def _new_plan(vectorizer: Any) -> Plan:
    hooks = _overridden(vectorizer.__class__) | _HOOKS.intersection(vars(vectorizer))
    unit = vectorizer.analyzer
    accents = vectorizer.strip_accents or None
    custom = tuple(name for name in _FUNCTION_SETTINGS if callable(getattr(vectorizer, name)))
    has_stop_words = unit == "word" and vectorizer.stop_words is not None
    if has_stop_words or accents not in (None, "ascii", "unicode"):
        vectorizer.build_analyzer()  # for its errors, and its warning about stop words
    plan = _plan(
        hooks,
        custom,
        "" if callable(unit) else unit,
        bool(vectorizer.lowercase),
        None if callable(accents) else accents,
        vectorizer.token_pattern if isinstance(vectorizer.token_pattern, str) else None,
        frozenset((has_stop_words and vectorizer.get_stop_words()) or ()),
        _ngram_sizes(vectorizer.ngram_range),
        vectorizer.dtype,
    )
    if plan.split and (custom or hooks) and vectorizer.input == "file":
        reason = "open files cannot be read again if the custom code gives tokens that are not text"
        return Plan(Path("scikit-learn", reason))
    return plan


def plan_for(vectorizer: Any) -> Plan:
    """The plan for the settings as they are now: users may change them between calls."""
    settings = _read_settings(vectorizer)
    stop_words = vectorizer.stop_words
    latest = _latest[0]
    if (
        latest is not None
        and all(map(operator.is_, settings, latest.settings))
        and stop_words == latest.stop_words
        and vars(vectorizer).keys().isdisjoint(_HOOKS)
        and private.has_checked_stop_words(vectorizer)
    ):
        return latest.plan
    plan = _new_plan(vectorizer)
    is_plain = plan.path.name == "scanner" and not plan.own_decode
    can_compare = isinstance(stop_words, str | list | None)
    if is_plain and can_compare and isinstance(vectorizer.ngram_range, tuple):
        _latest[0] = _KnownPlan(settings, copy.copy(stop_words), plan)
    return plan


def _texts(vectorizer: Any, documents: Iterable[Any], decoded: bool) -> Texts:
    try:
        return Texts.of(documents)
    except NotTextError as error:
        item = error.item
    if not decoded:
        return _texts(vectorizer, map(vectorizer.decode, documents), True)
    vectorizer.build_analyzer()(item)  # raises what scikit-learn raises
    raise TypeError(f"Expected a string as a document, not {item!r}.")


def _text_batches(vectorizer: Any, plan: Plan, documents: Iterable[Any]) -> Iterable[Batch]:
    must_decode = vectorizer.input != "content" or plan.own_decode
    if must_decode:
        documents = map(vectorizer.decode, documents)
    elif isinstance(documents, (list, tuple)):
        return [_texts(vectorizer, documents, False)]
    elif (viewed := arrow_batches(documents, allow_missing=False)) is not None:
        return viewed
    elif hasattr(documents, "tolist") and getattr(documents, "ndim", 0) == 1:
        return [_texts(vectorizer, documents.tolist(), False)]
    return (
        _texts(vectorizer, batch, must_decode) for batch in batched(documents, BATCH_CHARACTERS)
    )


def _token_batches(steps: Steps, documents: list[Any]) -> Iterator[Batch]:
    lists: Iterable[Any] = documents
    for step in steps:
        lists = map(step, lists)
    done = 0
    try:
        for batch in TokenLists.batches(lists):
            done += len(batch)
            yield batch
    except NotTextError as error:
        path = Path("scikit-learn", f"the token {error.item!r:.40} is not a string")
        raise CannotCountError(path, documents) from None
    if done < len(documents):
        path = Path("scikit-learn", "the custom code raised StopIteration")
        raise CannotCountError(path, documents)


def engine_input(vectorizer: Any, documents: Iterable[Any]) -> tuple[Iterable[Batch], Analyzer]:
    """What to count and how. This, or reading the batches, may raise CannotCountError."""
    if isinstance(documents, str):
        raise InputTypeError("Iterable over raw text documents expected, string object received.")
    if not isinstance(documents, list) and is_table(documents):
        raise InputTypeError(
            "A whole table was given, and scikit-learn would read its column names as the "
            "documents. Give one column, such as table['text']."
        )
    plan = plan_for(vectorizer)
    if plan.path.name == "scikit-learn":
        raise CannotCountError(plan.path, documents)
    if plan.split is None:
        return _text_batches(vectorizer, plan, documents), plan.analyzer
    kept = list(documents)  # the parent class reads them again if a token turns out not to be text
    return _token_batches(plan.split(vectorizer), kept), plan.analyzer


class ExplainsPath:
    def explain_path(self) -> Path:
        """Say which code does the work with the present settings, and why."""
        found: Path | None = vars(self).get("_fallback")
        return found or plan_for(self).path
