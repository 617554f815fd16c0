"""The Bag: a weighted matrix that remembers its counts."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.base.checks import checked, one_of
from termbag.base.lending import ListLender
from termbag.base.limits import MOST_DENSE_CELLS_IN_MEMORY
from termbag.base.wording import plural
from termbag.counting.matrices import check_indices
from termbag.counting.rows import Rows
from termbag.documents.chunks import Label, classes_of
from termbag.documents.labels import encode_labels
from termbag.documents.metadata import Metadata
from termbag.documents.values import as_names
from termbag.errors import DataError, SettingError, import_extra
from termbag.settings import names_in
from termbag.strings.packed import Strings
from termbag.tables import display
from termbag.tables.labelled_matrix import LabelledMatrix
from termbag.tables.table import Table
from termbag.vectorizing.explanation import explain_row
from termbag.vectorizing.minibatches import Minibatch, minibatches
from termbag.vectorizing.weighting import Weighting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Bag:
    """Documents as rows and terms as columns.

    Attributes:
        matrix: The weights, as a SciPy CSR matrix with sorted indices.
    """

    def __init__(self, rows: Rows, metadata: Metadata, weighting: Weighting) -> None:
        self.rows, self.metadata, self.weighting_model = rows, metadata, weighting
        self.matrix = weighting.matrix(rows)
        self._lists = ListLender()

    @property
    def terms(self) -> list[str]:
        """The name of each column."""
        return self._lists.lend("terms", self.weighting_model.corpus.terms.to_list)

    @property
    def ids(self) -> list[str]:
        """The name of each row."""
        return self._lists.lend("ids", lambda: self.metadata.ids().to_list())

    @property
    def labels(self) -> list[Label] | None:
        """Each row's label, or None if the documents had none."""
        if not self.metadata.has_labels:
            return None
        return self._lists.lend("labels", lambda: self.metadata.labels() or ())

    @property
    def weighting(self) -> str:
        return self.weighting_model.settings.weighting

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.rows.width

    @property
    def counts(self) -> Any:
        """How often each term is in each document, as a CSR matrix."""
        return self.rows.own_matrix(self.rows.counts.astype(np.int64))

    @property
    def lengths(self) -> Int64s:
        """Each document's words after stop words, pruned and unknown ones included."""
        return self.rows.lengths.copy()

    @property
    def term_counts(self) -> Int64s:
        """How often each term occurs in these rows."""
        return self.rows.term_counts()

    @property
    def document_frequencies(self) -> Int64s:
        """How many of these rows hold each term."""
        return self.rows.document_frequencies()

    def __len__(self) -> int:
        return len(self.rows.lengths)

    def __getitem__(self, rows: Any) -> Self:
        """Some rows, by position, slice, mask or id. Their weights stay as they are."""
        picks = self.positions(rows)
        return type(self)(self.rows.take(picks), self.metadata.take(picks), self.weighting_model)

    def positions(self, rows: Any) -> Int64s:
        if isinstance(rows, slice):
            return np.arange(*rows.indices(len(self)))
        wanted = np.atleast_1d(np.asarray(rows))
        if wanted.dtype.kind not in "UO":
            return np.arange(len(self))[wanted if wanted.size else []]
        places = dict(zip(reversed(self.ids), reversed(range(len(self))), strict=True))
        if missing := [name for name in wanted.tolist() if name not in places]:
            example = f" The first id is {self.ids[0]!r}." if len(self) else ""
            raise DataError(f"No document has the id {missing[0]!r}.{example}")
        return np.array([places[name] for name in wanted.tolist()], np.int64)

    def reweight(self, weighting: str | None = None, **settings: Any) -> Self:
        """The same counts under another weighting, or another `norm`, `k1`, `b`, `pivot` or
        `slope`.
        """
        if unfit := settings.keys() - set(names_in("weights")):
            raise SettingError(
                f"{min(unfit)} is not about weights. Make a new Vectorizer to change it."
            )
        old = self.weighting_model.settings
        if weighting is not None:
            settings = {"weighting": weighting, "norm": "auto", "pivot": None, **settings}
        weighting_model = Weighting(
            dataclasses.replace(old, **settings), self.weighting_model.corpus
        )
        return type(self)(self.rows, self.metadata, weighting_model)

    def sum_by(self, groups: Iterable[Any] | None = None) -> Self:
        """A row for each group, by default each label. The groups are weighted as the documents."""
        if isinstance(groups, str):
            raise SettingError("Give a group for each row, or read the column with label=NAME.")
        metadata, codes = encode_labels(
            self.labels if groups is None else as_names(groups), self.metadata
        )
        members = membership(codes, len(metadata))
        rows = Rows.of(members @ self.counts, members @ self.lengths)
        corpus = rows.shard(self.weighting_model.corpus.terms)
        return type(self)(
            rows,
            Metadata.of(Strings.of(metadata), metadata),
            Weighting(self.weighting_model.settings, corpus),
        )

    @property
    def classes(self) -> list[str]:
        """The distinct labels, sorted. An encoded label is a position in this list."""
        return classes_of(self.labels or ())

    def encoded_labels(self, classes: Sequence[Any] | None = None) -> Int64s | None:
        if self.labels is None and not classes:
            return None
        return encode_labels(
            self.labels, self.metadata, None if classes is None else as_names(classes)
        )[1]

    def batches(
        self, size: int, *, labels: Iterable[Any] | None = None, seed: int | None = None
    ) -> Iterator[Minibatch]:
        """Dense float32 features with encoded labels (or None). A `seed` shuffles the rows."""
        codes = (
            self.encoded_labels()
            if labels is None
            else encode_labels(as_names(labels), self.metadata)[1]
        )
        if seed is None:
            return minibatches([(self.matrix, codes)], size)
        order = np.random.default_rng(seed).permutation(len(self))
        return minibatches([(self.matrix[order], None if codes is None else codes[order])], size)

    def term_table(self) -> Table:
        """`term, count, documents` for these rows, commonest first."""
        return term_table(
            self.weighting_model.corpus.terms, self.term_counts, self.document_frequencies
        )

    def explain(self, document: int | str) -> Table:
        """How a document's weights come about, heaviest first. Give its position or its id."""
        return explain_row(self.rows.take(self.positions([document])), self.weighting_model)

    def plot(self, chart: str = "terms", path: str | os.PathLike[str] | None = None) -> "Figure":
        """A Matplotlib figure of the commonest "terms", their "rank" and count, or a "heatmap".

        With a `path`, it is also saved as .png, .svg or .pdf.
        """
        from termbag.tables import charts

        if checked("chart", chart, one_of("terms", "rank", "heatmap")) == "heatmap":
            figure = charts.heat_map(self.labelled_matrix())
        else:
            draw = charts.commonest_terms if chart == "terms" else charts.rank_frequency
            figure = draw(self.term_table())
        if path is not None:
            charts.save(figure, path)
        return figure

    def labelled_matrix(self) -> LabelledMatrix:
        terms = self.weighting_model.corpus.terms
        return LabelledMatrix(
            self._checked_matrix(), self.metadata.ids(), terms, self.metadata.labels()
        )

    def _checked_matrix(self) -> Any:
        """`matrix` is the user's to edit or replace, and the writers' kernels trust its indices."""
        try:
            check_indices(self.matrix)
            matrix = scipy.sparse.csr_matrix(self.matrix)
        except (ValueError, TypeError) as error:
            raise DataError(f"The Bag's matrix was edited. {error}") from None
        if matrix.shape != self.shape:
            raise DataError(
                f"The Bag's matrix was given the shape {matrix.shape}, and its ids and terms need "
                f"{self.shape}. Take rows with bag[rows]."
            )
        if matrix.has_canonical_format:
            return matrix
        return matrix.tocoo().tocsr()  # sorted, and with duplicates added up

    def write(
        self, path: str | os.PathLike[str], *, long: bool = False, transpose: bool = False
    ) -> None:
        """Write a .csv, .tsv, .jsonl, .xlsx, .parquet, .npz, .mtx or .svmlight file."""
        from termbag.tables.matrices import write_matrix

        write_matrix([self.labelled_matrix()], path, long, transpose, self.classes)

    def to_pandas(self, *, dense: bool = False) -> Any:
        """A DataFrame with a row for each id and a column for each term, sparse unless `dense`."""
        pandas = import_extra("pandas", "pandas", "to_pandas")
        if dense:
            self.labelled_matrix().refuse_too_wide(len(self), MOST_DENSE_CELLS_IN_MEMORY)
            return pandas.DataFrame(self.matrix.toarray(), self.ids, self.terms)
        frame = pandas.DataFrame.sparse.from_spmatrix(self.matrix, self.ids, self.terms)
        return frame.fillna(0)  # pandas would show the absent cells as NaN

    def to_table(self) -> Table:
        """`id, term, weight` for each non-zero cell."""
        return self.labelled_matrix().long()

    def to_arrow(self) -> Any:
        """The table of `to_table`, in Arrow."""
        return self.to_table().to_arrow()

    def to_polars(self) -> Any:
        """The table of `to_table`, in Polars."""
        return self.to_table().to_polars()

    def describe(self) -> str:
        rows, columns = plural(len(self), "document"), plural(self.rows.width, "term")
        return f"{rows} x {columns}, {self.weighting}."

    def __repr__(self) -> str:
        return display.as_text(
            self.labelled_matrix().preview(10, display.terminal_width(), self.describe())
        )

    def _repr_html_(self) -> str:
        return display.as_html(self.labelled_matrix().preview(10, 160, self.describe()))


def membership(codes: NDArray[Any], groups: int) -> Any:
    """A matrix that adds up the rows of each group when it multiplies from the left."""
    ones, rows = np.ones(len(codes), np.int64), np.arange(len(codes))
    return scipy.sparse.csr_matrix((ones, (codes, rows)), (groups, len(codes)))


def term_table(terms: Strings, counts: Int64s, document_frequencies: Int64s) -> Table:
    order = np.argsort(-counts, kind="stable")
    return Table(
        {
            "term": terms.take(order),
            "count": counts[order],
            "documents": document_frequencies[order],
        }
    )
