"""Which topics a document has, if any.

A topic's core is the heaviest terms of its documents. Its coverage is the share of an ordinary
document's words that are in the core. A document with far fewer than that fits no topic.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.counting.rows import Rows
from termbag.tasks.topics.factors import learn_weights, mixes, typicality, with_unit_rows

# The least typical documents have no say in the core, or a few in another language would vouch for
# each other.
_DOUBTFUL_SHARE = 0.25
_FEWEST_TO_DOUBT = 20
_CORE_WEIGHT = 0.7
_WIDESPREAD = 0.05  # a term in this share of the documents is in their core, whatever its weight
_NEEDED_COVERAGE = 0.55  # of the topic's own; a saved model's answers depend on this
# A rarer term is in the core only thanks to the document at hand, and a new one has no such luck.
_FEWEST_DOCUMENTS = 3


def main_topics(mix: Floats) -> Int64s:
    """Each document's largest topic, from 0, or -1 if it has none."""
    return np.where(mix.any(1), mix.argmax(1), -1)


def topic_sizes(mix: Floats) -> Int64s:
    """How many documents have each topic as their main one."""
    return np.bincount(main_topics(mix) + 1, minlength=mix.shape[1] + 1)[1:]


def _trusted(documents: Int64s, fits: Floats) -> Int64s:
    if len(documents) < _FEWEST_TO_DOUBT:
        return documents
    trusted: Int64s = documents[fits >= np.quantile(fits, _DOUBTFUL_SHARE)]
    return trusted


def _core_of(unit_rows: Any) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which terms are in the core of these documents, and which of those are safely in it."""
    totals = np.bincount(unit_rows.indices, unit_rows.data, unit_rows.shape[1])
    heaviest_first = np.sort(totals)[::-1]
    last = heaviest_first.cumsum().searchsorted(_CORE_WEIGHT * totals.sum())
    holders = np.bincount(unit_rows.indices, minlength=len(totals))
    is_core = (totals >= heaviest_first[last]) | (holders >= _WIDESPREAD * unit_rows.shape[0])
    return is_core, is_core & (holders >= _FEWEST_DOCUMENTS)


def _words_in_core(rows: Rows, cores: NDArray[np.bool_], main: Int64s) -> Float32s:
    """How many of each document's words are in the core of its main topic."""
    by_topic = rows.matrix(rows.counts.astype(np.float32)) @ cores.astype(np.float32)
    words: Float32s = by_topic[np.arange(len(main)), main]
    return words


class Assigner(NamedTuple):
    """All that is learned about the topics. A document's mix does not depend on other documents."""

    weights: Float32s  # terms by topics
    cores: NDArray[np.bool_]  # terms by topics
    coverages: Floats

    @classmethod
    def learn(cls, rows: Rows, matrix: Any, count: int, threads: int | None) -> Self:
        """Find `count` topics, largest first, in counts and their matrix of float32 weights."""
        weights = learn_weights(matrix, count, threads)
        mix = mixes(matrix, weights, threads)
        main = main_topics(mix)
        members = {topic: np.flatnonzero(main == topic) for topic in np.unique(main[main >= 0])}
        unit_rows = with_unit_rows(matrix)
        fits = typicality(unit_rows, weights, mix)
        cores = np.zeros(weights.shape, bool)
        safe_cores = np.zeros(weights.shape, bool)
        for topic, documents in members.items():
            trusted = _trusted(documents, fits[documents, topic])
            cores[:, topic], safe_cores[:, topic] = _core_of(unit_rows[trusted])
        covered = _words_in_core(rows, safe_cores, main) / rows.lengths.clip(1)
        coverages = np.zeros(count)
        for topic, documents in members.items():
            coverages[topic] = np.median(covered[documents])
        cls(weights, cores, coverages)._clear_misfits(mix, rows)
        order = np.argsort(-topic_sizes(mix), kind="stable")
        return cls(weights.take(order, axis=1), cores.take(order, axis=1), coverages[order])

    def mix(self, rows: Rows, matrix: Any, threads: int | None) -> Floats:
        """Each document's share of each topic. A row sums to 1, or to 0 if it fits none."""
        mix = mixes(matrix, self.weights, threads)
        self._clear_misfits(mix, rows)
        return mix

    def _clear_misfits(self, mix: Floats, rows: Rows) -> None:
        main = mix.argmax(1)
        needed = _NEEDED_COVERAGE * self.coverages[main] * rows.lengths
        chance = np.sqrt(needed)  # one standard deviation, which spares a text of a few words
        mix[_words_in_core(rows, self.cores, main) < needed - chance] = 0
