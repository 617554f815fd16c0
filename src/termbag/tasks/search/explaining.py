"""What each part of a query adds to one document's score."""

import numpy as np

from termbag.counting.columns import Vocabulary
from termbag.kernels.postings import SparseRows
from termbag.strings.packed import Strings
from termbag.tables.columns import Column
from termbag.tables.table import Table
from termbag.tasks.search.questions import Question
from termbag.tasks.search.rankers import Ranker
from termbag.tasks.spellings import Spellings


def explanation(ranker: Ranker, question: Question, document: int) -> Table:
    """`term, score, share`, greatest first, and `added` if the question was expanded."""
    only = np.zeros(ranker.collection.size, np.uint8)
    only[document] = 1
    offsets, members, weights = question.weighted.cells
    count = offsets[-1]
    one_each = SparseRows(np.arange(count + 1), members, weights)
    matches = ranker.match(question.weighted._replace(cells=one_each), 1, only)
    term_scores = np.zeros(count)
    term_scores[matches.queries()] = matches.scores

    spellings = Spellings(ranker.pipeline)
    list(spellings.noting([question.scored_text]))
    terms = spellings.of(Vocabulary(question.weighted.terms.strings.take(members[:count])))
    is_added = np.arange(count) >= (count if question.own_terms is None else question.own_terms)
    parts = list(zip(term_scores.tolist(), terms.to_list(), is_added.tolist(), strict=True))
    for literal in question.literals:
        scores = np.zeros(len(only))
        ranker.add_phrase_scores(ranker.collection.phrase_counts(literal.phrase), scores)
        parts.append((float(scores[document]), literal.shown, False))

    parts.sort(key=lambda part: (-part[0], part[1]))
    scores = np.array([score for score, _, _ in parts])
    shown = Strings.of(term for _, term, _ in parts)
    columns: dict[str, Column] = {
        "term": shown,
        "score": scores,
        "share": scores / (scores.sum() or 1),
    }
    if question.own_terms is not None:
        columns["added"] = np.array([added for _, _, added in parts], bool)
    return Table(columns)
