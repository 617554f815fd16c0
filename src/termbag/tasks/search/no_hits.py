"""Why a query found nothing."""

from collections.abc import Sequence

import numpy as np

from termbag.base.arrays import Int64s
from termbag.documents.ids import id_at
from termbag.strings.batches import Batch
from termbag.tables.columns import Column
from termbag.tasks.search.answering import SearchOptions
from termbag.tasks.search.rankers import Ranker


def about_unanswered(
    ranker: Ranker,
    queries: Sequence[Batch],
    options: SearchOptions,
    sizes: Int64s,
    query_ids: Column,
) -> str:
    """A note for a search in which some query has no match."""
    if ranker.why_no_terms:
        return ranker.why_no_terms
    if len(sizes) == 1:
        return "No match: no word of the query is known to the index."
    unanswered = np.flatnonzero(sizes == 0)
    first = id_at(query_ids, unanswered[0])
    return f"No match for {len(unanswered):,} of the queries, such as {first!r}: no word is known."
