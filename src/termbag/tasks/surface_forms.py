"""A Bag for people to read: inflections count as one term, under their commonest surface form."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.folding import PlainLetters
from termbag.analysis.term_maps import TermMap, chained
from termbag.base.arrays import Int32s, Int64s
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.counting.passes import Counted
from termbag.counting.prune import columns_of, refuse_no_terms
from termbag.counting.rows import Rows
from termbag.documents.chunks import Wanted
from termbag.documents.counting import read_and_count
from termbag.documents.documents import Documents
from termbag.settings import Settings
from termbag.strings.batches import Batch
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.tables.cells import join_columns
from termbag.tasks.defaults import with_language
from termbag.tasks.given_bags import refuse_hashing
from termbag.vectorizing.bag import Bag
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline

_STEM_COST = 200  # nanoseconds


def as_written(analyzer: Analyzer) -> tuple[Analyzer, TermMap | None]:
    """An analyzer that gives words as they are spelled, and the step that makes terms of those."""
    if analyzer.unit != "word":
        return analyzer, None
    rule = analyzer.normalizing
    stem = analyzer.stem
    if rule.fold == "letters":
        rule = rule._replace(fold="forms")
        stem = chained(PlainLetters(rule.lowercase), stem)
    return dataclasses.replace(analyzer, normalizing=rule, stem=None, parts=None), stem


def phrases_of(words: Strings, ids: NDArray[Any], offsets: Int64s) -> Strings:
    """Phrase i is the words with `ids[offsets[i]:offsets[i + 1]]`, with blanks between them."""
    spaced = join_columns([words, " "]).take(ids)
    bounds = spaced.offsets[offsets]
    return Strings.spans(spaced.data, bounds[:-1], np.diff(bounds) - 1)  # less the last blank


def stemmed(terms: Strings, stem: TermMap, has_phrases: bool) -> Strings:
    """Each term with the stems of its words."""
    if not has_phrases:
        return stem(terms)
    spaced = join_columns([terms, " "])
    stops = np.flatnonzero(spaced.data[: spaced.size] == ord(" "))
    starts = np.append(0, stops + 1)[:-1]
    words, numbers = number_distinct(Strings.spans(spaced.data, starts, stops - starts))
    return phrases_of(stem(words), numbers, starts.searchsorted(spaced.offsets))


def stemmed_on_threads(terms: Strings, stem: TermMap, settings: Settings) -> Strings:
    shares = share_count(_STEM_COST * len(terms), settings.threads)
    parts = [
        Strings.concatenate([terms.between(*rows)]) for rows in even_ranges(terms.offsets, shares)
    ]
    work = functools.partial(stemmed, stem=stem, has_phrases=settings.ngram_range[1] > 1)
    return Strings.concatenate(in_parallel(work, parts, shares))


def commonest_forms(families: Int32s, counts: Int64s) -> Int64s:
    """The position of each family's commonest member. A tie goes to the first."""
    rarest_first = np.argsort(-counts, kind="stable")[::-1]
    commonest = np.empty(families.max(initial=-1) + 1, np.int64)
    commonest[families[rarest_first]] = rarest_first  # the last write stays
    return commonest


def _count_as_written(
    pipeline: Pipeline, batches: Iterable[Batch]
) -> tuple[Pipeline, TermMap | None, Counted, str]:
    """The pipeline in its language, the map from words to stems, the counts, and any doubt."""
    pipeline, batches, doubt = with_language(pipeline, batches)
    analyzer, stem = as_written(pipeline.analyzer)
    return pipeline, stem, pipeline._replace(analyzer=analyzer).count_terms(batches), doubt


def count_forms(model: Model, batches: Iterable[Batch]) -> Rows:
    """Count new texts as SurfaceCounts did those of a model, whose terms are surface forms."""
    pipeline, stem, counted, _ = _count_as_written(model.pipeline, batches)
    seen = np.flatnonzero(model.corpus.counts)  # a given vocabulary may have other forms too
    forms = Strings.concatenate([model.corpus.terms.take(seen), counted.shard.terms])
    stems = forms if stem is None else stemmed_on_threads(forms, stem, pipeline.settings)
    distinct, families = number_distinct(stems)
    columns = np.full(len(distinct), -1, np.int32)
    columns[families[: len(seen)]] = seen
    return counted.rows(columns[families[len(seen) :]], model.vocabulary.width)


class SurfaceCounts:
    """Counts of documents under readable terms, not yet pruned or weighted."""

    def __init__(self, documents: Documents, settings: Settings, wanted: Wanted = ()) -> None:
        refuse_hashing(settings)
        count = functools.partial(_count_as_written, Pipeline.of(settings))
        found, self.metadata = read_and_count(documents, count, wanted=wanted)
        pipeline, stem, counted, self.language_doubt = found
        self.settings = pipeline.settings  # with the language that was chosen
        self.pipeline = pipeline
        self.analyzer, _ = as_written(pipeline.analyzer)  # which gives words as they are spelled
        self.stem = stem
        self._pipeline = pipeline._replace(analyzer=self.analyzer)
        if counted.shard.documents and pipeline.fixed is None:
            refuse_no_terms(counted.shard)
        self._terms = counted.shard.terms
        columns = None
        if stem is not None and len(self._terms):
            stems = stemmed_on_threads(self._terms, stem, settings)
            families = number_distinct(stems).numbers
            commonest_form = commonest_forms(families, counted.shard.counts)
            chosen = np.sort(commonest_form)
            columns = columns_of(chosen, len(families))[commonest_form[families]]
            self._terms = self._terms.take(chosen)
        self._rows = counted.rows(columns, len(self._terms))

    def bag(self, settings: Settings | None = None) -> Bag:
        """`settings` may differ from the first in their limits and weights."""
        pipeline = self._pipeline._replace(settings=settings or self._pipeline.settings)
        model, rows = Model.fit_counts(pipeline, self._terms, self._rows)
        return Bag(BagContents(rows, self.metadata, model.weighting))
