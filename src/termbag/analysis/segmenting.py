"""Blanks between the words of scripts that are written without them, by ICU's dictionaries."""

import functools
import re

import numpy as np

from termbag.analysis.rules import INVISIBLE, LETTERS_WITH_DICTIONARIES, SCRIPTS_WITH_DICTIONARIES
from termbag.base.arrays import Bytes
from termbag.kernels.scripts import list_holders
from termbag.strings.batches import Texts


@functools.cache
def _script_flags() -> Bytes:
    flags = np.zeros(max(high for _, high in SCRIPTS_WITH_DICTIONARIES) + 1, np.uint8)
    for low, high in SCRIPTS_WITH_DICTIONARIES:
        flags[low : high + 1] = 1
    return flags


@functools.cache
def _runs() -> re.Pattern[str]:
    return re.compile(f"([{LETTERS_WITH_DICTIONARIES}][{LETTERS_WITH_DICTIONARIES}{INVISIBLE}]*)")


@functools.cache
def _invisible() -> re.Pattern[str]:
    return re.compile(f"[{INVISIBLE}]")


def _with_blanks(text: str) -> str:
    """ICU sees only the runs of its scripts, so the words around them stay as they are."""
    from icu4py.breakers import WordBreaker

    pieces = _runs().split(text)
    lines = _invisible().sub("", "\n".join(pieces[1::2]))
    spaced = " ".join(WordBreaker(lines, "und"))
    pieces[1::2] = f" {spaced} ".split("\n")
    return "".join(pieces)


def segment(texts: Texts) -> Texts:
    """The same texts, with a blank around each word of Chinese, Japanese, Thai and the like."""
    rows = np.empty(len(texts), np.int64)
    count = list_holders(texts.pointers, _script_flags(), rows)
    if not count:
        return texts
    rows = rows[:count]
    return texts.replaced(rows, Texts.of(map(_with_blanks, texts.take(rows).to_list())))
