"""Folding: a text becomes normalized UTF-8 in which whatever lies between words is a marker byte.

What a character becomes is looked up in a table of 16-byte entries: 12 bytes of spelling, then 32
bits of facts. The table has two planes, the second for texts that Python has already normalized.
Entries start as zero and are filled in by Python when a text first needs them.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, UInt32s
from termbag.kernels.jit.blocks import (
    BLOCK,
    PUNCTUATION,
    SPACE,
    fold_block,
    narrow_16_bits,
    narrow_32_bits,
)
from termbag.kernels.jit.decorators import helper, inline
from termbag.kernels.jit.instructions import copy, copy_16_bytes, trailing_zeros
from termbag.kernels.texts import (
    LAST_CODE_POINT,
    NORMALIZED,
    UTF8,
    WIDTH,
    read_character,
    starts_character,
)

PLANE = LAST_CODE_POINT + 1
ENTRY = 4  # 32-bit words in an entry; the last holds the facts
LONGEST_SPELLING = 12

# The facts of an entry.
LENGTH = 0xF
KNOWN = 1 << 4
CASED = 1 << 5
CASE_IGNORABLE = 1 << 6
COMPOSABLE = 1 << 7  # may be the first half of a canonical composition
COMPOSES = 1 << 8  # may be the second half
SIGMA = 1 << 9  # has another spelling at the end of a word
MARK = 1 << 10  # continues a word but starts none
SPACELESS = 1 << 11  # of a script whose words are overlapping pairs
DEFERRED = 1 << 12  # its spelling does not fit
DELETED = 1 << 13
CLASS_SHIFT = 16  # the canonical combining class
_ORDINARY = KNOWN
_UNUSUAL = ~(LENGTH | CASED | CASE_IGNORABLE | COMPOSABLE)

# Why a text could not be folded.
NO_ROOM = -1
UNKNOWN_CHARACTERS = -2
NEEDS_PYTHON = -3

MARGIN = 8 * BLOCK  # the end of the output is work space
FINAL_SIGMA = ord("ς")


class FoldTable(NamedTuple):
    entries: UInt32s
    ascii_rules: Bytes
    wanted: Bytes  # set to 1 for each entry that was needed and is not known yet


@inline
def _facts(table: FoldTable, point: int) -> int:
    return int(table.entries[ENTRY * point + ENTRY - 1])


@helper
def _ends_word(text: Bytes, width: int, start: int, end: int, table: FoldTable) -> bool:
    """Unicode's Final_Sigma: a cased letter comes before the character, and none after it."""
    facts = CASE_IGNORABLE
    while start > 0 and facts & CASE_IGNORABLE:
        start -= max(width, 1)
        while width == UTF8 and start > 0 and not starts_character(text[start]):
            start -= 1
        facts = _facts(table, read_character(text, start, width)[0])
    if not facts & CASED:
        return False
    facts = CASE_IGNORABLE
    while end < len(text) and facts & CASE_IGNORABLE:
        point, end = read_character(text, end, width)
        facts = _facts(table, point)
    return not facts & CASED


@inline
def _fold_one_block(text: Bytes, at: int, width: int, rules: Bytes, out: Bytes, end: int) -> int:
    if width == 2:
        narrow_16_bits(out, end, text, at)
        text, at = out, end
    elif width == 4:
        narrow_32_bits(out, end, text, at)
        text, at = out, end
    return int(fold_block(out, end, text, at, rules))


@inline
def _fold_ascii(text: Bytes, at: int, width: int, rules: Bytes, out: Bytes, end: int) -> int:
    """Fold up to the first character that is not ASCII, or until `out` is full. Return how many."""
    shift = width >> 1
    count, done = min((len(text) - at) >> shift, len(out) - MARGIN - end + 1), 0
    while done < count:
        source, start = text, at + (done << shift)
        if len(text) - start < BLOCK << shift:  # never read past the end of a text
            copy(out, end + done + BLOCK, text, start, len(text) - start)
            source, start = out, end + done + BLOCK
        others = _fold_one_block(source, start, width, rules, out, end + done)
        if others:
            return int(min(count, done + trailing_zeros(others)))
        done += BLOCK
    return count


@inline
def _fold_ordinary(
    text: Bytes, at: int, width: int, entries: UInt32s, out: Bytes, end: int
) -> tuple[int, int, int, bool]:
    """Fold characters that need no context, until the text turns to ASCII or `out` might fill up.

    Return the new `at` and `end`, the last facts (or 0), and whether it was ASCII that ended it.
    """
    stop = min(len(text), at + ((len(out) - MARGIN - end) >> 4) + 1)
    latest, lately = 0, 1  # `lately` fades to 0 over some eight ASCII characters in a row
    while at < stop and lately:
        point, following = read_character(text, at, width)
        facts = entries[ENTRY * point + ENTRY - 1]
        if facts & _UNUSUAL != _ORDINARY:
            break
        copy_16_bytes(out, end, entries, ENTRY * point)
        at, end, latest = following, end + (facts & LENGTH), facts
        lately = lately >> 1 | point & ~0x7F
    return at, end, latest, lately == 0


@helper
def fold_text(text: Bytes, form: int, table: FoldTable, out: Bytes, end: int) -> int:
    """Append the folded text to `out[:end]`. Return the new end, or why that was not possible."""
    width, plane = form & WIDTH, PLANE if form & NORMALIZED else 0
    entries = table.entries[ENTRY * plane :]
    opening, room = end, len(out) - MARGIN
    at = trouble = 0
    in_ascii = True
    starter = latest = 0  # the facts of the last character of class 0, and of the last of any
    run = cluster = 0  # spaceless characters in a row, and where the last one starts in `out`
    while at < len(text):
        if end > room:
            return NO_ROOM
        if in_ascii and not plane:
            count = _fold_ascii(text, at, width, table.ascii_rules, out, end)
            if count:
                starter = latest = COMPOSABLE
            at, end, in_ascii = at + count * max(width, 1), end + count, False
            continue
        if not run:
            if width == 2:  # the same call twice, so that the commonest width gets its own loop
                at, end, facts, in_ascii = _fold_ordinary(text, at, 2, entries, out, end)
            else:
                at, end, facts, in_ascii = _fold_ordinary(text, at, width, entries, out, end)
            if facts:
                starter = latest = facts
                continue

        start = at
        point, at = read_character(text, at, width)
        point += plane
        facts = _facts(table, point)
        if not facts & KNOWN:
            table.wanted[point] = 1
            trouble = UNKNOWN_CHARACTERS  # go on, so that one round learns them all
            continue
        if facts & DELETED:
            continue
        rank = facts >> CLASS_SHIFT
        misordered = 0 < rank < latest >> CLASS_SHIFT
        if facts & DEFERRED or misordered or (facts & COMPOSES and starter & COMPOSABLE):
            trouble = trouble or NEEDS_PYTHON
        latest = facts
        if not rank:
            starter = facts
        if facts & SIGMA and _ends_word(text, width, start, at, table):
            point = FINAL_SIGMA
            facts = _facts(table, point)
        if facts & MARK:
            if end == opening or out[end - 1] >= PUNCTUATION:
                continue
        elif facts & SPACELESS:
            previous, size = cluster, end - cluster
            if run != 1:
                out[end] = SPACE
                end += 1
            if run > 1:
                if end + size > room:
                    return NO_ROOM
                copy(out, end, out, previous, size)
                end += size
            cluster = end
            run += 1
        elif run:
            out[end] = SPACE
            end += 1
            run = 0
        copy_16_bytes(out, end, table.entries, ENTRY * point)
        end += facts & LENGTH
    return trouble or (end if end <= room else NO_ROOM)
