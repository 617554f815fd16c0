"""What shows a topic to a person: its words, and a typical document.

A topic's heaviest terms include words that any text has. The terms of its typical documents belong
together, and so say more.
"""

from typing import Any

import numpy as np
import scipy

from termbag.analysis.markup import StripMarkup
from termbag.base.arrays import Float32s, Floats, Int64s
from termbag.base.wording import shortened
from termbag.settings import Settings
from termbag.strings.batches import Texts
from termbag.tasks.ranking import heaviest
from termbag.tasks.topics.assigning import main_topics
from termbag.tasks.topics.clustering import unit_length
from termbag.tasks.topics.factors import typicality, with_unit_rows

_FOCUS = 4  # the power of its typicality by which a document counts
_EXCLUSIVITY = 0.25  # the power of a topic's share of a term by which the term counts
_LONGEST_EXAMPLE = 200


def words_and_typical_rows(
    matrix: Any, weights: Float32s, mix: Floats, top: int, threads: int | None
) -> tuple[Any, Int64s]:
    """A CSR matrix of each topic's `top` words, and its most typical document, or -1."""
    unit_rows = with_unit_rows(matrix)
    fits = typicality(unit_rows, weights, mix)
    exclusivity = weights / weights.sum(1, keepdims=True).clip(1e-30)
    scores = (unit_rows.T @ fits**_FOCUS) * exclusivity**_EXCLUSIVITY
    scores = unit_length(scores.T)
    offsets, best = heaviest(scipy.sparse.csr_matrix(scores), top, threads)
    words = scipy.sparse.csr_matrix((best.scores, best.items, offsets), scores.shape)
    fits *= main_topics(mix)[:, None] == np.arange(mix.shape[1])
    return words.sorted_indices(), np.where(fits.any(0), fits.argmax(0), -1)


def beginning_of(text: str, settings: Settings) -> str:
    """The start of a text on one line, without the markup that was not counted."""
    if settings.strip_markup:
        (text,) = StripMarkup(b" ")(Texts.of([text])).to_list()
    words = text.split(maxsplit=_LONGEST_EXAMPLE)[:_LONGEST_EXAMPLE]
    return shortened(" ".join(words), _LONGEST_EXAMPLE)
