"""Settings made ready for use, and how they are saved."""

import dataclasses
import os
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from termbag.analysis import languages
from termbag.analysis.analyzer import Analyzer
from termbag.analysis.building import ANALYZER_VERSION, build_analyzer, stop_words_of
from termbag.analysis.dictionary import Dictionary
from termbag.base.wording import listing, without_secrets
from termbag.counting.columns import HashedColumns, Vocabulary
from termbag.counting.passes import Counted, learn_terms
from termbag.counting.shard import Shard
from termbag.errors import DataError, SettingError, TermbagWarning
from termbag.settings import Settings, values
from termbag.storage import Saved
from termbag.strings.batches import Batch, Texts
from termbag.strings.interner import first_repeat
from termbag.strings.packed import Strings
from termbag.vectorizing.weighting import refuse_ppmi


def _lines_of(path: str | os.PathLike[str]) -> list[str]:
    from termbag.reading.file_documents import read_lines

    return read_lines(path)


def _with_dictionary_read(settings: Settings) -> Settings:
    """The entries take the place of their file's path, so that they are what is saved."""
    if not isinstance(path := settings.dictionary, str):
        return settings
    from termbag.reading.dictionaries import read_dictionary

    content = read_dictionary(path)
    try:
        categories: Any = values.categories(content)
    except ValueError as error:
        raise DataError(f"The dictionary {without_secrets(path)} must hold {error}.") from None
    return dataclasses.replace(settings, dictionary=categories)


def _warn_of_entries(analyzer: Analyzer) -> None:
    if isinstance(analyzer.dictionary, Dictionary) and (entries := analyzer.dictionary.unreachable):
        advice = "change the analysis settings: symbols keeps emoji"
        if analyzer.token_pattern is not None:
            advice = "change token_pattern, which says what a word is"
        warnings.warn(
            f"These entries of the dictionary fit no word, so they can never match: "
            f"{listing(entries)}. Drop them, or {advice}.",
            TermbagWarning,
            stacklevel=4,
        )


def _stemmer_version(settings: Settings) -> str | None:
    if settings.stem in (None, languages.AUTO):
        return None
    import Stemmer

    return str(Stemmer.version())


def _analyzer(settings: Settings, stop_words: Iterable[str]) -> Analyzer:
    analyzer = build_analyzer(languages.without_awaited(settings), stop_words)
    if settings.hashing:
        return dataclasses.replace(analyzer, map_terms=HashedColumns(settings.hashing).names)
    if settings.dictionary is not None:
        dictionary = Dictionary(values.categories(settings.dictionary), analyzer)
        return dataclasses.replace(analyzer, dictionary=dictionary)
    return analyzer


def _fixed_vocabulary(settings: Settings) -> Vocabulary | None:
    if settings.hashing:
        return Vocabulary(Strings.numerals(np.arange(settings.hashing)))
    if settings.dictionary is not None:
        return Vocabulary(Strings.of(name for name, _ in values.categories(settings.dictionary)))
    if (given := settings.vocabulary) is None:
        return None
    if isinstance(given, str):
        given = _lines_of(given)
        if settings.unit == "word":  # a character n-gram may begin or end with a space
            given = [line.strip() for line in given]
    terms = Strings.of(given)  # type: ignore[arg-type]
    if not len(terms):
        raise SettingError("The vocabulary is empty. Give it at least one term.")
    if (repeat := first_repeat(terms)) is not None:
        raise SettingError(f"The vocabulary has {repeat!r} twice. Keep one.")
    return Vocabulary(terms)


class Pipeline(NamedTuple):
    """Settings made ready for use: the files they name have been read."""

    settings: Settings
    analyzer: Analyzer
    fixed: Vocabulary | None  # the columns, if a setting decides them
    analyzer_version: int  # a loaded model keeps the one that it was fitted with

    @classmethod
    def of(cls, settings: Settings, stop_words: Iterable[str] | None = None) -> Self:
        refuse_ppmi(settings)  # before any text is read
        settings = _with_dictionary_read(settings)
        if stop_words is None:
            stop_file = settings.stop_words_file
            file_entries = [] if stop_file is None else map(str.strip, _lines_of(stop_file))
            stop_words = stop_words_of(languages.without_awaited(settings), file_entries)
        analyzer = _analyzer(settings, stop_words)
        _warn_of_entries(analyzer)
        return cls(settings, analyzer, _fixed_vocabulary(settings), ANALYZER_VERSION)

    @property
    def awaits_language(self) -> bool:
        """Until it is chosen, the analyzer has only the user's own stop words and stems."""
        return self.settings.language == languages.AUTO

    def in_language(self, language: str) -> Self:
        """What a pipeline that awaits its language becomes."""
        settings = languages.in_language(self.settings, language)
        stop_words = stop_words_of(settings, sorted(self.analyzer.stop_words))
        return self._replace(settings=settings, analyzer=_analyzer(settings, stop_words))

    def count_terms(self, batches: Iterable[Batch]) -> Counted:
        """Find the terms of some texts, and count them in each."""
        return Counted(batches, self.analyzer, self.settings.threads)

    def learn(self, batches: Iterable[Batch]) -> Shard:
        """Find the terms of some texts, and keep only their totals."""
        return learn_terms(batches, self.analyzer, self.settings.threads)

    def with_threads(self, threads: int | None) -> Self:
        return self._replace(settings=dataclasses.replace(self.settings, threads=threads))

    def facts(self) -> dict[str, Any]:
        """Everything that decides the terms and weights, and nothing about this machine."""
        settings = dict(vars(self.settings))
        for name in ("threads", "stop_words_file", "vocabulary"):
            del settings[name]
        if not isinstance(settings["stop_words"], str):
            settings["stop_words"] = None
        return {
            "settings": settings,
            "stop_list": sorted(self.analyzer.stop_words),
            "fixed_vocabulary": self.fixed is not None,
            "analyzer_version": self.analyzer_version,
            "stemmer_version": _stemmer_version(self.settings),
        }

    def difference(self, other: "Pipeline") -> str | None:
        """The name of something in which two pipelines differ."""

        def traits(pipeline: Pipeline) -> dict[str, Any]:
            facts = pipeline.facts()
            fixed = pipeline.fixed and pipeline.fixed.terms.to_list()
            formatted = {name: repr(value) for name, value in facts["settings"].items()}
            return {**formatted, "stop_words": facts["stop_list"], "vocabulary": fixed}

        theirs = traits(other)
        return next((name for name, value in traits(self).items() if value != theirs[name]), None)

    @classmethod
    def load(cls, saved: Saved, vocabulary: Vocabulary, threads: int | None) -> Self:
        facts = saved.facts
        analyzer_version = saved.whole_number("analyzer_version")
        if analyzer_version > ANALYZER_VERSION:
            raise saved.too_new(f"analyzer version {analyzer_version}")
        # A setting that the file lacks was added later, and its default is the old behaviour.
        settings = Settings.of({**facts["settings"], "threads": threads})
        saved.require(settings.stop_words_file is settings.vocabulary is None, "settings")
        saved.require(settings.hashing in (None, vocabulary.width), "hashing")
        if settings.dictionary is not None:
            saved.require(not isinstance(settings.dictionary, str), "dictionary")
            names = [name for name, _ in values.categories(settings.dictionary)]
            saved.require(names == vocabulary.terms.to_list(), "dictionary")
        analyzer = _analyzer(settings, Strings.of(facts["stop_list"]).to_list())
        if facts["stemmer_version"] != (installed := _stemmer_version(settings)):
            warnings.warn(
                f"{saved.path} was made with PyStemmer {facts['stemmer_version']} and this is "
                f"{installed}, so a few words may stem differently. Fit it again to be sure.",
                TermbagWarning,
                stacklevel=2,
            )
        fixed = vocabulary if facts["fixed_vocabulary"] else None
        return cls(settings, analyzer, fixed, analyzer_version)

    def unreachable(self, corpus: Shard) -> list[str]:
        """The entries of a fixed vocabulary that did not occur and that no text can give."""
        if self.settings.dictionary is not None:  # its terms are names, and not words
            return []
        unseen = corpus.terms.take(np.flatnonzero(corpus.counts == 0)).to_list()
        produced = self.analyzer.token_lists([Texts.of(unseen)])
        return [entry for entry, terms in zip(unseen, produced, strict=False) if entry not in terms]
