"""Which topics a document has, if any.

A topic's core is its heaviest terms. Its coverage is the share of the words of one of its ordinary
documents that are in the core. A document with far fewer than that fits no topic.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.counting.rows import Rows
from termbag.tasks.topics.factors import learn_weights, mixes

_CORE_WEIGHT = 0.6
_NEEDED_COVERAGE = 0.5  # of the topic's own; a saved model's answers depend on this
# A rarer term is in the core only thanks to the document at hand, and a new one has no such luck.
_FEWEST_DOCUMENTS = 3


def _core_cutoffs(weights: Float32s) -> Float32s:
    cutoffs = []
    for column in weights.T:
        heaviest_first = np.sort(column)[::-1]
        cutoffs.append(heaviest_first[heaviest_first.cumsum().searchsorted(_CORE_WEIGHT)])
    return np.array(cutoffs)


def _words_in_core(rows: Rows, is_core: Any, main: Int64s) -> Float32s:
    """How many of each document's words are in the core of its main topic."""
    by_topic = rows.matrix(rows.counts.astype(np.float32)) @ is_core.astype(np.float32)
    words: Float32s = by_topic[np.arange(len(main)), main]
    return words


def main_topics(mix: Floats) -> Int64s:
    """Each document's largest topic, from 0, or -1 if it has none."""
    return np.where(mix.any(1), mix.argmax(1), -1)


def topic_sizes(mix: Floats) -> Int64s:
    """How many documents have each topic as their main one."""
    return np.bincount(main_topics(mix) + 1, minlength=mix.shape[1] + 1)[1:]


class Assigner(NamedTuple):
    """All that is learned about the topics. A document's mix does not depend on other documents."""

    weights: Float32s  # terms by topics
    cutoffs: Float32s  # the least weight of a term in each topic's core
    coverages: Floats

    @classmethod
    def learn(cls, rows: Rows, matrix: Any, count: int, threads: int | None) -> Self:
        """Find `count` topics, largest first, in counts and their matrix of float32 weights."""
        weights = learn_weights(matrix, count, threads)
        cutoffs = _core_cutoffs(weights)
        mix = mixes(matrix, weights, threads)
        main = main_topics(mix)
        is_common = rows.document_frequencies() >= _FEWEST_DOCUMENTS
        words = _words_in_core(rows, (weights >= cutoffs) & is_common[:, None], main)
        covered = words / rows.lengths.clip(1)
        members = (covered[main == topic] for topic in range(count))
        coverages = np.array([np.median(each) if len(each) else 0.0 for each in members])
        cls(weights, cutoffs, coverages)._clear_misfits(mix, rows)
        order = np.argsort(-topic_sizes(mix), kind="stable")
        return cls(weights.take(order, axis=1), cutoffs[order], coverages[order])

    def mix(self, rows: Rows, matrix: Any, threads: int | None) -> Floats:
        """Each document's share of each topic. A row sums to 1, or to 0 if it fits none."""
        mix = mixes(matrix, self.weights, threads)
        self._clear_misfits(mix, rows)
        return mix

    def _clear_misfits(self, mix: Floats, rows: Rows) -> None:
        main = mix.argmax(1)
        needed = _NEEDED_COVERAGE * self.coverages[main] * rows.lengths
        chance = np.sqrt(needed)  # one standard deviation, which spares a text of a few words
        mix[_words_in_core(rows, self.weights >= self.cutoffs, main) < needed - chance] = 0
