"""Read, note the ids and labels, and count: the step that every task begins with."""

from collections.abc import Callable, Iterable
from typing import Any

from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.documents import chunks_of, has_unused_id_column, numbering_of
from termbag.documents.filters import filtered
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Counts, Metadata, count_chunks
from termbag.strings.batches import Batch


def read_and_count(
    texts: TextInput,
    count: Callable[[Iterable[Batch]], Counts],
    ids: Iterable[Any] | None = None,
    labels: str | Iterable[Any] | None = None,
    wanted: Wanted = (),
    where: Where = None,
) -> tuple[Counts, Metadata]:
    """Read a user's texts once. Give what `count` makes of them, and their ids and labels.

    `count` is usually `Pipeline.count_terms`, which finds the terms, or `Model.count`, which knows
    them.
    """
    documents = filtered(as_documents(texts, ids, labels), where)
    counts, metadata = count_chunks(chunks_of(documents, wanted), count, numbering_of(documents))
    metadata.has_unused_id_column = has_unused_id_column(documents)
    return counts, metadata
