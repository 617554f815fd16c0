"""The svmlight format: a line for each document, with its target and then `column:value` pairs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from termbag.errors import DataError
from termbag.strings.packed import Strings
from termbag.tables import cells
from termbag.tables.columns import to_list
from termbag.tables.labelled_matrix import LabelledMatrix
from termbag.tables.values import simplified, value_text


def _is_number(label: str) -> bool:
    try:
        return label.isascii() and "_" not in label and bool(np.isfinite(float(label)))
    except ValueError:
        return False


def _names(classes: Sequence[Any]) -> list[str]:
    return list(map(value_text, simplified(list(classes))))


def numbered_classes(classes: Sequence[Any]) -> list[str]:
    """The labels that are written as their index here. If all are numbers, none is."""
    names = _names(classes)
    return [] if all(map(_is_number, names)) else names


def _targets(classes: Sequence[Any]) -> dict[Any, str]:
    if numbered_classes(classes):
        return {label: str(index) for index, label in enumerate(classes)}
    return dict(zip(classes, map(str.strip, _names(classes)), strict=True))


def _lines(page: LabelledMatrix, targets: Strings) -> bytes:
    matrix = page.matrix
    columns = Strings.numerals(matrix.indices + 1)
    pairs = cells.join_columns([" ", columns, ":", cells.format_numbers(matrix.data)])
    rows = Strings(pairs.data, pairs.offsets[matrix.indptr])
    ids = cells.format_column(page.rows, cells.DIALECTS["jsonl"])
    return cells.join_columns([targets, rows, " # ", ids, "\n"]).to_bytes()


def write_pages(pages: Iterable[LabelledMatrix], classes: Sequence[Any], path: Path) -> None:
    targets = _targets(classes)
    with path.open("wb") as file:
        for page in pages:
            labels = page.labels or [None] * len(page.rows)
            unknown = set(labels) - targets.keys()
            if classes and unknown:
                name = to_list(page.rows)[labels.index(unknown.pop())]
                raise DataError(f"Document {name!r} has no known label, and svmlight needs one.")
            page_targets = Strings.of(targets.get(label, "0") for label in labels)
            file.write(_lines(page, page_targets))
