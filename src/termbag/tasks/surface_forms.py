"""A Bag for people to read: inflections count as one term, under their commonest surface form."""

import dataclasses

import numpy as np

from termbag.analysis.analyzer import TermMap
from termbag.base.arrays import Int32s
from termbag.counting.prune import columns_of, refuse_no_terms
from termbag.documents.chunks import Wanted
from termbag.documents.counting import read_and_count
from termbag.documents.documents import Documents
from termbag.settings import Settings
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.tables.cells import join_columns
from termbag.tasks.given_bags import refuse_hashing
from termbag.vectorizing.bag import Bag
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline


def _families(terms: Strings, stem: TermMap, has_phrases: bool) -> Int32s:
    """A number for each term, shared by those whose words have the same stems."""
    if not has_phrases:
        return number_distinct(stem(terms)).numbers
    spaced = join_columns([terms, " "])
    stops = np.flatnonzero(spaced.data[: spaced.size] == ord(" "))
    starts = np.append(0, stops + 1)[:-1]
    words, numbers = number_distinct(Strings.spans(spaced.data, starts, stops - starts))
    stems = join_columns([stem(words), " "]).take(numbers)
    return number_distinct(
        Strings(stems.data, stems.offsets[starts.searchsorted(spaced.offsets)])
    ).numbers


class SurfaceCounts:
    """Counts of documents under readable terms, not yet pruned or weighted."""

    def __init__(self, documents: Documents, settings: Settings, wanted: Wanted = ()) -> None:
        refuse_hashing(settings)
        pipeline = Pipeline.of(settings)
        stem = pipeline.analyzer.stem if settings.unit == "word" else None
        if stem is not None:
            pipeline = pipeline._replace(analyzer=dataclasses.replace(pipeline.analyzer, stem=None))
        self._pipeline = pipeline
        counted, self.metadata = read_and_count(documents, pipeline.count_terms, wanted=wanted)
        if counted.shard.documents and pipeline.fixed is None:
            refuse_no_terms(counted.shard)
        self._terms = counted.shard.terms
        columns = None
        if stem is not None and len(self._terms):
            families = _families(self._terms, stem, settings.ngram_range[1] > 1)
            rarest_first = np.argsort(-counted.shard.counts, kind="stable")[::-1]
            commonest_form = np.empty(families.max() + 1, np.int64)
            commonest_form[families[rarest_first]] = rarest_first  # the last write stays
            chosen = np.sort(commonest_form)
            columns = columns_of(chosen, len(families))[commonest_form[families]]
            self._terms = self._terms.take(chosen)
        self._rows = counted.rows(columns, len(self._terms))

    def bag(self, settings: Settings | None = None) -> Bag:
        """`settings` may differ from the first in their limits and weights."""
        pipeline = self._pipeline._replace(settings=settings or self._pipeline.settings)
        model, rows = Model.fit_counts(pipeline, self._terms, self._rows)
        return Bag(BagContents(rows, self.metadata, model.weighting))
