"""Joining the documents of many small files, so that the engine gets chunks worth sharing out."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from termbag.documents.chunks import Chunk, Label
from termbag.strings.batches import Texts

_CHUNK_CHARACTERS = 1 << 23
_SMALL_CHUNK = 1 << 16
_TEXT_COST = 64


class PendingDocuments(NamedTuple):
    """Documents that are not a chunk yet."""

    texts: Sequence[str]
    ids: Sequence[str | None] | None
    labels: Sequence[Label] | None


def _names(pieces: list[PendingDocuments], field: str) -> list[str | None] | None:
    if not any(getattr(piece, field) for piece in pieces):
        return None
    lists = (getattr(piece, field) or [None] * len(piece.texts) for piece in pieces)
    return list(itertools.chain.from_iterable(lists))


def _joined(pieces: list[PendingDocuments]) -> Iterator[Chunk]:
    texts = Texts.of(itertools.chain.from_iterable(piece.texts for piece in pieces))
    if texts:
        yield Chunk(texts, _names(pieces, "ids"), _names(pieces, "labels"))


def _pending_if_small(piece: Chunk | PendingDocuments) -> Chunk | PendingDocuments:
    if (
        isinstance(piece, Chunk)
        and isinstance(piece.batch, Texts)
        and piece.batch.size < _SMALL_CHUNK
    ):
        return PendingDocuments(piece.batch.to_list(), piece.ids, piece.labels)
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
