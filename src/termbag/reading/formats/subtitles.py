"""SubRip and WebVTT subtitles. Each caption is a paragraph."""

import html
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from termbag.errors import DataError
from termbag.reading.decoding import unix_lines, whole_text
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_TIME = r"((?:\d+:){1,2}\d+(?:[.,]\d+)?)"
_TIMING = re.compile(rf"^(?: *\d+ *\n)? *{_TIME} *--> *{_TIME}.*", re.MULTILINE)  # and its number
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>\n]*>|\{\\[^{}]*\}")
_INSTANT = 0.1  # seconds: too short to read a caption, or to see a gap between two
_MOST_ROLLING_LINES = 4


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))


def _cues(text: str, is_webvtt: bool) -> Iterator[_Cue]:
    _, *found = _TIMING.split(text)
    for start, end, caption in zip(found[::3], found[1::3], found[2::3], strict=True):
        if is_webvtt:  # after an empty line come comments, and the next cue's name
            caption = caption.partition("\n\n")[0]
        lines = html.unescape(_MARKUP.sub("", caption)).split("\n")
        spaced = [" ".join(line.split()) for line in lines]
        yield _Cue(_seconds(start), _seconds(end), list(filter(None, spaced)))


def _new_text(previous: _Cue, cue: _Cue) -> str:
    """A rolling caption starts with the last lines of the one that it replaces."""
    text = " ".join(cue.lines)
    if abs(cue.start - previous.end) > _INSTANT:
        return text
    last_lines = previous.lines[-_MOST_ROLLING_LINES:]
    for first in range(len(last_lines)):
        kept = " ".join(last_lines[first:])
        if text.startswith(kept + " "):
            return text.removeprefix(kept + " ")
        # A caption that is only a repeat was said twice, unless it just scrolls the lines up.
        if text == kept and (first > 0 or cue.end - cue.start < _INSTANT):
            return ""
    return text


def read_subtitles(source: Source, options: ReadOptions, summary: Summary) -> list[str]:
    text = unix_lines(whole_text(source, options.encoding, summary)).lstrip()
    is_webvtt = text.startswith("WEBVTT")
    cues = list(_cues(text, is_webvtt))
    if text and not cues and not is_webvtt:
        raise DataError(
            f"{source.name} has no time codes, so it is not subtitles. If it is plain text, use "
            "input_format=text."
        )
    pairs = itertools.pairwise([_Cue(0, 0, []), *cues])
    return list(filter(None, itertools.starmap(_new_text, pairs)))
