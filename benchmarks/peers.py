"""Other ways to make a TF-IDF matrix in Python."""

import numpy as np
import scipy.sparse
from sklearn.feature_extraction.text import TfidfTransformer


def with_polars(texts, pairs=False):
    """The same matrix as scikit-learn's, but for where Rust and Python disagree on what \\w is."""
    import polars as pl

    words = pl.col("text").str.to_lowercase().str.extract_all(r"\w\w+").alias("term")
    tokens = pl.LazyFrame({"text": texts}).select(words).with_row_index("row")
    tokens = tokens.explode("term").drop_nulls()
    if pairs:
        pair = pl.col("term") + " " + pl.col("term").shift(-1)
        same_row = pl.col("row") == pl.col("row").shift(-1)
        joined = tokens.select("row", pl.when(same_row).then(pair).alias("term")).drop_nulls()
        tokens = pl.concat([tokens, joined])
    cells = tokens.group_by("row", "term").len().collect()
    terms = cells.select(pl.col("term").unique().sort()).with_row_index("column")
    cells = cells.join(terms, on="term")
    places = cells["row"].to_numpy(), cells["column"].to_numpy()
    counts = scipy.sparse.csr_matrix(
        (cells["len"].to_numpy().astype(np.float64), places), (len(texts), len(terms))
    )
    return TfidfTransformer().fit(counts).transform(counts, copy=False)


def with_lenlp(texts, **settings):
    """lenlp has its own token rule and idf, so its matrix is like scikit-learn's, not the same."""
    from lenlp.sparse import TfidfVectorizer

    return TfidfVectorizer(**settings).fit_transform(texts)
