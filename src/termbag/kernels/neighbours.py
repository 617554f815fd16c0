"""Counting what stands near each word, one word at a time, so that pairs are never listed.

A corpus is one array of symbols: small numbers for words. A negative symbol has the NEW_PHRASE
bit, and nothing is counted across the boundary before it. A last negative symbol ends the array.
One number past the real symbols, the blank, stands for whatever is not to be counted.
"""

from typing import NamedTuple

from termbag.base.arrays import Int32s, Int64s, UInt32s
from termbag.kernels.jit.decorators import helper, inline, kernel
from termbag.kernels.jit.instructions import choose, prefetch
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.sorting import sort

_AHEAD = 16  # positions, for prefetching
_LEFT_OUT = -1


class PositionLists(NamedTuple):
    """Word or phrase i starts at `positions[starts[i]:starts[i] + counts[i]]`, in rising order."""

    positions: Int32s
    starts: Int64s
    counts: Int64s


class Tally(NamedTuple):
    """One thread's counts, all zero between uses but for the blank's, which is the last."""

    counts: Int64s
    seen: UInt32s  # the symbols whose counts are not zero


@inline
def _add(tally: Tally, seen: int, symbol: int) -> int:
    count: int = tally.counts[symbol]
    tally.counts[symbol] = count + 1
    tally.seen[seen] = symbol
    return seen + (count == 0)


@kernel
def count_symbols(
    stream: Stream, symbol_of_word: Int32s, last_text: Int64s, counts: Int64s, holders: Int64s
) -> None:
    """Count each symbol, and the texts that hold it. `last_text` starts as zeros."""
    ids, offsets = stream
    for text in range(1, len(offsets)):
        for at in range(offsets[text - 1], offsets[text]):
            symbol = symbol_of_word[ids[at] & ~NEW_PHRASE]
            counts[symbol] += 1
            holders[symbol] += last_text[symbol] != text
            last_text[symbol] = text


@kernel
def write_symbols(
    stream: Stream, symbol_of_word: Int32s, punctuation: int, symbols: Int32s, counts: Int64s
) -> None:
    """Each text starts with a boundary. So does each phrase, if `punctuation` is NEW_PHRASE."""
    ids, offsets = stream
    for text in range(1, len(offsets)):
        boundary = NEW_PHRASE
        for at in range(offsets[text - 1], offsets[text]):
            symbol = symbol_of_word[ids[at] & ~NEW_PHRASE]
            symbols[at] = symbol | boundary | ids[at] & punctuation
            counts[symbol] += 1
            boundary = 0


@kernel
def write_distinct_symbols(
    stream: Stream, symbol_of_word: Int32s, last_text: Int64s, symbols: Int32s, sizes: Int64s
) -> None:
    """Write each text's symbols once each, without blanks, and note how many it has."""
    ids, offsets = stream
    end = 0
    for text in range(1, len(offsets)):
        start = end
        last_text[len(last_text) - 1] = text
        for at in range(offsets[text - 1], offsets[text]):
            symbol = symbol_of_word[ids[at] & ~NEW_PHRASE]
            symbols[end] = symbol
            end += last_text[symbol] != text
            last_text[symbol] = text
        symbols[start] |= NEW_PHRASE
        sizes[text - 1] = end - start


@kernel
def list_positions(symbols: Int32s, start: int, stop: int, ends: Int64s, positions: Int32s) -> None:
    """Append each position to its symbol's list. The last list, for all later symbols, is a bin."""
    last = len(ends) - 1
    for at in range(start, stop):
        symbol = min(symbols[at] & ~NEW_PHRASE, last)
        end = ends[symbol]
        positions[end] = at
        ends[symbol] = end + (symbol != last)


@kernel
def split_lists(
    symbols: Int32s,
    lists: PositionLists,
    distance: int,
    least: int,
    tally: Tally,
    room: Int32s,
    parts: PositionLists,
) -> int:
    """Split each list by the symbol that is `distance` words on, and return how many parts.

    A part needs `least` positions, and takes some of its list's own cells. `room` holds two numbers
    for each position of a list.
    """
    blank = len(tally.counts) - 1
    found = 0
    for item in range(len(lists.starts)):
        positions = lists.positions[lists.starts[item] :]
        count = lists.counts[item]
        seen = 0
        for index in range(count):
            prefetch(symbols, positions[min(index + _AHEAD, count - 1)] + distance)
            symbol = symbols[positions[index] + distance]
            symbol = choose(symbol < 0, blank, symbol)
            room[2 * index] = positions[index]
            room[2 * index + 1] = symbol
            seen = _add(tally, seen, symbol)
        ends = tally.counts  # from here on, where each part's next position goes
        end = lists.starts[item]
        for index in range(seen):
            symbol = tally.seen[index]
            size = ends[symbol]
            ends[symbol] = _LEFT_OUT
            if size >= least:
                ends[symbol] = end
                parts.starts[found] = end
                parts.counts[found] = size
                found += 1
                end += size
        ends[blank] = _LEFT_OUT
        for index in range(count):
            symbol = room[2 * index + 1]
            if ends[symbol] != _LEFT_OUT:
                parts.positions[ends[symbol]] = room[2 * index]
                ends[symbol] += 1
        for index in range(seen):
            ends[tally.seen[index]] = 0
        ends[blank] = 1
    return found


@helper
def _tally_windows(
    symbols: Int32s, lists: PositionLists, item: int, window: int, tally: Tally
) -> int:
    positions = lists.positions[lists.starts[item] :]
    count = lists.counts[item]
    seen = 0
    for index in range(count):
        ahead = positions[min(index + _AHEAD, count - 1)]
        prefetch(symbols, max(ahead - window, 0))
        prefetch(symbols, min(ahead + window, len(symbols) - 1))
        centre = positions[index]
        at = centre
        while at > centre - window and symbols[at] >= 0:
            at -= 1
            seen = _add(tally, seen, symbols[at] & ~NEW_PHRASE)
        at = centre + 1
        while at <= centre + window and symbols[at] >= 0:
            seen = _add(tally, seen, symbols[at])
            at += 1
    return seen


@kernel
def size_window_rows(
    symbols: Int32s, lists: PositionLists, window: int, tally: Tally, sizes: Int64s
) -> None:
    """How many distinct symbols are within the window of each word."""
    for item in range(len(lists.starts)):
        sizes[item] = _tally_windows(symbols, lists, item, window, tally)
        for index in range(sizes[item]):
            tally.counts[tally.seen[index]] = 0


@kernel
def fill_window_rows(
    symbols: Int32s,
    lists: PositionLists,
    window: int,
    tally: Tally,
    indices: Int32s,
    counts: Int64s,
    totals: Int64s,
) -> None:
    """Write those symbols in order with their counts, row after row, and each row's total."""
    cell = 0
    for item in range(len(lists.starts)):
        seen = _tally_windows(symbols, lists, item, window, tally)
        sort(tally.seen, seen)
        total = 0
        for index in range(seen):
            symbol = tally.seen[index]
            indices[cell] = symbol
            counts[cell] = tally.counts[symbol]
            total += tally.counts[symbol]
            tally.counts[symbol] = 0
            cell += 1
        totals[item] = total
