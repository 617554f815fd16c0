"""One document's weights, worked out step by step."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.counting.rows import Rows
from termbag.tables.table import Table, take_rows
from termbag.vectorizing.association import PPMI
from termbag.vectorizing.queries import QueryWeighting
from termbag.vectorizing.weighting import IDF, NORM, TF, FittedWeighting, weigh


def _heaviest_first(
    row: Rows, weighting: FittedWeighting, columns: dict[str, NDArray[Any]], note: str
) -> Table:
    """The row's terms and counts beside these columns, of which one is the weight."""
    terms = weighting.corpus.terms.take(row.indices)
    table = Table({"term": terms, "count": row.counts.astype(np.int64), **columns}, note)
    return take_rows(table, np.argsort(-columns["weight"], kind="stable"))


def _explain_ppmi(row: Rows, weighting: FittedWeighting) -> Table:
    corpus = weighting.corpus
    weight = weighting.weights(row)
    columns = {
        "row_total": np.full(len(weight), row.lengths[0]),
        "column_total": corpus.counts[row.indices],
        "weight": weight,
    }
    note = (
        f"weight = {PPMI.written(weighting.scheme.log_base)} / norm, where "
        f"norm = {NORM[weighting.scheme.norm].formula}; N = {corpus.length:,} co-occurrences."
    )
    return _heaviest_first(row, weighting, columns, note)


def _explain_query(row: Rows, weighting: QueryWeighting) -> Table:
    weight = weighting.weights(row)
    columns = {"share": weight / row.counts, "weight": weight}
    note = (
        "weight = count x share, where share = 1/3 for a part of a word, and otherwise 1. "
        "Any idf is in the documents' weights."
    )
    return _heaviest_first(row, weighting, columns, note)


def explain_row(row: Rows, weighting: FittedWeighting) -> Table:
    """Every figure comes from the weighting itself, run with one more step each time."""
    if weighting.settings.weighting == "ppmi":
        return _explain_ppmi(row, weighting)
    if isinstance(weighting, QueryWeighting) and not weighting.is_like_documents:
        return _explain_query(row, weighting)
    formula = weighting.formula
    scheme = weighting.scheme
    corpus = weighting.corpus
    cells = len(row.counts)
    unscaled = formula._replace(norm=NORM["none"].how)
    steps = (unscaled._replace(idf=np.zeros(0)), unscaled, formula)
    tf, product, weight = (weigh(row, step, np.empty(cells), 1) for step in steps)
    columns = {
        "length": np.full(cells, row.lengths[0]),
        "df": corpus.document_frequencies[row.indices],
        "tf": tf,
        "idf": formula.idf[row.indices] if len(formula.idf) else np.ones(cells),
        "norm": np.full(cells, product.sum() / weight.sum() if weight.any() else 1.0),
        "weight": weight,
    }
    norm = NORM[scheme.norm].formula
    if formula.slope != 1:
        norm = f"{1 - formula.slope:g} x the pivot {formula.pivot:g} + {formula.slope:g} x {norm}"
    known = [f"N = {corpus.documents:,} documents"]
    if scheme.tf == "bm25":
        known += [
            f"k1 = {scheme.k1:g}",
            f"b = {scheme.b:g}",
            f"mean length = {formula.mean_length:g}",
        ]
    note = (
        f"weight = tf x idf / norm, where tf = {TF[scheme.tf].written(scheme.log_base)}; idf = "
        f"{IDF[scheme.idf].written(scheme.log_base)}; norm = {norm}; {', '.join(known)}."
    )
    return _heaviest_first(row, weighting, columns, note if cells else "It holds no known term.")
