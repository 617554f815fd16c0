"""Each task's own defaults, under the user's settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from termbag.analysis.identifying import looks_english
from termbag.analysis.languages import language_settings, settings_with_language
from termbag.analysis.sampling import Sample
from termbag.base.arrays import Int64s
from termbag.errors import SettingError
from termbag.settings import Settings, names_in
from termbag.strings.batches import Batch
from termbag.vectorizing.choosing import chosen_for
from termbag.vectorizing.pipeline import Pipeline

_EVERY_TASK = {"strip_markup": True, "fold": True, "symbols": True}
_FOR_OUR_WORDS = ("symbols", "segment", "loose")  # a token pattern says for itself what a word is
_FOR_WORDS = ("drop_numbers", "negation", "phrases", *_FOR_OUR_WORDS)
TERM_LIMITS = ("min_count", "min_df", "max_df", "max_terms")
_LONG_DOCUMENT = 1000  # terms


def task_settings(given: Mapping[str, Any], **defaults: Any) -> Settings:
    """A default gives way to any setting of the user's that it would not suit."""
    if given.get("dictionary") is not None:
        raise SettingError(
            "This task works on the words themselves, so drop dictionary. To count its categories, "
            "use a Vectorizer, or the commands matrix and terms."
        )
    defaults = _EVERY_TASK | defaults
    unsuited: list[str] = []
    if given.get("unit", "word") != "word":
        unsuited += _FOR_WORDS
    if given.get("token_pattern") is not None:
        unsuited += _FOR_OUR_WORDS
    if given.get("vocabulary") is not None or given.get("hashing"):
        unsuited += [*TERM_LIMITS, "loose"]
    suited = {name: defaults[name] for name in defaults.keys() - unsuited}
    return settings_with_language(suited | dict(given))


def readable_settings(given: Mapping[str, Any], **defaults: Any) -> Settings:
    """The settings of a task that shows its terms to people."""
    readable = dict.fromkeys(["drop_links", "segment", "drop_numbers", "negation", "phrases"], True)
    return task_settings(given, language="auto", **readable, **defaults)


def with_language(
    pipeline: Pipeline, batches: Iterable[Batch]
) -> tuple[Pipeline, Iterable[Batch], str]:
    """`chosen_for`, and a sentence for the note if English was chosen for want of evidence."""
    chosen, held = chosen_for(pipeline, batches)
    chose_english = pipeline.awaits_language and chosen.settings.language == "en"
    if not chose_english or looks_english(Sample.of(held).excerpts()):
        return chosen, held, ""
    return chosen, held, "The language was unclear, so English is assumed: language=CODE sets it."


def cosine_weighting(lengths: Int64s) -> str:
    """The weighting under which documents of these lengths are compared.

    In a long text the commonest words drown the rest: under `tfidf` any two novels score over 0.9.
    """
    in_long_documents = lengths[lengths >= _LONG_DOCUMENT].sum()
    return "sublinear" if in_long_documents > lengths.sum() / 2 else "tfidf"


def describe(settings: Settings, *, weighted: bool = True) -> str:
    """Say which settings were used. What follows from the language goes without saying."""
    changed = settings.changed()
    shown: dict[str, Any] = {"language": settings.language, "weighting": settings.weighting}
    for name, usual in language_settings(settings.language, settings.loose).items():
        changed.pop(name, None)
        if getattr(settings, name) != usual:
            shown[name] = getattr(settings, name)
    for name in names_in("running"):
        changed.pop(name, None)
    shown |= changed
    if not weighted:
        for name in names_in("weights"):
            shown.pop(name, None)
    values = [_format_setting(name, value) for name, value in shown.items() if value is not True]
    switches = [name.replace("_", " ") for name, value in shown.items() if value is True]
    return f"Used {', '.join(values)}" + (f"; {', '.join(switches)}." if switches else ".")


def _format_setting(name: str, value: Any) -> str:
    if value is None:
        return f"{name}=none"
    if name == "ngrams":
        return "ngrams={}-{}".format(*value)
    if isinstance(value, tuple):
        return f"{name}=({len(value):,} given)"
    return f"{name}={value}"
