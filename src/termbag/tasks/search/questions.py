"""One query that needs more than its terms: it has operators, or nothing but stop words."""

import functools
import re
from typing import NamedTuple

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.parts import PART_MARK, Parts
from termbag.base.arrays import Bytes, Floats
from termbag.counting.passes import SHORT_TEXT
from termbag.strings.batches import Batch, Texts
from termbag.strings.packed import Strings
from termbag.tasks.search.feedback import FEEDBACK_HITS, expanded
from termbag.tasks.search.matches import Matches
from termbag.tasks.search.operators import Clause, cut_at_wildcards, may_have_operators, parse
from termbag.tasks.search.partial_matches import TrueMatches, best_true_matches, matches_grams
from termbag.tasks.search.positions import Phrase, as_indexed
from termbag.tasks.search.rankers import Ranker, Weighted

# A Korean noun is joined to its particles. A lone character of a script without spaces is the
# start of a pair. So such a word may go on in the text.
_MAY_GO_ON = re.compile(r".*[가-힣]|[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
LONE_HAN = re.compile(r"[\u3400-\u9fff]")


def words_of(text: Batch, analyzer: Analyzer) -> Strings:
    """In order, stop words too, and spelled as the index has them."""
    if (
        isinstance(text, Texts)
        and text.size <= SHORT_TEXT
        and (found := analyzer.short_words(text))
    ):
        return found if analyzer.parts is None else analyzer.parts.unaccented(found)
    words = as_indexed(analyzer.scan(text, marks_phrases=False), analyzer)
    return words.terms.take(words.stream.ids)


@functools.lru_cache(maxsize=16)
def _spelled_as_indexed(words: frozenset[str], parts: Parts | None) -> frozenset[str]:
    return words if parts is None else frozenset(parts.unaccented(Strings.of(words)).to_list())


def phrase_of(text: str, analyzer: Analyzer) -> tuple[list[str], list[bool]]:
    """The words, and whether each is a prefix. A `*` alone is any word."""
    *starred, rest = cut_at_wildcards(text)
    words: list[str] = []
    prefixes: list[bool] = []
    for piece in starred:
        found = words_of(Texts.of([piece]), analyzer).to_list()
        if not found or not piece[-1].strip():
            found.append("")
        words += found
        prefixes += [False] * (len(found) - 1) + [True]
    if rest:
        words += words_of(Texts.of([rest]), analyzer).to_list()
    prefixes += [False] * (len(words) - len(prefixes))
    if words and not words[-1].isascii() and _MAY_GO_ON.fullmatch(words[-1]):
        prefixes[-1] = True
    return (words, prefixes) if any(words) else ([], [])


def _phrase(words: list[str], prefixes: list[bool]) -> Phrase:
    return Phrase(Strings.of(words), np.array(prefixes, np.uint8))


class Literal(NamedTuple):
    """Words that are scored as they stand, since no term stands for them."""

    shown: str
    phrase: Phrase


class Question:
    """A query, made ready for one ranker.

    Attributes:
        weighted: Its terms.
        literals: What else adds to a score.
        own_terms: Once it is expanded, how many of the first of those it had before.
        conditions: Each clause that decides who may match, with the documents that meet it.
    """

    own_terms: int | None = None

    def __init__(self, query: Batch, ranker: Ranker, operators: bool) -> None:
        self._ranker = ranker
        self._analyzer = ranker.pipeline.analyzer
        self.literals: list[Literal] = []
        self.conditions: list[tuple[Clause, Bytes]] = []
        self.scored_text = query
        if operators and isinstance(query, Texts) and may_have_operators(typed := query[0]):
            plain, clauses = parse(typed)
            self.scored_text = Texts.of([" ; ".join([plain, *map(self._take, clauses)])])
        self.weighted: Weighted = ranker.weigh([self.scored_text])
        if not self.weighted.has_terms[0] and not self.literals:
            self._take_as_it_stands(self.scored_text)

    def _take(self, clause: Clause) -> str:
        """Note what a clause demands. Return the text whose terms are to be scored for it."""
        words, prefixes = phrase_of(clause.text, self._analyzer)
        if not words:
            return ""
        phrase = _phrase(words, prefixes)
        terms = None if len(words) > 1 else self._terms_for(clause, words[0], prefixes[0])
        if clause.is_required or clause.is_excluded:
            collection = self._ranker.collection
            holders = (
                collection.having_phrase(phrase) if terms is None else collection.having_any(terms)
            )
            if clause.is_excluded:
                holders ^= 1
            self.conditions.append((clause, holders))
        if clause.is_excluded:
            return ""
        is_scored = self._has_terms(words) and (terms is not None or not any(prefixes))
        if not is_scored:
            self.literals.append(Literal(clause.text, phrase))
        return clause.text if is_scored or terms is not None else ""

    def _has_terms(self, words: list[str]) -> bool:
        """Whether every document that holds these words is sure to get a score from its terms."""
        analyzer = self._analyzer
        if not self._ranker.keeps_every_term or analyzer.ngrams[0] > 1:
            return False
        if analyzer.drop_numbers:
            words = [word for word in words if any(map(str.isalpha, word))]
        return not _spelled_as_indexed(analyzer.stop_words, analyzer.parts).issuperset(words)

    def _terms_for(self, clause: Clause, word: str, is_prefix: bool) -> Strings | None:
        """The terms that show a document to hold one word. None if only its positions do."""
        analyzer = self._analyzer
        has_words_as_terms = analyzer.unit == "word" and analyzer.ngrams[0] == 1
        if not has_words_as_terms or analyzer.map_terms or analyzer.negation:
            return None
        if analyzer.parts is not None and LONE_HAN.fullmatch(word):
            return Strings.of([word, PART_MARK + word])
        if clause.is_exact or is_prefix:
            return None
        terms = next(analyzer.token_lists([Texts.of([clause.text])]))
        return Strings.of(terms[:1]) if terms else None

    def _take_as_it_stands(self, text: Batch) -> None:
        """Each word counts, and all of them in a row count once more."""
        words = words_of(text, self._analyzer).to_list()
        runs = [[word] for word in dict.fromkeys(words)] + [words] * (len(words) > 1)
        self.literals += [Literal(" ".join(run), _phrase(run, [False] * len(run))) for run in runs]

    def _allowed(self, allowed: Bytes | None) -> Bytes | None:
        for _, flags in self.conditions:
            allowed = flags if allowed is None else allowed & flags
        return allowed

    def expand(self, allowed: Bytes | None) -> None:
        """Add the terms that mark the best hits. The conditions stay."""
        self.own_terms = int(self.weighted.cells.offsets[-1])
        self.weighted = expanded(self._ranker, self.weighted, self.match(FEEDBACK_HITS, allowed))

    def scores(self, allowed: Bytes | None = None) -> Floats:
        """Every document's score."""
        scores = self._ranker.scores(self.weighted)
        if matches_grams(self._ranker):
            scores *= TrueMatches(self._ranker, [self.scored_text], self.weighted).flags(0)
        for literal in self.literals:
            counts = self._ranker.collection.phrase_counts(literal.phrase)
            self._ranker.add_phrase_scores(counts, scores)
        if (allowed := self._allowed(allowed)) is not None:
            scores *= allowed
        return scores

    def match(self, top: int, allowed: Bytes | None) -> Matches:
        if self.literals:
            return Matches.best_of(self.scores(allowed), top)
        allowed = self._allowed(allowed)
        return best_true_matches(self._ranker, [self.scored_text], self.weighted, top, allowed)
