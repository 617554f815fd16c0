"""An index whose documents each have a dict of metadata, which comes back as it was given.

Kept columns would not do: they fill in absent keys, and take NaN and None for one blank. So each
dict is one cell of a single kept column, and a filter reads its field from those.
"""

import copy
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, Unpack

import numpy as np

from termbag.base.arrays import Bytes
from termbag.documents.chunks import Chunk, Role, Wanted
from termbag.documents.conditions import Clause, columns_in
from termbag.documents.documents import Documents
from termbag.documents.joining import column_of
from termbag.errors import InputTypeError, SavedFileError
from termbag.settings import SettingArguments
from termbag.strings.batches import Texts
from termbag.tables.columns import to_list
from termbag.tasks.search.answering import SearchOptions, answer_one
from termbag.tasks.search.collection import Collection
from termbag.tasks.search.filters import meeting_clauses
from termbag.tasks.search.index import Index, one_query, snapshot_of
from termbag.tasks.search.snapshot import Snapshot

_COLUMN = "metadata"
_IMMUTABLE = frozenset({str, int, float, bool, type(None)})


class Hit(NamedTuple):
    """A document that a query found. Its metadata is the caller's own copy."""

    id: str | None
    text: str
    metadata: dict[Any, Any]
    score: float


def _copied(metadata: Mapping[Any, Any]) -> dict[Any, Any]:
    copied = dict(metadata)
    is_flat = _IMMUTABLE.issuperset(map(type, copied.values()))  # deepcopy is ten times slower
    return copied if is_flat else copy.deepcopy(copied)


def _require_all(values: Sequence[Any], kind: type, noun: str, expected: str) -> None:
    for row, value in enumerate(values):
        if not isinstance(value, kind):
            raise InputTypeError(
                f"The {noun} at index {row} is {value!r:.40}. Give {expected} for each document."
            )


class Records(Documents):
    """Texts, each with a dict and an id. Ids are text, so an index's own numbers mean "no id"."""

    def __init__(
        self, texts: Sequence[str], metadatas: Sequence[Mapping[Any, Any]], ids: Sequence[Any]
    ) -> None:
        _require_all(texts, str, "text", "a string")
        _require_all(metadatas, Mapping, "metadata", "a dict")
        self._texts = texts
        self._metadatas = list(map(_copied, metadatas))
        self._ids = [None if each is None else str(each) for each in ids]

    def _read_chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        if self._texts:
            yield Chunk(Texts.of(self._texts), {Role.ID: self._ids, _COLUMN: self._metadatas})


def _allowed(collection: Collection, conditions: Sequence[Clause]) -> Bytes | None:
    """A key that no document has is blank in all, since the next document may bring it."""
    if not conditions:
        return None
    segments = collection.segments
    indexes = {
        path: [each.columns.field_index_of(_COLUMN, path) for each in segments]
        for path in columns_in(conditions)
    }
    return meeting_clauses(conditions, segments, indexes)


def _ids_meeting(
    snapshot: Snapshot, ids: list[str] | None, conditions: Sequence[Clause]
) -> list[Any]:
    if not snapshot.segments:
        return []
    collection = Collection(snapshot.segments)
    if ids is None:
        documents = np.flatnonzero(collection.live)
    else:
        found = collection.find(column_of(ids))
        documents = np.unique(found[found >= 0])
    if (allowed := _allowed(collection, conditions)) is not None:
        documents = documents[allowed[documents] == 1]
    return to_list(collection.stored(documents, []).ids)


class RecordIndex(Index):
    """An Index of `Records`, and of nothing else."""

    def __init__(self, records: Records | None = None, **settings: Unpack[SettingArguments]):
        super().__init__(() if records is None else records, keep=_COLUMN, **settings)

    def hits(
        self,
        query: str,
        top: int,
        conditions: Sequence[Clause],
        *,
        operators: bool,
        expand: bool,
    ) -> list[Hit]:
        """The best of the documents whose metadata meets the conditions."""
        text = one_query(query)
        if (ranker := self._state.ranker) is None:
            return []
        options = SearchOptions(top, _allowed(ranker.collection, conditions), operators, expand)
        matches = answer_one(ranker, text, options)
        stored = ranker.collection.stored(matches.documents, [_COLUMN])
        ids = [each if isinstance(each, str) else None for each in to_list(stored.ids)]
        metadatas = map(_copied, to_list(stored.columns[_COLUMN]))
        return list(map(Hit, ids, to_list(stored.texts), metadatas, matches.scores.tolist()))

    def discard(self, ids: list[str] | None, conditions: Sequence[Clause]) -> int:
        """Remove those of these documents, or of all, that meet the conditions. Say how many."""
        with self._writing:
            if removed := _ids_meeting(self._state, ids, conditions):
                self.remove(removed)
        return len(removed)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, threads: int | None = None) -> Self:
        snapshot = snapshot_of(Index.load(path, threads=threads))
        cells = (to_list(each.columns.columns[_COLUMN]) for each in snapshot.segments)
        is_ours = snapshot.column_names == [_COLUMN] and not snapshot.numbering.as_text
        if not is_ours or any(set(map(type, each)) != {dict} for each in cells):
            raise SavedFileError(
                f"{os.fspath(path)} holds an index that no retriever saved. Open it with "
                "Index.load, or build a retriever from its texts."
            )
        return cls._in_state(snapshot)
