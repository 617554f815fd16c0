"""What a Bag holds, and the work that needs only that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.counting.matrices import check_indices
from termbag.counting.rows import Rows
from termbag.documents.chunks import Role
from termbag.documents.groups import By, Groups, grouped_metadata
from termbag.documents.ids import IdTable, id_at
from termbag.documents.joining import column_of
from termbag.documents.keeping import beside
from termbag.documents.labels import encode_labels
from termbag.documents.metadata import Metadata
from termbag.documents.values import as_values
from termbag.errors import DataError
from termbag.settings import Settings
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_within, row_numbers
from termbag.tables.columns import Column, pick
from termbag.tables.table import Table
from termbag.vectorizing.weighting import FittedWeighting


class BagContents(NamedTuple):
    """Each document's counts, its id and label, and the weighting, which names the columns."""

    rows: Rows
    metadata: Metadata
    weighting: FittedWeighting

    @property
    def terms(self) -> Strings:
        return self.weighting.corpus.terms

    @property
    def settings(self) -> Settings:
        return self.weighting.settings

    def take(self, positions: Int64s) -> "BagContents":
        return BagContents(self.rows.take(positions), self.metadata.take(positions), self.weighting)

    def groups(self, by: By) -> Groups:
        metadata, grouping = grouped_metadata(self.metadata, by)
        return grouping.groups(metadata)

    def summed(self, by: By) -> "BagContents":
        """A row for each group, by default each label, weighted as if they were the documents."""
        names, codes, _ = self.groups(by)
        members = membership(codes, len(names))
        counts = self.rows.matrix(self.rows.counts.astype(np.int64))
        rows = Rows.of(members @ counts, members @ self.rows.lengths)
        weighting = self.weighting.for_groups(rows.shard(self.terms))
        column = column_of(names)
        return BagContents(rows, Metadata.of({Role.ID: column, Role.LABEL: column}), weighting)

    def label_codes(self, classes: Sequence[Any] | None = None) -> Int64s | None:
        """Each label's position among the classes, or None if there are neither."""
        labels = self.metadata.labels()
        if labels is None and (classes is None or not len(classes)):
            return None
        names = None if classes is None else as_values(classes, "classes")
        _, codes = encode_labels(labels, self.metadata, names)
        return codes


def positions_of_ids(wanted: list[Any], ids: Column) -> Int64s:
    """The first row that has each wanted id."""
    positions = IdTable(ids).find(column_of(wanted))
    if (positions < 0).any():
        example = f" The first id is {id_at(ids, 0)!r}." if len(ids) else ""
        raise DataError(f"No document has the id {wanted[positions.argmin()]!r}.{example}")
    return positions


def checked_matrix(edited: Any, shape: tuple[int, int]) -> Any:
    """`Bag.matrix` is the user's to edit or replace, and the writers' kernels trust its indices."""
    try:
        check_indices(edited)
        matrix = scipy.sparse.csr_matrix(edited)
    except (ValueError, TypeError) as error:
        raise DataError(f"The Bag's matrix was edited. {error}") from None
    if matrix.shape != shape:
        raise DataError(
            f"The Bag's matrix was given the shape {matrix.shape}, and its ids and terms need "
            f"{shape}. Take rows with bag[rows]."
        )
    if matrix.has_canonical_format:
        return matrix
    return matrix.tocoo().tocsr()  # sorted, and with duplicates added up


def membership(codes: NDArray[Any], groups: int) -> Any:
    """A matrix that adds up the rows of each group when it multiplies from the left."""
    ones = np.ones(len(codes), np.int64)
    rows = np.arange(len(codes))
    return scipy.sparse.csr_matrix((ones, (codes, rows)), (groups, len(codes)))


def term_table(terms: Strings, counts: Int64s, document_frequencies: Int64s) -> Table:
    """`term, count, documents`, commonest first."""
    order = np.argsort(-counts, kind="stable")
    return Table(
        {
            "term": terms.take(order),
            "count": counts[order],
            "documents": document_frequencies[order],
        }
    )


def _with_zeros_stored(matrix: Any) -> Any:
    full = scipy.sparse.csr_matrix(np.ones(matrix.shape, matrix.dtype))
    full.data[:] = matrix.toarray().ravel()
    return full


def grouped_term_table(contents: BagContents, by: By, top: int | None) -> Table:
    """`group, term, count, documents`, with each group's commonest first.

    A group lists the terms that it holds, or all the categories of a dictionary.
    """
    groups = contents.groups(by)
    rows = contents.rows
    members = membership(groups.codes, len(groups.names))
    counts = (members @ rows.matrix(rows.counts.astype(np.int64))).sorted_indices()
    holders = (members @ rows.matrix(np.ones(len(rows.counts), np.int64))).sorted_indices()
    if contents.settings.dictionary is not None:
        counts = _with_zeros_stored(counts)
        holders = _with_zeros_stored(holders)
    sizes = np.diff(counts.indptr)
    codes = row_numbers(counts.indptr)
    cells = np.lexsort((-counts.data, codes))
    if top is not None:
        cells = cells[positions_within(sizes) < top]
    columns = {
        "group": groups.column(codes[cells]),
        "term": pick(contents.terms, counts.indices[cells]),
        "count": counts.data[cells],
        "documents": holders.data[cells],
    }
    return Table(beside(columns, groups.part_columns(codes[cells])))
