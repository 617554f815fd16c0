"""Holding rows out, and measuring a classifier on them or on a user's own."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.base.wording import plural, sentences
from termbag.counting.rows import Rows
from termbag.documents.chunks import Label
from termbag.documents.joining import column_of
from termbag.tables.columns import Column, columns_of
from termbag.tables.display import as_text
from termbag.tables.table import Table, preview_of
from termbag.tasks.classification.targets import Targets
from termbag.tasks.duplicates.copies import first_copies

_ONE_IN = 5


def held_out(rows: Rows, codes: Int64s) -> NDArray[np.bool_]:
    """Every fifth text of each class, or the last of a small one. Copies follow their original."""
    firsts, earlier = first_copies(rows.matrix(rows.counts))
    classes = int(codes.max()) + 1
    is_held = np.zeros(len(codes), bool)
    for code in range(classes):
        originals = np.flatnonzero((earlier == 0) & (codes == code))
        is_held[originals[max(min(_ONE_IN, len(originals)) - 1, 1) :: _ONE_IN]] = True
    is_held = is_held[firsts]
    # A class whose every text is a copy of another class's must still be learned.
    untrained = np.bincount(codes[~is_held], minlength=classes) == 0
    return is_held & ~np.isin(firsts, firsts[untrained[codes]])


class Tally(NamedTuple):
    """The counts that every figure follows from, which are what a saved file keeps."""

    rows: int
    right: int  # rows that were given just their own labels
    commonest: int  # rows that have the commonest label, or list of labels
    unlabelled: int  # rows that were given no label
    # A row for each true class. Its columns are each class given and then none, or for lists of
    # labels: found, missed, and wrongly given.
    confusion: Int64s

    @classmethod
    def of(cls, truth: Targets, given: Any) -> Self:
        """`given` is a matrix like `truth.members`."""
        members = truth.members
        rows = members.shape[0]
        right = np.count_nonzero((members != given).getnnz(axis=1) == 0)
        unlabelled = np.count_nonzero(given.getnnz(axis=1) == 0)
        if truth.is_multilabel:
            found = members.multiply(given).getnnz(axis=0)
            columns = [found, truth.sizes - found, given.getnnz(axis=0) - found]
            commonest = first_copies(members)[1].max(initial=-1) + 1
        else:
            pairs = (members.T @ given).toarray()
            columns = [pairs, truth.sizes - pairs.sum(1)]
            commonest = truth.sizes.max()
        confusion = np.column_stack(columns).astype(np.int64)
        return cls(rows, int(right), int(commonest), int(unlabelled), confusion)


class Evaluation(NamedTuple):
    """How a classifier did on rows that it never saw. A row that got no label counts as wrong."""

    accuracy: float  # with lists of labels, a row is right if its whole list is
    rows: int
    per_class: Table  # label, rows, precision, recall, f1
    confusion: Table  # a row for each true label, and what was made of it
    macro_f1: float  # the mean F1 of the classes that occur or were given
    micro_f1: float  # the F1 of all labels together
    majority: float  # the accuracy of always giving the commonest answer
    coverage: float  # the share of rows that were given a label

    def headline(self) -> str:
        return self.per_class.note

    def to_table(self) -> Table:
        """All of it side by side, with the overall figures in every row."""
        names = ("accuracy", "majority", "macro_f1")
        overall = {name: np.full(len(self.per_class), getattr(self, name)) for name in names}
        columns = columns_of(self.per_class) | overall | columns_of(self.confusion)
        return Table(columns, self.headline())

    def __repr__(self) -> str:
        previews = (preview_of(each, None) for each in (self.per_class, self.confusion))
        tables = (as_text(preview._replace(note="")) for preview in previews)
        return "\n\n".join([self.headline(), *tables])


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")


def _headline(figures: Evaluation, noun: str, is_multilabel: bool) -> str:
    if not figures.rows:
        return "There are too few distinct texts to hold any out, so accuracy is unknown."
    opening = f"On {plural(figures.rows, noun)}: macro-F1 {figures.macro_f1:.1%}"
    accuracy = f"{figures.accuracy:.1%} (majority guess {figures.majority:.1%})."
    if is_multilabel:
        return f"{opening}, micro-F1 {figures.micro_f1:.1%}, all labels right {accuracy}"
    unlabelled = round((1 - figures.coverage) * figures.rows)
    no_label = f"No label for {plural(unlabelled, 'row')}." if unlabelled else ""
    if unlabelled and figures.coverage:
        no_label += f" Of the others, {figures.accuracy / figures.coverage:.1%} are right."
    return sentences(f"{opening}, accuracy {accuracy}", no_label)


def _confusion_columns(classes: list[Label], confusion: Int64s) -> dict[str, Column]:
    names = list(map(str, classes))
    if len(set(names)) < len(names):  # such as 1 and "1"
        names = list(map(repr, classes))
    by_answer = confusion.T.copy()
    columns: dict[str, Column] = {f"as {name}": by_answer[code] for code, name in enumerate(names)}
    if by_answer[-1].any():
        columns["no label"] = by_answer[-1]
    return columns


def evaluation_of(tally: Tally, classes: list[Label], is_multilabel: bool, noun: str) -> Evaluation:
    """`noun` is what the headline calls a row."""
    columns: dict[str, Column]
    if is_multilabel:
        found, missed, extra = tally.confusion.T.copy()
        true = found + missed
        given = found + extra
        columns = {"found": found, "missed": missed, "wrongly given": extra}
    else:
        found = tally.confusion.diagonal()
        true = tally.confusion.sum(1)
        given = tally.confusion.sum(0)[:-1]
        columns = _confusion_columns(classes, tally.confusion)
    with np.errstate(invalid="ignore"):
        f1 = 2 * found / (true + given)
        by_class = {"rows": true, "precision": found / given, "recall": found / true, "f1": f1}
    labels = column_of(classes)
    figures = Evaluation(
        accuracy=_ratio(tally.right, tally.rows),
        rows=tally.rows,
        per_class=Table({"label": labels, **by_class}),
        confusion=Table({"label": labels, **columns}),
        macro_f1=_ratio(np.nansum(f1), int(np.count_nonzero(true + given))),
        micro_f1=_ratio(2 * found.sum(), true.sum() + given.sum()),
        majority=_ratio(tally.commonest, tally.rows),
        coverage=_ratio(tally.rows - tally.unlabelled, tally.rows),
    )
    figures.per_class.note = _headline(figures, noun, is_multilabel)
    return figures
