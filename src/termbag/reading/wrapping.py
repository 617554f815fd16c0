"""Telling prose that is wrapped at a margin from a file whose lines are documents."""

import re
import statistics

from termbag.reading.splitting import paragraphs_of

_SENTENCE_END = re.compile(r"[.!?…。！？।؟]\W*$")
_LONGEST_ENDING = 8  # a full stop and the quotes or brackets after it
_WRAP_SAMPLE = 1 << 16  # characters
_WRAP_WIDTHS = range(30, 133)
_RAGGEDNESS = 1 / 8  # how far from the usual width a wrapped line may end
_FEWEST_WRAPPED_LINES = 10


def _ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line[-_LONGEST_ENDING:]) is not None


def is_hard_wrapped(text: str) -> bool:
    """Whether its paragraphs end with a sentence, and their lines at a margin in mid-sentence."""
    inner_lines = []
    last_lines = []
    for paragraph in paragraphs_of(text[:_WRAP_SAMPLE]):
        *inner, last = paragraph.strip().split("\n")
        if inner:
            inner_lines += inner
            last_lines.append(last)
    if len(inner_lines) < _FEWEST_WRAPPED_LINES or len(last_lines) < 2:
        return False
    width = statistics.median_low(map(len, inner_lines))
    at_margin = [line for line in inner_lines if abs(len(line) - width) <= width * _RAGGEDNESS]
    broken = [line for line in at_margin if not _ends_sentence(line)]
    finished = [line for line in last_lines if _ends_sentence(line)]
    return (
        width in _WRAP_WIDTHS
        and len(broken) > len(inner_lines) / 2
        and len(finished) > len(last_lines) / 2
    )
