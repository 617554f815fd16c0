"""Deleting the lone ASCII letters that are pieces of something: E-Mail, USB-C, z. B. and n/a."""

from termbag.kernels.editing import (
    NOWHERE,
    Edits,
    Text,
    is_alphanumeric,
    is_among,
    is_letter,
    keep,
    next_among,
    note_edit,
    text_at,
    unit_at,
)
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.texts import TextPointers

_SIGNS = tuple(b"-./")
_HYPHEN, _FULL_STOP, _SLASH, _BLANK = b"-./ "
_JOINING_BEFORE = tuple(b"'.")  # don't, U.S
_JOINING_AFTER = tuple(b"'+#")  # l'eau, C++
_LAST_ASCII = 0x7F
_INITIAL = len(" B.")


@inline
def _in_word(text: Text, at: int) -> bool:
    unit = unit_at(text, at)
    return is_alphanumeric(unit) or unit > _LAST_ASCII


@inline
def _begins_word(text: Text, at: int) -> bool:
    """Whether a letter stands here, with nothing joined to it in front."""
    if not is_letter(unit_at(text, at)) or _in_word(text, at - 1):
        return False
    return not (is_among(unit_at(text, at - 1), _JOINING_BEFORE) and _in_word(text, at - 2))


@inline
def _ends_word(text: Text, at: int) -> bool:
    """Whether a letter stands here, with nothing joined to it behind."""
    if not is_letter(unit_at(text, at)) or _in_word(text, at + 1):
        return False
    after = unit_at(text, at + 1)
    return not (is_among(after, _JOINING_AFTER) or (after == _FULL_STOP and _in_word(text, at + 2)))


@inline
def _has_spaced_initial(text: Text, at: int) -> bool:
    is_spaced = unit_at(text, at) == _BLANK and is_letter(unit_at(text, at + 1))
    return is_spaced and unit_at(text, at + 2) == _FULL_STOP and not _in_word(text, at + 3)


@inline
def _pieces_at(text: Text, at: int) -> tuple[int, int]:
    """What is to go around the sign at a position. It is empty if nothing is."""
    sign = unit_at(text, at)
    follows_letter = _begins_word(text, at - 1)
    stop = at + 1
    if sign == _FULL_STOP:
        while follows_letter and _has_spaced_initial(text, stop):
            stop += _INITIAL
    elif _ends_word(text, at + 1):
        stop += 1
    if follows_letter and (stop > at + 1 or (sign == _HYPHEN and _in_word(text, at + 1))):
        return at - 1, stop
    if sign == _HYPHEN and _in_word(text, at - 1):
        return at + 1, stop
    return at, at


@inline
def _drop(text: Text, edits: Edits, end: int) -> int:
    """Append the text without those letters. Return the new end, or NOWHERE if it has none."""
    kept = 0  # the text before this position has been dealt with
    at = next_among(text, 0, _SIGNS)
    while at < text.length:
        start, stop = _pieces_at(text, at)
        if start < stop:
            end = keep(text, kept, max(start, kept), edits, end)
            kept = stop
        at = next_among(text, max(at + 1, kept), _SIGNS)
    return keep(text, kept, text.length, edits, end) if kept else NOWHERE


@kernel
def drop_lone_letters(texts: TextPointers, edits: Edits) -> int:
    """Edit and count the texts that have such letters."""
    count = edits.offsets[0] = 0
    for row in range(len(texts.forms)):
        end = _drop(text_at(texts, row), edits, edits.offsets[count])
        count = note_edit(edits, count, row, end)
    return count
