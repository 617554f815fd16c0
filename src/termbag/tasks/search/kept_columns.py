"""The input's own columns, which an index keeps to filter by and to show beside its hits."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from termbag.base.arrays import Int64s
from termbag.base.state import lazy
from termbag.base.wording import listing
from termbag.documents.chunks import ColumnKey, Role, Wanted
from termbag.documents.column_index import ColumnIndex
from termbag.documents.keeping import beside, repeats
from termbag.documents.metadata import Metadata
from termbag.documents.references import key_among
from termbag.documents.stored_cells import load_cells, stored_cells
from termbag.errors import DataError, TermbagWarning
from termbag.storage import Arrays, Saved
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, as_cells, to_list
from termbag.tasks.search.fields import FieldIndex
from termbag.tasks.search.gathering import blank_cells, gathered

OWN_COLUMNS = ("id", "text")  # an index has these whatever it keeps
_HIT_COLUMNS = ("query_id", "rank", "score", *OWN_COLUMNS)


def kept_name(name: str, names: list[str]) -> str:
    """The column that a user means, by its own name or by the one that it has among the hits."""
    if isinstance(key := key_among(name, names) or key_among(name, OWN_COLUMNS), str):
        return key
    shown = beside(dict.fromkeys(_HIT_COLUMNS, ""), {each: each for each in names})
    if shown.get(name):
        return shown[name]
    there = f"It keeps {listing(names, 30)}." if names else "It keeps none."
    raise DataError(
        f"The index has no column {name!r}. {there} To use a column, build the index with "
        f"keep={name!r}."
    )


def _names_of(metadata: Metadata) -> list[str]:
    return [key for key in metadata.column_keys() if isinstance(key, str)]


def warn_of_lacking(metadata: Metadata, wanted: Wanted) -> None:
    """For the first table that an empty index gets, in which a misspelt name first shows."""
    names = _names_of(metadata)
    if wanted != "all" and names:
        for name in wanted:
            if key_among(name, metadata.column_keys()) is None:
                warnings.warn(
                    f"The documents have no column {name!r}, so it is kept blank. There is "
                    f"{listing(names, 30)}.",
                    TermbagWarning,
                    stacklevel=2,
                )


def _all_keys(metadata: Metadata, known: list[str]) -> dict[str, ColumnKey]:
    """Every column of the input, under the name by which the index knows it, if it does."""
    names = _names_of(metadata)
    keys: dict[str, ColumnKey] = {}
    for name in names:
        alike = key_among(name, known)
        is_free = alike not in names and alike not in keys
        keys[alike if isinstance(alike, str) and is_free else name] = name
    if metadata.has_labels and key_among("label", keys) is None:
        keys[str(key_among("label", known) or "label")] = Role.LABEL
    return keys


def _own_column(name: str, ids: Column, texts: Strings) -> Column | None:
    return {"id": ids, "text": texts}.get(name.casefold())


@dataclass(frozen=True)
class KeptColumns:
    """Those of one segment, by name."""

    columns: dict[str, Column]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.columns,)

    @classmethod
    def of(
        cls, metadata: Metadata, wanted: Wanted, known: list[str], ids: Column, texts: Strings
    ) -> Self:
        """`known` are the columns that the index has. Ids and texts are not kept a second time."""
        keys: dict[str, ColumnKey | None]
        if wanted == "all":
            keys = {**_all_keys(metadata, known)}
        else:
            keys = {name: key_among(name, metadata.column_keys()) for name in wanted}
        columns = {}
        for name, key in keys.items():
            column = None if key is None else metadata.column(key)
            own = _own_column(name, ids, texts)
            if own is not None and name not in known and (column is None or repeats(column, own)):
                continue
            columns[name] = blank_cells(len(ids)) if column is None else as_cells(column)
        return cls(columns)

    @classmethod
    def join(cls, parts: Sequence[tuple[Self, Int64s]], names: list[str] | None = None) -> Self:
        """Some rows of each part, one after another. A part that lacks a column is blank in it."""
        if names is None:
            names = list(dict.fromkeys(name for part, _ in parts for name in part.columns))
        return cls(
            {
                name: gathered([(part.columns.get(name), rows) for part, rows in parts])
                for name in names
            }
        )

    @lazy
    def _indexes(self) -> dict[str, ColumnIndex]:
        return {}

    def index_of(self, key: str, ids: Column, texts: Strings) -> ColumnIndex:
        """A column, ready for filters. It serves the segment whatever is later deleted from it."""
        if key not in self._indexes:
            self._indexes[key] = ColumnIndex(self._values(key, ids, texts))
        return self._indexes[key]

    @lazy
    def _field_indexes(self) -> dict[tuple[str, str], FieldIndex]:
        return {}

    def field_index_of(self, key: str, path: str) -> FieldIndex:
        """The same for one field of a column whose cells are dicts."""
        if (key, path) not in self._field_indexes:
            self._field_indexes[key, path] = FieldIndex(to_list(self.columns[key]), path)
        return self._field_indexes[key, path]

    def _values(self, key: str, ids: Column, texts: Strings) -> list[Any]:
        values = to_list(self.columns[key]) if key in self.columns else [None] * len(ids)
        if (own := _own_column(key, ids, texts)) is None:
            return values
        # The column was left out wherever it repeated the index's own.
        pairs = zip(values, to_list(own), strict=True)
        return [own_value if value is None else value for value, own_value in pairs]

    def stored(self) -> tuple[dict[str, object], Arrays]:
        """The facts and the arrays to save."""
        arrays: dict[str, Any] = {}
        types = []
        for number, (name, column) in enumerate(self.columns.items()):
            cell_type, own_arrays = stored_cells(f"columns.{number}", column, f"{name!r} value")
            types.append(cell_type)
            arrays |= own_arrays
        return {"columns": list(self.columns), "column_types": types}, arrays

    @classmethod
    def load(cls, saved: Saved, documents: int) -> Self:
        names = saved.facts.get("columns", [])
        types = saved.facts.get("column_types", [])
        saved.require(all(isinstance(name, str) for name in names), "columns")
        columns = {}
        for number, (name, cell_type) in enumerate(zip(names, types, strict=True)):
            columns[name] = load_cells(saved, f"columns.{number}", cell_type, documents)
        return cls(columns)
