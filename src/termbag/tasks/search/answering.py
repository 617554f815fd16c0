"""From queries to their matches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Bytes, Int64s
from termbag.strings.batches import Batch, Texts
from termbag.tasks.search.feedback import FEEDBACK_HITS, expanded
from termbag.tasks.search.matches import Matches
from termbag.tasks.search.operators import may_have_operators
from termbag.tasks.search.partial_matches import best_true_matches
from termbag.tasks.search.questions import Question
from termbag.tasks.search.rankers import Ranker


class SearchOptions(NamedTuple):
    """What is asked of every query of one search."""

    top: int
    allowed: Bytes | None  # flags the documents that pass the filters, if there are any
    operators: bool
    expand: bool = False


def answer_one(ranker: Ranker, query: Batch, options: SearchOptions) -> Matches:
    question = Question(query, ranker, options.operators)
    if options.expand:
        question.expand(options.allowed)
    return question.match(options.top, options.allowed)


def each_of(queries: Sequence[Batch], numbers: Int64s) -> Iterator[Batch]:
    """These queries, which are in order, each as a batch of its own."""
    first = 0
    for batch in queries:
        start, stop = numbers.searchsorted([first, first + len(batch)])
        for row in (numbers[start:stop] - first).tolist():
            yield batch.between(row, row + 1)
        first += len(batch)


def _with_operators(queries: Sequence[Batch]) -> list[bool]:
    return [
        isinstance(batch, Texts) and may_have_operators(text)
        for batch in queries
        for text in batch.to_list()
    ]


def answer_all(ranker: Ranker, queries: Sequence[Batch], options: SearchOptions) -> Matches:
    """Plain queries are answered together, on all threads, and the rest one by one."""
    weighted = ranker.weigh(queries)
    if options.expand:
        hits = best_true_matches(ranker, queries, weighted, FEEDBACK_HITS, options.allowed)
        weighted = expanded(ranker, weighted, hits)
    matches = best_true_matches(ranker, queries, weighted, options.top, options.allowed)
    is_special = ~weighted.has_terms
    if options.operators:
        is_special |= np.array(_with_operators(queries), bool)
    special = np.flatnonzero(is_special)
    if not len(special):
        return matches
    answers = (answer_one(ranker, query, options) for query in each_of(queries, special))
    return matches.replaced(dict(zip(special.tolist(), answers, strict=True)))
