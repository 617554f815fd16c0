"""Labels as numbers."""

from collections.abc import Sequence

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.wording import plural
from termbag.documents.chunks import Label, classes_of
from termbag.documents.metadata import Metadata
from termbag.errors import DataError


def encode_labels(
    labels: Sequence[Label] | None, metadata: Metadata, classes: Sequence[Label] | None = None
) -> tuple[list[str], Int64s]:
    """The classes, by default the labels in sorted order, and each document's code: its
    label's position among them.
    """
    if labels is None:
        raise DataError(
            "The documents have no labels. Give one for each text, name their column with "
            "label=NAME, or put the files in a subfolder for each label."
        )
    if len(labels) != metadata.count:
        raise DataError(
            f"There are {metadata.count:,} texts and {len(labels):,} labels. Give one each."
        )
    if None in labels:
        raise DataError(
            f"The label is missing for {plural(labels.count(None), 'document')}, the first with id "
            f"{metadata.ids()[labels.index(None)]!r}. Label them, or leave them out."
        )
    known = classes_of(labels) if classes is None else list(filter(None, classes))
    codes: dict[Label, int] = {label: code for code, label in enumerate(known)}
    if unknown := set(labels) - codes.keys():
        raise DataError(
            f"The label {min(filter(None, unknown))!r} is not among the classes. Add it."
        )
    return known, np.fromiter(map(codes.__getitem__, labels), np.int64, len(labels))
