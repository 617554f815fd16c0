"""Cutting a text into conditions, where `and` or `or` joins two of them."""

import re

from termbag.errors import SettingError

SIGN = "<=|>=|!=|==|=|<|>"
QUOTED = "\"[^\"]+\"|'[^']+'"
_NEXT_COLUMN = rf"\s*(?:{QUOTED})\s*|(?:(?!(?<!\S)(?:and|or)\s).)+?"
# Of several words between two signs the last one joins, so "salt and pepper" stays a value.
_BEFORE_JOINT = re.compile(
    rf"(?P<condition>(?>(?:\s*(?:{QUOTED})\s*|.+?)(?:{SIGN}))"
    rf"(?>\s*(?:{QUOTED})(?=\s|$))?+.*?)"
    rf"\s(?P<word>and|or)\s(?=(?:{_NEXT_COLUMN})(?:{SIGN}))",
    re.DOTALL | re.IGNORECASE,
)


def cut_at_joints(written: str) -> tuple[list[str], bool]:
    """The conditions, and whether `or` joins them."""
    pieces = []
    words = set()
    start = 0
    while found := _BEFORE_JOINT.match(written, start):
        pieces.append(found["condition"].strip())
        words.add(found["word"].lower())
        start = found.end()
    if len(words) > 1:
        raise SettingError(
            f"{written!r} has both 'and' and 'or'. Give the part with 'or' as a condition of its "
            "own, by repeating the flag or in a list: a row must meet each."
        )
    return [*pieces, written[start:].strip()], "or" in words
