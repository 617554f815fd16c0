"""The characters that belong to a word only in some company, as in C++, 3.2.1 and o'clock.

Folding leaves a marker byte for each. This pass goes over the folded text from left to right, and
turns each marker into its character, or into a SPACE or PUNCTUATION. The text keeps its size: a
word that gets shorter is followed by SPACE bytes.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int64s
from termbag.kernels.jit.blocks import BLOCK, PUNCTUATION, SPACE, fold_block
from termbag.kernels.jit.decorators import helper, inline
from termbag.kernels.jit.instructions import copy, trailing_zeros
from termbag.kernels.jit.masks import range_mask
from termbag.kernels.texts import starts_character

# The markers. UTF-8 never uses these bytes.
FIRST_MARKER = 0xF7
FLAG_HALF = 0xF7  # followed by a regional indicator and a SPACE
APOSTROPHE = 0xF8
PLUS = 0xF9
COMMA = 0xFA
HASH = 0xFB
FULL_STOP = 0xFC

# What an apostrophe inside a word does, unless it marks an elision or a possessive.
JOINS = 0
SPLITS = 1
STARTS_SUFFIX = 2  # which is dropped

_LONGEST_KEY = 7  # the bytes of a title or an elided word
_NO_KEY = 0
_INDICATOR_SIZE = 4
_GROUP = 3  # digits between two marks of thousands
_LOWER_CASE = 0x20
_ZERO, _NINE, _A, _S, _V, _Z = b"09asvz"
_APOSTROPHE_BYTE, _PLUS_BYTE, _COMMA_BYTE, _HASH_BYTE, _FULL_STOP_BYTE = b"'+,#."


class SymbolRules(NamedTuple):
    """How a language writes symbols. A key is a lower-case word as a big-endian number."""

    has_markers: bool  # if not, there is nothing to do
    punctuation: int  # PUNCTUATION, or SPACE if nobody asks where phrases end
    thousands: int  # COMMA or FULL_STOP
    apostrophe: int  # JOINS, SPLITS or STARTS_SUFFIX
    sweep: Bytes  # rules for `fold_block` that turn the markers left over into `punctuation`
    elisions: Int64s  # keys of words that lose their vowel to the next word
    titles: Int64s  # keys of words whose full stop ends no phrase


@inline
def _byte(text: Bytes, at: int) -> int:
    """Reading before the text finds a SPACE. One stands after it too."""
    return int(text[at]) if at >= 0 else SPACE


@inline
def _in_word(text: Bytes, at: int) -> bool:
    return _byte(text, at) < FIRST_MARKER


@inline
def _is_digit(text: Bytes, at: int) -> bool:
    return _ZERO <= _byte(text, at) <= _NINE


@inline
def _is_ascii_letter(text: Bytes, at: int) -> bool:
    return _A <= _byte(text, at) | _LOWER_CASE <= _Z


@inline
def _is_letter(text: Bytes, at: int, letter: int) -> bool:
    return _byte(text, at) | _LOWER_CASE == letter


@inline
def _blank(text: Bytes, start: int, stop: int) -> None:
    for at in range(start, stop):
        text[at] = SPACE


@inline
def _key_before(text: Bytes, stop: int) -> int:
    """The key of the word that ends at `stop`, or _NO_KEY if it is too long to have one."""
    key = 0
    for size in range(_LONGEST_KEY + 1):
        if not _in_word(text, stop - 1 - size):
            return key
        key |= (_byte(text, stop - 1 - size) | _LOWER_CASE) << 8 * size
    return _NO_KEY


@inline
def _follows_one_of(text: Bytes, at: int, keys: Int64s) -> bool:
    key = _key_before(text, at)
    matches = 0
    for index in range(len(keys)):
        matches += keys[index] == key
    return matches > 0


@inline
def _follows_initial(text: Bytes, at: int) -> bool:
    """Whether one letter of an alphabet comes before, alone or as the last in U.S."""
    if _is_ascii_letter(text, at - 1):
        before = at - 2
    elif not starts_character(_byte(text, at - 1)) and starts_character(_byte(text, at - 2)):
        before = at - 3  # the letters of Latin, Greek and Cyrillic take two bytes at most
    else:
        return False
    return not _in_word(text, before) or _byte(text, before) == _FULL_STOP_BYTE


@inline
def _settle_apostrophe(text: Bytes, at: int, rules: SymbolRules) -> None:
    if not _in_word(text, at - 1) or not _in_word(text, at + 1) or _is_digit(text, at + 1):
        text[at] = rules.punctuation
    elif _is_letter(text, at + 1, _S) and not _in_word(text, at + 2):
        _blank(text, at, at + 2)
    elif rules.apostrophe == SPLITS or _follows_one_of(text, at, rules.elisions):
        text[at] = SPACE
    elif rules.apostrophe == STARTS_SUFFIX:
        stop = at + 1
        while _in_word(text, stop):
            stop += 1
        _blank(text, at, stop)
    else:
        text[at] = _APOSTROPHE_BYTE


@inline
def _settle_plus(text: Bytes, at: int, rules: SymbolRules) -> None:
    is_pair = _is_ascii_letter(text, at - 1) and text[at + 1] == PLUS
    if is_pair and (_is_digit(text, at + 2) or not _in_word(text, at + 2)):
        text[at] = text[at + 1] = _PLUS_BYTE
    else:
        text[at] = rules.punctuation


@inline
def _settle_hash(text: Bytes, at: int, rules: SymbolRules) -> None:
    follows_lone_letter = _is_ascii_letter(text, at - 1) and not _in_word(text, at - 2)
    is_sharp = follows_lone_letter and not _in_word(text, at + 1)
    text[at] = _HASH_BYTE if is_sharp else rules.punctuation


@inline
def _settle_full_stop(text: Bytes, at: int, rules: SymbolRules) -> None:
    if _follows_initial(text, at):
        has_another = _is_ascii_letter(text, at + 1) and not _in_word(text, at + 2)
        text[at] = _FULL_STOP_BYTE if has_another else SPACE
    elif rules.punctuation == PUNCTUATION and not _follows_one_of(text, at, rules.titles):
        text[at] = PUNCTUATION
    else:
        text[at] = SPACE


@inline
def _is_inside_number(text: Bytes, at: int) -> bool:
    is_mark = text[at] == COMMA or text[at] == FULL_STOP
    return is_mark and _is_digit(text, at - 1) and _is_digit(text, at + 1)


@inline
def _end_of_digits(text: Bytes, at: int) -> int:
    while _is_digit(text, at):
        at += 1
    return at


@inline
def _has_thousands(text: Bytes, start: int, at: int, thousands: int) -> bool:
    """Whether the number at `start`, whose first mark is at `at`, is in groups of three."""
    if at - start > _GROUP or text[start] == _ZERO or text[at] != thousands:
        return False
    while text[at] == thousands and _is_inside_number(text, at):
        if _end_of_digits(text, at + 1) != at + 1 + _GROUP:
            return False
        at += 1 + _GROUP
    return True


@inline
def _settle_number(text: Bytes, at: int, rules: SymbolRules) -> None:
    """Settle every mark of the number whose first is at `at`."""
    start = at
    while _is_digit(text, start - 1):
        start -= 1
    if _is_letter(text, start - 1, _V) and not _in_word(text, start - 2):
        text[start - 1] = SPACE  # v3.2.1 is 3.2.1
    in_thousands = _has_thousands(text, start, at, rules.thousands)
    end = at
    while _is_inside_number(text, at):
        mark = text[at]
        stop = _end_of_digits(text, at + 1)
        in_thousands = in_thousands and mark == rules.thousands
        if not in_thousands:
            if mark == FULL_STOP:
                text[end] = _FULL_STOP_BYTE
            else:  # it is a decimal comma, or else it separates the items of a list
                text[end] = rules.punctuation if rules.thousands == COMMA else _COMMA_BYTE
            end += 1
        copy(text, end, text, at + 1, stop - at - 1)
        end += stop - at - 1
        at = stop
    while _in_word(text, at):  # as in 1,000th
        text[end] = text[at]
        end += 1
        at += 1
    if end < at:  # the gap goes in front, so that whatever follows still touches the number
        copy(text, start + at - end, text, start, end - start)
        _blank(text, start, start + at - end)


@inline
def _settle_flag(text: Bytes, at: int) -> None:
    """Two regional indicators in a row are a flag."""
    text[at] = SPACE
    first_stop = at + 1 + _INDICATOR_SIZE
    if text[first_stop + 1] == FLAG_HALF:
        copy(text, first_stop, text, first_stop + 2, _INDICATOR_SIZE)
        _blank(text, first_stop + _INDICATOR_SIZE, first_stop + _INDICATOR_SIZE + 2)


@inline
def _settle(text: Bytes, at: int, rules: SymbolRules) -> None:
    marker = text[at]
    if _is_inside_number(text, at):
        _settle_number(text, at, rules)
    elif marker == COMMA:
        text[at] = rules.punctuation
    elif marker == FULL_STOP:
        _settle_full_stop(text, at, rules)
    elif marker == APOSTROPHE:
        _settle_apostrophe(text, at, rules)
    elif marker == PLUS:
        _settle_plus(text, at, rules)
    elif marker == HASH:
        _settle_hash(text, at, rules)
    elif marker == FLAG_HALF:
        _settle_flag(text, at)


@inline
def _worth_a_look(text: Bytes, block: int, rules: SymbolRules) -> int:
    """A bit for each marker of a block, less the many that just end a clause or a sentence."""
    plain = range_mask(text, block, COMMA, COMMA + 1)
    if rules.punctuation == SPACE:
        plain |= range_mask(text, block, FULL_STOP, FULL_STOP + 1)
    before_words = range_mask(text, block + 1, 0, FIRST_MARKER)
    return int(range_mask(text, block, FIRST_MARKER, PUNCTUATION) & (before_words | ~plain))


@helper
def settle_symbols(text: Bytes, size: int, rules: SymbolRules) -> None:
    """Leave no marker in `text[:size]`, which ends with a SPACE. Work space must follow it."""
    if not rules.has_markers:
        return
    _blank(text, size, size + BLOCK)
    for block in range(0, size, BLOCK):
        markers = _worth_a_look(text, block, rules)
        while markers:
            _settle(text, block + trailing_zeros(markers), rules)  # unless an earlier one took it
            markers &= markers - 1
    for block in range(0, size, BLOCK):
        fold_block(text, block, text, block, rules.sweep)
