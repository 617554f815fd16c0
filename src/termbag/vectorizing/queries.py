"""A query's weights, whose dot product with a document's is its score in a search."""

from typing import Any, Self

import numpy as np

from termbag.analysis.parts import PART_MARK, are_parts
from termbag.base.arrays import Floats, Int32s
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.settings import Settings
from termbag.strings.packed import Strings
from termbag.vectorizing.weighting import FittedWeighting

_PART_SHARE = 1 / 3  # beside a whole word


def shares_in_query(terms: Strings, settings: Settings) -> Floats | None:
    """What one occurrence of each term counts in a query. None if it is 1 for all."""
    if not settings.loose or PART_MARK.encode() not in terms.to_bytes():
        return None
    return np.where(are_parts(terms, np.arange(len(terms))), _PART_SHARE, 1.0)


class QueryWeighting(FittedWeighting):
    """For a cosine a query is weighted like a document. Otherwise only the document has the idf."""

    def __init__(self, settings: Settings, corpus: Shard) -> None:
        super().__init__(settings, corpus)
        self.is_like_documents = self.scheme.norm == "l2"
        if not self.is_like_documents:
            self.dtype = np.float64
            self.makes_zeros = False

    def weights(self, rows: Rows) -> Any:
        if self.is_like_documents:
            return super().weights(rows)
        shares = shares_in_query(self.corpus.terms.take(rows.indices), self.settings)
        return rows.counts * (1.0 if shares is None else shares)

    def idf_of(self, columns: Int32s) -> Floats:
        """The idf that a query's weights hold for these terms: 1 if they hold none."""
        if self.is_like_documents and len(self.formula.idf):
            return self.formula.idf.take(columns)
        return np.ones(len(columns))

    def for_groups(self, groups: Shard) -> Self:
        """Queries that are put together still ask about the same documents."""
        return self
