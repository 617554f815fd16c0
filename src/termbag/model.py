"""What a fit learns, and how it is saved. Vectorizers, indexes and classifiers each hold one."""

import dataclasses
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.building import ANALYZER_VERSION, build_analyzer, lines_of
from termbag.counting.columns import HashedColumns, Vocabulary
from termbag.counting.passes import Counted, count_known
from termbag.counting.prune import columns_of, prune_by
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.errors import DataError, SettingError, TermbagWarning
from termbag.kernels.buffers import Int32s
from termbag.settings import Settings
from termbag.sources.texts import Batch, Texts
from termbag.storage import Saved
from termbag.strings import Strings, first_repeat
from termbag.weighting import Weighting
from termbag.wording import listing


def _stemmer_version(settings: Settings) -> str | None:
    if settings.stem is None:
        return None
    import Stemmer

    return str(Stemmer.version())


def _fixed_vocabulary(settings: Settings) -> Vocabulary | None:
    if settings.hashing:
        return Vocabulary(Strings.numerals(np.arange(settings.hashing)))
    if (given := settings.vocabulary) is None:
        return None
    if isinstance(given, str):
        given = lines_of(given) if settings.unit != "word" else map(str.strip, lines_of(given))
    terms = Strings.of(given)  # type: ignore[arg-type]
    if not len(terms):
        raise SettingError("The vocabulary is empty. Give it at least one term.")
    if (repeat := first_repeat(terms)) is not None:
        raise SettingError(f"The vocabulary has {repeat!r} twice. Keep one.")
    return Vocabulary(terms)


class Recipe(NamedTuple):
    """Settings made ready for use: the files they name have been read."""

    settings: Settings
    analyzer: Analyzer
    fixed: Vocabulary | None
    analyzer_version: int  # a loaded model keeps the one that it was fitted with

    @classmethod
    def of(cls, settings: Settings, stop_words: Iterable[str] | None = None) -> Self:
        analyzer = build_analyzer(settings, stop_words)
        if settings.hashing:
            analyzer = dataclasses.replace(
                analyzer, respell_terms=HashedColumns(settings.hashing).names
            )
        return cls(settings, analyzer, _fixed_vocabulary(settings), ANALYZER_VERSION)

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

    def difference(self, other: "Recipe") -> str | None:
        """The name of something in which two recipes differ."""

        def traits(recipe: Recipe) -> dict[str, Any]:
            facts, fixed = recipe.facts(), recipe.fixed and recipe.fixed.terms.to_list()
            spelled = {name: repr(value) for name, value in facts["settings"].items()}
            return {**spelled, "stop_words": facts["stop_list"], "vocabulary": fixed}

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
        recipe = cls.of(settings, Strings.of(facts["stop_list"]).to_list())
        if facts["stemmer_version"] != (installed := _stemmer_version(settings)):
            warnings.warn(
                f"{saved.path} was made with PyStemmer {facts['stemmer_version']} and this is "
                f"{installed}, so a few words may stem differently. Fit it again to be sure.",
                TermbagWarning,
                stacklevel=2,
            )
        fixed = vocabulary if facts["fixed_vocabulary"] else None
        return recipe._replace(fixed=fixed, analyzer_version=analyzer_version)

    def unreachable(self, corpus: Shard) -> list[str]:
        """The entries of a fixed vocabulary that did not occur and that no text can give."""
        unseen = corpus.terms.take(np.flatnonzero(corpus.counts == 0)).to_list()
        produced = self.analyzer.token_lists([Texts.of(unseen)])
        return [entry for entry, terms in zip(unseen, produced, strict=False) if entry not in terms]


def _through(shard: Shard, columns: Int32s, vocabulary: Vocabulary) -> Shard:
    known = np.flatnonzero(columns >= 0)
    counts, frequencies = np.zeros((2, vocabulary.width), np.int64)
    counts[columns[known]], frequencies[columns[known]] = (
        shard.counts[known],
        shard.frequencies[known],
    )
    return Shard(vocabulary.terms, counts, frequencies, shard.documents, shard.length)


class Model:
    """The terms that are columns, their statistics, and the weighting that follows from them."""

    def __init__(self, recipe: Recipe, corpus: Shard, vocabulary: Vocabulary | None = None) -> None:
        self.recipe, self.corpus = recipe, corpus
        self.vocabulary = vocabulary or recipe.fixed or Vocabulary(corpus.terms)
        self.weighting = Weighting(recipe.settings, corpus)

    @classmethod
    def fit(cls, recipe: Recipe, shard: Shard) -> tuple[Self, Int32s | None]:
        """Choose the columns. Also give the column of each term of the shard, if any moved."""
        if not shard.documents:
            raise DataError("There are no documents. Check that the input is not empty.")
        if recipe.fixed is None:
            kept = prune_by(shard, recipe.settings)
            if kept is None:
                return cls(recipe, shard), None
            return cls(recipe, shard.take(kept)), columns_of(kept, len(shard.terms))
        columns = recipe.fixed.find(shard.terms)
        corpus = _through(shard, columns, recipe.fixed)
        if not recipe.settings.hashing and (entries := recipe.unreachable(corpus)):
            warnings.warn(
                f"These entries of the vocabulary can never match: {listing(entries)}. Spell them "
                "as the analyzer does (termbag tokens shows how), or change the analysis settings.",
                TermbagWarning,
                stacklevel=4,
            )
        return cls(recipe, corpus), columns

    @classmethod
    def fit_rows(cls, recipe: Recipe, batches: Iterable[Batch]) -> tuple[Self, Rows, Shard]:
        """Fit and count in one reading. The shard holds the pruned terms too."""
        counted = Counted(batches, recipe.analyzer, recipe.settings.threads)
        model, columns = cls.fit(recipe, counted.shard)
        return model, counted.rows(columns, model.vocabulary.width), counted.shard

    @classmethod
    def fit_counts(cls, recipe: Recipe, terms: Strings, rows: Rows) -> tuple[Self, Rows]:
        """Fit on rows that were counted already, over sorted terms."""
        model, columns = cls.fit(recipe, rows.shard(terms))
        return model, model.narrowed(rows, columns)

    def narrowed(self, rows: Rows, columns: Int32s | None) -> Rows:
        """Rows over all the terms that `fit` was given, as rows over the ones it chose."""
        return rows if columns is None else rows.moved(columns, self.vocabulary.width)

    def count(self, batches: Iterable[Batch]) -> Rows:
        return count_known(
            batches, self.recipe.analyzer, self.vocabulary, self.recipe.settings.threads
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.recipe, self.corpus)

    def stored(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The facts and the arrays to save."""
        terms, counts, frequencies, documents, length = self.corpus
        facts = {**self.recipe.facts(), "documents": documents, "length": length}
        return facts, {"terms": terms, "counts": counts, "frequencies": frequencies}

    @classmethod
    def load(cls, saved: Saved, threads: int | None) -> Self:
        terms, documents = saved.strings("terms"), saved.whole_number("documents")
        vocabulary = Vocabulary(terms)
        saved.require(len(terms) and not vocabulary.has_repeats(), "terms")
        counts = saved.within("counts", np.int64, len(terms), 0, 1 << 62)
        frequencies = saved.within("frequencies", np.int64, len(terms), 0, documents)
        corpus = Shard(terms, counts, frequencies, documents, saved.whole_number("length"))
        return cls(Recipe.load(saved, vocabulary, threads), corpus, vocabulary)
