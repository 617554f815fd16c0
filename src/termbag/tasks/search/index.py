"""Search."""

import functools
import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Self, Unpack

import numpy as np

from termbag import storage
from termbag.base.arrays import Floats
from termbag.base.checks import checked, whole
from termbag.base.state import Stateful
from termbag.base.wording import plural
from termbag.counting.prune import refuse_no_terms
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.ids import one_or_several
from termbag.documents.joining import column_of
from termbag.documents.keeping import Keep, beside, refuse_missing, wanted_by
from termbag.documents.memory import TextInput
from termbag.errors import DataError, InputTypeError, TermbagWarning
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.batches import Batch, Texts
from termbag.strings.packed import Strings
from termbag.tables.columns import to_list
from termbag.tables.table import Table
from termbag.tasks.defaults import task_settings
from termbag.tasks.search import saving
from termbag.tasks.search.answering import SearchOptions, answer_all, answer_one
from termbag.tasks.search.collection import Stored
from termbag.tasks.search.explaining import explanation
from termbag.tasks.search.guessing import reconsidered
from termbag.tasks.search.hits import hits_table
from termbag.tasks.search.kept_columns import kept_name, warn_of_lacking
from termbag.tasks.search.matches import Matches
from termbag.tasks.search.no_hits import about_unanswered
from termbag.tasks.search.query_words import QueryWords
from termbag.tasks.search.questions import Question
from termbag.tasks.search.rankers import Ranker
from termbag.tasks.search.segments import Content
from termbag.tasks.search.snapshot import Addition, Snapshot
from termbag.tasks.search.spelling import suggestion
from termbag.tasks.search.term_counts import TermCounts
from termbag.vectorizing.choosing import chosen_for
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.vectorizer import Vectorizer, fit_shard, vectorizer_of

_POSITIVE = whole()
_NO_STRINGS = Strings.of([])
_UNUSED_IDS = (
    "The table's column 'id' does not give the ids, so remove and upsert will not go by it. "
    "To use it, give termbag.read(table, id='id'). To use others, give ids=."
)


class Index(Stateful[Snapshot]):
    """Finds the documents that answer a query.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        ids: Their ids, if they have none. Ids must be distinct.
        keep: Columns of the input to store, or "all". A search filters by them and shows them.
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
        keep: Keep = None,
        where: Where = None,
        **settings: Unpack[SettingArguments],
    ) -> None:
        pipeline = Pipeline.of(
            task_settings(settings, language="auto", weighting="bm25", loose=True)
        )
        super().__init__(Snapshot(pipeline, wanted_by(keep)))
        self._take(texts, ids, where, replaces=False, needs_columns=True)
        if (ranker := self._state.ranker) is not None:  # the first search is as quick as any other
            _refuse_unsearchable(ranker)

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

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ids)

    def __contains__(self, id: Any) -> bool:
        snapshot = self._state
        return bool(snapshot.holds(snapshot.as_held(column_of(one_or_several([id]))))[0])

    def __getitem__(self, id: Any) -> dict[str, Any]:
        """A document's id, text and kept columns."""
        snapshot = self._state
        ranker, document = _located(snapshot, id)
        ids, texts, kept = ranker.collection.stored(np.array([document]), snapshot.column_names)
        row: dict[str, Any] = Table(beside({"id": ids, "text": texts}, kept))[0]
        return row

    def __repr__(self) -> str:
        return f"<termbag.Index of {plural(len(self), 'document')}, {self.settings.weighting}>"

    def add(
        self, texts: TextInput, *, ids: Iterable[Any] | None = None, where: Where = None
    ) -> Self:
        """Add documents. Those without ids are numbered on from the last ever added.

        Unless a language was given, the first documents that show theirs decide it.
        """
        return self._take(texts, ids, where, replaces=False)

    def upsert(
        self, texts: TextInput, *, ids: Iterable[Any] | None = None, where: Where = None
    ) -> Self:
        """Add documents, each in place of any that has its id. They become the newest."""
        return self._take(texts, ids, where, replaces=True)

    def _take(
        self,
        texts: TextInput,
        ids: Iterable[Any] | None,
        where: Where,
        replaces: bool,
        needs_columns: bool = False,
    ) -> Self:
        def read(snapshot: Snapshot) -> Addition:
            count = functools.partial(_content_of, snapshot.pipeline)
            # Readers refuse a name that a table lacks, and a later table may lack a kept column.
            wanted = "all" if snapshot.kept and not needs_columns else snapshot.kept
            found, metadata = read_and_count(texts, count, ids, None, wanted, where)
            if needs_columns and metadata.count:
                refuse_missing(metadata, snapshot.kept)
            elif not snapshot.numbering.earlier:
                warn_of_lacking(metadata, snapshot.kept)
            if metadata.has_unused_id_column and not replaces:
                warnings.warn(_UNUSED_IDS, TermbagWarning, stacklevel=2)
            pipeline, content = found
            return Addition(pipeline, metadata, content)

        now = self._state
        if now.pipeline.awaits_language or now.guess:  # other writers wait, so only one chooses
            self._change(lambda old: reconsidered(old, old.with_added(read(old), replaces)))
        else:
            addition = read(now)
            self._change(lambda old: old.with_added(addition, replaces))
        return self

    def remove(self, ids: Any) -> Self:
        """Remove the document with this id, or those with a list of ids."""
        removed = one_or_several(ids)
        self._change(lambda old: old.without(removed))
        return self

    def search(
        self,
        queries: str | TextInput,
        top: int = 10,
        *,
        ids: Iterable[Any] | None = None,
        where: Where = None,
        among: Iterable[Any] | None = None,
        keep: Keep = "all",
        operators: bool = False,
        expand: bool = False,
    ) -> Table:
        """`query_id, rank, id, score, text`: the best matches of a query, or of each of several.

        Only documents that share a term with the query are returned. Ties keep document order.

        Args:
            queries: One text, or several in any form that a Vectorizer takes.
            top: The most matches to give for each query.
            ids: Names for the queries.
            where: Only the documents whose kept columns meet this condition, or all of several.
            among: Only the documents with these ids. Those that the index lacks are passed over.
            keep: Which of the kept columns to add to the result.
            operators: Read `"a phrase"`, `+word`, `-word` and `prefix*` as a search box does.
            expand: Add the terms that mark the best hits to the query, and search again.
        """
        if type(top) is not int or top < 1:
            top = checked("top", top, _POSITIVE)
        snapshot = self._state
        names = _shown_columns(snapshot, keep)
        allowed = None if where is None and among is None else snapshot.allowed(where, among)
        if (ranker := snapshot.ranker) is None:
            nothing = Stored(_NO_STRINGS, _NO_STRINGS, dict.fromkeys(names, _NO_STRINGS))
            return hits_table(Matches.none(0), None, nothing, lambda: "The index is empty.")
        options = SearchOptions(top, allowed, operators, expand)
        if isinstance(queries, str) and ids is None:
            batches: list[Batch] = [Texts.of((queries,))]
            query_ids = None
            matches = answer_one(ranker, batches[0], options)
        else:
            several = [queries] if isinstance(queries, str) else queries
            batches, metadata = read_and_count(several, list, ids)
            query_ids = metadata.ids()
            matches = answer_all(ranker, batches, options)
        stored = ranker.collection.stored(matches.documents, names)
        explain = about_unanswered(ranker, batches, options, matches.sizes, query_ids)
        return hits_table(matches, query_ids, stored, explain)

    def suggest(
        self,
        query: str,
        *,
        where: Where = None,
        among: Iterable[Any] | None = None,
        operators: bool = False,
    ) -> str | None:
        """The query with close spellings for its unknown words, if that has a hit. Else None.

        Only the documents that pass `where` and `among` are looked at.

        >>> Index(["Oil prices rose", "Rain again"]).suggest("oil pirces")
        'oil prices'
        """
        text = one_query(query)
        snapshot = self._state
        if (ranker := snapshot.ranker) is None:
            return None
        allowed = snapshot.allowed(where, among)
        return suggestion(QueryWords(text, ranker, SearchOptions(1, allowed, operators)))

    def scores(
        self,
        query: str,
        *,
        where: Where = None,
        among: Iterable[Any] | None = None,
        operators: bool = False,
        expand: bool = False,
    ) -> Floats:
        """Every document's score for one query, in the order of `ids`. No match is 0."""
        snapshot = self._state
        if (ranker := snapshot.ranker) is None:
            return np.zeros(0)
        allowed = snapshot.allowed(where, among)
        question = Question(one_query(query), ranker, operators)
        if expand:
            question.expand(allowed)
        return question.scores(allowed).compress(ranker.collection.live)

    def explain(
        self,
        query: str,
        id: Any,
        *,
        where: Where = None,
        among: Iterable[Any] | None = None,
        operators: bool = False,
        expand: bool = False,
    ) -> Table:
        """`term, score, share`: what each of the query's terms adds to a document's score.

        With `expand`, the column `added` marks the terms that feedback brought. Give the `where`
        and `among` of the search too, since they decide which hits those come from.
        """
        snapshot = self._state
        ranker, document = _located(snapshot, id)
        allowed = snapshot.allowed(where, among)
        question = Question(one_query(query), ranker, operators)
        if expand:
            question.expand(allowed)
        return explanation(ranker, question, document)

    def snippet(
        self, query: str, text: str, width: int = 160, *, operators: bool = False
    ) -> list[tuple[str, bool]]:
        """The part of a text that best shows why it matched, as pieces that are marked or not."""
        from termbag.tasks.search.snippets import Snippets

        analyzer = self._state.pipeline.analyzer
        width = checked("width", width, _POSITIVE)
        return Snippets(analyzer, one_query(query).to_list(), width, operators).marked([text])[0]

    def to_vectorizer(self) -> Vectorizer:
        """A Vectorizer with these very settings, fitted on the documents as they stand."""
        snapshot = self._state
        vectorizer = vectorizer_of(snapshot.pipeline)
        if parts := [(each.content.counts, each.live) for each in snapshot.segments]:
            counts = TermCounts.join(parts, snapshot.pipeline.settings)
            fit_shard(vectorizer, snapshot.pipeline, counts.shard())
        return vectorizer

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the index, with its texts, whole or not at all. `termbag.load` reads it."""
        saving.save(self._state, path)

    @staticmethod
    def load(path: str | os.PathLike[str], *, threads: int | None = None) -> "Index":
        """Open a saved index. Nothing in the file is run."""
        return load_file(path, "index", threads, restore_index)


def _content_of(pipeline: Pipeline, batches: Iterable[Batch]) -> tuple[Pipeline, Content]:
    pipeline, batches = chosen_for(pipeline, batches)
    content = Content.read(batches, pipeline)
    content.positions.prepare()
    return pipeline, content


def snapshot_of(index: Index) -> Snapshot:
    """What an index holds at this moment, for the command."""
    return index._state


def restore_index(saved: storage.Saved, model: Model) -> Index:
    """The index of a saved file, around its model."""
    return Index._in_state(saving.load(saved, model))


def _refuse_unsearchable(ranker: Ranker) -> None:
    (segment,) = ranker.collection.segments
    _, counts, positions = segment.content
    if not len(positions.words) and not counts.vocabulary.width:
        refuse_no_terms(counts.shard())
    if ranker.why_no_terms and counts.vocabulary.width:  # pruning left none
        raise DataError(ranker.why_no_terms)


def one_query(query: str) -> Texts:
    if not isinstance(query, str):
        raise InputTypeError(f"The query {query!r:.40} is not a text. Give one query, as a string.")
    return Texts.of([query])


def _located(snapshot: Snapshot, id: Any) -> tuple[Ranker, int]:
    wanted = snapshot.known_ids(one_or_several([id]))
    assert snapshot.ranker is not None
    return snapshot.ranker, int(snapshot.ranker.collection.find(wanted)[0])


def _shown_columns(snapshot: Snapshot, keep: Keep) -> list[str]:
    wanted = wanted_by(keep)
    if wanted == "all":
        return snapshot.column_names
    if snapshot.kept == "all" and not snapshot.segments:  # any column may yet come
        return list(wanted)
    names = (kept_name(name, snapshot.column_names) for name in wanted)
    return [name for name in names if name in snapshot.column_names]
