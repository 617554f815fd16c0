"""The Vectorizer: texts in, a Bag out."""

import inspect
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, Unpack

import numpy as np

from termbag import storage
from termbag.base.arrays import Int64s
from termbag.base.state import Stateful, lazy
from termbag.counting.merging import RunningTotal
from termbag.counting.passes import all_tokens, learn_terms
from termbag.counting.shard import Shard
from termbag.documents.documents import Documents
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Metadata
from termbag.errors import DataError, NotFittedError, SettingError
from termbag.settings import SettingArguments, Settings
from termbag.tables.columns import Categorical, ListColumn
from termbag.tables.table import Table
from termbag.vectorizing.bag import Bag, term_table
from termbag.vectorizing.minibatches import Minibatch, minibatches
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.weighting import Scheme


class _Learned:
    """What a vectorizer has learned."""

    def __init__(
        self, pipeline: Pipeline, total: RunningTotal | None = None, model: Model | None = None
    ) -> None:
        self.pipeline = pipeline
        self._total = total  # every term seen, the pruned ones too; a saved file lacks it
        self._given_model = model

    @lazy
    def model(self) -> Model:
        """After steps of `partial_fit`, the terms are chosen only when they are first needed."""
        if self._given_model is not None:
            return self._given_model
        if self._total is not None:
            shard = self._total.shard()
            self._total = RunningTotal(self._total.threads, shard)  # the same sum, added up
            return Model.fit(self.pipeline, shard)[0]
        if self.pipeline.fixed is None or Scheme.of(self.pipeline.settings).needs_corpus:
            raise NotFittedError(
                "This Vectorizer has not been fitted. Call fit or fit_transform first."
            )
        zeros = np.zeros(self.pipeline.fixed.width, np.int64)
        return Model(self.pipeline, Shard(self.pipeline.fixed.terms, zeros, zeros, 0, 0))

    def total(self) -> RunningTotal:
        if self._total is not None:
            return self._total
        if self._given_model is not None:
            raise DataError(
                "A loaded vectorizer cannot learn more: a saved file lacks the counts of pruned "
                "terms, so the result would not be exact. Fit again on all the texts."
            )
        return RunningTotal(self.pipeline.settings.threads)

    def plus(self, shard: Shard) -> "_Learned":
        return _Learned(self.pipeline, self.total().plus(shard))


class Vectorizer(Stateful[_Learned]):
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
        super().__init__(_Learned(Pipeline.of(Settings.of(settings))))

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls._in_state(_Learned(model.pipeline, model=model))

    @property
    def pipeline(self) -> Pipeline:
        return self._state.pipeline

    @property
    def settings(self) -> Settings:
        return self.pipeline.settings

    def __repr__(self) -> str:
        return repr(self.settings).replace("Settings", "Vectorizer", 1)

    def fit(self, texts: TextInput) -> Self:
        """Learn the terms and their statistics. Memory grows with the terms, not with the text."""
        return self.fit_shard(self._learn(texts))

    def fit_shard(self, shard: Shard) -> Self:
        self._start_over(shard, Model.fit(self.pipeline, shard)[0])
        return self

    def _start_over(self, shard: Shard, model: Model) -> None:
        self._swap(_Learned(self.pipeline, RunningTotal(self.settings.threads, shard), model))

    def partial_fit(self, texts: TextInput) -> Self:
        """Learn from more texts. Any split of a corpus gives exactly the model of one `fit`."""
        self._state.total()  # a loaded vectorizer is refused before any text is read
        shard = self._learn(texts)
        self._change(lambda learned: learned.plus(shard))
        return self

    def merge(self, *others: "Vectorizer") -> Self:
        """A new vectorizer, as if fitted on the texts of this one and of the others."""
        merged = _Learned(self.pipeline)
        everyone: list[Vectorizer] = [self, *others]
        for each in everyone:
            if difference := self.pipeline.difference(each.pipeline):
                raise SettingError(
                    f"These vectorizers differ in {difference}. Fit them alike to merge them."
                )
            merged = merged.plus(each._state.total().shard())
        return self._in_state(merged)

    def fit_transform(self, texts: TextInput, *, ids: Iterable[Any] | None = None) -> Bag:
        """Learn from the texts and return their Bag, reading them once."""
        metadata = Metadata()
        batches = metadata.note(as_documents(texts, ids).chunks())
        model, rows, shard = Model.fit_rows(self.pipeline, batches)
        bag = Bag(rows, metadata, model.weighting)
        self._start_over(shard, model)
        return bag

    def transform(self, texts: TextInput, *, ids: Iterable[Any] | None = None) -> Bag:
        """The Bag of new texts, over the terms and statistics already learned."""
        model, metadata = self.model, Metadata()
        return Bag(
            model.count(metadata.note(as_documents(texts, ids).chunks())), metadata, model.weighting
        )

    def stream(
        self, texts: TextInput, *, labels: str | Iterable[Any] | None = None
    ) -> Iterator[Bag]:
        """`transform`, as a series of Bags: one for each few megabytes that are read."""
        return _bags(self.model, as_documents(texts, labels=labels))

    def batches(
        self,
        texts: TextInput,
        size: int,
        *,
        labels: str | Iterable[Any] | None = None,
        classes: Sequence[Any] | None = None,
    ) -> Iterator[Minibatch]:
        """`Bag.batches` for texts that do not fit in memory.

        Without `classes`, labelled texts are read an extra time to find them.
        """
        documents = as_documents(texts, labels=labels)
        if classes is None and documents.may_have_labels:
            classes = documents.classes()
        bags = self.stream(documents)
        return minibatches(((bag.matrix, bag.encoded_labels(classes)) for bag in bags), size)

    def write_matrix(
        self, texts: TextInput, path: str | os.PathLike[str], *, long: bool = False
    ) -> None:
        """`transform` straight into a .parquet or .svmlight file, a few megabytes at a time."""
        from termbag.tables import matrices, writers

        documents = as_documents(texts)
        needs_classes = writers.format_of(path, matrices.STREAMED_SUFFIXES) != "parquet"
        classes = documents.classes() if needs_classes and documents.may_have_labels else []
        matrices.write_matrix(
            map(Bag.labelled_matrix, self.stream(documents)), path, long, False, classes
        )

    def tokens(self, texts: TextInput) -> Table:
        """`id, tokens`: the terms that the analyzer finds in each text, before any are pruned."""
        metadata = Metadata()
        batches = metadata.note(as_documents(texts).chunks())
        terms, (ids, offsets) = all_tokens(batches, self.pipeline.analyzer, self.settings.threads)
        return Table({"id": metadata.ids(), "tokens": ListColumn(Categorical(terms, ids), offsets)})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model, whole or not at all. `termbag.load` reads it."""
        storage.save(path, "vectorizer", *self.model.stored())

    @property
    def model(self) -> Model:
        return self._state.model

    @property
    def terms(self) -> list[str]:
        """The name of each column."""
        return self.model.corpus.terms.to_list()

    @property
    def term_counts(self) -> Int64s:
        """How often each term occurred in the fitted texts."""
        return self.model.corpus.counts.copy()

    @property
    def document_frequencies(self) -> Int64s:
        """How many of the fitted texts held each term."""
        return self.model.corpus.document_frequencies.copy()

    @property
    def documents(self) -> int:
        """How many texts were fitted."""
        return self.model.corpus.documents

    def term_table(self) -> Table:
        """`term, count, documents`, commonest first."""
        return term_table(*self.model.corpus[:3])

    def _learn(self, texts: TextInput) -> Shard:
        return learn_terms(
            as_documents(texts).batches(), self.pipeline.analyzer, self.settings.threads
        )


def _bags(model: Model, documents: Documents) -> Iterator[Bag]:
    first = 1
    for chunk in documents.chunks():
        metadata = Metadata(first)
        yield Bag(model.count(metadata.note([chunk])), metadata, model.weighting)
        first += metadata.count
