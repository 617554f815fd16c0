"""The svmlight format: a line for each document, with its target and then `column:value` pairs."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from termbag.errors import DataError
from termbag.strings.packed import Strings
from termbag.tables import cells
from termbag.tables.labelled_matrix import LabelledMatrix


def _is_number(label: str) -> bool:
    try:
        return label.isascii() and "_" not in label and bool(np.isfinite(float(label)))
    except ValueError:
        return False


def numbered_classes(classes: Sequence[str]) -> Sequence[str]:
    """The labels that are written as their index here. If all are numbers, none is."""
    return [] if all(map(_is_number, classes)) else classes


def _targets(classes: Sequence[str]) -> dict[str, str]:
    if numbered_classes(classes):
        return {label: str(index) for index, label in enumerate(classes)}
    return {label: label.strip() for label in classes}


def _lines(page: LabelledMatrix, targets: Strings) -> bytes:
    matrix = page.matrix
    columns = Strings.numerals(matrix.indices + 1)
    pairs = cells.join_columns([" ", columns, ":", cells.format_numbers(matrix.data)])
    rows = Strings(pairs.data, pairs.offsets[matrix.indptr])
    ids = cells.format_strings(page.rows, cells.DIALECTS["jsonl"])
    return cells.join_columns([targets, rows, " # ", ids, "\n"]).to_bytes()


def write_pages(pages: Iterable[LabelledMatrix], classes: Sequence[str], path: Path) -> None:
    targets = _targets(classes)
    with path.open("wb") as file:
        for page in pages:
            labels = page.labels or [None] * len(page.rows)
            unknown = set(labels) - targets.keys()
            if classes and unknown:
                name = page.rows[labels.index(unknown.pop())]
                raise DataError(f"Document {name!r} has no known label, and svmlight needs one.")
            page_targets = Strings.of(targets.get(label or "", "0") for label in labels)
            file.write(_lines(page, page_targets))
