"""JSON Lines that is plainly sound: on each line one object, whose keys are all known.

Every line ends in a newline, which stops any search. A function that takes a position returns the
one after what it read, or DOUBTFUL.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import copy, load_32_bits
from termbag.kernels.parsing import (
    DOUBTFUL,
    NEWLINE,
    QUOTE,
    RETURN,
    SPACE,
    UNWANTED,
    Cells,
    copy_until,
)
from termbag.kernels.texts import encode_character

_TAB, _BACKSLASH, _SLASH, _COLON, _COMMA = b"\t\\/:,"
_OPEN_OBJECT, _CLOSE_OBJECT, _OPEN_LIST, _CLOSE_LIST = b"{}[]"
_PLUS, _MINUS, _POINT, _ZERO, _NINE = b"+-.09"
_A, _B, _E, _F, _N, _R, _T, _U = b"abefnrtu"
_BACKSPACE, _FORM_FEED = b"\b\f"
_NULL, _TRUE, _ALSE = (int.from_bytes(word, "little") for word in (b"null", b"true", b"alse"))
_LOWER_CASE = 0x20
_LONGEST_NUMBER = 400  # Python refuses an integer with thousands of digits
_DEEPEST = 60  # a bit for each open bracket must fit in one integer


class Keys(NamedTuple):
    """The known keys, packed, and the slot of each.

    The first `texts` slots get a string's content. The others get the value as it is written.
    """

    data: Bytes
    offsets: Int64s
    slots: Int64s
    texts: int


@inline
def _skip_spaces(data: Bytes, at: int) -> int:
    while data[at] == SPACE or data[at] == _TAB:
        at += 1
    return at


@inline
def _is_word(data: Bytes, at: int, word: int) -> bool:
    return at + 4 < len(data) and load_32_bits(data, at) == word


@helper
def _code_unit(data: Bytes, at: int) -> int:
    """The value of the six bytes of a Unicode escape, or DOUBTFUL."""
    if data[at] != _BACKSLASH or data[at + 1] != _U:
        return DOUBTFUL
    unit = 0
    for place in range(at + 2, at + 6):
        letter = data[place] | _LOWER_CASE
        if _ZERO <= data[place] <= _NINE:
            unit = 16 * unit + data[place] - _ZERO
        elif _A <= letter <= _F:
            unit = 16 * unit + letter - _A + 10
        else:
            return DOUBTFUL
    return unit


@inline
def _escape(data: Bytes, at: int) -> tuple[int, int]:
    """The code point that an escape stands for, and the position after it."""
    letter = data[at + 1]
    if letter == _N:
        return NEWLINE, at + 2
    if letter in (QUOTE, _BACKSLASH, _SLASH):
        return letter, at + 2
    if letter in (_T, _R):
        return _TAB if letter == _T else RETURN, at + 2
    if letter in (_B, _F):
        return _BACKSPACE if letter == _B else _FORM_FEED, at + 2
    unit = _code_unit(data, at)
    if unit == DOUBTFUL:
        return 0, DOUBTFUL
    if not 0xD800 <= unit < 0xE000:
        return unit, at + 6
    low = _code_unit(data, at + 6)
    if unit >= 0xDC00 or not 0xDC00 <= low < 0xE000:  # a lone surrogate
        return 0, DOUBTFUL
    return 0x10000 + (unit - 0xD800 << 10) + low - 0xDC00, at + 12


@helper
def _copy_string(data: Bytes, at: int, out: Bytes, end: int) -> tuple[int, int]:
    """Append a string's content to `out[:end]`. Return the position after it, and the new end."""
    if data[at] != QUOTE:
        return DOUBTFUL, end
    at += 1
    while at != DOUBTFUL:
        at, end = copy_until(data, at, out, end, QUOTE, _BACKSLASH, SPACE)
        if data[at] == QUOTE:
            return at + 1, end
        if data[at] != _BACKSLASH:
            break
        point, at = _escape(data, at)
        end = encode_character(point, out, end)
    return DOUBTFUL, end


@inline
def _copy_key(data: Bytes, at: int, out: Bytes, end: int) -> tuple[int, int]:
    """As `_copy_string`, and go on to where the key's value starts."""
    at, end = _copy_string(data, at, out, end)
    if at == DOUBTFUL or data[_skip_spaces(data, at)] != _COLON:
        return DOUBTFUL, end
    return _skip_spaces(data, _skip_spaces(data, at) + 1), end


@inline
def _skip_digits(data: Bytes, start: int) -> int:
    at = start
    while _ZERO <= data[at] <= _NINE:
        at += 1
    return at if 0 < at - start < _LONGEST_NUMBER else DOUBTFUL


@inline
def _skip_number(data: Bytes, at: int) -> int:
    at += data[at] == _MINUS
    at = at + 1 if data[at] == _ZERO else _skip_digits(data, at)
    if at != DOUBTFUL and data[at] == _POINT:
        at = _skip_digits(data, at + 1)
    if at != DOUBTFUL and data[at] | _LOWER_CASE == _E:
        has_sign = data[at + 1] == _PLUS or data[at + 1] == _MINUS
        at = _skip_digits(data, at + 1 + has_sign)
    return at


@inline
def _skip_scalar(data: Bytes, at: int, scratch: Bytes) -> int:
    if data[at] == QUOTE:
        return _copy_string(data, at, scratch, 0)[0]
    if _is_word(data, at, _NULL) or _is_word(data, at, _TRUE):
        return at + 4
    if data[at] == _F and _is_word(data, at + 1, _ALSE):
        return at + 5
    return _skip_number(data, at)


@helper
def _skip_value(data: Bytes, at: int, scratch: Bytes) -> int:
    """Check a value of any kind."""
    depth = 0
    objects = 0  # a bit for each open bracket, the innermost lowest: whether it opened an object
    while at != DOUBTFUL and depth < _DEEPEST:
        if data[at] == _OPEN_OBJECT or data[at] == _OPEN_LIST:
            depth += 1
            objects = objects << 1 | (data[at] == _OPEN_OBJECT)
            at = _skip_spaces(data, at + 1)
            is_complete = data[at] == _CLOSE_OBJECT or data[at] == _CLOSE_LIST
        else:
            at = _skip_scalar(data, at, scratch)
            is_complete = True
        while is_complete:
            if at == DOUBTFUL or depth == 0:
                return at
            at = _skip_spaces(data, at)
            if data[at] == _COMMA:
                at = _skip_spaces(data, at + 1)
                is_complete = False
            elif data[at] == (_CLOSE_OBJECT if objects & 1 else _CLOSE_LIST):
                at += 1
                depth -= 1
                objects >>= 1
            else:
                return DOUBTFUL
        if objects & 1:
            at = _copy_key(data, at, scratch, 0)[0]
    return DOUBTFUL


@inline
def _find_key(keys: Keys, name: Bytes, size: int, previous: int) -> int:
    """Which key this is, or DOUBTFUL. Records mostly list their keys in the same order."""
    key = previous
    for _ in range(len(keys.slots)):
        key = key + 1 if key + 1 < len(keys.slots) else 0
        start = keys.offsets[key]
        if keys.offsets[key + 1] - start == size:
            same = 0
            while same < size and keys.data[start + same] == name[same]:
                same += 1
            if same == size:
                return key
    return DOUBTFUL


@inline
def _copy_value(data: Bytes, at: int, is_text: bool, out: Bytes, end: int) -> tuple[int, int]:
    if not is_text:
        stop = _skip_value(data, at, out[end:])
        size = max(stop - at, 0)
        copy(out, end, data, at, size)
        return stop, end + size
    if _is_word(data, at, _NULL):
        return at + 4, end
    return _copy_string(data, at, out, end)


@inline
def _read_record(
    data: Bytes, at: int, keys: Keys, cells: Cells, row: int, end: int
) -> tuple[int, int]:
    """Fill a row of cells. Of a repeated key the last counts, as in Python."""
    if data[at] != _OPEN_OBJECT:
        return DOUBTFUL, end
    at = _skip_spaces(data, at + 1)
    if data[at] == _CLOSE_OBJECT:
        return at + 1, end
    key = -1
    while True:
        at, size = _copy_key(data, at, cells.data[end:], 0)
        key = _find_key(keys, cells.data[end:], size, key)
        if at == DOUBTFUL or key == DOUBTFUL:
            return DOUBTFUL, end
        slot = keys.slots[key]
        if slot == UNWANTED:
            at = _skip_value(data, at, cells.data[end:])
        else:
            at, stop = _copy_value(data, at, slot < keys.texts, cells.data, end)
            cells.starts[row * cells.width + slot] = end
            cells.sizes[row * cells.width + slot] = stop - end
            end = stop
        if at == DOUBTFUL:
            return DOUBTFUL, end
        at = _skip_spaces(data, at)
        if data[at] == _CLOSE_OBJECT:
            return at + 1, end
        if data[at] != _COMMA:
            return DOUBTFUL, end
        at = _skip_spaces(data, at + 1)


@kernel
def parse_json_lines(data: Bytes, keys: Keys, cells: Cells) -> int:
    """Return the number of records, or DOUBTFUL. The cell of a missing key is left alone."""
    rows = at = end = 0
    while at < len(data):
        at = _skip_spaces(data, at)
        if data[at] != NEWLINE:
            at, end = _read_record(data, at, keys, cells, rows, end)
            if at == DOUBTFUL or data[_skip_spaces(data, at)] != NEWLINE:
                return DOUBTFUL
            at = _skip_spaces(data, at)
            rows += 1
        at += 1
    return rows
