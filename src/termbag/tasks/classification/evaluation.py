"""Holding rows out, and measuring a classifier on them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.base.wording import plural
from termbag.counting.rows import Rows
from termbag.documents.chunks import Label
from termbag.documents.joining import column_of
from termbag.tables.columns import columns_of
from termbag.tables.display import as_text
from termbag.tables.table import Table, preview_of
from termbag.tasks.copies import first_copies

_ONE_IN = 5


def held_out(rows: Rows, codes: Int64s, classes: int) -> NDArray[np.bool_]:
    """Every fifth text of each class, or the last of a small one. Copies follow their original."""
    firsts, earlier = first_copies(rows.matrix(rows.counts))
    is_held = np.zeros(len(codes), bool)
    for code in range(classes):
        originals = np.flatnonzero((earlier == 0) & (codes == code))
        is_held[originals[max(min(_ONE_IN, len(originals)) - 1, 1) :: _ONE_IN]] = True
    is_held = is_held[firsts]
    # A class whose every text is a copy of another class's must still be learned.
    untrained = np.bincount(codes[~is_held], minlength=classes) == 0
    return is_held & ~np.isin(firsts, firsts[untrained[codes]])


class Evaluation(NamedTuple):
    """How a model that never saw the held-out rows did on them."""

    accuracy: float
    rows: int
    per_class: Table  # label, rows, precision, recall, f1
    confusion: Table  # a row for each true label, a column for each predicted one

    def headline(self) -> str:
        if not self.rows:
            return "There are too few distinct texts to hold any out, so accuracy is unknown."
        return f"Held-out accuracy: {self.accuracy:.1%} of {plural(self.rows, 'row')}."

    def to_table(self) -> Table:
        """All of it side by side, with the overall accuracy in every row."""
        accuracy = {"accuracy": np.full(len(self.per_class), self.accuracy)}
        columns = columns_of(self.per_class) | accuracy | columns_of(self.confusion)
        return Table(columns, self.headline())

    def __repr__(self) -> str:
        tables = (as_text(preview_of(each, None)) for each in (self.per_class, self.confusion))
        return "\n\n".join([self.headline(), *tables])


def evaluate(classes: list[Label], codes: Int64s, predicted: Int64s) -> Evaluation:
    """A prediction of -1 is no answer, and counts as wrong."""
    table = np.zeros((len(classes), len(classes) + 1), np.int64)
    np.add.at(table, (codes, predicted), 1)
    right = table.diagonal()
    true = table.sum(1)
    given = table.sum(0)[:-1]
    labels = column_of(classes)
    with np.errstate(invalid="ignore"):
        figures = {
            "precision": right / given,
            "recall": right / true,
            "f1": 2 * right / (true + given),
        }
        accuracy = float(right.sum() / true.sum())
    names = list(map(str, classes))
    if len(set(names)) < len(names):  # such as 1 and "1"
        names = list(map(repr, classes))
    confusion = {f"as {name}": table[:, code].copy() for code, name in enumerate(names)}
    if table[:, -1].any():
        confusion["no known word"] = table[:, -1].copy()
    per_class = Table({"label": labels, "rows": true, **figures})
    return Evaluation(accuracy, len(codes), per_class, Table({"label": labels, **confusion}))
