"""Why a query found nothing.

Under a filter, only the documents that pass it are looked at. So a note never tells whether a
hidden document would have matched.
"""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from termbag.base.arrays import Bytes, Int64s
from termbag.base.wording import plural, shortened
from termbag.documents.ids import id_at
from termbag.strings.batches import Batch
from termbag.tables.columns import Column
from termbag.tasks.search.answering import SearchOptions, each_of
from termbag.tasks.search.operators import Clause
from termbag.tasks.search.query_words import MOST_WORDS, QueryWord, QueryWords
from termbag.tasks.search.questions import Question
from termbag.tasks.search.rankers import Ranker
from termbag.tasks.search.spelling import suggestion

_MOST_NAMED = 4
_LONGEST_NAME = 40


def _quoted(name: str) -> str:
    return repr(shortened(name, _LONGEST_NAME))


def _named(names: list[str], conjunction: str) -> str:
    quoted = [_quoted(name) for name in names[:_MOST_NAMED]]
    if len(names) > _MOST_NAMED:
        quoted.append("others")
    *first, last = quoted
    return f"{', '.join(first)} {conjunction} {last}" if first else last


class _Diagnosis:
    """Finds the cause for one query that has no hit."""

    def __init__(self, words: QueryWords) -> None:
        self._words = words
        self._ranker = words.ranker
        self._allowed = words.options.allowed
        self._document = "document" if self._allowed is None else "document within the filter"

    def cause(self) -> str:
        return self._about_operators() or self._about_words()

    def _typed(self, words: list[QueryWord], conjunction: str) -> str:
        return _named([self._words.as_typed(word.text) for word in words], conjunction)

    def _about_missing(self, words: list[QueryWord]) -> list[str]:
        missing = [word for word in dict.fromkeys(words) if word.is_missing and not word.is_ignored]
        causes = []
        if whole_words := [word for word in missing if not word.is_prefix]:
            causes.append(f"no {self._document} has {self._typed(whole_words, 'or')}")
        if prefixes := [word for word in missing if word.is_prefix and word.text]:
            beginnings = self._typed(prefixes, "or")
            causes.append(f"no {self._document} has a word that begins with {beginnings}")
        return causes

    def _about_unmet(self, clause: Clause) -> str:
        words = self._words.in_clause(clause)
        if causes := self._about_missing(words):
            return "; ".join(causes)
        text = _quoted(clause.text)
        if 1 < len(words) < MOST_WORDS:
            return f"the words of {text} occur, but no {self._document} has them in a row"
        return f"no {self._document} has {text}"

    def _about_operators(self) -> str | None:
        if not any(clause.is_required or clause.is_excluded for clause in self._words.clauses):
            return None
        question = Question(self._words.query, self._ranker, operators=True)
        visible: Bytes = self._ranker.collection.live
        if self._allowed is not None:
            visible = visible & self._allowed
        required = {clause: flags for clause, flags in question.conditions if clause.is_required}
        for clause, flags in required.items():
            if not np.count_nonzero(flags & visible):
                return self._about_unmet(clause)
        meeting = functools.reduce(np.bitwise_and, required.values(), visible)
        if not np.count_nonzero(meeting):
            names = _named([clause.text for clause in required], "and")
            return f"no {self._document} has {names} together"
        excluded = [clause.text for clause, _ in question.conditions if clause.is_excluded]
        if not excluded:
            return None
        if not self._words.wanted:
            return "the query only excludes. Add a word to look for"
        question.conditions = []
        if matches := np.count_nonzero(question.scores(meeting)):
            removed = "the only hit" if matches == 1 else f"all {plural(int(matches), 'hit')}"
            return f"excluding {_named(excluded, 'and')} removed {removed}"
        return None

    def _about_words(self) -> str:
        words = self._words.wanted
        if not words:
            return "the query has no word"
        causes = self._about_missing(words)
        # With these settings a word that is in a document need not be a term of the query.
        analyzer = self._ranker.pipeline.analyzer
        joins_words = analyzer.negation or analyzer.ngrams[0] > 1
        if not joins_words and (unweighted := [word for word in words if word.has_term]):
            verbs = "was pruned or has" if len(unweighted) == 1 else "were pruned or have"
            causes.append(f"{self._typed(unweighted, 'and')} {verbs} no weight")
        if causes:
            return "; ".join(causes)
        if all(word.is_missing for word in words):  # stop words, searched as they stand
            return f"no {self._document} has {self._typed(words, 'or')}"
        return f"no {self._document} has a term of the query that has any weight"


def about_unanswered(
    ranker: Ranker,
    queries: Sequence[Batch],
    options: SearchOptions,
    sizes: Int64s,
    query_ids: Column | None,
) -> Callable[[], str]:
    """What writes a search's note, which is empty if every query has a match."""
    if np.count_nonzero(sizes) == len(sizes):
        return str
    unanswered = np.flatnonzero(sizes == 0)
    first = next(each_of(queries, unanswered[:1]))
    opening = "No match"
    if len(sizes) > 1 and query_ids is not None:
        first_id = id_at(query_ids, unanswered[0])
        opening += f" for {len(unanswered):,} of the queries. The first is {first_id!r}"
    return functools.partial(_note, opening, first, ranker, options)


def _note(opening: str, query: Batch, ranker: Ranker, options: SearchOptions) -> str:
    if ranker.why_no_terms and options.allowed is None:  # it counts every document
        return ranker.why_no_terms
    words = QueryWords(query, ranker, options)
    if not words.visible.has_documents():
        return "No match: the filter passes no document."
    note = f"{opening}: {_Diagnosis(words).cause()}."
    if (respelled := suggestion(words)) is not None:
        note += f" Did you mean {respelled!r}?"
    return note
