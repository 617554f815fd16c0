"""`keep`: the input's own columns, beside those of a result."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeVar

import numpy as np

from termbag.documents.chunks import Wanted, resolved
from termbag.documents.metadata import Metadata
from termbag.documents.references import column_named, key_among
from termbag.errors import SettingError
from termbag.tables.columns import Column, as_cells, as_text, take

Keep: TypeAlias = str | Iterable[str] | None
Kept = TypeVar("Kept")


def wanted_by(keep: Keep) -> Wanted:
    """The columns to read."""
    if keep is None:
        return ()
    if isinstance(keep, str):
        return "all" if keep == "all" else (keep,)
    names = list(keep) if isinstance(keep, Iterable) else [keep]
    if not all(isinstance(name, str) for name in names):
        raise SettingError(f"keep={keep!r:.60} names no columns. Give their names, or 'all'.")
    return tuple(dict.fromkeys(names))


def refuse_missing(metadata: Metadata, wanted: Wanted) -> None:
    if wanted != "all":
        for name in resolved(wanted, lambda name: key_among(name, metadata.column_keys())):
            column_named(metadata, name)


def kept_columns(
    metadata: Metadata, wanted: Wanted, rows: np.ndarray | None = None
) -> dict[str, Column]:
    """The wanted columns in these rows, or in all."""
    kept = {}
    for name in metadata.named_columns() if wanted == "all" else wanted:
        column = column_named(metadata, name)
        if name == "id" and repeats(column, metadata.ids()):
            continue
        cells = as_cells(column)
        kept[name] = cells if rows is None else take(cells, rows)
    return kept


def repeats(column: Column, own: Column) -> bool:
    """Whether a column of the input says just what a result's own does."""
    ours = as_text(own)
    theirs = as_text(column)
    return np.array_equal(ours.sizes(), theirs.sizes()) and ours.to_bytes() == theirs.to_bytes()


def beside(own: Mapping[str, Kept], kept: Mapping[str, Kept]) -> dict[str, Kept]:
    """A result's columns, then the kept ones. A name that is taken gets `input_` before it."""
    columns = dict(own)
    for name, column in kept.items():
        free_name = name
        while free_name in columns or (free_name != name and free_name in kept):
            free_name = f"input_{free_name}"
        columns[free_name] = column
    return columns


def prefixed(prefix: str, columns: dict[str, Column]) -> dict[str, Column]:
    return {f"{prefix}_{name}": column for name, column in columns.items()}
