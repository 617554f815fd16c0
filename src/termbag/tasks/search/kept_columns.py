"""The input's own columns, which an index keeps to filter by and to show beside its hits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from termbag.base.arrays import Int64s
from termbag.documents.chunks import Wanted
from termbag.documents.joining import column_of
from termbag.documents.keeping import kept_columns
from termbag.documents.metadata import Metadata
from termbag.documents.stored import load_column, stored_column
from termbag.storage import Arrays, Saved
from termbag.tables.columns import Column, take, to_list


@dataclass(frozen=True)
class KeptColumns:
    """Those of one segment, by name."""

    columns: dict[str, Column]

    @classmethod
    def of(cls, metadata: Metadata, wanted: Wanted) -> Self:
        return cls(kept_columns(metadata, wanted))

    @classmethod
    def join(cls, parts: Sequence[tuple[Self, Int64s]]) -> Self:
        """Some rows of each part, one after another. A part that lacks a column is blank in it."""
        names = dict.fromkeys(name for part, _ in parts for name in part.columns)
        if len(parts) == 1:
            ((part, rows),) = parts
            return cls({name: take(part.columns[name], rows) for name in names})
        joined = {}
        for name in names:
            values: list[Any] = []
            for part, rows in parts:
                is_there = name in part.columns
                values += (
                    to_list(take(part.columns[name], rows)) if is_there else [None] * len(rows)
                )
            joined[name] = column_of(values)
        return cls(joined)

    def stored(self) -> tuple[dict[str, object], Arrays]:
        """The facts and the arrays to save."""
        arrays: dict[str, Any] = {}
        for number, column in enumerate(self.columns.values()):
            arrays |= stored_column(f"columns.{number}", column, "value")
        return {"columns": list(self.columns)}, arrays

    @classmethod
    def load(cls, saved: Saved, documents: int) -> Self:
        names = enumerate(saved.facts.get("columns", ()))
        return cls({name: load_column(saved, f"columns.{at}", documents) for at, name in names})
