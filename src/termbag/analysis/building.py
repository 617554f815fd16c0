"""From settings to an analyzer."""

import dataclasses
import functools
from collections.abc import Iterable

from termbag.analysis import languages
from termbag.analysis.analyzer import Analyzer, TermMap
from termbag.analysis.rules import Rule
from termbag.analysis.segmenting import segment
from termbag.settings import Settings
from termbag.strings.batches import Texts

# Raise this whenever some text would give other terms, and keep the old rule for saved files.
ANALYZER_VERSION = 1


def _stemmer(settings: Settings) -> TermMap | None:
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


def _splitter(settings: Settings) -> Analyzer:
    rule = Rule(not settings.keep_case, "marks" if settings.strip_accents else None)
    pattern = settings.token_pattern if settings.unit == "word" else r"\S+"
    rule = rule._replace(segmented=settings.segment)
    rewrites = (segment,) if settings.segment else ()
    return Analyzer(rewrites=rewrites, normalizing=rule, token_pattern=pattern)


def stop_words_of(settings: Settings, more_entries: Iterable[str]) -> frozenset[str]:
    """The words to drop: those of the `stop_words` setting, and of the other entries."""
    given = settings.stop_words or ()
    own_entries = languages.stop_list(given) if isinstance(given, str) else given
    entries = (*own_entries, *more_entries)
    return _as_words(entries, _splitter(settings)) if entries else frozenset()


def build_analyzer(settings: Settings, stop_words: Iterable[str]) -> Analyzer:
    """`stop_words` is the finished list, from `stop_words_of` or from a saved file."""
    return dataclasses.replace(
        _splitter(settings),
        stop_words=frozenset(stop_words),
        drop_numbers=settings.drop_numbers,
        stem=_stemmer(settings),
        unit=settings.unit,
        ngrams=settings.ngram_range,
        phrases=settings.phrases,
    )
