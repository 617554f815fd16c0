"""Search."""

import functools
import os
from collections.abc import Iterable
from typing import Any, Self, Unpack

import numpy as np

from termbag import storage
from termbag.analysis.parts import are_parts
from termbag.base.checks import checked, whole
from termbag.base.state import Stateful
from termbag.base.wording import plural
from termbag.counting.rows import Rows
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.ids import Numbering, id_at, one_or_several
from termbag.documents.memory import TextInput
from termbag.documents.metadata import Metadata
from termbag.errors import DataError
from termbag.kernels.search import Cutoff, SparseRows
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, pick, to_list
from termbag.tables.table import Table
from termbag.tasks.defaults import task_settings
from termbag.tasks.search.postings import NO_MATCHES, Postings, sparse_rows
from termbag.tasks.search.segments import Content, Segment
from termbag.tasks.search.snapshot import Ranker, Snapshot
from termbag.tasks.spellings import Spellings
from termbag.vectorizing.choosing import chosen_for
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.pipeline import Pipeline

_PART_WEIGHT = 1 / 3  # in a query, beside a whole word
_NO_STRINGS = Strings(np.zeros(0, np.uint8), np.zeros(1, np.int64))


class Index(Stateful[Snapshot]):
    """Finds the documents that answer a query.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        ids: Their ids, if they have none. Ids must be distinct.
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer. `weighting` is "bm25"; "tfidf" ranks by cosine.

    >>> index = Index(["Oil prices rose", "The price of tea", "Rain again"])
    >>> index.search("tea prices")["id"]
    [1, 0]
    """

    @shows_settings
    def __init__(
        self,
        texts: TextInput = (),
        *,
        ids: Iterable[Any] | None = None,
        where: Where = None,
        **settings: Unpack[SettingArguments],
    ) -> None:
        pipeline = Pipeline.of(
            task_settings(settings, language="auto", weighting="bm25", loose=True)
        )
        super().__init__(Snapshot(pipeline, (), Numbering()))
        self.add(texts, ids=ids, where=where)
        ranker = self._state.ranker  # so that the first search is as quick as any other
        if isinstance(ranker, str) and len(self):
            raise DataError(ranker)

    @property
    def settings(self) -> Settings:
        """Every setting, as an attribute that cannot be changed."""
        return self._state.pipeline.settings

    @property
    def ids(self) -> list[Any]:
        """The ids of the documents, oldest first."""
        return [each for segment in self._state.segments for each in to_list(segment.live_ids())]

    def __len__(self) -> int:
        return len(self._state)

    def __repr__(self) -> str:
        return f"<termbag.Index of {plural(len(self), 'document')}, {self.settings.weighting}>"

    def add(
        self, texts: TextInput, *, ids: Iterable[Any] | None = None, where: Where = None
    ) -> Self:
        """Add documents. Those without ids are numbered on from the last ever added.

        Unless a language was given, the first documents that an index gets decide it.
        """

        def read(pipeline: Pipeline) -> tuple[Pipeline, Metadata, Content]:
            count = functools.partial(_content_of, pipeline)
            (chosen, content), metadata = read_and_count(texts, count, ids, where=where)
            return chosen, metadata, content

        if self._state.pipeline.awaits_language:  # other writers wait, so that only one chooses
            self._change(lambda old: old.with_added(*read(old.pipeline)))
        else:
            added = read(self._state.pipeline)
            self._change(lambda old: old.with_added(*added))
        return self

    def remove(self, ids: Any) -> Self:
        """Remove the document with this id, or those with a list of ids."""
        removed = one_or_several(ids)
        self._change(lambda old: old.without(removed))
        return self

    def search(
        self, queries: str | TextInput, top: int = 10, *, ids: Iterable[Any] | None = None
    ) -> Table:
        """`query_id, rank, id, score, text`: the best matches of a query, or of each of several.

        Only documents that share a term with the query are returned. Ties keep document order.
        `ids` names the queries.
        """
        cutoff = Cutoff(checked("top", top, whole()), 0.0, False)
        ranker = self._state.ranker
        if isinstance(ranker, str):
            matches = NO_MATCHES
            note = ranker
            query_ids: Column = _NO_STRINGS
            document_ids: Column = _NO_STRINGS
            texts = _NO_STRINGS
        else:
            several = [queries] if isinstance(queries, str) else queries
            rows, metadata = read_and_count(several, ranker.model.count, ids)
            asked = _query_weights(ranker.model, rows)
            matches = ranker.postings.match(asked, cutoff, self.settings.threads)
            query_ids = metadata.ids()
            note = _about_unanswered(matches.sizes, query_ids)
            document_ids = ranker.segment.ids
            texts = ranker.segment.content.texts
        columns: dict[str, Column] = {
            "query_id": pick(query_ids, matches.queries()),
            "rank": matches.ranks(),
            "id": pick(document_ids, matches.documents),
            "score": matches.scores,
            "text": pick(texts, matches.documents),
        }
        return Table(columns, note)

    def explain(self, query: str, id: Any) -> Table:
        """`term, score, share`: what each of the query's terms adds to a document's score."""
        snapshot = self._state
        wanted = snapshot.known_ids(one_or_several([id]))
        if isinstance(snapshot.ranker, str):
            raise DataError(snapshot.ranker)
        segment, model, postings = snapshot.ranker
        positions = segment.find(wanted)
        spellings = Spellings(model)
        rows, _ = read_and_count([query], spellings.count)
        _, terms, weights = _query_weights(model, rows)
        scores = weights * [postings.weight(term, positions[0]) for term in terms.tolist()]
        order = np.argsort(-scores, kind="stable")
        shares = scores[order] / (scores.sum() or 1)
        return Table(
            {"term": spellings.terms().take(terms[order]), "score": scores[order], "share": shares}
        )

    def snippet(self, query: str, text: str, width: int = 160) -> list[tuple[str, bool]]:
        """The part of a text that best shows why it matched, as pieces that are marked or not."""
        from termbag.tasks.search.snippets import snippet

        return snippet(self._state.pipeline.analyzer, query, text, width)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the index, with its texts, whole or not at all. `termbag.load` reads it."""
        snapshot = self._state
        ranker = snapshot.ranker
        if isinstance(ranker, str):
            facts, arrays = Model.untaught(snapshot.pipeline, len(snapshot)).stored()
        else:
            facts, arrays = ranker.model.stored()
            arrays |= ranker.postings.stored()
        if snapshot.segments:
            arrays |= snapshot.joined().stored()
        facts["ever_added"] = snapshot.numbering.earlier
        facts["numbers_as_text"] = snapshot.numbering.as_text
        storage.save(path, "index", facts, arrays)

    @staticmethod
    def load(path: str | os.PathLike[str], *, threads: int | None = None) -> "Index":
        """Open a saved index. Nothing in the file is run."""
        return load_file(path, "index", threads, restore_index)


def _content_of(pipeline: Pipeline, batches: Iterable[Batch]) -> tuple[Pipeline, Content]:
    pipeline, batches = chosen_for(pipeline, batches)
    return pipeline, Content.read(batches, pipeline)


def restore_index(saved: storage.Saved, model: Model) -> Index:
    """The index of a saved file, around its model."""
    as_text = saved.version == 1 or saved.facts["numbers_as_text"] is True
    numbering = Numbering(as_text, saved.whole_number("ever_added"))
    if not model.corpus.documents:
        return Index._in_state(Snapshot(model.pipeline, (), numbering))
    segment = Segment.load(saved, model.corpus.documents)
    if not model.vocabulary.width:
        return Index._in_state(Snapshot(model.pipeline, (segment,), numbering))
    ranker = Ranker(segment, model, Postings.load(saved, model))
    return Index._in_state(Snapshot.ranked(ranker, numbering))


def _query_weights(model: Model, rows: Rows) -> SparseRows:
    """For a cosine a query is weighted like a document. Otherwise its counts are its weights."""
    if model.weighting.scheme.norm == "l2":
        return sparse_rows(model.weighting.matrix(rows))
    weights = rows.counts
    if model.pipeline.settings.loose:
        weights = np.where(
            are_parts(model.corpus.terms, rows.indices), weights * _PART_WEIGHT, weights
        )
    return sparse_rows(rows.matrix(weights))


def _about_unanswered(sizes: np.ndarray, query_ids: Column) -> str:
    if np.count_nonzero(sizes) == len(sizes):
        return ""
    if len(sizes) == 1:
        return "No match: no word of the query is known to the index."
    unanswered = np.flatnonzero(sizes == 0)
    first = id_at(query_ids, unanswered[0])
    return f"No match for {len(unanswered):,} of the queries, such as {first!r}: no word is known."
