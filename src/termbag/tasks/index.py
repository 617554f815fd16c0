"""Search."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from termbag import storage
from termbag.errors import DataError
from termbag.kernels.buffers import Int32s
from termbag.kernels.search import Goal, Lists
from termbag.model import Model, Recipe
from termbag.settings import Settings, checked, whole
from termbag.sources.documents import Names
from termbag.sources.memory import Corpus, as_documents
from termbag.sources.values import as_names
from termbag.strings import Interner, Strings, first_repeat, places_within
from termbag.tables.columns import Column, Picks
from termbag.tables.table import Table
from termbag.tasks.defaults import task_settings
from termbag.tasks.postings import NO_MATCHES, Postings, lists_of
from termbag.tasks.shelf import Shelf
from termbag.wording import plural


class _Built(NamedTuple):
    model: Model
    postings: Postings


class Index:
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

    def __init__(
        self,
        texts: Corpus = (),
        *,
        ids: Iterable[Any] | None = None,
        language: str | None = "en",
        **settings: Any,
    ) -> None:
        self._start(Recipe.of(task_settings(settings, language, weighting="bm25")), [], 0)
        self.add(texts, ids=ids)
        self._ready()

    def _start(self, recipe: Recipe, shelves: list[Shelf], ever_added: int) -> None:
        self._recipe, self._shelves, self._ever_added = recipe, shelves, ever_added
        self._built: _Built | None = None
        self._places = Interner.of(Strings.concatenate([shelf.ids for shelf in shelves]))  # of ids

    @property
    def settings(self) -> Settings:
        return self._recipe.settings

    @property
    def ids(self) -> list[str]:
        return [name for shelf in self._shelves for name in shelf.ids.to_list()]

    def __len__(self) -> int:
        return sum(len(shelf.ids) for shelf in self._shelves)

    def __repr__(self) -> str:
        return f"<termbag.Index of {plural(len(self), 'document')}, {self.settings.weighting}>"

    def add(self, texts: Corpus, *, ids: Iterable[Any] | None = None) -> Self:
        """Add documents. Those without ids are numbered on from the last ever added."""
        shelf = Shelf.read(as_documents(texts, ids).chunks(), self._recipe, self._ever_added + 1)
        taken = np.flatnonzero(self._places.find(shelf.ids) >= 0)
        if (repeat := shelf.ids[taken[0]] if len(taken) else first_repeat(shelf.ids)) is not None:
            raise DataError(
                f"Two documents have the id {repeat!r}. Give each its own. Nothing was added."
            )
        self._places.add(shelf.ids)
        self._shelves.append(shelf)
        self._built, self._ever_added = None, self._ever_added + len(shelf.ids)
        return self

    def remove(self, ids: Any) -> Self:
        """Remove the document with this id, or those with these ids."""
        stays = np.ones(len(self), bool)
        stays[self._positions(ids)] = False
        self._start(self._recipe, [self._shelf().take(np.flatnonzero(stays))], self._ever_added)
        return self

    def search(self, queries: str | Corpus, top: int = 10) -> Table:
        """`query_id, rank, id, score, text`: the best matches of a query, or of each of several.

        Only documents that share a term with the query are returned. Ties keep document order.
        """
        goal = Goal(checked("top", top, whole()), 0.0, False)
        built, names = self._ready(), Names()
        matches, unknown = NO_MATCHES, "The index is empty."
        if built is not None:
            asked = self._weigh(
                built.model, [queries] if isinstance(queries, str) else queries, names
            )
            matches = built.postings.match(asked, goal, self.settings.threads)
            unknown = _about_unanswered(matches.sizes, names)
        shelf = self._shelf()
        columns: dict[str, Column] = {
            "query_id": Picks(names.ids(), matches.queries()),
            "rank": places_within(matches.sizes) + 1,
            "id": Picks(shelf.ids, matches.documents),
            "score": matches.scores,
            "text": Picks(shelf.texts, matches.documents),
        }
        return Table(columns, unknown)

    def explain(self, query: str, id: Any) -> Table:
        """`term, score, share`: what each of the query's terms adds to a document's score."""
        (document,) = self._positions([id])
        model, postings = self._required()
        _, terms, weights = self._weigh(model, [query], Names())
        offsets, members, posted = postings.lists
        scores = np.zeros(len(terms))
        for at, term in enumerate(terms.tolist()):
            place = offsets[term] + members[offsets[term] : offsets[term + 1]].searchsorted(
                document
            )
            if place < offsets[term + 1] and members[place] == document:
                scores[at] = weights[at] * posted[place]
        order = np.argsort(-scores, kind="stable")
        shares = scores[order] / (scores.sum() or 1)
        return Table(
            {"term": model.corpus.terms.take(terms[order]), "score": scores[order], "share": shares}
        )

    def snippet(self, query: str, text: str, width: int = 160) -> list[tuple[str, bool]]:
        """The part of a text that best shows why it matched, as pieces that are marked or not."""
        from termbag.tasks.snippets import snippet

        return snippet(self._recipe.analyzer, query, text, width)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the index, with its texts, whole or not at all. `termbag.load` maps it."""
        model, postings = self._required()
        facts, arrays = model.stored()
        arrays |= postings.stored() | self._shelf().stored()
        storage.save(path, "index", {**facts, "ever_added": self._ever_added}, arrays)

    @classmethod
    def load(cls, saved: storage.Saved, model: Model) -> Self:
        index, documents = cls.__new__(cls), model.corpus.documents
        shelf = Shelf.load(saved, documents)
        index._start(model.recipe, [shelf], saved.whole_number("ever_added"))
        saved.require(0 < len(index._places) == documents, "ids")
        index._built = _Built(model, Postings.load(saved, model))
        return index

    def _shelf(self) -> Shelf:
        if len(self._shelves) > 1:
            self._shelves = [Shelf.join(self._shelves, self.settings.threads)]
        return self._shelves[0]

    def _ready(self) -> _Built | None:
        """Weights depend on every document, so they are worked out once after a run of changes."""
        if self._built is None and len(self):
            shelf = self._shelf()
            model, rows = Model.fit_counts(self._recipe, shelf.terms, shelf.rows)
            model.vocabulary.prepare()
            self._built = _Built(
                model, Postings.of(model.weighting.matrix(rows), model.weighting.scheme.is_cosine)
            )
        return self._built

    def _required(self) -> _Built:
        if (built := self._ready()) is None:
            raise DataError("The index is empty. Add documents first.")
        return built

    def _weigh(self, model: Model, queries: Corpus, names: Names) -> Lists:
        rows = model.count(names.note(as_documents(queries).chunks()))
        if model.weighting.scheme.norm == "l2":
            return lists_of(model.weighting.matrix(rows))
        return lists_of(rows.matrix(rows.counts))

    def _positions(self, ids: Any) -> Int32s:
        given = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        names = Strings.of(name or "" for name in as_names(given))
        places = self._places.find(names)
        if len(missing := np.flatnonzero(places < 0)):
            raise DataError(f"No document has the id {names[missing[0]]!r}. See Index.ids.")
        return places


def _about_unanswered(sizes: np.ndarray, names: Names) -> str:
    if sizes.all():
        return ""
    if len(sizes) == 1:
        return "No match: no word of the query is known to the index."
    unanswered = np.flatnonzero(sizes == 0)
    first = names.ids()[unanswered[0]]
    return f"No match for {len(unanswered):,} of the queries, such as {first!r}: no word is known."
