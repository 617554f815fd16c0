"""From settings to an analyzer."""

import dataclasses
import functools
import os
from collections.abc import Iterable

from termbag.analysis import languages
from termbag.analysis.analyzer import Analyzer, Respell
from termbag.analysis.rules import Rule
from termbag.settings import Settings
from termbag.sources.texts import Texts

# Raise this whenever some text would give other terms, and keep the old rule for saved files.
ANALYZER_VERSION = 1


def lines_of(path: str | os.PathLike[str]) -> list[str]:
    from termbag.sources.reading import Reading, read
    from termbag.sources.request import Summary

    file = read(path, input_format="text")
    chunks = Reading(file.request, True, Summary()).chunks(file.found())  # it may be empty
    return [line for chunk in chunks for line in chunk.batch.to_list()]


def _stemmer(settings: Settings) -> Respell | None:
    if not (settings.stem or settings.lemmatize):
        return None
    from termbag.analysis.stemming import Lemmas, Stems

    if settings.lemmatize:
        return Lemmas(languages.language_code(settings.lemmatize), not settings.keep_case)
    return Stems(languages.stemmer_name(settings.stem or ""))


@functools.lru_cache(maxsize=16)
def _as_words(entries: tuple[str, ...], splitter: Analyzer) -> frozenset[str]:
    """A stop list is split like the text, so that `Don't` drops `don` and `t`."""
    words = splitter.token_lists([Texts.of(entries)])
    return frozenset(entries).union(*words)


def _stop_entries(settings: Settings) -> tuple[str, ...]:
    given = settings.stop_words or ()
    entries = languages.stop_list(given) if isinstance(given, str) else list(given)
    if settings.stop_words_file is not None:
        entries += map(str.strip, lines_of(settings.stop_words_file))
    return tuple(entries)


def build_analyzer(settings: Settings, stop_words: Iterable[str] | None = None) -> Analyzer:
    """`stop_words` is the finished list, for a vectorizer that was saved with it."""
    rule = Rule(not settings.keep_case, "marks" if settings.strip_accents else None)
    pattern = settings.token_pattern if settings.unit == "word" else r"\S+"
    splitter = Analyzer(normalizing=rule, token_pattern=pattern)
    if stop_words is None:
        entries = _stop_entries(settings)
        stop_words = _as_words(entries, splitter) if entries else ()
    return dataclasses.replace(
        splitter,
        stop_words=frozenset(stop_words),
        drop_numbers=settings.drop_numbers,
        stem=_stemmer(settings),
        unit=settings.unit,
        ngrams=settings.ngram_range,
        phrases=settings.phrases,
    )
