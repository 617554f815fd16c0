"""Which languages some excerpts are in. py3langid tells; when it is unsure, they are English."""

import functools
import re
from collections import Counter
from collections.abc import Iterable
from statistics import median
from typing import Any

from termbag.analysis import languages

_ENGLISH = "en"
_NOT_PROSE = re.compile(r"<[^<>]*>|&#?\w+;|https?://\S+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LAST_LATIN = "\u024f"
# py3langid's codes for languages that are written much like one of ours.
_NEAREST = {"nb": "no", "nn": "no", "bs": "hr", "ms": "id", "yue": "zh", "wuu": "zh"}
_NEAREST |= {"arz": "ar", "ary": "ar"}
_LEAST_FOREIGN_SHARE = 0.1  # of the excerpts; with fewer, the model is not worth loading
_LEAST_CONFIDENCE = 0.5
_LEAST_SURE_SHARE = 0.25  # of the excerpts
# Of the main language's excerpts. One language's stop words are another's nouns (war, die, car),
# so a few stray documents must not bring theirs.
_LEAST_SECOND_SHARE = 0.15
# For short texts, which say little one by one and are judged together.
_FEWEST_POOLED_TEXTS = 5
_MOST_POOLED_WORDS = 3  # in a typical text; longer ones that are unclear may be in no language
_LEAST_POOLED_CONFIDENCE = 0.7
_LEAST_ENGLISH_SHARE = 0.1  # of the words: English prose has four times as many of its stop words


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@functools.cache
def _stop_words(code: str) -> frozenset[str]:
    return frozenset(languages.stop_list(code))


@functools.cache
def _foreign_stop_words() -> list[frozenset[str]]:
    return [_stop_words(code) - _stop_words(_ENGLISH) for code in languages.codes_with_stop_list()]


def _may_be_foreign(excerpt: str) -> bool:
    """Whether anything speaks against English. This spares English text the model's slow load."""
    words = set(_WORD.findall(excerpt.lower()))
    english = len(words & _stop_words(_ENGLISH))
    if 4 * english > len(words):
        return False
    if any(max(word) > _LAST_LATIN for word in words if not word.isascii()) and english < 2:
        return True
    accented = sum(not word.isascii() for word in words)
    foreign = max(len(words & stop_words) for stop_words in _foreign_stop_words())
    return foreign + accented > english + 1


def _likeliest(text: str) -> tuple[str, float]:
    likelihoods: Counter[str] = Counter()
    for code, likelihood in _identifier().rank(text.encode(errors="ignore").decode()):
        likelihoods[_NEAREST.get(code, code)] += likelihood
    return likelihoods.most_common(1)[0]


def _language_of(excerpt: str) -> str | None:
    """The language's code, or None if there is no telling or termbag has nothing for it."""
    code, likelihood = _likeliest(excerpt)
    if likelihood >= _LEAST_CONFIDENCE:
        return code if languages.is_known(code) else None
    has_english = not _stop_words(_ENGLISH).isdisjoint(_WORD.findall(excerpt.lower()))
    return _ENGLISH if has_english and not _may_be_foreign(excerpt) else None


def _prose_of(excerpts: Iterable[str]) -> list[str]:
    return list(filter(_WORD.search, (_NOT_PROSE.sub(" ", excerpt) for excerpt in excerpts)))


def looks_english(excerpts: Iterable[str]) -> bool:
    """Whether enough of the words are English stop words for that to be more than a guess."""
    words = _WORD.findall(" ".join(_prose_of(excerpts)).lower())
    english = sum(map(_stop_words(_ENGLISH).__contains__, words))
    return english >= _LEAST_ENGLISH_SHARE * len(words)


def _language_of_all(prose: list[str]) -> str:
    """The language of excerpts that are too short to tell it one by one."""
    distinct = dict.fromkeys(prose)
    if len(distinct) < _FEWEST_POOLED_TEXTS or looks_english(prose):
        return _ENGLISH
    if median(len(_WORD.findall(excerpt)) for excerpt in prose) > _MOST_POOLED_WORDS:
        return _ENGLISH
    code, likelihood = _likeliest(" ".join(distinct))
    is_sure = likelihood >= _LEAST_POOLED_CONFIDENCE and languages.is_known(code)
    return code if is_sure else _ENGLISH


def identify(excerpts: Iterable[str]) -> str:
    """A value for `language`, such as "de" or "de,en": the main languages, commonest first."""
    prose = _prose_of(excerpts)
    foreign = sum(map(_may_be_foreign, prose))
    if foreign <= _LEAST_FOREIGN_SHARE * len(prose):
        return _language_of_all(prose)
    votes = Counter(filter(None, map(_language_of, prose)))
    if votes.total() < _LEAST_SURE_SHARE * len(prose):
        return _language_of_all(prose)
    ranked = sorted(votes, key=lambda code: (-votes[code], code != _ENGLISH, code))
    least = _LEAST_SECOND_SHARE * votes[ranked[0]]
    return ",".join(code for code in ranked if votes[code] >= least)
