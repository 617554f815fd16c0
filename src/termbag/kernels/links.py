"""Taking URLs and e-mail addresses out of texts."""

from termbag.kernels.editing import (
    NOWHERE,
    Edits,
    Text,
    is_alphanumeric,
    is_among,
    is_letter,
    keep,
    look_up,
    next_among,
    note_edit,
    separate,
    spells,
    text_at,
    unit_at,
)
from termbag.kernels.intern import MISSING, HashTable
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.texts import UTF8, TextPointers, read_character, starts_character

_SIGNS = tuple(b"./@")  # every link has one
_WWW = tuple(b"www.")
_AFTER_SCHEME = tuple(b"://")
_MAILTO = tuple(b"mailto:")
_NEVER_IN_URL = tuple(b'<>"`|')
_OPENING = tuple(b"([{")
_CLOSING = tuple(b")]}")
_ENDS_SENTENCE = tuple(b".,;:!?'")
_IN_HOST = tuple(b"-")
_IN_MAILBOX = tuple(b"-_+%")


@inline
def _character_at(text: Text, at: int) -> tuple[int, int]:
    """The code point at a position, or 0 outside the text, and the next position."""
    if text.width == UTF8 and 0 <= at < text.length:
        return read_character(text.data, at, UTF8)
    return unit_at(text, at), at + 1


@inline
def _previous(text: Text, at: int) -> int:
    at -= 1
    while text.width == UTF8 and not starts_character(unit_at(text, at)):
        at -= 1
    return at


@inline
def _is_spaced_letter(point: int) -> bool:
    """A digit, or a letter of a script that would put a blank between a link and the next word."""
    return is_alphanumeric(point) or 0xC0 <= point < 0x0E00 or 0x1E00 <= point < 0x2000


@inline
def _is_in_scheme(unit: int) -> bool:
    return is_alphanumeric(unit) or unit == ord("+")


@inline
def _name_start(text: Text, at: int, earliest: int, signs: tuple[int, ...]) -> int:
    """Go back over letters, these signs, and single dots between them."""
    start = at
    while at > earliest:
        at = _previous(text, at)
        point, after = _character_at(text, at)
        if at >= earliest and (_is_spaced_letter(point) or is_among(point, signs)):
            start = at
        elif point != ord(".") or after != start:
            break
    return start


@helper
def _url_stop(text: Text, at: int) -> int:
    """Where a URL stops. A bracket around it, and the punctuation after it, are not part of it."""
    stop = at
    depth = 0
    while True:
        point, at = _character_at(text, at)
        depth += is_among(point, _OPENING) - is_among(point, _CLOSING)
        is_allowed = ord("!") <= point <= ord("~") or _is_spaced_letter(point)
        if not is_allowed or is_among(point, _NEVER_IN_URL) or depth < 0:
            return stop
        if not is_among(point, _ENDS_SENTENCE):
            stop = at


@helper
def _mail_host_stop(text: Text, at: int) -> int:
    """Where the host after an `@` stops: after a dot and two or more letters. Or NOWHERE."""
    stop = NOWHERE
    label_start = first = at
    is_all_letters = True
    while True:
        point, after = _character_at(text, at)
        if _is_spaced_letter(point) or is_among(point, _IN_HOST):
            is_all_letters &= is_letter(point) or point > ord("~")
        else:
            if label_start > first and is_all_letters and _previous(text, at) > label_start:
                stop = at
            if point != ord(".") or at == label_start:
                return stop
            label_start = after
            is_all_letters = True
        at = after


@helper
def _address(text: Text, at: int, earliest: int) -> tuple[int, int]:
    """The e-mail address around an `@`."""
    start = _name_start(text, at, earliest, _IN_MAILBOX)
    if start == at:
        return at, NOWHERE
    if start - len(_MAILTO) >= earliest and spells(text, start - len(_MAILTO), _MAILTO):
        start -= len(_MAILTO)
    return start, _mail_host_stop(text, at + 1)


@helper
def _url(text: Text, at: int, earliest: int, domains: HashTable, edits: Edits) -> tuple[int, int]:
    """The URL whose first `/` this is: after a scheme, or after a host with a well-known ending."""
    if spells(text, at - 1, _AFTER_SCHEME):
        start = at - 1
        while start > earliest and _is_in_scheme(unit_at(text, start - 1)):
            start -= 1
        return start, _url_stop(text, at) if start < at - 1 else NOWHERE
    ending = at
    while ending > earliest and is_letter(unit_at(text, ending - 1)):
        ending -= 1
    dot = ending - 1
    if unit_at(text, dot) != ord(".") or look_up(domains, text, ending, at, 0, edits) == MISSING:
        return at, NOWHERE
    start = _name_start(text, ending, earliest, _IN_HOST)
    return start, _url_stop(text, at) if start < dot else NOWHERE


@inline
def _www(text: Text, at: int, earliest: int) -> tuple[int, int]:
    """The URL whose `www` stands before this dot."""
    start = at + 1 - len(_WWW)
    if start < earliest or not spells(text, start, _WWW):
        return at, NOWHERE
    if is_alphanumeric(unit_at(text, start - 1)):
        return at, NOWHERE
    point, _ = _character_at(text, at + 1)
    return start, _url_stop(text, at) if _is_spaced_letter(point) else NOWHERE


@inline
def _drop(text: Text, domains: HashTable, edits: Edits, end: int) -> int:
    """Append the text without its links. Return the new end, or NOWHERE if it has none."""
    kept = 0  # the text before this position has been dealt with
    at = next_among(text, 0, _SIGNS)
    while at < text.length:
        sign = unit_at(text, at)
        if sign == ord("."):
            start, stop = _www(text, at, kept)
        elif sign == ord("/"):
            start, stop = _url(text, at, kept, domains, edits)
        else:
            start, stop = _address(text, at, kept)
        if stop != NOWHERE:
            end = separate(edits, keep(text, kept, start, edits, end))
            kept = stop
        at = next_among(text, max(at + 1, kept), _SIGNS)
    return keep(text, kept, text.length, edits, end) if kept else NOWHERE


@kernel
def drop_from_texts(texts: TextPointers, domains: HashTable, edits: Edits) -> int:
    """Edit and count the texts that have links."""
    count = edits.offsets[0] = 0
    for row in range(len(texts.forms)):
        end = _drop(text_at(texts, row), domains, edits, edits.offsets[count])
        count = note_edit(edits, count, row, end)
    return count
