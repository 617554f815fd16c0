"""An index at one moment. A change makes a new snapshot, which shares the old one's segments."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.state import lazy
from termbag.documents.ids import Numbering, id_at
from termbag.documents.joining import column_of
from termbag.documents.metadata import Metadata
from termbag.documents.values import as_name
from termbag.errors import DataError
from termbag.tables.columns import Column
from termbag.tasks.search.postings import Postings
from termbag.tasks.search.segments import Content, Segment, merged_if_piled_up
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline


class Ranker(NamedTuple):
    """All of an index's documents, weighted and inverted."""

    segment: Segment
    model: Model
    postings: Postings


class Snapshot:
    """The documents of an index, oldest first. No segment is empty.

    `numbering` is for the next documents that come without ids.
    """

    def __init__(
        self, pipeline: Pipeline, segments: tuple[Segment, ...], numbering: Numbering
    ) -> None:
        self.pipeline = pipeline
        self.segments = segments
        self.numbering = numbering

    @classmethod
    def ranked(cls, ranker: Ranker, numbering: Numbering) -> Self:
        """A snapshot whose weights are known already."""
        snapshot = cls(ranker.model.pipeline, (ranker.segment,), numbering)
        vars(snapshot)["ranker"] = ranker
        return snapshot

    def __len__(self) -> int:
        return sum(map(len, self.segments))

    def holds(self, ids: Column) -> NDArray[np.bool_]:
        is_held = np.zeros(len(ids), bool)
        for segment in self.segments:
            is_held |= segment.find(ids) >= 0
        return is_held

    def known_ids(self, wanted: list[Any]) -> Column:
        """These ids as the index has them. Among the text ids of files, 5 stands for "5"."""
        is_held = self.holds(column_of(wanted))
        if self.numbering.as_text and not is_held.all():
            pairs = zip(wanted, is_held.tolist(), strict=True)
            wanted = [each if is_exact else as_name(each) for each, is_exact in pairs]
            is_held = self.holds(column_of(wanted))
        if not is_held.all():
            raise DataError(f"No document has the id {wanted[is_held.argmin()]!r}. See Index.ids.")
        return column_of(wanted)

    def with_added(self, pipeline: Pipeline, metadata: Metadata, content: Content) -> Self:
        """Once it has read files, an index numbers all that follows as they are numbered.

        `pipeline` is the one that read them: the index's own, with its language chosen.
        """
        if not metadata.count:
            return self
        as_text = self.numbering.as_text or metadata.numbering.as_text
        earlier = self.numbering.earlier
        segment = Segment.of(metadata.ids_by(Numbering(as_text, earlier)), content)
        is_taken = self.holds(segment.ids)
        is_taken[segment.id_table.repeats()] = True
        if is_taken.any():
            raise DataError(
                f"Two documents have the id {id_at(segment.ids, int(is_taken.argmax()))!r}. Give "
                "each its own. Nothing was added."
            )
        segments = merged_if_piled_up((*self.segments, segment), self.pipeline.settings.threads)
        numbered = int(metadata.positions()[-1]) + 1
        return type(self)(pipeline, segments, Numbering(as_text, earlier + numbered))

    def without(self, wanted: list[Any]) -> Self:
        ids = self.known_ids(wanted)
        remaining = (segment.without(ids) for segment in self.segments)
        return type(self)(self.pipeline, tuple(filter(len, remaining)), self.numbering)

    def joined(self) -> Segment:
        """All the documents, of which there must be some, in one segment."""
        segment = Segment.join(self.segments, self.pipeline.settings.threads)
        self.segments = (segment,)  # the same documents, so a reader may see either form
        return segment

    @lazy
    def ranker(self) -> Ranker | str:
        """Weights depend on every document, so they wait for the first search.

        With no document or no term, it is the reason why nothing can be found.
        """
        if not self.segments:
            return "The index is empty."
        segment = self.joined()
        content = segment.content
        try:
            model, rows = Model.fit_counts(self.pipeline, content.terms, content.rows)
        except DataError as error:
            return str(error)
        model.vocabulary.prepare()
        weighting = model.weighting
        postings = Postings.of(weighting.matrix(rows), weighting.scheme.is_cosine)
        return Ranker(segment, model, postings)
