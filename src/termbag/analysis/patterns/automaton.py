"""A pattern's automaton, which learns the characters beyond ASCII as texts bring them.

`re` itself is asked which classes hold a character, a page of code points at a time.
"""

import functools
import re
from typing import NamedTuple

import numpy as np

from termbag.analysis.patterns.nfa import Nfa
from termbag.analysis.patterns.runs import characters_between
from termbag.analysis.patterns.syntax import TOO_LARGE, Tree, UnsupportedPatternError
from termbag.analysis.patterns.transitions import transitions_of
from termbag.kernels.matching import PAGE, PAGES, SPARE_SYMBOLS, UNKNOWN_PAGE, Symbols, Transitions

_ASCII = 128


class Knowledge(NamedTuple):
    """What is known so far. It is replaced and never changed, so a kernel sees it whole."""

    symbol_kinds: dict[int, int]
    symbols: Symbols
    transitions: Transitions


class Automaton:
    """Threads share one. If two learn at once, what one of them learned is asked for again."""

    def __init__(self, tree: Tree) -> None:
        self._nfa = Nfa(tree)
        self._is_full = False
        self._classes = {bit: re.compile(each.source) for each, bit in self._nfa.classes.items()}
        symbol_kinds = dict(enumerate(self._kinds(0, _ASCII)))
        symbols = Symbols(np.full(PAGES, UNKNOWN_PAGE, np.int32), np.zeros(0, np.uint8))
        self.known = Knowledge(symbol_kinds, symbols, transitions_of(self._nfa, symbol_kinds))

    def _kinds(self, first: int, count: int) -> list[int]:
        characters = characters_between(first, first + count - 1)
        kinds = [0] * count
        for bit, character_class in self._classes.items():
            for member in character_class.findall(characters):
                kinds[ord(member) - first] |= bit
        return kinds

    def _with_kinds(
        self, symbol_kinds: dict[int, int], new_kinds: set[int]
    ) -> tuple[dict[int, int], Transitions]:
        spare = [symbol for symbol in SPARE_SYMBOLS if symbol not in symbol_kinds]
        if self._is_full or len(new_kinds) > len(spare):
            raise UnsupportedPatternError(TOO_LARGE)
        symbol_kinds = symbol_kinds | dict(zip(spare, new_kinds, strict=False))
        try:
            return symbol_kinds, transitions_of(self._nfa, symbol_kinds)
        except UnsupportedPatternError:
            self._is_full = True  # finding that out is too slow to repeat for each batch
            raise

    def learn(self, pages: list[int]) -> None:
        """Raises UnsupportedPatternError if these characters make the automaton too large."""
        symbol_kinds, (page_starts, symbols), transitions = self.known
        kinds = [kind for page in pages for kind in self._kinds(page * PAGE, PAGE)]
        if new_kinds := set(kinds).difference(symbol_kinds.values()):
            symbol_kinds, transitions = self._with_kinds(symbol_kinds, new_kinds)
        symbol_of = {kind: symbol for symbol, kind in symbol_kinds.items()}
        page_starts = page_starts.copy()
        page_starts[pages] = len(symbols) + PAGE * np.arange(len(pages))
        symbols = np.append(symbols, np.array([symbol_of[kind] for kind in kinds], np.uint8))
        self.known = Knowledge(symbol_kinds, Symbols(page_starts, symbols), transitions)


@functools.lru_cache(maxsize=16)
def automaton_of(tree: Tree) -> Automaton:
    """Raises UnsupportedPatternError if the automaton would be too large."""
    return Automaton(tree)
