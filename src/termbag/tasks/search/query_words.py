"""The words that a query asks for, one by one, and whether a document has each."""

from typing import NamedTuple

import numpy as np

from termbag.analysis.aligning import align
from termbag.analysis.parts import are_grams
from termbag.base.state import lazy
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.packed import Strings
from termbag.tasks.search.answering import SearchOptions
from termbag.tasks.search.operators import Clause, Parsed, parse
from termbag.tasks.search.positions import as_indexed
from termbag.tasks.search.questions import phrase_of
from termbag.tasks.search.rankers import Ranker
from termbag.tasks.search.visible import VisibleWords

MOST_WORDS = 64  # that are looked at, in the plain text and in each clause
MOST_CLAUSES = 16
LONGEST_QUERY = 500  # characters, for its words to be traced to what was typed


class QueryWord(NamedTuple):
    """A word of a query, spelled as the index would have it."""

    text: str
    is_prefix: bool
    is_missing: bool  # from the documents, in every form that the query accepts
    is_ignored: bool  # beside other words, as a stop word is
    has_term: bool  # that some document holds


class Span(NamedTuple):
    """Where a word was typed."""

    word: str
    start: int
    stop: int


class QueryWords:
    """One query, beside the documents that it may find."""

    def __init__(self, query: Batch, ranker: Ranker, options: SearchOptions) -> None:
        self.query = query
        self.ranker = ranker
        self.options = options
        self.visible = VisibleWords(ranker.collection, options.allowed)
        self.text = query[0] if isinstance(query, Texts) else ""  # tokens were never typed
        self._analyzer = ranker.pipeline.analyzer
        plain, self.clauses = parse(self.text) if options.operators else Parsed(self.text, [])
        self._plain = Texts.of([plain]) if self.clauses else query

    def _scan(self, text: Batch) -> tuple[list[str], list[str]]:
        """The first words, in order: as the analysis finds them, and as they are indexed."""
        tokens = self._analyzer.scan(text, marks_phrases=False)
        found = [tokens.terms[each] for each in tokens.stream.ids[:MOST_WORDS].tolist()]
        terms, (ids, _) = as_indexed(tokens, self._analyzer)
        return found, [terms[each] for each in ids[:MOST_WORDS].tolist()]

    @lazy
    def _all_words(self) -> tuple[list[str], list[str]]:
        return self._scan(self.query)

    def _is_absent(self, word: str, is_prefix: bool = False) -> bool:
        return not any(self.visible.occurrences(word, is_prefix))

    def _in_any_form(self, found: list[str], indexed: list[str]) -> list[QueryWord]:
        alone = TokenLists.of([[word] for word in found])
        all_terms = self._analyzer.word_by_word.token_lists([alone])
        words = []
        for word, terms in zip(indexed, all_terms, strict=True):
            packed = Strings.of(terms)
            has_term = self.visible.has_any_term(packed.take(np.flatnonzero(~are_grams(packed))))
            is_missing = not has_term and self._is_absent(word)
            words.append(QueryWord(word, False, is_missing, not terms, has_term))
        return words

    def in_clause(self, clause: Clause) -> list[QueryWord]:
        words, prefixes = phrase_of(clause.text, self._analyzer)
        if len(words) == 1 and not clause.is_exact and not prefixes[0]:
            forms = self._in_any_form(*self._scan(Texts.of([clause.text])))
            return [word._replace(is_ignored=False) for word in forms]
        return [
            QueryWord(word, is_prefix, self._is_absent(word, is_prefix), False, False)
            for word, is_prefix in zip(words[:MOST_WORDS], prefixes, strict=False)
        ]

    @lazy
    def wanted(self) -> list[QueryWord]:
        """All but the excluded ones."""
        words = self._in_any_form(*(self._scan(self._plain) if self.clauses else self._all_words))
        clauses = [clause for clause in self.clauses if not clause.is_excluded]
        for clause in clauses[:MOST_CLAUSES]:
            words += self.in_clause(clause)
        return list(dict.fromkeys(words))

    @lazy
    def spans(self) -> list[Span]:
        """In order, for the words that can be traced."""
        if not 0 < len(self.text) <= LONGEST_QUERY:
            return []
        found, indexed = self._all_words
        spans = zip(indexed, align(self.text, found, self._analyzer.normalizing), strict=True)
        untraced = (0, len(self.text)) if len(found) > 1 else None
        return [Span(word, *span) for word, span in spans if span != untraced]

    def as_typed(self, word: str) -> str:
        typed = (self.text[span.start : span.stop] for span in self.spans if span.word == word)
        return next(typed, word)
