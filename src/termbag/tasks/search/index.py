"""Search."""

import functools
import os
from collections.abc import Iterable
from typing import Any, Self, Unpack

import numpy as np

from termbag import storage
from termbag.base.checks import checked, whole
from termbag.base.state import Stateful
from termbag.base.wording import plural
from termbag.counting.rows import Rows
from termbag.documents.counting import read_and_count
from termbag.documents.memory import TextInput
from termbag.documents.values import as_names
from termbag.errors import DataError, InputTypeError
from termbag.kernels.search import Cutoff, SparseRows
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_within
from termbag.tables.columns import Categorical, Column
from termbag.tables.table import Table
from termbag.tasks.defaults import task_settings
from termbag.tasks.search.postings import NO_MATCHES, Postings, sparse_rows
from termbag.tasks.search.segments import Content, Segment
from termbag.tasks.search.snapshot import Ranker, Snapshot, refuse_unknown_ids
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.pipeline import Pipeline

_NO_STRINGS = Strings(np.zeros(0, np.uint8), np.zeros(1, np.int64))


class Index(Stateful[Snapshot]):
    """Finds the documents that answer a query.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        ids: Their ids, if they have none. Ids must be distinct.
        language: Sets both `stop_words` and `stem`. English ones leave other scripts alone.
        **settings: Those of a Vectorizer. `weighting` is "bm25"; "tfidf" ranks by cosine.

    >>> index = Index(["Oil prices rose", "The price of tea", "Rain again"])
    >>> index.search("tea prices")["id"]
    ['2', '1']
    """

    @shows_settings
    def __init__(
        self,
        texts: TextInput = (),
        *,
        ids: Iterable[Any] | None = None,
        language: str | None = "en",
        **settings: Unpack[SettingArguments],
    ) -> None:
        pipeline = Pipeline.of(task_settings(settings, language, weighting="bm25"))
        super().__init__(Snapshot(pipeline, (), 0))
        self.add(texts, ids=ids)
        _ = self._state.ranker  # so that the first search is as quick as any other

    @property
    def settings(self) -> Settings:
        """Every setting, as an attribute that cannot be changed."""
        return self._state.pipeline.settings

    @property
    def ids(self) -> list[str]:
        """The ids of the documents, oldest first."""
        return [name for segment in self._state.segments for name in segment.live_ids().to_list()]

    def __len__(self) -> int:
        return len(self._state)

    def __repr__(self) -> str:
        return f"<termbag.Index of {plural(len(self), 'document')}, {self.settings.weighting}>"

    def add(self, texts: TextInput, *, ids: Iterable[Any] | None = None) -> Self:
        """Add documents. Those without ids are numbered on from the last ever added."""
        count = functools.partial(Content.read, pipeline=self._state.pipeline)
        content, metadata = read_and_count(texts, count, ids)
        self._change(lambda old: old.with_added(metadata.ids_from(old.ever_added + 1), content))
        return self

    def remove(self, ids: Any) -> Self:
        """Remove the document with this id, or those with these ids."""
        removed = _as_ids(ids)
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
        if ranker is None:
            matches = NO_MATCHES
            note = "The index is empty."
            query_ids = document_ids = texts = _NO_STRINGS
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
            "query_id": Categorical(query_ids, matches.queries()),
            "rank": positions_within(matches.sizes) + 1,
            "id": Categorical(document_ids, matches.documents),
            "score": matches.scores,
            "text": Categorical(texts, matches.documents),
        }
        return Table(columns, note)

    def explain(self, query: str, id: Any) -> Table:
        """`term, score, share`: what each of the query's terms adds to a document's score."""
        segment, model, postings = _required_ranker(self._state)
        wanted = _as_ids([id])
        positions = segment.find(wanted)
        refuse_unknown_ids(wanted, positions >= 0)
        rows, _ = read_and_count([query], model.count)
        _, terms, weights = _query_weights(model, rows)
        scores = weights * [postings.weight(term, positions[0]) for term in terms.tolist()]
        order = np.argsort(-scores, kind="stable")
        shares = scores[order] / (scores.sum() or 1)
        return Table(
            {"term": model.corpus.terms.take(terms[order]), "score": scores[order], "share": shares}
        )

    def snippet(self, query: str, text: str, width: int = 160) -> list[tuple[str, bool]]:
        """The part of a text that best shows why it matched, as pieces that are marked or not."""
        from termbag.tasks.search.snippets import snippet

        return snippet(self._state.pipeline.analyzer, query, text, width)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the index, with its texts, whole or not at all. `termbag.load` reads it."""
        snapshot = self._state
        segment, model, postings = _required_ranker(snapshot)
        facts, arrays = model.stored()
        arrays |= postings.stored() | segment.stored()
        storage.save(path, "index", {**facts, "ever_added": snapshot.ever_added}, arrays)

    @staticmethod
    def load(path: str | os.PathLike[str], *, threads: int | None = None) -> "Index":
        """Open a saved index. Nothing in the file is run."""
        return load_file(path, "index", threads, restore_index)


def restore_index(saved: storage.Saved, model: Model) -> Index:
    """The index of a saved file, around its model."""
    segment = Segment.load(saved, model.corpus.documents)
    ranker = Ranker(segment, model, Postings.load(saved, model))
    return Index._in_state(Snapshot.ranked(ranker, saved.whole_number("ever_added")))


def _required_ranker(snapshot: Snapshot) -> Ranker:
    if (ranker := snapshot.ranker) is None:
        raise DataError("The index is empty. Add documents first.")
    return ranker


def _query_weights(model: Model, rows: Rows) -> SparseRows:
    """For a cosine a query is weighted like a document. Otherwise its counts are its weights."""
    if model.weighting.scheme.norm == "l2":
        return sparse_rows(model.weighting.matrix(rows))
    return sparse_rows(rows.matrix(rows.counts))


def _as_ids(given: Any) -> Strings:
    """One id or several."""
    if isinstance(given, bytes | bytearray):
        raise InputTypeError(f"The id {given!r:.40} is bytes. Decode it first.")
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return Strings.of(name or "" for name in as_names(several))


def _about_unanswered(sizes: np.ndarray, query_ids: Strings) -> str:
    if sizes.all():
        return ""
    if len(sizes) == 1:
        return "No match: no word of the query is known to the index."
    unanswered = np.flatnonzero(sizes == 0)
    first = query_ids[unanswered[0]]
    return f"No match for {len(unanswered):,} of the queries, such as {first!r}: no word is known."
