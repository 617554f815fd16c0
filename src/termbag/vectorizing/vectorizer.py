"""The Vectorizer: texts in, a Bag out."""

import functools
import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, Unpack

from termbag import storage
from termbag.analysis.languages import settings_with_language
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int64s
from termbag.base.state import Stateful
from termbag.counting.merging import RunningTotal
from termbag.counting.passes import all_tokens
from termbag.counting.shard import Shard
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.documents import chunks_of, find_classes, may_have_labels, numbering_of
from termbag.documents.filters import filtered
from termbag.documents.keeping import Keep, beside, kept_columns, refuse_missing, wanted_by
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Counts, Metadata
from termbag.errors import SettingError, TermbagWarning
from termbag.settings import SettingArguments, Settings
from termbag.strings.batches import Batch
from termbag.tables.columns import Categorical, ListColumn
from termbag.tables.table import Table
from termbag.vectorizing.bag import Bag, contents_of
from termbag.vectorizing.choosing import choose_and_count, choose_and_learn, chosen_for
from termbag.vectorizing.contents import BagContents, term_table
from termbag.vectorizing.learned import Learned
from termbag.vectorizing.minibatches import Block, Minibatch, minibatches
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.streaming import bag_of_each, write_streamed

_NOTHING_KNOWN = (
    "The model knows no term of these texts, so every row is zero. "
    "Check that they are like the texts that it was fitted on."
)


class Vectorizer(Stateful[Learned]):
    """Turns texts into a weighted document-term matrix. It drops and stems nothing unasked.

    Texts may be a list or generator of strings, a NumPy array, a pandas or Polars Series, an Arrow
    array, a dict from id to text, what `read` returns, or lists of tokens.

    >>> bag = Vectorizer(weighting="count").fit_transform(["to be or not to be", "to do"])
    >>> bag.terms
    ['be', 'do', 'not', 'or', 'to']
    >>> bag.matrix.toarray().tolist()
    [[2, 0, 1, 1, 2], [0, 1, 0, 0, 1]]
    """

    __signature__ = inspect.signature(Settings)

    def __init__(self, **settings: Unpack[SettingArguments]) -> None:
        pipeline = Pipeline.of(settings_with_language(settings))
        super().__init__(Learned(pipeline, pipeline))

    @staticmethod
    def load(path: str | os.PathLike[str], *, threads: int | None = None) -> "Vectorizer":
        """Open a saved vectorizer. Nothing in the file is run."""
        return load_file(path, "vectorizer", threads, restore_vectorizer)

    @property
    def settings(self) -> Settings:
        """Every setting, as an attribute that cannot be changed."""
        return self._state.pipeline.settings

    def __repr__(self) -> str:
        return repr(self.settings).replace("Settings", "Vectorizer", 1)

    def fit(self, texts: TextInput, *, where: Where = None) -> Self:
        """Learn the terms and their statistics. Memory grows with the terms, not with the text."""
        fit_shard(self, *choose_and_learn(self._state.asked, texts, where))
        return self

    def _start_over(self, shard: Shard, model: Model) -> None:
        total = RunningTotal(self.settings.threads, shard)
        self._swap(Learned(self._state.asked, model.pipeline, total, model))

    def partial_fit(self, texts: TextInput, *, where: Where = None) -> Self:
        """Learn from more texts. Any split of a corpus gives exactly the model of one `fit`.

        With `language="auto"`, the first texts decide the language.
        """
        state = self._state
        state.total()  # a loaded vectorizer is refused before any text is read
        learn = functools.partial(choose_and_learn, texts=texts, where=where)
        if state.pipeline.awaits_language:  # other writers wait, so that only one chooses
            self._change(lambda learned: learned.plus(*learn(learned.pipeline)))
        else:
            pipeline, shard = learn(state.pipeline)
            self._change(lambda learned: learned.plus(pipeline, shard))
        return self

    def merge(self, *others: "Vectorizer") -> Self:
        """A new vectorizer, as if fitted on the texts of this one and of the others."""
        states = [self._state, *(other._state for other in others)]
        chosen = (state.pipeline for state in states if not state.pipeline.awaits_language)
        pipeline = next(chosen, states[0].pipeline)
        merged = Learned(states[0].asked, pipeline)
        for state in states:
            theirs = state.pipeline
            if theirs.awaits_language and not pipeline.awaits_language:  # it has seen no text
                theirs = theirs.in_language(pipeline.settings.language or "")
            if difference := pipeline.difference(theirs):
                raise SettingError(
                    f"These vectorizers differ in {difference}. Fit them alike to merge them."
                )
            merged = merged.plus(pipeline, state.total().shard())
        return self._in_state(merged)

    def fit_transform(
        self,
        texts: TextInput,
        *,
        ids: Iterable[Any] | None = None,
        labels: str | Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Bag:
        """Learn from the texts and return their Bag, reading them once.

        `where` leaves out other rows, as "rating<=2" does. The Bag holds the columns in `keep`.
        """
        count = functools.partial(choose_and_count, self._state.asked)
        (pipeline, counted), metadata = _read(texts, count, ids, labels, keep, where)
        model, rows = Model.fit_counted(pipeline, counted)
        bag = Bag(BagContents(rows, metadata, model.weighting))
        self._start_over(counted.shard, model)
        return bag

    def transform(
        self,
        texts: TextInput,
        *,
        ids: Iterable[Any] | None = None,
        labels: str | Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Bag:
        """The Bag of new texts, over the terms and statistics already learned.

        To score queries, use `transform_queries`. Under "bm25", or any weighting with an idf and
        no cosine, `transform(queries).matrix @ documents.matrix.T` applies the idf twice.
        """
        model = self._state.model
        rows, metadata = _read(texts, model.count, ids, labels, keep, where)
        expects_terms = model.pipeline.settings.dictionary is None
        if expects_terms and not len(rows.indices) and rows.lengths.any():
            warnings.warn(_NOTHING_KNOWN, TermbagWarning, stacklevel=2)
        return Bag(BagContents(rows, metadata, model.weighting))

    def transform_queries(
        self,
        texts: TextInput,
        *,
        ids: Iterable[Any] | None = None,
        labels: str | Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Bag:
        """The Bag whose dot product with the documents' Bag is the score that a search gives.

        Its rows stay queries when it is sliced, summed or reweighted. One string is one query.

        >>> vectorizer = Vectorizer(weighting="bm25")
        >>> documents = vectorizer.fit_transform(["oil prices", "tea prices", "rain"])
        >>> queries = vectorizer.transform_queries("oil prices")
        >>> (queries.matrix @ documents.matrix.T).toarray().round(2).tolist()
        [[0.53, 0.17, 0.0]]
        """
        model = self._state.model
        queries = [texts] if isinstance(texts, str) else texts
        rows, metadata = _read(queries, model.count, ids, labels, keep, where)
        return Bag(BagContents(rows, metadata, model.query_weighting))

    def stream(
        self,
        texts: TextInput,
        *,
        ids: Iterable[Any] | None = None,
        labels: str | Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Iterator[Bag]:
        """`transform`, as a series of Bags: one for each few megabytes that are read."""
        documents = filtered(as_documents(texts, ids, labels), where)
        chunks = chunks_of(documents, wanted_by(keep))
        return bag_of_each(chunks, self._state.model, numbering_of(documents))

    def batches(
        self,
        texts: TextInput,
        size: int,
        *,
        ids: Iterable[Any] | None = None,
        labels: str | Iterable[Any] | None = None,
        where: Where = None,
        classes: Sequence[Any] | None = None,
    ) -> Iterator[Minibatch]:
        """`Bag.batches` for texts that do not fit in memory.

        Without `classes`, labelled texts are read an extra time to find them.
        """
        documents = filtered(as_documents(texts, ids, labels), where)
        if classes is None and may_have_labels(documents):
            classes = find_classes(documents)
        bags = self.stream(documents)
        blocks = (Block(bag.matrix, contents_of(bag).label_codes(classes)) for bag in bags)
        return minibatches(blocks, size)

    def write_matrix(
        self,
        texts: TextInput,
        path: str | os.PathLike[str],
        *,
        ids: Iterable[Any] | None = None,
        labels: str | Iterable[Any] | None = None,
        where: Where = None,
        long: bool = False,
    ) -> None:
        """`transform` straight into a .parquet or .svmlight file, a few megabytes at a time."""
        documents = filtered(as_documents(texts, ids, labels), where)
        write_streamed(self.stream, documents, path, long)

    def tokens(
        self,
        texts: TextInput,
        *,
        ids: Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Table:
        """`id, tokens`: the terms that the analyzer finds in each text, before any are pruned."""

        def tokenize(batches: Iterable[Batch]) -> Tokens:
            pipeline, batches = chosen_for(self._state.pipeline, batches)
            return all_tokens(batches, pipeline.analyzer, pipeline.settings.threads)

        wanted = wanted_by(keep)
        (terms, stream), metadata = read_and_count(texts, tokenize, ids, None, wanted, where)
        tokens = ListColumn(Categorical(terms, stream.ids), stream.offsets)
        return Table(
            beside({"id": metadata.ids(), "tokens": tokens}, kept_columns(metadata, wanted))
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model, whole or not at all. `termbag.load` reads it."""
        storage.save(path, "vectorizer", *self._state.model.stored())

    @property
    def terms(self) -> list[str]:
        """The name of each column."""
        return self._state.model.corpus.terms.to_list()

    @property
    def term_counts(self) -> Int64s:
        """How often each term occurred in the fitted texts."""
        return self._state.model.corpus.counts.copy()

    @property
    def document_frequencies(self) -> Int64s:
        """How many of the fitted texts held each term."""
        return self._state.model.corpus.document_frequencies.copy()

    @property
    def documents(self) -> int:
        """How many texts were fitted."""
        return self._state.model.corpus.documents

    def term_table(self) -> Table:
        """`term, count, documents`, commonest first."""
        return term_table(*self._state.model.corpus[:3])


def _read(
    texts: TextInput,
    count: Callable[[Iterable[Batch]], Counts],
    ids: Iterable[Any] | None,
    labels: str | Iterable[Any] | None,
    keep: Keep,
    where: Where,
) -> tuple[Counts, Metadata]:
    """`read_and_count`, which also refuses a column to keep that the texts lack."""
    wanted = wanted_by(keep)
    counts, metadata = read_and_count(texts, count, ids, labels, wanted, where)
    refuse_missing(metadata, wanted)
    return counts, metadata


def asked_pipeline_of(vectorizer: Vectorizer) -> Pipeline:
    """What a fit starts from. It may await its language."""
    return vectorizer._state.asked


def pipeline_of(vectorizer: Vectorizer) -> Pipeline:
    """Its settings made ready for use, fitted or not."""
    return vectorizer._state.pipeline


def model_of(vectorizer: Vectorizer) -> Model:
    """What it has learned."""
    return vectorizer._state.model


def fit_shard(vectorizer: Vectorizer, pipeline: Pipeline, shard: Shard) -> None:
    """Fit it on the statistics of texts that the pipeline has read."""
    model, _ = Model.fit(pipeline, shard)
    vectorizer._start_over(shard, model)


def vectorizer_of(pipeline: Pipeline) -> Vectorizer:
    """One that is not fitted, and reads and weights texts as this pipeline does."""
    return Vectorizer._in_state(Learned(pipeline, pipeline))


def restore_vectorizer(saved: storage.Saved, model: Model) -> Vectorizer:
    """The vectorizer of a saved file, which holds nothing but its model."""
    return Vectorizer._in_state(Learned(model.pipeline, model.pipeline, model=model))
