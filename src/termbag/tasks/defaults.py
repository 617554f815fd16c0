"""Each task's own defaults, under the user's settings."""

from collections.abc import Mapping
from typing import Any

from termbag.analysis.languages import language_settings
from termbag.settings import Settings, names_in

_EVERY_TASK = {"strip_markup": True, "fold": True, "symbols": True}
_FOR_OUR_WORDS = ("symbols", "segment")  # a token pattern says for itself what a word is
_FOR_WORDS = ("stop_words", "stem", "drop_numbers", "negation", "phrases", *_FOR_OUR_WORDS)
_LIMITS = ("min_count", "min_df", "max_df", "max_terms")


class _Default(str):
    """A default that can be told, by identity, from the same string given by the user."""


ENGLISH: str = _Default("en")


def task_settings(given: Mapping[str, Any], language: str | None, **defaults: Any) -> Settings:
    """A default gives way to any setting of the user's that it would not suit."""
    language = "en" if language is ENGLISH else language
    defaults = {**_EVERY_TASK, **defaults, "language": language, **language_settings(language)}
    unsuited: list[str] = []
    if given.get("unit", "word") != "word":
        unsuited += _FOR_WORDS
    if given.get("token_pattern") is not None:
        unsuited += _FOR_OUR_WORDS
    if given.get("vocabulary") is not None or given.get("hashing"):
        unsuited += _LIMITS
    if given.get("lemmatize"):
        unsuited.append("stem")
    return Settings.of({name: defaults[name] for name in defaults.keys() - unsuited} | dict(given))


def describe(settings: Settings) -> str:
    """Say which settings were used."""
    shown = {
        "weighting": settings.weighting,
        "stop_words": None,
        "stem": None,
        **settings.changed(),
    }
    parts = [
        _format_setting(name, value)
        for name, value in shown.items()
        if name not in names_in("running")
    ]
    return f"Used {', '.join(parts)}."


def _format_setting(name: str, value: Any) -> str:
    if value is True:
        return name.replace("_", " ")
    if value is None:
        return f"{name}=none"
    if name == "ngrams":
        return "ngrams={}-{}".format(*value)
    if isinstance(value, tuple):
        return f"{name}=({len(value):,} given)"
    return f"{name}={value}"
