"""Telling a column of prose from one of dates, names, codes or links."""

import re
from collections.abc import Iterable
from typing import Any

PROSE_SAMPLE_ROWS = 500
_SAMPLE_CHARACTERS = 300
_FEWEST_WORDS = 3
_LEAST_SHARE = 0.25  # of the filled cells: many comments are a word or two
_LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"[\d_/@=]")
# In Thai, Lao, Burmese, Khmer, Japanese and Chinese, a few characters count as a word.
_UNSPACED_WORD = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{4}|[\u3040-\u30ff\u3400-\u9fff]{2}"
)


def is_prose(value: Any) -> bool:
    """A few words, which outnumber the numbers and codes among them."""
    if not isinstance(value, str):
        return False
    pieces = _UNSPACED_WORD.sub(r" \g<0> ", value[:_SAMPLE_CHARACTERS]).split()
    codes = sum(1 for piece in pieces if _CODE.search(piece))
    words = sum(1 for piece in pieces if _LETTER.search(piece) and not _CODE.search(piece))
    return words >= max(_FEWEST_WORDS, codes + 1)


def holds_prose(values: Iterable[Any]) -> bool:
    """Whether these cells of a column are mostly what someone wrote."""
    verdicts = [is_prose(value) for value in values if isinstance(value, str) and value.strip()]
    return any(verdicts) and sum(verdicts) >= _LEAST_SHARE * len(verdicts)
