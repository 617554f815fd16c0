"""Why some texts gave no term."""

import dataclasses
import enum

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.letters import DropLoneLetters
from termbag.analysis.links import DropLinks
from termbag.analysis.markup import StripMarkup
from termbag.analysis.non_answers import DropNonAnswers
from termbag.strings.batches import Batch, Texts


class Cause(enum.StrEnum):
    """What happened, and what to do about it."""

    NUMBERS = "Numbers were dropped: drop_numbers=False keeps them."
    STOP_WORDS = "Stop words were dropped: stop_words=None keeps them."
    NON_ANSWERS = "Answers such as n/a were dropped: stop_words=None keeps them."
    LINKS = "Links were dropped: drop_links=False keeps them."
    MARKUP = "HTML was removed: strip_markup=False keeps it."
    TOO_SHORT = "The texts are too short for their n-grams: use a lower ngrams."
    NO_MATCH = "Nothing matches token_pattern: words may be too short for it."
    NO_WORDS = "The texts hold only blanks or punctuation: check the text column."
    EMPTY = "The texts are empty: check the text column."


_OF_REWRITES: dict[type, Cause] = {
    StripMarkup: Cause.MARKUP,
    DropLinks: Cause.LINKS,
    DropNonAnswers: Cause.NON_ANSWERS,
    DropLoneLetters: Cause.STOP_WORDS,
}


def causes_of_no_terms(batch: Batch, analyzer: Analyzer) -> set[Cause]:
    """Analyze again a batch that gave no term, this time dropping nothing, and see what was."""
    if batch.count_empty() == len(batch):
        return {Cause.EMPTY}
    causes = set()
    for rewrite in analyzer.rewrites:
        if isinstance(batch, Texts) and (rewritten := rewrite(batch)) is not batch:
            batch = rewritten
            if type(rewrite) in _OF_REWRITES:
                causes.add(_OF_REWRITES[type(rewrite)])
    keeping_all = dataclasses.replace(
        analyzer, rewrites=(), stop_words=frozenset(), drop_numbers=False, negation=(), stem=None,
        ngrams=(1, 1), parts=None, map_terms=None,
    )  # fmt: skip
    words = keeping_all(batch).terms.to_list()
    causes.update(_cause_of_losing(word, analyzer) for word in words)
    return causes or {Cause.NO_WORDS if analyzer.token_pattern is None else Cause.NO_MATCH}


def _cause_of_losing(word: str, analyzer: Analyzer) -> Cause:
    if analyzer.drop_numbers and not any(map(str.isalpha, word)):
        return Cause.NUMBERS
    if word in analyzer.stop_words or analyzer.ngrams[0] == 1:  # or a negator with nothing to join
        return Cause.STOP_WORDS
    return Cause.TOO_SHORT


def explain(causes: frozenset[Cause]) -> str:
    """A sentence for each. Texts with no words are named only if all the texts were such."""
    telling = (causes - {Cause.EMPTY, Cause.NO_WORDS}) or (causes - {Cause.EMPTY}) or causes
    return " ".join(cause for cause in Cause if cause in telling)
