"""A rule as the tables that the scanner reads, filled in as characters are first met.

Asking the rule about each character on demand keeps start-up short, and keeps the tables true to
the Unicode version of the running Python.
"""

import functools
import itertools
import unicodedata

import numpy as np

from termbag.analysis.rules import Role, Rule
from termbag.analysis.symbols import JOINERS, symbol_rules
from termbag.kernels import fold
from termbag.kernels.jit.blocks import PUNCTUATION, SPACE, SPOILER
from termbag.kernels.symbols import FLAG_HALF

_MARKERS = {Role.SPACE: SPACE, Role.PUNCTUATION: PUNCTUATION, Role.SPOILER: SPOILER}
_ROLE_FACTS = {Role.MARK: fold.MARK, Role.SPACELESS: fold.SPACELESS}
_ASCII = range(128)
_WANTED_BLOCK = 1 << 12  # few characters are wanted, so most blocks of their flags are skipped
# All that can be recomposed. Unicode's basic plane is enough for the characters in it.
_BASIC_DECOMPOSABLE = range(0xC0, 0x3100)
_FURTHER_DECOMPOSABLE = range(0x10000, 0x17000)


@functools.cache
def _composition_halves(basic: bool) -> tuple[frozenset[int], frozenset[int]]:
    """The code points that can be the first, and the second, half of a composed character."""
    firsts = {*range(0x1100, 0x1113)}  # Hangul composes by formula
    seconds = {*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)}
    points = itertools.chain(_BASIC_DECOMPOSABLE, () if basic else _FURTHER_DECOMPOSABLE)
    for character in filter(unicodedata.decomposition, map(chr, points)):
        halves = unicodedata.decomposition(character).split()
        if len(halves) == 2 and halves[0][0] != "<" and unicodedata.is_normalized("NFC", character):
            firsts.add(int(halves[0], 16))
            seconds.add(int(halves[1], 16))
    return frozenset(firsts), frozenset(seconds)


def _composition_facts(character: str, normalized: str) -> int:
    if character.isascii():
        return fold.COMPOSABLE
    firsts, seconds = _composition_halves(basic=max(character + normalized) <= "\uffff")
    facts = unicodedata.combining(normalized[-1]) << fold.CLASS_SHIFT
    for each in character + normalized:
        if ord(each) in firsts or not unicodedata.is_normalized("NFD", each):
            facts |= fold.COMPOSABLE
    if ord(normalized[0]) in seconds:
        facts |= fold.COMPOSES
    if len(normalized) > 1 and not normalized[0].isalnum():
        facts |= fold.DEFERRED
    return facts


class Alphabet:
    """Threads share one. Two may learn a character at once, and then write the same entry."""

    def __init__(self, rule: Rule, punctuation: bool) -> None:
        self.rule = rule
        self._markers = _MARKERS if punctuation else {**_MARKERS, Role.PUNCTUATION: SPACE}
        self.symbols = symbol_rules(rule.symbols if rule.letters is None else None, punctuation)
        entries = np.zeros(2 * fold.PLANE * fold.ENTRY, np.uint32)
        self._entries = entries.reshape(-1, fold.ENTRY)
        self._known_normalized: set[str] = set()
        self._learn([*_ASCII])
        rules = self._ascii_rules()
        self.table = fold.FoldTable(entries, rules, np.zeros(2 * fold.PLANE, np.uint8))

    def learn_wanted(self) -> None:
        blocks = self.table.wanted.reshape(-1, _WANTED_BLOCK)
        used = np.flatnonzero(blocks.max(axis=1))
        block, within = blocks[used].nonzero()  # on a copy: other threads are writing
        wanted = used[block] * _WANTED_BLOCK + within
        points = wanted.tolist()
        if ord("Σ") in points:
            self._learn([fold.FINAL_SIGMA])
        self._learn(points)
        self.table.wanted[wanted] = 0

    def learn_normalized(self, text: str) -> None:
        """Learn the characters of a text that Python has normalized, before the scanner asks."""
        if unknown := set(text) - self._known_normalized:
            self._learn([fold.PLANE + ord(character) for character in unknown])
            self._known_normalized |= unknown

    def _learn(self, points: list[int]) -> None:
        described = [self._describe(point) for point in points]
        padded = b"".join(folded.ljust(fold.MOST_FOLDED_BYTES) for folded, _ in described)
        self._entries[points, :-1] = np.frombuffer(padded, np.uint32).reshape(-1, fold.ENTRY - 1)
        self._entries[points, -1] = [facts for _, facts in described]  # last: it says KNOWN

    def _describe(self, point: int) -> tuple[bytes, int]:
        already_normalized = point >= fold.PLANE
        character = chr(point % fold.PLANE)
        normalized = character
        facts = fold.KNOWN
        if not already_normalized:
            normalized = self.rule.normalize(character)
            facts |= self._case_facts(character)
            if self.rule.canonical and normalized:
                facts |= _composition_facts(character, normalized)
        if not normalized:
            return b"", facts | fold.DELETED
        roles = [self.rule.role(each) for each in normalized]
        folded = b"".join(map(self._folded, normalized, roles))
        if len(folded) > fold.MOST_FOLDED_BYTES:
            return b"", facts | fold.DEFERRED
        return folded, facts | _ROLE_FACTS.get(roles[0], 0) | len(folded)

    def _folded(self, character: str, role: Role) -> bytes:
        if role in _MARKERS:
            return bytes([self._markers[role]])
        if role is Role.JOINER:
            return bytes([JOINERS[character]])
        encoded = character.encode(errors="surrogatepass")
        if role is Role.EMOJI:
            return bytes([SPACE, *encoded, SPACE])
        if role is Role.FLAG_HALF:
            return bytes([FLAG_HALF, *encoded, SPACE])
        return encoded

    def _case_facts(self, character: str) -> int:
        """Find out by trial how the character bears on a capital sigma after it."""
        if not self.rule.lowercase:
            return 0
        lower = self.rule.normalize if self.rule.canonical else str.lower
        if lower(character + "Σ").endswith("ς"):
            return fold.CASED | (fold.SIGMA if character == "Σ" else 0)
        return fold.CASE_IGNORABLE if lower("a" + character + "Σ").endswith("ς") else 0

    def _ascii_rules(self) -> np.ndarray:
        """The ASCII entries as the ranges that `fold_block` applies. Empty if one is not ASCII."""
        if self.rule.dotless_i:
            return np.zeros(0, np.uint8)

        def change(point: int) -> tuple[int, int]:
            folded = int(self._entries[point, 0]) & 0xFF
            return (0, folded) if folded >= SPOILER else (0xFF, folded - point)

        # Each rule costs time and a later one wins, so one rule covers all punctuation first.
        background = self._markers[Role.PUNCTUATION]
        rules = [] if background == SPACE else [0, _ASCII[-1], 0, background]
        for (keep, add), group in itertools.groupby(_ASCII, change):
            points = list(group)
            if (keep, add) != (0, background):
                rules += [points[0], len(points) - 1, keep, add]
        return np.array(rules, np.uint8)


@functools.lru_cache(maxsize=16)
def alphabet_of(rule: Rule, punctuation: bool = False) -> Alphabet:
    return Alphabet(rule, punctuation)
