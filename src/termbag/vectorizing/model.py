"""What a fit learns, and how it is saved. Vectorizers, indexes and classifiers each hold one."""

import warnings
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from termbag.base.arrays import Int32s
from termbag.base.wording import listing
from termbag.counting.columns import Vocabulary
from termbag.counting.passes import Counted, count_known
from termbag.counting.prune import columns_of, prune_by
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.errors import DataError, TermbagWarning
from termbag.storage import Saved
from termbag.strings.batches import Batch
from termbag.strings.packed import Strings
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.weighting import Weighting


def _through(shard: Shard, columns: Int32s, vocabulary: Vocabulary) -> Shard:
    known = np.flatnonzero(columns >= 0)
    counts, document_frequencies = np.zeros((2, vocabulary.width), np.int64)
    counts[columns[known]], document_frequencies[columns[known]] = (
        shard.counts[known],
        shard.document_frequencies[known],
    )
    return Shard(vocabulary.terms, counts, document_frequencies, shard.documents, shard.length)


class Model:
    """The terms that are columns, their statistics, and the weighting that follows from them."""

    def __init__(
        self, pipeline: Pipeline, corpus: Shard, vocabulary: Vocabulary | None = None
    ) -> None:
        self.pipeline, self.corpus = pipeline, corpus
        self.vocabulary = vocabulary or pipeline.fixed or Vocabulary(corpus.terms)
        self.weighting = Weighting(pipeline.settings, corpus)

    @classmethod
    def fit(cls, pipeline: Pipeline, shard: Shard) -> tuple[Self, Int32s | None]:
        """Choose the columns. Also give the column of each term of the shard, if any moved."""
        if not shard.documents:
            raise DataError("There are no documents. Check that the input is not empty.")
        if pipeline.fixed is None:
            kept = prune_by(shard, pipeline.settings)
            if kept is None:
                return cls(pipeline, shard), None
            return cls(pipeline, shard.take(kept)), columns_of(kept, len(shard.terms))
        columns = pipeline.fixed.find(shard.terms)
        corpus = _through(shard, columns, pipeline.fixed)
        if not pipeline.settings.hashing and (entries := pipeline.unreachable(corpus)):
            warnings.warn(
                f"These entries of the vocabulary can never match: {listing(entries)}. Spell them "
                "as the analyzer does (termbag tokens shows how), or change the analysis settings.",
                TermbagWarning,
                stacklevel=4,
            )
        return cls(pipeline, corpus), columns

    @classmethod
    def fit_rows(cls, pipeline: Pipeline, batches: Iterable[Batch]) -> tuple[Self, Rows, Shard]:
        """Fit and count in one reading. The shard holds the pruned terms too."""
        counted = Counted(batches, pipeline.analyzer, pipeline.settings.threads)
        model, columns = cls.fit(pipeline, counted.shard)
        return model, counted.rows(columns, model.vocabulary.width), counted.shard

    @classmethod
    def fit_counts(cls, pipeline: Pipeline, terms: Strings, rows: Rows) -> tuple[Self, Rows]:
        """Fit on rows that were counted already, over sorted terms."""
        model, columns = cls.fit(pipeline, rows.shard(terms))
        return model, model.narrowed(rows, columns)

    def narrowed(self, rows: Rows, columns: Int32s | None) -> Rows:
        """Rows over all the terms that `fit` was given, as rows over the ones it chose."""
        return rows if columns is None else rows.moved(columns, self.vocabulary.width)

    def count(self, batches: Iterable[Batch]) -> Rows:
        return count_known(
            batches, self.pipeline.analyzer, self.vocabulary, self.pipeline.settings.threads
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.pipeline, self.corpus)

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The facts and the arrays to save."""
        terms, counts, document_frequencies, documents, length = self.corpus
        facts = {**self.pipeline.facts(), "documents": documents, "length": length}
        return facts, {"terms": terms, "counts": counts, "frequencies": document_frequencies}

    @classmethod
    def load(cls, saved: Saved, threads: int | None) -> Self:
        terms, documents = saved.strings("terms"), saved.whole_number("documents")
        vocabulary = Vocabulary(terms)
        saved.require(len(terms) and not vocabulary.has_repeats(), "terms")
        counts = saved.within("counts", np.int64, len(terms), 0, 1 << 62)
        document_frequencies = saved.within("frequencies", np.int64, len(terms), 0, documents)
        corpus = Shard(terms, counts, document_frequencies, documents, saved.whole_number("length"))
        return cls(Pipeline.load(saved, vocabulary, threads), corpus, vocabulary)
