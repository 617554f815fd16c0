"""Each task's own defaults, under the user's settings."""

from collections.abc import Mapping
from typing import Any

from termbag.analysis.languages import language_settings
from termbag.settings import Settings, names_in

_FOR_WORDS = ("stop_words", "stem", "drop_numbers", "phrases")
_LIMITS = ("min_count", "min_df", "max_df", "max_terms")


def task_settings(given: Mapping[str, Any], language: str | None, **defaults: Any) -> Settings:
    """A default gives way to any setting of the user's that it would not suit."""
    defaults |= language_settings(language)
    unsuited = [
        *(_FOR_WORDS if given.get("unit", "word") != "word" else ()),
        *(_LIMITS if given.get("vocabulary") is not None or given.get("hashing") else ()),
        *(["stem"] if given.get("lemmatize") else ()),
    ]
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
        _spell(name, value) for name, value in shown.items() if name not in names_in("running")
    ]
    return f"Used {', '.join(parts)}."


def _spell(name: str, value: Any) -> str:
    if name == "ngrams":
        value = "{}-{}".format(*value)
    elif isinstance(value, tuple):
        value = f"({len(value):,} given)"
    return (
        name.replace("_", " ") if value is True else f"{name}={'none' if value is None else value}"
    )
