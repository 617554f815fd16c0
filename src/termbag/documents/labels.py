"""Labels as numbers."""

from collections.abc import Iterable, Sequence

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.wording import plural
from termbag.documents.chunks import Label, classes_of
from termbag.documents.ids import id_at
from termbag.documents.metadata import Metadata
from termbag.documents.values import LabelList, as_name
from termbag.errors import DataError


def required_labels(labels: Sequence[Label] | None) -> Sequence[Label]:
    """The labels, or an error that says how to give some."""
    if labels is None:
        raise DataError(
            "The documents have no labels. Give one for each text, name their column with "
            "label=NAME, or put the files in a subfolder for each label."
        )
    return labels


def refuse_label_lists(labels: Iterable[Label]) -> None:
    """For whatever puts each document in one class or group."""
    if (found := next((each for each in labels if type(each) is LabelList), None)) is not None:
        raise DataError(
            f"A text has a list of labels, {found!r:.60}, where one label is expected. Give one "
            "each. To learn several for a text, train a classifier on lists."
        )


def encode_labels(
    labels: Sequence[Label] | None, metadata: Metadata, classes: Sequence[Label] | None = None
) -> tuple[list[Label], Int64s]:
    """The classes, by default the labels in sorted order, and each document's code: its
    label's position among them.
    """
    labels = required_labels(labels)
    if len(labels) != metadata.count:
        raise DataError(
            f"There are {metadata.count:,} texts and {len(labels):,} labels. Give one each."
        )
    if None in labels:
        raise DataError(
            f"The label is missing for {plural(labels.count(None), 'document')}, the first with id "
            f"{id_at(metadata.ids(), labels.index(None))!r}. Label them, or leave them out."
        )
    known = classes_of(labels) if classes is None else list(classes)
    refuse_label_lists(known)
    codes = class_codes(known, labels)
    if unknown := set(labels) - codes.keys():
        raise DataError(f"The label {classes_of(unknown)[0]!r} is not among the classes. Add it.")
    return known, np.fromiter(map(codes.__getitem__, labels), np.int64, len(labels))


def class_codes(classes: Sequence[Label], labels: Iterable[Label]) -> dict[Label, int]:
    """The position of each class, and of each label that is spelled as one.

    Files and the command have only text, so 1 stands for "1" where there is no 1, and the reverse.
    """
    codes = {label: code for code, label in enumerate(classes)}
    if others := set(labels) - codes.keys():
        by_name = {as_name(label): code for label, code in codes.items()}
        codes |= {label: by_name[as_name(label)] for label in others if as_name(label) in by_name}
    return codes
