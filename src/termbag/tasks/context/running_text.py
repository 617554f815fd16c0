"""The first step of collocations and co-occurrences: words as written, and the stem of each."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from termbag.analysis.negation import Negation
from termbag.analysis.paragraphs import ending_phrases_at_blank_lines
from termbag.base.arrays import Int32s
from termbag.base.state import lazy
from termbag.counting.prune import refuse_no_documents
from termbag.counting.words import WordStream, all_words
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.memory import TextInput
from termbag.errors import SettingError
from termbag.kernels.negation import Negations
from termbag.settings import Settings, names_in
from termbag.strings.batches import Batch
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.tasks.defaults import readable_settings, with_language
from termbag.tasks.surface_forms import as_written, stemmed_on_threads
from termbag.vectorizing.pipeline import Pipeline


def context_settings(
    task: str, given: Mapping[str, Any], unfit: Sequence[str], **defaults: Any
) -> Settings:
    """The task's settings. Those that are `unfit` are off, and refused if they are given."""
    off = {name: False for name in ("negation", "phrases") if name in unfit}
    settings = readable_settings({**off, **given}, **defaults)
    for name in unfit:
        if name in settings.changed():
            raise SettingError(f"{name} does not apply to {task}. Drop it.")
    return settings


class RunningText:
    """A corpus, word by word.

    Attributes:
        words: Its words. Their terms are spelled as in the text.
        stems: The distinct stems of those terms.
        stem_of_term: Each term's id in `stems`.
    """

    def __init__(
        self, texts: TextInput, settings: Settings, where: Where, *, for_phrases: bool = False
    ) -> None:
        self._for_phrases = for_phrases
        unweighted = {name: getattr(Settings, name) for name in names_in("weights")}
        self.pipeline = Pipeline.of(dataclasses.replace(settings, **unweighted))
        self.words, metadata = read_and_count(texts, self._read, where=where)
        refuse_no_documents(metadata.count)
        weights = {name: getattr(settings, name) for name in unweighted}
        self.settings = dataclasses.replace(self.pipeline.settings, **weights)
        self.stems, self.stem_of_term = number_distinct(self.stemmed(self.words.terms))

    def _read(self, batches: Iterable[Batch]) -> WordStream:
        self.pipeline, batches, self.language_doubt = with_language(self.pipeline, batches)
        self.analyzer, self._stem = as_written(self.pipeline.analyzer)
        if self._for_phrases:
            self.analyzer = ending_phrases_at_blank_lines(self.analyzer, self.pipeline.settings)
        return all_words(batches, self.analyzer, self.pipeline.settings.threads)

    @lazy
    def negation(self) -> Negation:
        """It knows no negator if the setting is off."""
        return Negation(self.analyzer.negation, self.analyzer.normalizing)

    @lazy
    def negations(self) -> Negations:
        words, _, term_of_word, stream = self.words
        return self.negation.find(stream, self.negation.kinds_of(words), term_of_word)

    def stemmed(self, terms: Strings) -> Strings:
        """The stem of each term."""
        if self._stem is None or not len(terms):
            return terms
        return stemmed_on_threads(terms, self._stem, self.settings)

    def by_word(self, of_term: Int32s, blank: int) -> Int32s:
        """A number for each word from one for each term. A dropped word, or -1, gives `blank`."""
        numbers = np.append(of_term, np.int32(-1))[self.words.term_of_word]
        return np.where(numbers < 0, np.int32(blank), numbers)
