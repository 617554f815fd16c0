"""The scanner for any token pattern: two automata find the tokens in a group of folded texts.

Each pass turns every byte into another through a table, so the time is linear whatever the pattern:

    folded text -> symbols -> outlooks (backwards) -> states (forwards) -> where tokens are cut

ASCII is its own symbol. Any other character has one in its first byte, which it shares with all
that the pattern cannot tell from it. `analysis/patterns/transitions.py` says what the states mean.
"""

from typing import NamedTuple

from termbag.base.arrays import Bytes, Int32s, Int64s, UInt32s
from termbag.kernels.fold import PLANE, FoldTable
from termbag.kernels.intern import HashTable, Spans, intern_spans
from termbag.kernels.jit.blocks import BLOCK, SPACE
from termbag.kernels.jit.decorators import inline, kernel
from termbag.kernels.jit.instructions import choose, copy, count_ones, trailing_zeros
from termbag.kernels.jit.masks import range_mask
from termbag.kernels.scan import DONE, STREAM_FULL, TABLE_FULL, Stream, fold_group
from termbag.kernels.texts import UTF8, TextPointers, read_character, starts_character

UNKNOWN_PAGES = -16  # an obstacle, like those of `scan_words`

ROW = 256  # a table has the next state at `input * ROW + state`. State 0 is the start.
INSIDE = 255  # the outlook of a byte that continues a character
PAGE = 256  # code points
PAGES = PLANE // PAGE
UNKNOWN_PAGE = -1

_FIRST_LEAD = 0xC0  # bytes from here up to SPACE start a character that is not ASCII
CONTINUATION_BYTES = range(0x80, _FIRST_LEAD)
SPARE_SYMBOLS = range(_FIRST_LEAD, SPACE)
_LANES = 4
_EDGES_AT_ONCE = 14  # a block seldom has more words


class Symbols(NamedTuple):
    """The symbol of each code point, for the pages that are known."""

    page_starts: Int32s  # in `symbols`, or UNKNOWN_PAGE
    symbols: Bytes


class Transitions(NamedTuple):
    """The two automata of a pattern."""

    backward: Bytes  # from symbols to outlooks
    forward: Bytes  # from outlooks to states
    # Two ranges of states, which overlap: a token starts, or stops, just before such a byte.
    first_start: int
    first_stop: int
    past_starts: int
    past_stops: int


class MatchScratch(NamedTuple):
    """One thread's work space."""

    folded: Bytes
    symbols_then_states: Bytes  # as long as `folded`
    outlooks: Bytes  # as long as `folded`
    edges: UInt32s  # twice as long
    wanted: Bytes  # set to 1 for each page that was needed and is not known


@inline
def _write_symbols(known: Symbols, scratch: MatchScratch, size: int) -> bool:
    """Return whether every character was known."""
    symbols = scratch.symbols_then_states
    copy(symbols, 0, scratch.folded, 0, size)
    all_known = True
    for block in range(0, size, BLOCK):
        leads = range_mask(scratch.folded, block, _FIRST_LEAD, SPACE)
        while leads and block + trailing_zeros(leads) < size:
            at = block + trailing_zeros(leads)
            leads &= leads - 1
            point = read_character(scratch.folded, at, UTF8)[0]
            page_start = known.page_starts[point // PAGE]
            if page_start == UNKNOWN_PAGE:
                scratch.wanted[point // PAGE] = 1
                all_known = False
            else:
                symbols[at] = known.symbols[page_start + point % PAGE]
    return all_known


@inline
def _step(table: Bytes, inputs: Bytes, states: Bytes, at: int, state: int) -> int:
    state = table[inputs[at] * ROW + state]
    states[at] = state
    return int(state)


@inline
def _run(table: Bytes, inputs: Bytes, states: Bytes, size: int, direction: int) -> None:
    """Write the automaton's state after each input, reading forwards (1) or backwards (-1).

    Each step waits for the one before, so four lanes run side by side, each from the start state.
    That is a guess for all but the first, and they are then redone until they meet the guess.
    """
    origin = 0 if direction > 0 else size - 1
    lane = size // _LANES
    stride = lane * direction
    first = second = third = fourth = 0
    for done in range(lane):
        at = origin + done * direction
        first = _step(table, inputs, states, at, first)
        second = _step(table, inputs, states, at + stride, second)
        third = _step(table, inputs, states, at + 2 * stride, third)
        fourth = _step(table, inputs, states, at + 3 * stride, fourth)
    for done in range(_LANES * lane, size):
        fourth = _step(table, inputs, states, origin + done * direction, fourth)
    for later_lane in range(1, _LANES if lane else 0):
        for done in range(later_lane * lane, size):
            at = origin + done * direction
            guess = states[at]
            if _step(table, inputs, states, at, states[at - direction]) == guess:
                break


@inline
def _write_states(transitions: Transitions, scratch: MatchScratch, size: int) -> None:
    folded, symbols_then_states, outlooks, _, _ = scratch
    _run(transitions.backward, symbols_then_states, outlooks, size, -1)
    for at in range(size):
        outlooks[at] = choose(starts_character(folded[at]), outlooks[at], INSIDE)
    _run(transitions.forward, outlooks, symbols_then_states, size, 1)


@inline
def _append_edges(edges: UInt32s, count: int, block: int, mask: int) -> int:
    """Write where the bits of `mask` are to every other edge. Return the new count."""
    found = count_ones(mask)
    for written in range(count, count + found, _EDGES_AT_ONCE):
        for edge in range(_EDGES_AT_ONCE):  # writing too many is cheaper than a mispredicted loop
            edges[2 * (written + edge)] = block + trailing_zeros(mask)
            mask &= mask - 1
    return int(count + found)


@inline
def _cut(
    transitions: Transitions, scratch: MatchScratch, size: int, ends: Int64s, first: int,
    last: int, base: int,
) -> int:  # fmt: skip
    """Note where tokens start and stop, and turn `ends` from bytes into tokens past `base`."""
    states = scratch.symbols_then_states
    for at in range(BLOCK):
        states[size + at] = 0
    started = stopped = 0
    for block in range(0, size, BLOCK):
        starts = range_mask(states, block, transitions.first_start, transitions.past_starts)
        stops = range_mask(states, block, transitions.first_stop, transitions.past_stops)
        while first < last and ends[first] < block + BLOCK:
            ends[first] = base + stopped + count_ones(stops & ((2 << (ends[first] - block)) - 1))
            first += 1
        started = _append_edges(scratch.edges, started, block, starts)
        stopped = _append_edges(scratch.edges[1:], stopped, block, stops)
    return stopped


@kernel
def scan_matches(
    pointers: TextPointers, first: int, folding: FoldTable, known: Symbols,
    transitions: Transitions, scratch: MatchScratch, table: HashTable, stream: Stream,
) -> tuple[int, int]:  # fmt: skip
    """Number the tokens of texts from `first` on. Return the first text not done, and why."""
    ends = stream.offsets[1:]
    obstacle = DONE
    while first < len(pointers.forms) and obstacle == DONE:
        last, size, obstacle = fold_group(pointers, first, folding, scratch.folded, ends)
        if not _write_symbols(known, scratch, size):
            return first, UNKNOWN_PAGES
        _write_states(transitions, scratch, size)
        base = stream.offsets[first]
        tokens = _cut(transitions, scratch, size, ends, first, last, base)
        if base + tokens > len(stream.ids):
            return first, STREAM_FULL
        spans = Spans(scratch.folded, scratch.edges, 2, 1, 0)
        if not intern_spans(table, spans, tokens, stream.ids[base:]):
            return first, TABLE_FULL
        first = last
    return first, obstacle
