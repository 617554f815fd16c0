"""Ending phrases at blank lines, since a heading has no punctuation to end it."""

import dataclasses

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.editing import edited, room_for_edits, separator_for
from termbag.kernels.paragraphs import mark_blank_lines
from termbag.settings import Settings
from termbag.strings.batches import Texts


def ending_phrases_at_blank_lines(analyzer: Analyzer, settings: Settings) -> Analyzer:
    """It finds the same words, and takes a blank line for punctuation."""
    separator = separator_for(settings)
    if separator.isspace():  # the token pattern takes punctuation for words
        return analyzer

    def mark(texts: Texts) -> Texts:
        edits = room_for_edits(texts, separator)
        return edited(texts, edits, mark_blank_lines(texts.pointers, edits))

    return dataclasses.replace(analyzer, rewrites=(*analyzer.rewrites, mark))
