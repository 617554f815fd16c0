"""A pattern as a nondeterministic automaton whose branches are in `re`'s order of preference.

A set of nodes or of character classes is an integer, with a bit for each. A character's *kind* is
the set of the pattern's classes that hold it.
"""

import enum
from typing import NamedTuple

from termbag.analysis.patterns import syntax
from termbag.analysis.patterns.syntax import (
    TOO_LARGE,
    UNLIMITED,
    Character,
    Tree,
    UnsupportedPatternError,
)

MOST_NODES = 400
ACCEPTED = 0  # the node at which the pattern, and each look-ahead, has matched
STARTS = 1
STOPS = 2


class Action(enum.Enum):
    ACCEPT = enum.auto()
    CONSUME = enum.auto()  # a character of the class `operand`
    PREFER = enum.auto()  # go to the node `operand`, and only if that fails to the following one
    CUT = enum.auto()  # the token starts or stops here, as `operand` says
    LOOK_AHEAD = enum.auto()  # for a match from the node `operand`
    LOOK_BEHIND = enum.auto()  # for a character of the class `operand`


class Node(NamedTuple):
    action: Action
    following: int
    operand: int = 0
    wanted: bool = True


class Move(NamedTuple):
    """The way from a node to one that consumes the next character, or to ACCEPTED."""

    node: int
    cuts: int  # STARTS and STOPS, if they are on the way


class Nfa:
    """The nodes of one pattern. Every loop among them consumes a character."""

    def __init__(self, tree: Tree) -> None:
        self.nodes = [Node(Action.ACCEPT, ACCEPTED)]
        self.classes: dict[Character, int] = {}  # the bit of each
        self.seen_behind = 0  # the classes that some node looks behind for
        self.start = self._build(tree, ACCEPTED)

    def _add(self, action: Action, following: int, operand: int = 0, wanted: bool = True) -> int:
        if len(self.nodes) == MOST_NODES:
            raise UnsupportedPatternError(TOO_LARGE)
        self.nodes.append(Node(action, following, operand, wanted))
        return len(self.nodes) - 1

    def _class_bit(self, character: Character) -> int:
        return self.classes.setdefault(character, 1 << len(self.classes))

    def _build(self, tree: Tree, following: int) -> int:
        """Add nodes that match `tree` and then go to `following`. Return the first."""
        match tree:
            case Character():
                return self._add(Action.CONSUME, following, self._class_bit(tree))
            case syntax.Series(parts):
                for part in reversed(parts):
                    following = self._build(part, following)
                return following
            case syntax.Choice(options):
                first = self._build(options[-1], following)
                for option in reversed(options[:-1]):
                    first = self._add(Action.PREFER, first, self._build(option, following))
                return first
            case syntax.Repeat():
                return self._build_repeat(tree, following)
            case syntax.LookAhead(body, wanted):
                return self._add(Action.LOOK_AHEAD, following, self._build(body, ACCEPTED), wanted)
            case syntax.LookBehind(character, wanted):
                bit = self._class_bit(character)
                self.seen_behind |= bit
                return self._add(Action.LOOK_BEHIND, following, bit, wanted)
            case syntax.Token(body):
                stop = self._add(Action.CUT, following, STOPS)
                return self._add(Action.CUT, self._build(body, stop), STARTS)

    def _build_repeat(self, repeat: syntax.Repeat, following: int) -> int:
        def add_optional(after: int | None) -> int:
            """One more round, or none. With nothing `after` it, the round leads back here."""
            fork = self._add(Action.PREFER, following)
            body = self._build(repeat.body, fork if after is None else after)
            preferred, other = (body, following) if repeat.greedy else (following, body)
            self.nodes[fork] = Node(Action.PREFER, other, preferred)
            return fork

        first = following
        if repeat.most == UNLIMITED:
            first = add_optional(None)
        else:
            for _ in range(repeat.most - repeat.least):
                first = add_optional(first)
        for _ in range(repeat.least):
            first = self._build(repeat.body, first)
        return first


class Position:
    """A place between two characters, at which it is known what `re` would do from each node.

    `behind` is the kind of the character before. `viable` is the set of nodes that can consume the
    character after, and go on to a match.
    """

    def __init__(self, nfa: Nfa, behind: int, viable: int) -> None:
        self._nodes = nfa.nodes
        self._behind = behind
        self._viable = viable
        self._moves: dict[int, Move | None] = {ACCEPTED: Move(ACCEPTED, 0)}

    def move(self, index: int) -> Move | None:
        """The most preferred move that leads to a match, if any does."""
        if index not in self._moves:
            self._moves[index] = self._find_move(index)
        return self._moves[index]

    def _find_move(self, index: int) -> Move | None:
        action, following, operand, wanted = self._nodes[index]
        if action is Action.CONSUME:
            return Move(index, 0) if self._viable >> index & 1 else None
        if action is Action.PREFER:
            return self.move(operand) or self.move(following)
        if action is Action.CUT:
            move = self.move(following)
            return move and Move(move.node, move.cuts | operand)
        found = self.move(operand) if action is Action.LOOK_AHEAD else self._behind & operand
        return self.move(following) if bool(found) == wanted else None
