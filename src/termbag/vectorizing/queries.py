"""A query's weights, whose dot product with a document's is its score in a search."""

from typing import Any

import numpy as np

from termbag.analysis.parts import PART_MARK, are_parts
from termbag.base.arrays import Floats
from termbag.counting.rows import Rows
from termbag.settings import Settings
from termbag.strings.packed import Strings
from termbag.vectorizing.model import Model

_PART_SHARE = 1 / 3  # beside a whole word


def shares_in_query(terms: Strings, settings: Settings) -> Floats | None:
    """What one occurrence of each term counts in a query. None if it is 1 for all."""
    if not settings.loose or PART_MARK.encode() not in terms.to_bytes():
        return None
    return np.where(are_parts(terms, np.arange(len(terms))), _PART_SHARE, 1.0)


def query_matrix(model: Model, rows: Rows) -> Any:
    """For a cosine a query is weighted like a document. Otherwise the document has the idf."""
    if model.weighting.scheme.norm == "l2":
        return model.weighting.matrix(rows)
    shares = shares_in_query(model.corpus.terms.take(rows.indices), model.pipeline.settings)
    return rows.own_matrix(rows.counts * (1.0 if shares is None else shares))
