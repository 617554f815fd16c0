"""An index at one moment. A change makes a new snapshot, which shares the old one's segments."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Bytes
from termbag.base.state import lazy
from termbag.documents.chunks import Role, Wanted
from termbag.documents.conditions import Where
from termbag.documents.ids import Numbering, id_at
from termbag.documents.joining import column_of
from termbag.documents.metadata import Metadata
from termbag.documents.values import as_name
from termbag.errors import DataError, UnknownIdError
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, missing_rows, to_list
from termbag.tasks.search.filters import ids_among, quickest_to_find, remembering
from termbag.tasks.search.kept_columns import OWN_COLUMNS, KeptColumns
from termbag.tasks.search.rankers import Ranker, ranker_of
from termbag.tasks.search.segments import Content, Segment, tidied
from termbag.vectorizing.pipeline import Pipeline

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,18}")


@dataclass(frozen=True)
class Addition:
    """Documents that were read for an index, by its pipeline with the language chosen."""

    pipeline: Pipeline
    metadata: Metadata
    content: Content


@dataclass(frozen=True)
class Guess:
    """English was assumed for so many documents, by a pipeline that awaited its language."""

    undecided: Pipeline
    documents: int


@dataclass(frozen=True)
class Snapshot:
    """The documents of an index, oldest first. No segment is empty."""

    pipeline: Pipeline
    kept: Wanted  # the columns to keep of what is added
    segments: tuple[Segment, ...] = ()
    numbering: Numbering = Numbering()
    guess: Guess | None = None  # while the language may yet change

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pipeline, self.kept, self.segments, self.numbering, self.guess)

    def __len__(self) -> int:
        return sum(segment.documents for segment in self.segments)

    @lazy
    def ranker(self) -> Ranker | None:
        """None if there is no document."""
        return ranker_of(self.pipeline, self.segments) if self.segments else None

    @lazy
    def column_names(self) -> list[str]:
        if self.segments or self.kept == "all":
            return _names_in(self.segments)
        return [name for name in self.kept if name.casefold() not in OWN_COLUMNS]

    @lazy
    def _meeting(self) -> Callable[[Where, Bytes | None], Bytes | None]:
        # A ranker may have joined the segments, and it numbers the documents.
        segments = self.ranker.collection.segments if self.ranker else ()
        return remembering(segments, self.column_names, self.kept == "all")

    def allowed(self, where: Where, among: Any) -> Bytes | None:
        """Flags for the documents that a search may find, or None if there is no filter."""
        listed = self._listed(among)
        return listed if where is None else self._meeting(where, listed)

    def _listed(self, among: Any) -> Bytes | None:
        if among is None or self.ranker is None:
            return None
        ids = quickest_to_find(ids_among(among, self.holds), self.segments, self.numbering.as_text)
        found = self.ranker.collection.find(ids if isinstance(ids, Strings) else self.as_held(ids))
        listed = np.zeros(self.ranker.collection.size, np.uint8)
        listed[found[found >= 0]] = 1
        return listed

    def holds(self, ids: Column) -> NDArray[np.bool_]:
        is_held = np.zeros(len(ids), bool)
        for segment in self.segments:
            is_held |= segment.find(ids) >= 0
        return is_held

    def as_held(self, ids: Column) -> Column:
        """These ids as the index has them. Among the text ids of files, 5 stands for "5"."""
        if not self.numbering.as_text or (is_held := self.holds(ids)).all():
            return ids
        given = to_list(ids)
        names = [as_name(each) for each in given]
        is_named = self.holds(column_of(names)) & ~is_held
        for row in np.flatnonzero(is_named).tolist():
            given[row] = names[row]
        return column_of(given)

    def _with_numbers_held(self, ids: Column) -> Column:
        """A file cannot say that its id "5" is the number 5, which the index may have."""
        if all(isinstance(segment.ids, Strings) for segment in self.segments):
            return ids
        given = to_list(ids)
        numbers = [int(each) if _WHOLE_NUMBER.fullmatch(str(each)) else each for each in given]
        is_number = self.holds(column_of(numbers)) & ~self.holds(ids)
        return column_of([(numbers if held else given)[row] for row, held in enumerate(is_number)])

    def known_ids(self, wanted: list[Any]) -> Column:
        """`as_held`, for ids that must all be there."""
        ids = self.as_held(column_of(wanted))
        if not (is_held := self.holds(ids)).all():
            raise UnknownIdError(
                f"No document has the id {wanted[is_held.argmin()]!r}. See Index.ids."
            )
        return ids

    def with_added(self, addition: Addition, replaces: bool) -> Self:
        """Once it has read files, an index numbers all that follows as they are numbered.

        With `replaces`, documents that have the ids of the new ones go.
        """
        metadata = addition.metadata
        if not metadata.count:
            return self
        as_text = self.numbering.as_text or metadata.numbering.as_text
        earlier = self.numbering.earlier
        ids = metadata.ids_by(Numbering(as_text, earlier))
        segments = self.segments
        if replaces:
            _require_ids(metadata)
            ids = self.as_held(ids)
            if metadata.numbering.as_text:
                ids = self._with_numbers_held(ids)
            segments = tuple(segment.without(ids) for segment in segments)
        known = _names_in(self.segments)
        columns = KeptColumns.of(metadata, self.kept, known, ids, addition.content.texts)
        added = Segment.of(ids, addition.content, columns)
        is_taken = np.zeros(len(ids), bool) if replaces else self.holds(ids)
        is_repeat = np.zeros(len(ids), bool)
        is_repeat[added.id_table.repeats()] = True
        if (is_taken | is_repeat).any():
            row = int((is_taken | is_repeat).argmax())
            advice = ", or upsert to replace the old one" if is_taken[row] else ""
            raise DataError(
                f"Two documents have the id {id_at(ids, row)!r}. Give each its own{advice}. "
                "Nothing was added."
            )
        numbering = Numbering(as_text, earlier + int(metadata.positions()[-1]) + 1)
        segments = tidied((*segments, added), addition.pipeline.settings)
        return replace(self, pipeline=addition.pipeline, segments=segments, numbering=numbering)

    def without(self, wanted: list[Any]) -> Self:
        ids = self.known_ids(wanted)
        remaining = (segment.without(ids) for segment in self.segments)
        return replace(self, segments=tidied(remaining, self.pipeline.settings))


def _names_in(segments: tuple[Segment, ...]) -> list[str]:
    return list(dict.fromkeys(name for segment in segments for name in segment.columns.columns))


def _require_ids(metadata: Metadata) -> None:
    given = metadata.column(Role.ID)
    if given is None or missing_rows(given).any():
        advice = "Give each an id, or use add"
        if metadata.has_unused_id_column:
            advice = "To use the column 'id', give termbag.read(table, id='id')"
        raise DataError(
            "upsert replaces documents by their ids, and some of these have none. "
            f"{advice}. Nothing was changed."
        )
