"""Which classes each row belongs to: one, or with lists of labels any number."""

import itertools
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from termbag.base.arrays import Int64s
from termbag.base.wording import plural
from termbag.counting.prune import refuse_no_documents
from termbag.documents.chunks import Label, classes_of
from termbag.documents.ids import id_at
from termbag.documents.labels import class_codes, refuse_label_lists, required_labels
from termbag.documents.metadata import Metadata
from termbag.documents.values import LabelList
from termbag.errors import DataError, TermbagWarning
from termbag.strings.ragged import running_total


class Targets(NamedTuple):
    """The labels of some rows."""

    classes: list[Label]
    members: Any  # a CSR matrix of rows by classes, with a 1 for each label of each row
    is_multilabel: bool

    @property
    def sizes(self) -> Int64s:
        """How many rows each class has."""
        return np.bincount(self.members.indices, minlength=len(self.classes))

    def take(self, rows: Int64s) -> Self:
        return self._replace(members=self.members[rows])

    def rows_by_class(self) -> list[Int64s]:
        by_class = self.members.tocsc()
        return np.split(by_class.indices.astype(np.int64), by_class.indptr[1:-1])

    def rarest_classes(self) -> Int64s:
        """The number of each row's rarest class. Rows with no label get a number of their own."""
        order = np.argsort(self.sizes, kind="stable")
        ranks = np.argsort(order)[self.members.indices]
        rarest = np.full(self.members.shape[0], len(order))
        has_label = np.diff(self.members.indptr) > 0
        rarest[has_label] = order[np.minimum.reduceat(ranks, self.members.indptr[:-1][has_label])]
        return rarest


def _is_blank(label: Label) -> bool:
    return label is None or (isinstance(label, str) and not label.strip())


def labelled_rows(metadata: Metadata) -> tuple[Int64s, list[Label]]:
    """The rows whose label is not blank, and their labels. A warning tells of the others."""
    refuse_no_documents(metadata.count)
    labels = required_labels(metadata.labels())
    blank = [row for row, label in enumerate(labels) if _is_blank(label)]
    if not blank:
        return np.arange(len(labels)), list(labels)
    first = f"the first with id {id_at(metadata.ids(), blank[0])!r}"
    if len(blank) == len(labels):
        raise DataError(
            f"The label is missing for {plural(len(blank), 'document')}, {first}. Label them."
        )
    warnings.warn(
        f"Left out {plural(len(blank), 'row')} with a blank label, {first}.",
        TermbagWarning,
        stacklevel=3,
    )
    rows = np.delete(np.arange(len(labels)), blank)
    return rows, [labels[row] for row in rows.tolist()]


def _as_list(label: Label, separator: str | None) -> list[Label]:
    if isinstance(label, LabelList):
        items = list(label)
    elif separator and isinstance(label, str):
        items = [part.strip() for part in label.split(separator)]
    else:
        items = [label]
    return [item for item in items if not _is_blank(item)]


def _refuse_flags(lists: list[list[Label]], found: set[Label]) -> None:
    """Rows of an indicator matrix would pass for lists of the two labels 0 and 1."""
    if found <= {0, 1, "0", "1", "False", "True"} and min(map(len, lists)) > 1:
        raise DataError(
            f"The labels look like a flag for each class: {lists[0]!r:.60}. Give each text the "
            "list of its labels, such as ['billing', 'refund']."
        )


def _targets(lists: list[list[Label]], known: Sequence[Label], is_multilabel: bool) -> Targets:
    """The classes are the known ones, and then any other labels."""
    labels = list(itertools.chain.from_iterable(lists))
    distinct = dict.fromkeys(labels)
    if is_multilabel:
        _refuse_flags(lists, set(distinct))
    spelled = class_codes(known, distinct)
    classes = [*known, *classes_of(label for label in distinct if label not in spelled)]
    codes = class_codes(classes, distinct)
    indices = np.fromiter(map(codes.__getitem__, labels), np.int64, len(labels))
    indptr = running_total(np.fromiter(map(len, lists), np.int64, len(lists)))
    cells = np.ones(len(indices), np.int64), indices, indptr
    members = scipy.sparse.csr_matrix(cells, (len(lists), len(classes)))
    members.sum_duplicates()
    members.data[:] = 1
    return Targets(classes, members, is_multilabel)


def training_targets(labels: list[Label], separator: str | None) -> Targets:
    """A separator, or any list, says that a row may have several labels."""
    if separator is None and LabelList not in set(map(type, labels)):
        return _targets([[label] for label in labels], (), is_multilabel=False)
    return _targets([_as_list(label, separator) for label in labels], (), is_multilabel=True)


def known_targets(
    labels: list[Label], separator: str | None, classes: list[Label], is_multilabel: bool
) -> Targets:
    """The labels as a trained classifier numbers them. Those that it lacks come last."""
    if not is_multilabel:
        refuse_label_lists(labels)
    return _targets([_as_list(label, separator) for label in labels], classes, is_multilabel)
