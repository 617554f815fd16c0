"""Folding: a text becomes normalized UTF-8 in which whatever lies between words is a marker byte.

What a character becomes is looked up in a table, which has a 16-byte entry for each code point:

    | folded bytes: 12 bytes | facts: 32 bits |
    facts, from the top: | combining class: 16 bits | flags: 12 bits | folded size: 4 bits |

The table has two planes, the second for texts that Python has already normalized. Entries start as
zero and are filled in by Python when a text first needs them.

A character takes one of three paths: ASCII a block at a time, ordinary characters straight from
the table, and the rest with an eye on their neighbours. Throughout, `at` is the next byte to read
in `text`, and `end` is the next to write in `out`.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, UInt32s
from termbag.kernels.jit.blocks import (
    BLOCK,
    RUN,
    SPACE,
    copy_entries,
    fold_block,
    narrow_16_bits,
    narrow_32_bits,
)
from termbag.kernels.jit.decorators import helper, inline
from termbag.kernels.jit.instructions import (
    copy,
    copy_16_bytes,
    load_16_bits,
    load_64_bits,
    trailing_zeros,
)
from termbag.kernels.symbols import FIRST_MARKER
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
MOST_FOLDED_BYTES = 12

# The facts of an entry.
_FOLDED_SIZE = 0xF
KNOWN = 1 << 4
CASED = 1 << 5
CASE_IGNORABLE = 1 << 6
COMPOSABLE = 1 << 7  # may be the first half of a canonical composition
COMPOSES = 1 << 8  # may be the second half
SIGMA = 1 << 9  # folds to another letter at the end of a word
MARK = 1 << 10  # continues a word but starts none
SPACELESS = 1 << 11  # of a script whose words are overlapping pairs
DEFERRED = 1 << 12  # only Python can fold it, as when its folded bytes do not fit
DELETED = 1 << 13
CLASS_SHIFT = 16  # the canonical combining class
_NO_FACTS = 0
_ASCII_FACTS = COMPOSABLE  # all that matters of ASCII to the character after it
_ORDINARY = KNOWN
_UNUSUAL = ~(_FOLDED_SIZE | CASED | CASE_IGNORABLE | COMPOSABLE)

# Why a text could not be folded.
_NO_OBSTACLE = 0
NO_ROOM = -1
UNKNOWN_CHARACTERS = -2
NEEDS_PYTHON = -3

MARGIN = 8 * BLOCK  # the end of the output is work space
_WIDE_NOT_ASCII = ~0x007F007F007F007F  # in four 16-bit characters
FINAL_SIGMA = ord("ς")


class FoldTable(NamedTuple):
    """What each character folds to, under one set of rules."""

    entries: UInt32s
    ascii_rules: Bytes  # the ASCII entries again, as `fold_block` takes them, if it can
    wanted: Bytes  # set to 1 for each entry that was needed and is not known yet


class _Preceding(NamedTuple):
    """The facts of the earlier characters that normalization could combine with the next one."""

    starter: int  # the last character of combining class 0
    latest: int  # the last of any class


class _SpacelessRun(NamedTuple):
    """The spaceless characters in a row at the end of the output."""

    characters: int
    last_start: int  # where the last of them starts in `out`


@inline
def _combining_class(facts: int) -> int:
    return facts >> CLASS_SHIFT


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
    """Fold BLOCK characters as ASCII, and return a mask of those that are not."""
    if width == 2:
        narrow_16_bits(out, end, text, at)
        text = out
        at = end
    elif width == 4:
        narrow_32_bits(out, end, text, at)
        text = out
        at = end
    return int(fold_block(out, end, text, at, rules))


@inline
def _fold_ascii(text: Bytes, at: int, width: int, rules: Bytes, out: Bytes, end: int) -> int:
    """Fold up to the first character that is not ASCII, or until `out` is full. Return how many."""
    shift = width >> 1  # from characters to bytes
    count = min((len(text) - at) >> shift, len(out) - MARGIN - end + 1)
    done = 0
    last_block = max(count - BLOCK, 0)
    while done < count:
        done = min(done, last_block)  # it overlaps the one before, to stop where the text does
        source = text
        start = at + (done << shift)
        if len(text) - start < BLOCK << shift:  # never read past the end of a text
            copy(out, end + done + BLOCK, text, start, len(text) - start)
            source = out
            start = end + done + BLOCK
        not_ascii = _fold_one_block(source, start, width, rules, out, end + done)
        if not_ascii:
            return int(min(count, done + trailing_zeros(not_ascii)))
        done += BLOCK
    return count


@inline
def _fold_wide_runs(
    text: Bytes, at: int, stop: int, entries: UInt32s, out: Bytes, end: int
) -> tuple[int, int, int]:
    """Fold 16-bit characters RUN at a time, while all are ordinary and some are not ASCII.

    Return the new `at` and `end`, and the last character's facts.
    """
    latest = _NO_FACTS
    while at + 2 * RUN <= stop:
        if not (load_64_bits(text, at) | load_64_bits(text, at + 8)) & _WIDE_NOT_ASCII:
            break
        run_end, of_any, of_all = copy_entries(out, end, text, at, entries, _FOLDED_SIZE)
        if of_any & _UNUSUAL != _ORDINARY or not of_all & KNOWN:
            break
        at += 2 * RUN
        end = run_end
        latest = entries[ENTRY * load_16_bits(text, at - 2) + ENTRY - 1]
    return at, end, latest


@inline
def _fold_ordinary(
    text: Bytes, at: int, width: int, entries: UInt32s, out: Bytes, end: int
) -> tuple[int, int, int, bool]:
    """Fold characters that need no context, until the text turns to ASCII or `out` might fill up.

    Return the new `at` and `end`, the last character's facts, and whether ASCII ended it.
    """
    sure_to_fit = (len(out) - MARGIN - end) >> 4  # each character writes a 16-byte entry
    stop = min(len(text), at + sure_to_fit + 1)
    latest = _NO_FACTS
    if width == 2:
        at, end, latest = _fold_wide_runs(text, at, stop, entries, out, end)
    recent_non_ascii = 1  # fades to 0 over some eight ASCII characters in a row
    while at < stop and recent_non_ascii:
        point, following = read_character(text, at, width)
        facts = entries[ENTRY * point + ENTRY - 1]
        if facts & _UNUSUAL != _ORDINARY:
            break
        copy_16_bytes(out, end, entries, ENTRY * point)
        at = following
        end += facts & _FOLDED_SIZE
        latest = facts
        recent_non_ascii = (recent_non_ascii >> 1) | (point & ~0x7F)
    return at, end, latest, recent_non_ascii == 0


@inline
def _needs_python(facts: int, preceding: _Preceding) -> bool:
    """Whether the table is not enough, as when normalization would reorder or compose."""
    is_misordered = 0 < _combining_class(facts) < _combining_class(preceding.latest)
    may_compose = facts & COMPOSES and preceding.starter & COMPOSABLE
    return bool(facts & DEFERRED or is_misordered or may_compose)


@inline
def _followed_by(preceding: _Preceding, facts: int) -> _Preceding:
    starter = preceding.starter if _combining_class(facts) else facts
    return _Preceding(starter, facts)


@inline
def _start_pair(run: _SpacelessRun, out: Bytes, end: int) -> int:
    """Write what goes before a spaceless character, so that ABC becomes AB BC.

    Return the new end, or NO_ROOM.
    """
    if run.characters == 1:  # the first pair is already half written
        return end
    out[end] = SPACE
    if run.characters == 0:
        return end + 1
    size = end - run.last_start
    if end + 1 + size > len(out) - MARGIN:
        return NO_ROOM
    copy(out, end + 1, out, run.last_start, size)
    return end + 1 + size


@helper
def fold_text(text: Bytes, form: int, table: FoldTable, out: Bytes, end: int) -> int:
    """Append the folded text to `out[:end]`. Return the new end, or why that was not possible."""
    width = form & WIDTH
    plane = PLANE if form & NORMALIZED else 0
    entries = table.entries[ENTRY * plane :]
    text_start = end
    limit = len(out) - MARGIN

    at = 0
    in_ascii = width != 2 or not len(text) or load_16_bits(text, 0) < 0x80
    obstacle = _NO_OBSTACLE
    preceding = _Preceding(_NO_FACTS, _NO_FACTS)
    run = _SpacelessRun(0, end)
    while at < len(text):
        if end > limit:
            return NO_ROOM

        if in_ascii and not plane and len(table.ascii_rules):
            count = _fold_ascii(text, at, width, table.ascii_rules, out, end)
            if count:
                preceding = _Preceding(_ASCII_FACTS, _ASCII_FACTS)
            at += count * max(width, 1)
            end += count
            in_ascii = False
            continue

        if not run.characters:
            if width == 2:  # the same call twice, so that the commonest width gets its own loop
                at, end, facts, in_ascii = _fold_ordinary(text, at, 2, entries, out, end)
            else:
                at, end, facts, in_ascii = _fold_ordinary(text, at, width, entries, out, end)
            if facts != _NO_FACTS:
                preceding = _Preceding(facts, facts)
                continue

        # One character that is unknown, or depends on its neighbours.
        start = at
        point, at = read_character(text, at, width)
        point += plane
        facts = _facts(table, point)
        if not facts & KNOWN:
            table.wanted[point] = 1
            obstacle = UNKNOWN_CHARACTERS  # go on, so that one round learns them all
            continue
        if facts & DELETED:
            continue
        if _needs_python(facts, preceding):
            obstacle = obstacle or NEEDS_PYTHON
        preceding = _followed_by(preceding, facts)
        if facts & SIGMA and _ends_word(text, width, start, at, table):
            point = FINAL_SIGMA
            facts = _facts(table, point)
        if facts & MARK:
            if end == text_start or out[end - 1] >= FIRST_MARKER:  # no word to continue
                continue
        elif facts & SPACELESS:
            end = _start_pair(run, out, end)
            if end == NO_ROOM:
                return NO_ROOM
            run = _SpacelessRun(run.characters + 1, end)
        elif run.characters:
            out[end] = SPACE
            end += 1
            run = _SpacelessRun(0, end)
        copy_16_bytes(out, end, table.entries, ENTRY * point)
        end += facts & _FOLDED_SIZE

    if obstacle != _NO_OBSTACLE:
        return obstacle
    return end if end <= limit else NO_ROOM
