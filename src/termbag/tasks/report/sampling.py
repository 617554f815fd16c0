"""Which documents a page holds: all if they fit, and otherwise as many as do, taken at random."""

import math

import numpy as np

from termbag.base import limits
from termbag.base.arrays import Int64s
from termbag.tasks.report.dictionary import Dictionary
from termbag.tasks.report.holding import Holder
from termbag.tasks.report.payload import Payload, size_of

_TRIAL_BYTES = 1 << 20
_AIM = 0.97  # of the room, so that a sample seldom has to be made twice
_DOCUMENT_BYTES = 4  # what an empty one costs
# Beside its own words, a sample lists the commonest of the others, to give their true counts.
_MOST_OTHER_WORDS = 50_000


def fitting(holder: Holder, room: int) -> tuple[int, Payload]:
    """How many documents fit in `room` bytes, and the elements that hold them."""
    words = holder.words
    costs = holder.sizes + _DOCUMENT_BYTES
    shuffled = np.random.default_rng(0).permutation(len(costs))
    budget = float(costs.sum())
    if budget > room / 2:
        budget = _estimated_budget(holder, shuffled, costs, room)
    while True:
        rows = _first_within(shuffled, costs, budget)
        rows = _first_within(rows, words.lengths, limits.MOST_WORDS_IN_REPORT)
        rows = np.sort(rows[: limits.MOST_DOCUMENTS_IN_REPORT])
        payload = _packed(holder, rows)
        if size_of(payload) <= room or not len(rows):
            return len(rows), payload
        budget = costs[rows].sum() * _AIM * room / size_of(payload)


def _first_within(rows: Int64s, costs: Int64s, budget: float) -> Int64s:
    rows = rows[costs[rows] <= budget]
    return rows[: costs[rows].cumsum().searchsorted(budget, "right")]


def _estimated_budget(holder: Holder, shuffled: Int64s, costs: Int64s, room: int) -> float:
    """How many bytes of documents will fit, going by how well a few of them compress."""
    total = float(costs.sum())
    trial = np.sort(_first_within(shuffled, costs, max(_TRIAL_BYTES, costs.min())))
    spellings = holder.words.spellings
    dictionary = Dictionary(holder.words, np.ones(len(spellings), bool))
    texts_size = size_of(holder.pack(trial, dictionary)) * total / costs[trial].sum()
    words_size = spellings.size + len(spellings)
    if _AIM * (texts_size + words_size) <= room:
        return total
    # A vocabulary grows with the square root of its text, so this is a quadratic in that root.
    root = math.sqrt(words_size**2 + 4 * texts_size * _AIM * max(room, 0)) - words_size
    return float(total * (root / (2 * texts_size)) ** 2)


def _packed(holder: Holder, rows: Int64s) -> Payload:
    words = holder.words
    is_listed = np.ones(len(words.spellings), bool)
    documents_by_word = None
    if len(rows) < len(words.lengths):
        is_held = np.zeros(len(words.lengths), bool)
        is_held[rows] = True
        is_listed = words.counts_in(words.of_rows(is_held))[0] > 0
        commonest = np.argsort(-words.holders, kind="stable")[:_MOST_OTHER_WORDS]
        is_listed[commonest[words.holders[commonest] > 1]] = True
        documents_by_word = words.documents_by_word()
    dictionary = Dictionary(words, is_listed)
    return {"dictionary": dictionary.element(documents_by_word), **holder.pack(rows, dictionary)}
