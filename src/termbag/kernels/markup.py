"""Taking HTML's tags out of texts, and decoding its entities. What only looks like one stays."""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.kernels.editing import (
    LOWER_CASE,
    NOWHERE,
    Edits,
    Text,
    is_alphanumeric,
    is_among,
    is_digit,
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
from termbag.kernels.jit.instructions import copy
from termbag.kernels.texts import LAST_CODE_POINT, TextPointers, encode_character

# The kinds of markup. Each is a bit, so that a number holds a set of them.
INLINE = 1
BLOCK_LEVEL = 2
SCRIPT = 4
STYLE = 8
_COMMENT = 16

FIRST_CONTROL = 0x80  # a reference to one of these 32 means a character of Windows-1252
_REPLACEMENT = 0xFFFD

_OPENERS = tuple(b"<&")
_OPEN_ANGLE = tuple(b"<")
_SPACES = tuple(b" \t\n\r\f")
_QUOTES = tuple(b"\"'")
_NAME_PUNCTUATION = tuple(b"-:_")
_COMMENT_START = tuple(b"<!--")
_COMMENT_END = tuple(b"-->")
_DOCTYPE = tuple(b"<!doctype")
_SCRIPT_END = tuple(b"</script")
_STYLE_END = tuple(b"</style")
_ESCAPED_AMPERSAND = tuple(b"amp;")


class Html(NamedTuple):
    """The names that HTML defines."""

    elements: HashTable
    kinds: Bytes  # of each element
    bare_attributes: HashTable  # those that need no value
    entities: HashTable
    meanings: Bytes  # entity i stands for `meanings[meaning_offsets[i]:meaning_offsets[i + 1]]`
    meaning_offsets: Int64s
    windows_characters: Int32s


@inline
def _after_name(text: Text, at: int) -> int:
    while is_alphanumeric(unit_at(text, at)):
        at += 1
    return at


@inline
def _after_spaces(text: Text, at: int) -> int:
    while is_among(unit_at(text, at), _SPACES):
        at += 1
    return at


@helper
def _after_attributes(text: Text, at: int) -> int:
    """Where a tag stops, or NOWHERE.

    An unquoted `<` ends the search, so at most three pass over any character: one outside quotes,
    and one inside each kind of them.
    """
    quote = 0
    for position in range(at, text.length):
        unit = unit_at(text, position)
        if quote:
            quote = 0 if unit == quote else quote
        elif is_among(unit, _QUOTES):
            quote = unit
        elif unit == ord(">"):
            return position + 1
        elif unit == ord("<"):
            break
    return NOWHERE


@helper
def _is_attribute(text: Text, start: int, html: Html, edits: Edits) -> bool:
    """Tell `<b class=x>` from the `<b and c>` of `a<b and c>d`."""
    if not is_letter(unit_at(text, start)):
        return False
    stop = _after_name(text, start)
    while is_among(unit_at(text, stop), _NAME_PUNCTUATION):
        stop = _after_name(text, stop + 1)
    if unit_at(text, _after_spaces(text, stop)) == ord("="):
        return True
    return look_up(html.bare_attributes, text, start, stop, LOWER_CASE, edits) != MISSING


@inline
def _is_capitalized(text: Text, at: int) -> bool:
    return unit_at(text, at) <= ord("Z") and unit_at(text, at + 1) >= ord("a")


@helper
def _tag(text: Text, at: int, html: Html, edits: Edits) -> tuple[int, int]:
    """Where the tag that begins at a `<` stops, or NOWHERE, and its kind."""
    if spells(text, at, _COMMENT_START):
        return at + len(_COMMENT_START), _COMMENT
    if spells(text, at, _DOCTYPE):
        return _after_attributes(text, at + 1), BLOCK_LEVEL
    closes = unit_at(text, at + 1) == ord("/")
    name_start = at + 1 + closes
    name_stop = _after_name(text, name_start)
    element = look_up(html.elements, text, name_start, name_stop, LOWER_CASE, edits)
    if element == MISSING:
        return NOWHERE, 0
    kind = int(html.kinds[element])
    empty_kind = INLINE if kind == INLINE else BLOCK_LEVEL  # for a tag that no contents follow
    rest = _after_spaces(text, name_stop)
    if unit_at(text, rest) == ord("/") and unit_at(text, rest + 1) == ord(">"):
        return rest + 2, empty_kind
    if unit_at(text, rest) == ord(">"):
        if closes:
            return rest + 1, empty_kind
        is_type = _is_capitalized(text, name_start)  # as in List<Object>
        return NOWHERE if is_type else rest + 1, kind
    if closes or rest == name_stop or not _is_attribute(text, rest, html, edits):
        return NOWHERE, 0
    return _after_attributes(text, rest), kind


@helper
def _after_contents(text: Text, at: int, kind: int) -> int:
    """Where a comment stops, or where the end tag of a script or style begins, or NOWHERE."""
    if kind == _COMMENT:
        for position in range(at, text.length):
            if spells(text, position, _COMMENT_END):
                return position + len(_COMMENT_END)
        return NOWHERE
    at = next_among(text, at, _OPEN_ANGLE)
    while at < text.length:
        if spells(text, at, _SCRIPT_END) if kind == SCRIPT else spells(text, at, _STYLE_END):
            return at
        at = next_among(text, at + 1, _OPEN_ANGLE)
    return NOWHERE


@helper
def _numbered_character(text: Text, at: int, html: Html) -> tuple[int, int]:
    """Where the digits after `&#` stop, or NOWHERE if there are none, and their code point."""
    is_hexadecimal = unit_at(text, at) | LOWER_CASE == ord("x")
    base = 16 if is_hexadecimal else 10
    start = stop = at + is_hexadecimal
    point = 0
    while is_alphanumeric(unit_at(text, stop)):
        unit = unit_at(text, stop)
        digit = unit - ord("0") if is_digit(unit) else (unit | LOWER_CASE) - ord("a") + 10
        if digit >= base:
            break
        point = min(point * base + digit, LAST_CODE_POINT + 1)
        stop += 1
    if 0 <= point - FIRST_CONTROL < len(html.windows_characters):
        point = html.windows_characters[point - FIRST_CONTROL]
    elif not 0 < point <= LAST_CODE_POINT or 0xD800 <= point <= 0xDFFF:
        point = _REPLACEMENT
    return stop if stop > start else NOWHERE, point


@helper
def _decode(text: Text, kept: int, at: int, html: Html, edits: Edits, end: int) -> tuple[int, int]:
    """If an entity begins at this `&`, append the text from `kept` up to it, and its meaning.

    Return where it stops, or NOWHERE, and the new end of the edits.
    """
    start = at + 1
    while spells(text, start, _ESCAPED_AMPERSAND):  # text is often escaped more than once
        start += len(_ESCAPED_AMPERSAND)
    if unit_at(text, start) == ord("#"):
        stop, point = _numbered_character(text, start + 1, html)
        if unit_at(text, stop) == ord(";"):
            return stop + 1, encode_character(point, edits.data, keep(text, kept, at, edits, end))
    stop = _after_name(text, start)
    if unit_at(text, stop) == ord(";"):
        entity = look_up(html.entities, text, start, stop, 0, edits)
        if entity != MISSING:
            end = keep(text, kept, at, edits, end)
            first = html.meaning_offsets[entity]
            size = html.meaning_offsets[entity + 1] - first
            copy(edits.data, end, html.meanings, first, size)
            return stop + 1, end + size
    if start > at + 1:
        return start, keep(text, kept, at + 1, edits, end)
    return NOWHERE, end


@inline
def _strip(text: Text, html: Html, edits: Edits, end: int) -> tuple[int, bool]:
    """Append the text without its markup.

    Return the new end, or NOWHERE if it has no markup, and whether an entity stood for `<`.
    """
    kept = 0  # the text before this position has been dealt with
    unclosed = 0  # kinds whose end is not worth seeking again
    has_escaped_angle = False
    at = next_among(text, 0, _OPENERS)
    while at < text.length:
        if unit_at(text, at) == ord("&"):
            stop, end = _decode(text, kept, at, html, edits, end)
            has_escaped_angle |= stop != NOWHERE and edits.data[end - 1] == ord("<")
        else:
            stop, kind = _tag(text, at, html, edits)
            if stop != NOWHERE and kind >= SCRIPT:
                after = NOWHERE if unclosed & kind else _after_contents(text, stop, kind)
                if after == NOWHERE:
                    unclosed |= kind
                if after != NOWHERE or kind == _COMMENT:
                    stop = after
            if stop != NOWHERE:
                end = keep(text, kept, at, edits, end)
                if kind != INLINE and kind != _COMMENT:
                    end = separate(edits, end)
        if stop != NOWHERE:
            kept = stop
        at = next_among(text, max(at + 1, kept), _OPENERS)
    return keep(text, kept, text.length, edits, end) if kept else NOWHERE, has_escaped_angle


@kernel
def strip_texts(texts: TextPointers, html: Html, edits: Edits, may_hold_tags: Bytes) -> int:
    """Edit and count the texts that have markup. Flag the edits in which `&lt;` was decoded."""
    count = edits.offsets[0] = 0
    for row in range(len(texts.forms)):
        end, has_escaped_angle = _strip(text_at(texts, row), html, edits, edits.offsets[count])
        may_hold_tags[count] = has_escaped_angle
        count = note_edit(edits, count, row, end)
    return count
