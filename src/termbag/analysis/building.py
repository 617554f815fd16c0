"""From settings to an analyzer."""

import dataclasses
import functools
from collections.abc import Iterable

from termbag.analysis import languages
from termbag.analysis.accents import Unaccented
from termbag.analysis.analyzer import Analyzer, Rewrite
from termbag.analysis.contractions import with_whole_contractions
from termbag.analysis.editing import separator_for
from termbag.analysis.folding import PlainLetters
from termbag.analysis.letters import DropLoneLetters
from termbag.analysis.links import DropLinks
from termbag.analysis.markup import StripMarkup
from termbag.analysis.negation import AfterNegator, languages_with_negators
from termbag.analysis.non_answers import DropNonAnswers
from termbag.analysis.paragraphs import ending_phrases_at_blank_lines
from termbag.analysis.parts import WITHOUT_GRAMS, Parts
from termbag.analysis.rules import Rule
from termbag.analysis.segmenting import segment
from termbag.analysis.term_maps import TermMap, chained
from termbag.settings import Settings
from termbag.strings.batches import Texts

# Raise this whenever some text would give other terms, and keep the old rule for saved files.
ANALYZER_VERSION = 1
_WITH_DOTLESS_I = ("az", "tr")
_CUT_IN_PIECES = ("ja", "ko", "th", "zh")
_WITH_ACCENTED_ENDINGS = ("ca", "cs", "es", "fr", "ga", "hu", "it", "pt")  # which stemmers read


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


def _main_language(settings: Settings) -> str | None:
    return next(iter(languages.codes_in(settings.language)), None)


def _splitter(settings: Settings) -> Analyzer:
    rule = Rule(not settings.keep_case, "marks" if settings.strip_accents else None)
    dotless_i = rule.lowercase and _main_language(settings) in _WITH_DOTLESS_I
    rule = rule._replace(fold="letters" if settings.fold else None, dotless_i=dotless_i)
    pattern = settings.token_pattern if settings.unit == "word" else r"\S+"
    rule = rule._replace(segmented=settings.segment)
    if settings.symbols and pattern is None:
        rule = rule._replace(symbols=_main_language(settings) or "en")
    rewrites = (segment,) if settings.segment else ()
    return Analyzer(rewrites=rewrites, normalizing=rule, token_pattern=pattern)


def _left_whole(entries: list[str], splitter: Analyzer) -> list[str]:
    """The entries that stay one word. A piece of a longer one may well be a content word."""
    pieces = splitter.token_lists([Texts.of(entries)])
    return [entry for entry, words in zip(entries, pieces, strict=True) if len(words) == 1]


def _stop_list(names: str, splitter: Analyzer) -> list[str]:
    entries = []
    for name in names.split(","):
        words = languages.stop_list(name)
        code = languages.language_code(name.strip(" +"))
        if code == "en" and splitter.normalizing.symbols is not None:
            words = with_whole_contractions(words)
        elif code in _CUT_IN_PIECES:
            words = _left_whole(words, splitter)
        entries += words
    return entries


def stop_words_of(settings: Settings, more_entries: Iterable[str]) -> frozenset[str]:
    """The words to drop: those of the `stop_words` setting, and of the other entries."""
    given = settings.stop_words or ()
    splitter = _splitter(settings)
    own_entries = _stop_list(given, splitter) if isinstance(given, str) else given
    entries = (*own_entries, *more_entries)
    return _as_words(entries, splitter) if entries else frozenset()


def _removals(settings: Settings) -> list[Rewrite]:
    """Markup goes first, so that a link is seen with its entities decoded."""
    removals: list[Rewrite] = []
    if settings.strip_markup:
        removals.append(StripMarkup(separator_for(settings)))
    if settings.drop_links:
        removals.append(DropLinks(separator_for(settings)))
    return removals


def _removals_of_debris(settings: Settings) -> list[Rewrite]:
    """What a fuller stop list drops, and cannot tell from a word alone."""
    codes = languages.codes_of_fuller_lists(settings.stop_words)
    counts_our_words = settings.unit == "word" and settings.token_pattern is None
    if not codes or not counts_our_words or settings.dictionary is not None:
        return []
    return [DropNonAnswers(codes), DropLoneLetters()]


def _folding_after_lemmas(analyzer: Analyzer) -> Analyzer:
    """A dictionary knows only real spellings."""
    rule = analyzer.normalizing._replace(fold="forms")
    stem = chained(analyzer.stem, PlainLetters(rule.lowercase))
    return dataclasses.replace(analyzer, normalizing=rule, stem=stem)


def _loosened(analyzer: Analyzer, settings: Settings) -> Analyzer:
    """Accents go after stop words, so that Spanish té is not dropped as te."""
    unaccented = Unaccented(languages.codes_in(settings.language))
    has_grams = _main_language(settings) not in (None, *WITHOUT_GRAMS) and analyzer.ngrams[1] == 1
    if has_grams and _main_language(settings) in _WITH_ACCENTED_ENDINGS:
        # A word typed without its accents may get another stem, and its grams make up for that.
        stem = chained(analyzer.stem, unaccented)
    else:
        stem = chained(unaccented, analyzer.stem)
    return dataclasses.replace(analyzer, stem=stem, parts=Parts(unaccented, has_grams))


def build_analyzer(settings: Settings, stop_words: Iterable[str]) -> Analyzer:
    """`stop_words` is the finished list, from `stop_words_of` or from a saved file."""
    stem = _stemmer(settings)
    negation: tuple[str, ...] = ()
    if settings.negation:
        negation = languages_with_negators(languages.codes_in(settings.language))
    splitter = _splitter(settings)
    stop_words = frozenset(stop_words)
    of_debris = _removals_of_debris(settings) if stop_words else []
    analyzer = dataclasses.replace(
        splitter,
        rewrites=(*_removals(settings), *of_debris, *splitter.rewrites),
        stop_words=stop_words,
        drop_numbers=settings.drop_numbers,
        negation=negation,
        stem=AfterNegator(stem) if stem and negation else stem,
        unit=settings.unit,
        ngrams=settings.ngram_range,
        phrases=settings.phrases,
    )
    if negation and settings.token_pattern is None:  # a pattern may reach across a blank line
        analyzer = ending_phrases_at_blank_lines(analyzer, settings)
    if settings.fold and settings.lemmatize:
        analyzer = _folding_after_lemmas(analyzer)
    return _loosened(analyzer, settings) if settings.loose else analyzer
