"""A chunk: some consecutive documents, as a reader hands them over."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from termbag.strings.batches import Batch

Label = str | None


def classes_of(labels: Iterable[Label]) -> list[str]:
    """The distinct labels, sorted."""
    return sorted(filter(None, set(labels)))


class Chunk(NamedTuple):
    """A batch of texts, with their ids and labels if they have any."""

    batch: Batch
    ids: Sequence[str | None] | None = None  # a document without one is numbered
    labels: Sequence[Label] | None = None
