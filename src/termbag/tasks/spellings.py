"""Showing a fitted model's terms as the texts at hand spell them: straße, and not strasse."""

from collections.abc import Iterable, Iterator

import numpy as np

from termbag.analysis.folding import beyond_ascii
from termbag.counting.merging import RunningTotal
from termbag.counting.rows import Rows
from termbag.strings.batches import Batch
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.tasks.surface_forms import as_written, commonest_forms, stemmed
from termbag.vectorizing.model import Model


class Spellings:
    """Notes how words are spelled in the texts that it counts."""

    def __init__(self, model: Model) -> None:
        analyzer, self._stem = as_written(model.pipeline.analyzer)
        settings = model.pipeline.settings
        if settings.hashing or not (settings.fold or settings.loose):
            self._stem = None
        self._model = model
        self._pipeline = model.pipeline._replace(analyzer=analyzer)
        self._total = RunningTotal(settings.threads)

    def count(self, batches: Iterable[Batch]) -> Rows:
        """As `Model.count`."""
        return self._model.count(self._noting(batches))

    def _noting(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            if self._stem is not None:
                self._total = self._total.plus(self._pipeline.learn([batch]))
            yield batch

    def terms(self) -> Strings:
        """The model's terms. One whose commonest spelling is ASCII stays, even if it is a stem."""
        terms = self._model.corpus.terms
        if self._stem is None:
            return terms
        written = self._total.shard()
        if not len(beyond_ascii(written.terms)):
            return terms
        has_phrases = self._pipeline.settings.ngram_range[1] > 1
        stems, families = number_distinct(stemmed(written.terms, self._stem, has_phrases))
        spellings = written.terms.take(commonest_forms(families, written.counts))
        columns = self._model.vocabulary.find(stems)
        shown = np.intersect1d(beyond_ascii(spellings), np.flatnonzero(columns >= 0))
        return terms.replaced(columns[shown], spellings.take(shown))
