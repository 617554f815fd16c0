"""An index at one moment. A change makes a new snapshot, which shares the old one's segments."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.state import lazy
from termbag.errors import DataError
from termbag.strings.interner import first_repeat
from termbag.strings.packed import Strings
from termbag.tasks.search.postings import Postings
from termbag.tasks.search.segments import Content, Segment, merged_if_piled_up
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline


class Ranker(NamedTuple):
    """All of an index's documents, weighted and inverted."""

    segment: Segment
    model: Model
    postings: Postings


def refuse_unknown_ids(ids: Strings, is_known: NDArray[np.bool_]) -> None:
    if not is_known.all():
        raise DataError(f"No document has the id {ids[int(is_known.argmin())]!r}. See Index.ids.")


class Snapshot:
    """The documents of an index, oldest first. No segment is empty."""

    def __init__(self, pipeline: Pipeline, segments: tuple[Segment, ...], ever_added: int) -> None:
        self.pipeline = pipeline
        self.segments = segments
        self.ever_added = ever_added

    @classmethod
    def ranked(cls, ranker: Ranker, ever_added: int) -> Self:
        """A snapshot whose weights are known already."""
        snapshot = cls(ranker.model.pipeline, (ranker.segment,), ever_added)
        vars(snapshot)["ranker"] = ranker
        return snapshot

    def __len__(self) -> int:
        return sum(map(len, self.segments))

    def holds(self, ids: Strings) -> NDArray[np.bool_]:
        is_held = np.zeros(len(ids), bool)
        for segment in self.segments:
            is_held |= segment.find(ids) >= 0
        return is_held

    def with_added(self, ids: Strings, content: Content) -> Self:
        if not len(ids):
            return self
        segment = Segment.of(ids, content)
        is_taken = self.holds(ids)
        if is_taken.any() or len(segment) < len(ids):
            repeat = ids[int(is_taken.argmax())] if is_taken.any() else first_repeat(ids)
            raise DataError(
                f"Two documents have the id {repeat!r}. Give each its own. Nothing was added."
            )
        segments = merged_if_piled_up((*self.segments, segment), self.pipeline.settings.threads)
        return type(self)(self.pipeline, segments, self.ever_added + len(ids))

    def without(self, ids: Strings) -> Self:
        refuse_unknown_ids(ids, self.holds(ids))
        remaining = (segment.without(ids) for segment in self.segments)
        return type(self)(self.pipeline, tuple(filter(len, remaining)), self.ever_added)

    @lazy
    def ranker(self) -> Ranker | None:
        """Weights depend on every document, so they wait for the first search. None if empty."""
        if not self.segments:
            return None
        segment = Segment.join(self.segments, self.pipeline.settings.threads)
        self.segments = (segment,)  # the same documents, so a reader may see either form
        model, rows = Model.fit_counts(self.pipeline, segment.content.terms, segment.content.rows)
        model.vocabulary.prepare()
        weighting = model.weighting
        postings = Postings.of(weighting.matrix(rows), weighting.scheme.is_cosine)
        return Ranker(segment, model, postings)
