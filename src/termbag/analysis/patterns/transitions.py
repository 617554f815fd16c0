"""The tables of the two automata that `kernels/matching.py` runs, made from a pattern's NFA.

The first reads a text backwards, and finds at each character the nodes that lead to a match from
there. The second reads those forwards, and takes the most preferred of them. That is the path that
`re` ends up on, without the attempts that fail.
"""

import functools
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from termbag.analysis.patterns.nfa import ACCEPTED, STARTS, STOPS, Action, Nfa, Position
from termbag.analysis.patterns.syntax import TOO_LARGE, UnsupportedPatternError
from termbag.kernels.matching import CONTINUATION_BYTES, INSIDE, ROW, Transitions

MOST_STATES = INSIDE
_SEARCHING = -1
_ORDER_OF_CUTS = [0, STARTS, STARTS | STOPS, STOPS]  # so that each is a range of states

State = TypeVar("State", bound=Hashable)


class _Outlook(NamedTuple):
    """A state of the backward automaton, at a character."""

    viable: int  # the nodes that consume it and go on to a match
    kind: int  # as far as a look behind can tell


class _Progress(NamedTuple):
    """A state of the forward automaton, after a character."""

    node: int  # or _SEARCHING between matches
    kind: int
    cuts: int  # whether a token STARTS, or STOPS, just before the character


def _explore(
    start: State, successors: Callable[[State], Sequence[State]]
) -> tuple[list[State], np.ndarray]:
    """Number the states that can be reached, from 0. Return them, and `table[input, state]`."""
    states = [start]
    numbers = {start: 0}
    rows = []
    for state in states:  # it grows meanwhile
        reached = successors(state)
        for each in reached:
            if each not in numbers:
                numbers[each] = len(states)
                states.append(each)
        if len(states) > MOST_STATES:
            raise UnsupportedPatternError(TOO_LARGE)
        rows.append([numbers[each] for each in reached])
    return states, np.array(rows, np.uint8).T


class _Construction:
    def __init__(self, nfa: Nfa) -> None:
        self.nfa = nfa
        self.position = functools.cache(functools.partial(Position, nfa))

    def backward(self, kinds: Sequence[int]) -> tuple[list[_Outlook], np.ndarray]:
        consumers = [
            (1 << index, node)
            for index, node in enumerate(self.nfa.nodes)
            if node.action is Action.CONSUME
        ]
        takers = {
            kind: [(bit, node.following) for bit, node in consumers if node.operand & kind]
            for kind in kinds
        }

        def before(after: _Outlook, kind: int) -> _Outlook:
            seen = kind & self.nfa.seen_behind
            move = self.position(seen, after.viable).move
            return _Outlook(sum(bit for bit, following in takers[kind] if move(following)), seen)

        return _explore(_Outlook(0, 0), lambda after: [before(after, kind) for kind in kinds])

    def forward(self, outlooks: Sequence[_Outlook]) -> tuple[list[_Progress], np.ndarray]:
        """The table has one more input than `outlooks`, for a byte inside a character."""

        def successors(state: _Progress) -> list[_Progress]:
            return [*(self._advance(state, each) for each in outlooks), state._replace(cuts=0)]

        return _explore(_Progress(_SEARCHING, 0, 0), successors)

    def _advance(self, state: _Progress, outlook: _Outlook) -> _Progress:
        position = self.position(state.kind, outlook.viable)
        cuts = 0
        move = None if state.node == _SEARCHING else position.move(state.node)
        if move is None or move.node == ACCEPTED:  # the next match may start at once
            cuts = move.cuts if move else 0
            move = position.move(self.nfa.start)
        if move is None:
            return _Progress(_SEARCHING, outlook.kind, cuts)
        return _Progress(self.nfa.nodes[move.node].following, outlook.kind, cuts | move.cuts)


def transitions_of(nfa: Nfa, symbol_kinds: dict[int, int]) -> Transitions:
    """The tables for text whose symbols stand for characters of the given kinds."""
    construction = _Construction(nfa)
    kinds = list(set(symbol_kinds.values()))
    outlooks, by_kind = construction.backward(kinds)
    states, by_outlook = construction.forward(outlooks)

    backward = np.zeros((ROW, ROW), np.uint8)  # so the SPACE after a text leads to the start
    rows = [kinds.index(kind) for kind in symbol_kinds.values()]
    backward[list(symbol_kinds), : len(outlooks)] = by_kind[rows]
    backward[CONTINUATION_BYTES] = np.arange(ROW)

    forward = np.zeros((ROW, ROW), np.uint8)
    ranks = np.array([_ORDER_OF_CUTS.index(state.cuts) for state in states])
    order = np.argsort(ranks, kind="stable")
    new_numbers = np.argsort(order)
    forward[[*range(len(outlooks)), INSIDE], : len(states)] = new_numbers[by_outlook[:, order]]
    bounds = np.cumsum(np.bincount(ranks, minlength=len(_ORDER_OF_CUTS))).tolist()
    return Transitions(backward.ravel(), forward.ravel(), *bounds)
