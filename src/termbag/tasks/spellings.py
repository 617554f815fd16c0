"""Showing a fitted model's terms as the texts at hand spell them: straße, and not strasse."""

from collections.abc import Iterable, Iterator

import numpy as np

from termbag.analysis.folding import beyond_ascii
from termbag.counting.columns import Vocabulary
from termbag.counting.merging import RunningTotal
from termbag.strings.batches import Batch
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.tasks.surface_forms import as_written, commonest_forms, stemmed
from termbag.vectorizing.pipeline import Pipeline


class Spellings:
    """Notes how words are spelled in some texts."""

    def __init__(self, pipeline: Pipeline) -> None:
        analyzer, self._stem = as_written(pipeline.analyzer)
        settings = pipeline.settings
        if settings.hashing or not (settings.fold or settings.loose):
            self._stem = None
        self._pipeline = pipeline._replace(analyzer=analyzer)
        self._total = RunningTotal(settings.threads)

    def noting(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """The same batches, whose words are noted as they go by."""
        for batch in batches:
            if self._stem is not None:
                self._total = self._total.plus(self._pipeline.learn([batch]))
            yield batch

    def of(self, vocabulary: Vocabulary) -> Strings:
        """Its terms. One whose commonest spelling is ASCII stays, even if it is a stem."""
        terms = vocabulary.terms
        if self._stem is None:
            return terms
        written = self._total.shard()
        if not len(beyond_ascii(written.terms)):
            return terms
        has_phrases = self._pipeline.settings.ngram_range[1] > 1
        stems, families = number_distinct(stemmed(written.terms, self._stem, has_phrases))
        spellings = written.terms.take(commonest_forms(families, written.counts))
        columns = vocabulary.find(stems)
        shown = np.intersect1d(beyond_ascii(spellings), np.flatnonzero(columns >= 0))
        return terms.replaced(columns[shown], spellings.take(shown))
