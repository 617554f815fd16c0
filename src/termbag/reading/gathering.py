"""Joining the documents of many small files, so that the engine gets chunks worth sharing out."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from termbag.documents.chunks import Chunk, ColumnKey, Values, values_as_list
from termbag.strings.batches import Texts

_CHUNK_CHARACTERS = 1 << 23
_SMALL_CHUNK = 1 << 16
_TEXT_COST = 64


class PendingDocuments(NamedTuple):
    """Documents that are not a chunk yet."""

    texts: Sequence[str]
    columns: Mapping[ColumnKey, Values]


def _column(pieces: list[PendingDocuments], key: ColumnKey) -> list[Any]:
    values: list[Any] = []
    for texts, columns in pieces:
        values += values_as_list(columns[key]) if key in columns else [None] * len(texts)
    return values


def _joined(pieces: list[PendingDocuments]) -> Iterator[Chunk]:
    texts = Texts.of(itertools.chain.from_iterable(piece.texts for piece in pieces))
    if not texts:
        return
    if len(pieces) == 1:
        yield Chunk(texts, pieces[0].columns)
    else:
        keys = dict.fromkeys(key for piece in pieces for key in piece.columns)
        yield Chunk(texts, {key: _column(pieces, key) for key in keys})


def _pending_if_small(piece: Chunk | PendingDocuments) -> Chunk | PendingDocuments:
    if (
        isinstance(piece, Chunk)
        and isinstance(piece.batch, Texts)
        and piece.batch.size < _SMALL_CHUNK
    ):
        return PendingDocuments(piece.batch.to_list(), piece.columns)
    return piece


def gathered(pieces: Iterable[Chunk | PendingDocuments]) -> Iterator[Chunk]:
    """The same documents in order, with runs of small pieces joined."""
    waiting: list[PendingDocuments] = []
    size = 0
    for piece in map(_pending_if_small, pieces):
        if isinstance(piece, PendingDocuments):
            waiting.append(piece)
            size += sum(map(len, piece.texts)) + _TEXT_COST * len(piece.texts)
        if isinstance(piece, Chunk) or size > _CHUNK_CHARACTERS:
            yield from _joined(waiting)
            waiting = []
            size = 0
        if isinstance(piece, Chunk):
            yield piece
    yield from _joined(waiting)
