"""What a fit learns, and how it is saved. Vectorizers, indexes and classifiers each hold one."""

import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any, Self, TypeVar

import numpy as np

from termbag.base.arrays import Int32s
from termbag.base.checks import checked, optional, whole
from termbag.base.state import lazy
from termbag.base.wording import listing
from termbag.counting.columns import Vocabulary
from termbag.counting.passes import Counted, count_known
from termbag.counting.prune import columns_of, prune_by, refuse_no_documents
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.errors import TermbagWarning
from termbag.storage import Saved, opened
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.queries import QueryWeighting
from termbag.vectorizing.weighting import FittedWeighting

Restored = TypeVar("Restored")


def _over_vocabulary(shard: Shard, columns: Int32s, vocabulary: Vocabulary) -> Shard:
    known = np.flatnonzero(columns >= 0)
    counts, document_frequencies = np.zeros((2, vocabulary.width), np.int64)
    counts[columns[known]] = shard.counts[known]
    document_frequencies[columns[known]] = shard.document_frequencies[known]
    return Shard(vocabulary.terms, counts, document_frequencies, shard.documents, shard.length)


class Model:
    """The terms that are columns, their statistics, and the weighting that follows from them."""

    def __init__(
        self, pipeline: Pipeline, corpus: Shard, vocabulary: Vocabulary | None = None
    ) -> None:
        self.pipeline = pipeline
        self.corpus = corpus
        self.vocabulary = vocabulary or pipeline.fixed or Vocabulary(corpus.terms)
        self.weighting = FittedWeighting(pipeline.settings, corpus)

    @lazy
    def query_weighting(self) -> QueryWeighting:
        return QueryWeighting(self.pipeline.settings, self.corpus)

    @classmethod
    def fit(cls, pipeline: Pipeline, shard: Shard) -> tuple[Self, Int32s | None]:
        """Choose the columns. Also give the column of each term of the shard, if any moved."""
        refuse_no_documents(shard.documents)
        if pipeline.fixed is None:
            kept = prune_by(shard, pipeline.settings)
            if kept is None:
                return cls(pipeline, shard), None
            return cls(pipeline, shard.take(kept)), columns_of(kept, len(shard.terms))
        columns = pipeline.fixed.find(shard.terms)
        corpus = _over_vocabulary(shard, columns, pipeline.fixed)
        if not pipeline.settings.hashing and (entries := pipeline.unreachable(corpus)):
            warnings.warn(
                f"These entries of the vocabulary can never match: {listing(entries)}. Write them "
                "as the analyzer does (termbag tokens shows how), or change the analysis settings.",
                TermbagWarning,
                stacklevel=4,
            )
        return cls(pipeline, corpus), columns

    @classmethod
    def fit_counted(cls, pipeline: Pipeline, counted: Counted) -> tuple[Self, Rows]:
        """Fit on what `Pipeline.count_terms` found, and give its rows over the chosen terms."""
        model, columns = cls.fit(pipeline, counted.shard)
        return model, counted.rows(columns, model.vocabulary.width)

    @classmethod
    def fit_counts(cls, pipeline: Pipeline, terms: Strings, rows: Rows) -> tuple[Self, Rows]:
        """Fit on rows that were counted already, over sorted terms."""
        model, columns = cls.fit(pipeline, rows.shard(terms))
        return model, model.narrowed(rows, columns)

    @classmethod
    def untaught(cls, pipeline: Pipeline, documents: int) -> Self:
        """The model of documents that gave no term. Only fixed columns exist."""
        terms = Strings.of([]) if pipeline.fixed is None else pipeline.fixed.terms
        zeros = np.zeros(len(terms), np.int64)
        return cls(pipeline, Shard(terms, zeros, zeros, documents, 0))

    def narrowed(self, rows: Rows, columns: Int32s | None) -> Rows:
        """Rows over all the terms that `fit` was given, as rows over the ones it chose."""
        return rows if columns is None else rows.moved(columns, self.vocabulary.width)

    def count(self, batches: Iterable[Batch]) -> Rows:
        """Count the model's own terms in some texts."""
        return count_known(
            batches, self.pipeline.analyzer, self.vocabulary, self.pipeline.settings.threads
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pipeline, self.corpus)

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The facts and the arrays to save."""
        terms, counts, document_frequencies, documents, length, _ = self.corpus
        facts = {**self.pipeline.facts(), "documents": documents, "length": length}
        return facts, {"terms": terms, "counts": counts, "frequencies": document_frequencies}

    @classmethod
    def load(cls, saved: Saved, threads: int | None) -> Self:
        corpus, vocabulary = load_corpus(saved)
        return cls(Pipeline.load(saved, vocabulary, threads), corpus, vocabulary)


def load_corpus(saved: Saved, prefix: str = "") -> tuple[Shard, Vocabulary]:
    """Read and check a model's terms and statistics. A second model's names have a prefix."""
    terms = saved.strings(f"{prefix}terms")
    documents = saved.whole_number("documents")
    vocabulary = Vocabulary(terms)
    saved.require(len(terms) or saved.kind == "index", f"{prefix}terms")
    saved.require(not vocabulary.has_repeats(), f"{prefix}terms")
    counts = saved.within(f"{prefix}counts", np.int64, len(terms), 0, 1 << 62)
    document_frequencies = saved.within(f"{prefix}frequencies", np.int64, len(terms), 0, documents)
    length = saved.whole_number(f"{prefix}length")
    return Shard(terms, counts, document_frequencies, documents, length), vocabulary


def load_file(
    path: str | os.PathLike[str],
    kind: str | None,
    threads: int | None,
    restore: Callable[[Saved, Model], Restored],
) -> Restored:
    """Open a saved file and load its model. `restore` builds the object around it."""
    threads = checked("threads", threads, optional(whole()))
    with opened(path, kind, threads) as saved:
        return restore(saved, Model.load(saved, threads))
