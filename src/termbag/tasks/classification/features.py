"""What a classifier sees of a text: a block of its terms, and often one of character n-grams."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Int64s
from termbag.counting.passes import Counted
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.errors import DataError
from termbag.settings import Settings, names_in
from termbag.strings.batches import Batch, Texts
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.weighting import weigh

CHARACTER_NGRAMS = (2, 5)
_MOST_CHARACTER_TERMS = 300_000
_FEWEST_DOCUMENTS = 2  # of a character n-gram
# Character n-grams take about 30 times the memory of the text, and help least where there is much.
_MOST_TEXT_FOR_CHARACTERS = 64_000_000
_SHARED_SETTINGS = (
    *("strip_markup", "drop_links", "keep_case", "strip_accents", "fold"),
    *names_in("weights", "running"),
)


def allows_characters(given: Iterable[str]) -> bool:
    """A setting that picks the terms, such as a stop list, must not be got round by their parts."""
    return set(given) <= {*_SHARED_SETTINGS, "symbols"}


def character_pipeline(words: Pipeline) -> Pipeline:
    shared = {name: getattr(words.settings, name) for name in _SHARED_SETTINGS}
    settings = Settings(unit="char_wb", ngrams=CHARACTER_NGRAMS, min_df=_FEWEST_DOCUMENTS, **shared)
    return Pipeline.of(settings)


def with_max_terms(pipeline: Pipeline, max_terms: int) -> Pipeline:
    return pipeline._replace(settings=dataclasses.replace(pipeline.settings, max_terms=max_terms))


class HeldTexts:
    """Keeps the texts as their words are counted, if their characters are to be counted next."""

    def __init__(self, is_wanted: bool) -> None:
        self.batches: list[Batch] | None = [] if is_wanted else None

    def noting(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        size = 0
        for batch in batches:
            size += batch.size
            if size > _MOST_TEXT_FOR_CHARACTERS or not isinstance(batch, Texts):
                self.batches = None
            if self.batches is not None:
                self.batches.append(batch)
            yield batch


class Counts(NamedTuple):
    """One block of some texts: a model, and their counts of its terms."""

    model: Model
    rows: Rows

    @classmethod
    def fit(cls, pipeline: Pipeline, counted: Counted, labelled: Int64s) -> Self:
        """Of the labelled rows alone."""
        if len(labelled) == counted.shard.documents:
            return cls(*Model.fit_counted(pipeline, counted))
        terms = counted.shard.terms
        rows = counted.rows(None, len(terms)).take(labelled)
        return cls(*Model.fit_counts(pipeline, terms, rows))

    def matrix(self) -> Any:
        """The weights, as float32. Only its values are its own."""
        weights = np.empty(len(self.rows.counts), np.float32)
        threads = self.model.pipeline.settings.threads
        return self.rows.matrix(weigh(self.rows, self.model.weighting.formula, weights, threads))

    def knows_a_term(self) -> NDArray[np.bool_]:
        """Whether each row has a term that the training texts had."""
        frequencies = self.model.corpus.document_frequencies[self.rows.indices]
        known: NDArray[np.bool_] = self.rows.matrix(frequencies).sum(1).A1 > 0
        return known


def character_counts(
    words: Pipeline, batches: list[Batch], labelled: Int64s, room: int
) -> Counts | None:
    """The second block, with no more terms than there is room for. None if it would have none."""
    if room < 1:
        return None
    pipeline = with_max_terms(character_pipeline(words), min(room, _MOST_CHARACTER_TERMS))
    counted = pipeline.count_terms(batches)
    try:
        return Counts.fit(pipeline, counted, labelled)
    except DataError:  # no two texts share an n-gram
        return None


def _without(shard: Shard, rows: Rows) -> Shard:
    part = rows.shard(shard.terms)
    return shard._replace(
        counts=shard.counts - part.counts,
        document_frequencies=shard.document_frequencies - part.document_frequencies,
        documents=shard.documents - part.documents,
        length=shard.length - part.length,
    )


def fit_words(pipeline: Pipeline, shard: Shard, rows: Rows, left_out: Int64s | None) -> Counts:
    """All the rows, over the terms that are chosen and weighed without those left out."""
    if left_out is not None:
        shard = _without(shard, rows.take(left_out))
    model, columns = Model.fit(pipeline, shard)
    return Counts(model, model.narrowed(rows, columns))


def characters_without(characters: Counts, left_out: Int64s) -> Counts:
    """The same rows, which are too large to copy, weighed without those left out."""
    model, rows = characters
    shard = _without(model.corpus, rows.take(left_out))
    shard.document_frequencies[shard.document_frequencies < _FEWEST_DOCUMENTS] = 0
    return Counts(Model(model.pipeline, shard, model.vocabulary), rows)
