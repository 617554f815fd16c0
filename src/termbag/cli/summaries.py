"""The sentences in which commands say what they did."""

from typing import TYPE_CHECKING

from termbag.base.wording import plural
from termbag.settings import Settings

if TYPE_CHECKING:
    from termbag import Vectorizer


def used(settings: Settings) -> str:
    from termbag.tasks.defaults import describe

    return describe(settings)


def wrote(path: str, rows: int, vectorizer: "Vectorizer", noun: str = "document") -> str:
    from termbag.vectorizing.vectorizer import model_of

    terms = model_of(vectorizer).vocabulary.width  # `terms` would make a string of each
    shape = f"{plural(rows, noun)} x {plural(terms, 'term')}"
    return f"Wrote {path}: {shape}, {vectorizer.settings.weighting}."


def unknown(share: float) -> str:
    return f"The model does not know {share:.1%} of the words."
