"""A Bag for each chunk of a corpus, and writing them as they come."""

import os
from collections.abc import Callable, Iterable, Iterator

from termbag.documents.chunks import Chunk
from termbag.documents.documents import Documents, find_classes
from termbag.documents.ids import Numbering
from termbag.documents.metadata import count_chunks
from termbag.vectorizing.bag import Bag, labelled_matrix
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.model import Model


def write_streamed(
    stream: Callable[[Documents], Iterator[Bag]],
    documents: Documents,
    path: str | os.PathLike[str],
    long: bool,
) -> None:
    """Write the Bags that `stream` makes of the documents, as they come."""
    from termbag.tables import matrices, writers

    needs_classes = writers.format_of(path, matrices.STREAMED_SUFFIXES) != "parquet"
    classes = find_classes(documents) if needs_classes else []
    matrices.write_matrix(map(labelled_matrix, stream(documents)), path, long, False, classes)


def bag_of_each(
    chunks: Iterable[Chunk], model: Model, numbering: Numbering, start: int = 0
) -> Iterator[Bag]:
    """A Bag for each chunk. The first document is at the position `start`."""
    for chunk in chunks:
        rows, metadata = count_chunks([chunk], model.count, numbering, start)
        yield Bag(BagContents(rows, metadata, model.weighting))
        start += metadata.count
