"""The Bag: a weighted matrix that remembers its counts."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.checks import checked, one_of, optional, whole
from termbag.base.lending import ListLender
from termbag.base.limits import MOST_DENSE_CELLS_IN_MEMORY
from termbag.base.state import lazy
from termbag.base.wording import plural
from termbag.documents.chunks import Label, Role, classes_of
from termbag.documents.groups import By
from termbag.documents.ids import one_or_several
from termbag.documents.keeping import beside, kept_columns
from termbag.documents.labels import encode_labels
from termbag.errors import SettingError, import_extra
from termbag.settings import WeightArguments, names_in
from termbag.tables import display
from termbag.tables.columns import to_list
from termbag.tables.labelled_matrix import CsrArrays, LabelledMatrix
from termbag.tables.table import Table, take_rows
from termbag.vectorizing.association import PairWeighting
from termbag.vectorizing.contents import (
    BagContents,
    checked_matrix,
    grouped_term_table,
    positions_of_ids,
    term_table,
)
from termbag.vectorizing.explanation import explain_row
from termbag.vectorizing.minibatches import Block, Minibatch, minibatches
from termbag.vectorizing.queries import QueryWeighting
from termbag.vectorizing.unknown import tally_words

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from scipy.sparse import csr_matrix


class Bag:
    """Documents as rows and terms as columns.

    Attributes:
        matrix: The weights, as a SciPy CSR matrix with sorted indices.
    """

    def __init__(self, contents: BagContents) -> None:
        self._contents = contents
        self._weights = contents.weighting.weights(contents.rows)
        self._lists = ListLender()
        if contents.weighting.makes_zeros:
            _ = self.matrix  # which drops them

    @lazy
    def matrix(self) -> "csr_matrix[Any]":
        """The weights, as a SciPy CSR matrix with sorted indices. It is yours to edit."""
        contents = self._contents
        matrix: csr_matrix[Any] = contents.weighting.matrix_of(contents.rows, self._weights)
        return matrix

    @property
    def terms(self) -> list[str]:
        """The name of each column."""
        return self._lists.lend("terms", self._contents.terms.to_list)

    @property
    def ids(self) -> list[Any]:
        """Each row's id: what subscripts the texts, such as a position, a key or an index label."""
        return self._lists.lend("ids", lambda: to_list(self._contents.metadata.ids()))

    @property
    def labels(self) -> list[Label] | None:
        """Each row's label, or None if the documents had none."""
        if not self._contents.metadata.has_labels:
            return None
        return self._lists.lend("labels", lambda: self._contents.metadata.labels() or ())

    @property
    def kept(self) -> Table:
        """Each row's `id`, and the input's columns that `keep` named."""
        metadata = self._contents.metadata
        return Table(beside({"id": metadata.ids()}, kept_columns(metadata, "all")))

    @property
    def weighting(self) -> str:
        """The name of the weighting."""
        return self._contents.settings.weighting

    @property
    def shape(self) -> tuple[int, int]:
        """How many documents, and how many terms."""
        return len(self), self._contents.rows.width

    @property
    def counts(self) -> "csr_matrix[np.int64]":
        """How often each term is in each document, as a CSR matrix."""
        rows = self._contents.rows
        return rows.own_matrix(rows.counts.astype(np.int64))

    @property
    def lengths(self) -> Int64s:
        """Each document's words after stop words, pruned and unknown ones included."""
        return self._contents.rows.lengths.copy()

    @property
    def unknown_share(self) -> float | None:
        """The share of these rows' words that have no column, from 0 to 1. Stop words do not count.

        It is None if there are no words, or if `ngrams` leaves single words out.
        """
        return tally_words(self._contents).unknown_share

    @property
    def term_counts(self) -> Int64s:
        """How often each term occurs in these rows."""
        return self._contents.rows.term_counts()

    @property
    def document_frequencies(self) -> Int64s:
        """How many of these rows hold each term."""
        return self._contents.rows.document_frequencies()

    def __len__(self) -> int:
        return len(self._contents.rows.lengths)

    def __getitem__(self, rows: Any) -> Self:
        """Some rows, by position, slice, mask or text id. Their weights stay as they are.

        A number is always a position. `by_id` takes ids of any type.
        """
        return type(self)(self._contents.take(self._positions(rows)))

    def by_id(self, ids: Any) -> Self:
        """The row with this id, or the rows with a list of ids. Their weights stay as they are."""
        return self[positions_of_ids(one_or_several(ids), self._contents.metadata.ids())]

    def _positions(self, rows: Any) -> Int64s:
        if isinstance(rows, slice):
            return np.arange(*rows.indices(len(self)))
        wanted = np.atleast_1d(np.asarray(rows))
        if wanted.dtype.kind not in "UO":
            return np.arange(len(self))[wanted if wanted.size else []]
        return positions_of_ids(wanted.tolist(), self._contents.metadata.ids())

    def reweight(self, weighting: str | None = None, **settings: Unpack[WeightArguments]) -> Self:
        """The same counts under another weighting, or another `norm`, `log_base`, `k1`, `b`,
        `pivot` or `slope`.
        """
        if unfit := settings.keys() - set(names_in("weights")):
            raise SettingError(
                f"{min(unfit)} is not about weights. Make a new Vectorizer to change it."
            )
        given: dict[str, Any] = dict(settings)
        if weighting is not None:
            given = {"weighting": weighting, "norm": "auto", "pivot": None, **given}
        changed = dataclasses.replace(self._contents.settings, **given)
        fitted = self._contents.weighting
        refitted = type(fitted)(changed, fitted.corpus)
        return type(self)(self._contents._replace(weighting=refitted))

    def sum_by(self, groups: By = None) -> Self:
        """A row for each group, weighted as if the groups were the documents.

        Give kept columns, such as "region" or ["region", "date:month"], or a group for each row.
        By default the groups are the labels.
        """
        return type(self)(self._contents.summed(groups))

    @property
    def classes(self) -> list[Label]:
        """The distinct labels, sorted. An encoded label is a position in this list."""
        return classes_of(self.labels or ())

    def batches(
        self, size: int, *, labels: Iterable[Any] | None = None, seed: int | None = None
    ) -> Iterator[Minibatch]:
        """Dense float32 features with encoded labels (or None). A `seed` shuffles the rows."""
        if labels is None:
            codes = self._contents.label_codes()
        else:
            metadata = self._contents.metadata.with_given(Role.LABEL, labels)
            _, codes = encode_labels(metadata.labels(), metadata)
        block = Block(self.matrix, codes)
        if seed is not None:
            block = block.take(np.random.default_rng(seed).permutation(len(self)))
        return minibatches([block], size)

    def term_table(self, by: By = None, top: int | None = None) -> Table:
        """`term, count, documents` for these rows, commonest first.

        With `by`, as for `sum_by`, each `group` is counted apart, and has its own `top` terms.
        """
        top = checked("top", top, optional(whole()))
        if by is not None:
            return grouped_term_table(self._contents, by, top)
        table = term_table(self._contents.terms, self.term_counts, self.document_frequencies)
        return table if top is None else take_rows(table, np.arange(min(top, len(table))))

    def explain(self, document: int | str | None = None, *, id: Any = None) -> Table:
        """How a document's weights come about, heaviest first.

        Give its position or its text id, or `id=` for an id of any type.
        """
        if (document is None) == (id is None):
            raise SettingError("Give one document: its position, or id=ID.")
        contents = self._contents
        if id is None:
            position = self._positions([document])
        else:
            position = positions_of_ids(one_or_several([id]), contents.metadata.ids())
        return explain_row(contents.rows.take(position), contents.weighting)

    def plot(
        self,
        chart: str | None = None,
        path: str | os.PathLike[str] | None = None,
        *,
        by: By = None,
        terms: str | Iterable[str] | None = None,
        top: int | None = None,
    ) -> "Figure":
        """A Matplotlib figure. With a `path`, it is also saved as .png, .svg or .pdf.

        Args:
            chart: The commonest "terms" as bars or as a "cloud", their "rank" and count, a
                "heatmap" of weights, or the terms' "shares" of each group's words. By default
                "terms", or "shares" if `by` or `terms` is given.
            path: The file to write.
            by: The groups of "shares", as for `sum_by`.
            terms: The terms of "shares". By default the commonest.
            top: How many of the commonest terms to draw.
        """
        from termbag.tables.charts import cloud, corpus, figures
        from termbag.vectorizing.plotting import share_chart

        top = checked("top", top, optional(whole()))
        chart = checked("chart", chart, one_of("terms", "cloud", "rank", "heatmap", "shares", None))
        is_grouped = by is not None or terms is not None
        if is_grouped and chart not in ("shares", None):
            raise SettingError(f"by and terms are for 'shares', not {chart!r}. Drop them.")
        if is_grouped or chart == "shares":
            figure = share_chart(self._contents, by, terms, top)
        elif chart == "heatmap":
            figure = corpus.heat_map(labelled_matrix(self))
        elif chart == "rank":
            figure = corpus.rank_frequency(self.term_table())
        elif chart == "cloud":
            figure = cloud.word_cloud(self.term_table(), top)
        else:
            figure = corpus.commonest_terms(self.term_table(), top)
        return figures.saved(figure, path)

    def write(
        self, path: str | os.PathLike[str], *, long: bool = False, transpose: bool = False
    ) -> None:
        """Write a .csv, .tsv, .jsonl, .xlsx, .parquet, .npz, .mtx or .svmlight file."""
        from termbag.tables.matrices import write_matrix

        write_matrix([labelled_matrix(self)], path, long, transpose, self.classes)

    def to_pandas(self, *, dense: bool = False) -> Any:
        """A DataFrame with a row for each id and a column for each term, sparse unless `dense`."""
        pandas = import_extra("pandas", "pandas", "to_pandas")
        if dense:
            labelled_matrix(self).refuse_too_wide(len(self), MOST_DENSE_CELLS_IN_MEMORY)
            return pandas.DataFrame(self.matrix.toarray(), self.ids, self.terms)
        frame = pandas.DataFrame.sparse.from_spmatrix(self.matrix, self.ids, self.terms)
        if frame.empty or frame.iloc[:, 0].dtype.fill_value == 0:
            return frame
        return frame.fillna(0)  # some versions of pandas would show the absent cells as NaN

    def to_table(self) -> Table:
        """`id, term, weight` for each non-zero cell."""
        return labelled_matrix(self).long()

    def to_arrow(self) -> Any:
        """The table of `to_table`, in Arrow."""
        return self.to_table().to_arrow()

    def to_polars(self) -> Any:
        """The table of `to_table`, in Polars."""
        return self.to_table().to_polars()

    def __repr__(self) -> str:
        return display.as_text(
            labelled_matrix(self).preview(10, display.terminal_width(), describe_bag(self))
        )

    def _repr_html_(self) -> str:
        return display.as_html(labelled_matrix(self).preview(10, 160, describe_bag(self)))


def contents_of(bag: Bag) -> BagContents:
    """What a Bag holds, for the rest of termbag."""
    return bag._contents


def labelled_matrix(bag: Bag) -> LabelledMatrix:
    """The Bag's present weights with its ids, terms and labels, ready to be written or shown."""
    contents = contents_of(bag)
    if "matrix" in vars(bag):
        matrix = CsrArrays.of(checked_matrix(bag.matrix, bag.shape))
    else:
        matrix = CsrArrays(bag._weights, contents.rows.indices, contents.rows.indptr, bag.shape)
    return LabelledMatrix(
        matrix, contents.metadata.ids(), contents.terms, contents.metadata.labels()
    )


def describe_bag(bag: Bag) -> str:
    """Its shape and weighting, in a line."""
    documents, terms = bag.shape
    weighting = contents_of(bag).weighting
    noun = "term" if isinstance(weighting, PairWeighting) else "document"
    use = ", as queries" if isinstance(weighting, QueryWeighting) else ""
    return f"{plural(documents, noun)} x {plural(terms, 'term')}, {bag.weighting}{use}."
