"""`keep`: the input's own columns, beside those of a result."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from termbag.documents.chunks import Wanted
from termbag.documents.metadata import Metadata
from termbag.documents.references import column_named
from termbag.errors import SettingError
from termbag.tables.columns import Column, as_cells, take, to_list

Keep: TypeAlias = str | Iterable[str] | None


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
    for name in () if wanted == "all" else wanted:
        column_named(metadata, name)


def kept_columns(
    metadata: Metadata, wanted: Wanted, rows: np.ndarray | None = None
) -> dict[str, Column]:
    """The wanted columns in these rows, or in all."""
    kept = {}
    for name in metadata.named_columns() if wanted == "all" else wanted:
        column = column_named(metadata, name)
        if name == "id" and _are_the_ids(column, metadata):
            continue
        cells = as_cells(column)
        kept[name] = cells if rows is None else take(cells, rows)
    return kept


def _are_the_ids(column: Column, metadata: Metadata) -> bool:
    return list(map(str, to_list(column))) == list(map(str, to_list(metadata.ids())))


def beside(own: Mapping[str, Column], kept: Mapping[str, Column]) -> dict[str, Column]:
    """A result's columns, then the kept ones. A name that is taken gets `input_` before it."""
    columns = dict(own)
    for name, column in kept.items():
        free_name = name
        while free_name in columns or (free_name != name and free_name in kept):
            free_name = f"input_{free_name}"
        columns[free_name] = column
    return columns
