"""Ending phrases at blank lines, since a heading has no punctuation to end it."""

import dataclasses

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.editing import edited, room_for_edits, separator_for
from termbag.kernels.paragraphs import mark_blank_lines
from termbag.settings import Settings
from termbag.strings.batches import Texts


@dataclasses.dataclass(frozen=True)
class MarkBlankLines:
    """Calling one gives the texts with `separator` in the place of each blank line."""

    separator: bytes

    def __call__(self, texts: Texts) -> Texts:
        edits = room_for_edits(texts, self.separator)
        return edited(texts, edits, mark_blank_lines(texts.pointers, edits))


def ending_phrases_at_blank_lines(analyzer: Analyzer, settings: Settings) -> Analyzer:
    """It finds the same words, and takes a blank line for punctuation."""
    separator = separator_for(settings)
    mark = MarkBlankLines(separator)
    takes_punctuation_for_words = separator.isspace()
    if takes_punctuation_for_words or mark in analyzer.rewrites:
        return analyzer
    return dataclasses.replace(analyzer, rewrites=(*analyzer.rewrites, mark))
