"""Where each word stands, and from that, its phrases and the words around it.

kernels/neighbours.py gives the layout.
"""

from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Int32s, Int64s
from termbag.base.limits import MOST_COOCCURRENCE_CELLS, MOST_WORDS_IN_CONTEXT
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.counting.rows import Rows
from termbag.errors import DataError
from termbag.kernels import neighbours as kernels
from termbag.kernels.neighbours import PositionLists, Tally
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.kernels.sorting import sorting_room
from termbag.strings.ragged import running_total

_WORD_COST = 4  # nanoseconds
_NEIGHBOURS_AT_ONCE = 1 << 23  # few enough that threads finish together, and a refusal is quick


class Symbols(NamedTuple):
    """A corpus as symbols, and how often each occurs in each thread's stretch of it."""

    ids: Int32s
    stretches: list[tuple[int, int]]
    stretch_counts: Int64s  # a row for each stretch; the last column is the blank's

    @property
    def counts(self) -> Int64s:
        counts: Int64s = self.stretch_counts.sum(axis=0)[:-1]
        return counts


def _room_for_symbols(stream: Stream) -> Int32s:
    words = int(stream.offsets[-1])
    if words > MOST_WORDS_IN_CONTEXT:
        raise DataError(
            f"The texts have {words:,} words, and the limit for words in context is "
            f"{MOST_WORDS_IN_CONTEXT:,}. Give a part of them."
        )
    symbols = np.empty(words + 1, np.int32)
    symbols[-1] = NEW_PHRASE
    return symbols


def symbol_counts(stream: Stream, symbol_of_word: Int32s, blank: int) -> tuple[Int64s, Int64s]:
    """Each symbol's count, and its document frequency."""
    last_text, counts, holders = np.zeros((3, blank + 1), np.int64)
    kernels.count_symbols(stream, symbol_of_word, last_text, counts, holders)
    return counts[:-1], holders[:-1]


def symbols_of(
    stream: Stream, symbol_of_word: Int32s, blank: int, threads: int | None, *, in_phrases: bool
) -> Symbols:
    """A symbol for each word, with boundaries between texts and, `in_phrases`, at punctuation."""
    ids = _room_for_symbols(stream)
    punctuation = NEW_PHRASE if in_phrases else 0
    shares = share_count(_WORD_COST * len(ids), threads)
    bounds = [
        stream.offsets[start : stop + 1] for start, stop in even_ranges(stream.offsets, shares)
    ]

    def write(offsets: Int64s) -> Int64s:
        counts = np.zeros(blank + 1, np.int64)
        kernels.write_symbols(Stream(stream.ids, offsets), symbol_of_word, punctuation, ids, counts)
        return counts

    counts = np.array(in_parallel(write, bounds, shares))
    return Symbols(ids, [(int(offsets[0]), int(offsets[-1])) for offsets in bounds], counts)


def _distinct_symbols_of(stream: Stream, symbol_of_word: Int32s, blank: int) -> tuple[Symbols, int]:
    """Each text's symbols once each, and the most that a text has."""
    ids = _room_for_symbols(stream)
    sizes = np.empty(len(stream.offsets) - 1, np.int64)
    last_text = np.zeros(blank + 1, np.int64)
    kernels.write_distinct_symbols(stream, symbol_of_word, last_text, ids, sizes)
    end = int(sizes.sum())
    ids[end] = NEW_PHRASE
    counts = np.bincount(ids[:end] & ~NEW_PHRASE, minlength=blank + 1)
    return Symbols(ids[: end + 1], [(0, end)], counts[None]), int(sizes.max(initial=0))


def position_lists(symbols: Symbols, wanted: int) -> PositionLists:
    """Where each of the first `wanted` symbols is."""
    counts = symbols.counts[:wanted]
    offsets = running_total(counts)
    shares = len(symbols.stretches)
    bin_spacing = 16  # so that no two threads write to one line of the cache
    positions = np.empty(offsets[-1] + bin_spacing * shares, np.int32)

    def list_stretch(share: int) -> None:
        ends = offsets.copy()
        ends[:-1] += symbols.stretch_counts[:share, :wanted].sum(axis=0)
        ends[-1] += bin_spacing * share
        kernels.list_positions(symbols.ids, *symbols.stretches[share], ends, positions)

    in_parallel(list_stretch, range(shares), shares)
    return PositionLists(positions, offsets[:-1], counts)


def some_lists(lists: PositionLists, items: Int64s | slice) -> PositionLists:
    """Those of some of the words or phrases."""
    return PositionLists(lists.positions, lists.starts[items], lists.counts[items])


def _empty_tally(blank: int) -> Tally:
    counts = np.zeros(blank + 1, np.int64)
    counts[blank] = 1  # so it is never seen for the first time
    return Tally(counts, np.empty(sorting_room(blank + 1), np.uint32))


def split_lists(
    ids: Int32s, blank: int, lists: PositionLists, distance: int, least: int, threads: int | None
) -> PositionLists:
    """Split each list by the symbol `distance` words on, and keep the parts of `least` or more.

    The positions are rearranged where they are, so `lists` is spent.
    """
    running = running_total(lists.counts)

    def split(items: tuple[int, int]) -> tuple[Int64s, Int64s]:
        its_lists = some_lists(lists, slice(*items))
        most_parts = int(its_lists.counts.sum()) // least
        starts, counts = np.empty((2, most_parts), np.int64)
        room = np.empty(2 * its_lists.counts.max(initial=0), np.int32)
        parts = PositionLists(lists.positions, starts, counts)
        found = kernels.split_lists(
            ids, its_lists, distance, least, _empty_tally(blank), room, parts
        )
        return starts[:found], counts[:found]

    shares = share_count(_WORD_COST * int(running[-1]), threads)
    starts, counts = zip(*in_parallel(split, even_ranges(running, shares), shares), strict=True)
    return PositionLists(lists.positions, np.concatenate(starts), np.concatenate(counts))


def _refuse_too_many_cells(cells: int, terms: int) -> None:
    if cells > MOST_COOCCURRENCE_CELLS:
        raise DataError(
            f"These {terms:,} terms give more than {MOST_COOCCURRENCE_CELLS:,} co-occurrences, "
            "which is the limit. Keep fewer with max_terms=10000 or min_count=N, or use a "
            "narrower window."
        )


def window_rows(symbols: Symbols, window: int, threads: int | None) -> Rows:
    """A row for each symbol: how often each is within `window` places of it.

    The rows are counted twice, first for their sizes, so that only the result needs memory.
    """
    width = len(symbols.counts)
    lists = position_lists(symbols, width)
    running = running_total(lists.counts)
    neighbours = 2 * window * int(running[-1])
    shares = share_count(neighbours, threads)
    jobs = even_ranges(running, min(max(shares, neighbours // _NEIGHBOURS_AT_ONCE), 64 * shares))
    sizes = np.zeros(width, np.int64)

    def measure(rows: tuple[int, int]) -> None:
        its_lists = some_lists(lists, slice(*rows))
        kernels.size_window_rows(
            symbols.ids, its_lists, window, _empty_tally(width), sizes[rows[0] :]
        )
        _refuse_too_many_cells(int(sizes.sum()), width)

    in_parallel(measure, jobs, shares)
    indptr = running_total(sizes).astype(np.int32)
    indices = np.empty(indptr[-1], np.int32)
    counts = np.empty(indptr[-1], np.int64)
    totals = np.empty(width, np.int64)

    def fill(rows: tuple[int, int]) -> None:
        its_lists = some_lists(lists, slice(*rows))
        cell = indptr[rows[0]]
        targets = indices[cell:], counts[cell:], totals[rows[0] :]
        kernels.fill_window_rows(symbols.ids, its_lists, window, _empty_tally(width), *targets)

    in_parallel(fill, jobs, shares)
    return Rows(indptr, indices, counts, totals, width)


def document_rows(stream: Stream, symbol_of_word: Int32s, width: int, threads: int | None) -> Rows:
    """A row for each symbol: how many texts hold both it and each other symbol."""
    symbols, longest = _distinct_symbols_of(stream, symbol_of_word, width)
    _refuse_too_many_cells(longest * (longest - 1), width)
    return window_rows(symbols, longest, threads)
