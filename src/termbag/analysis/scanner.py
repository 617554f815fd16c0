"""Runs the kernels that write a stream of ids, and gives them more room whenever they ask."""

import copy
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from termbag.analysis.alphabet import Alphabet
from termbag.analysis.patterns.automaton import Automaton
from termbag.errors import DataError
from termbag.kernels import fold, matching, scan
from termbag.kernels.intern import HashTable
from termbag.kernels.scan import Scratch, Stream
from termbag.kernels.texts import NORMALIZED
from termbag.strings.batches import Texts, TokenLists
from termbag.strings.interner import Interner, number_distinct
from termbag.strings.packed import Strings

USUAL_SCRATCH = 4 * scan.GROUP_BYTES
_LARGEST_SCRATCH = (1 << 32) - 1  # positions in it are 32 bits


class Tokens(NamedTuple):
    """Some documents as numbers: id i is `terms[i]`. Terms are distinct, and in no order."""

    terms: Strings
    stream: Stream

    @property
    def total(self) -> int:
        return int(self.stream.offsets[-1])


def expected_words(size: int) -> int:
    """Heaps' law: a vocabulary grows with the square root of its text."""
    return min(size // 4, 32 * math.isqrt(size)) + 16


def _scratch(size: int) -> Scratch:
    size = min(size + 2 * fold.MARGIN, _LARGEST_SCRATCH)
    return Scratch(np.empty(size, np.uint8), np.empty(size, np.uint32))


def write_stream(
    step: Callable[[int, Scratch, HashTable, Stream], tuple[int, int]],
    interner: Interner,
    documents: int,
    expected_ids: int,
    expected_scratch: int,
    mend: Callable[[int, int], None] | None = None,
) -> Tokens:
    scratch = _scratch(expected_scratch)
    stream = Stream(np.empty(expected_ids + 64, np.int32), np.empty(documents + 1, np.int64))
    stream.offsets[0] = first = 0
    while True:
        first, obstacle = step(first, scratch, interner.table, stream)
        if obstacle == scan.DONE:
            return Tokens(interner.strings(), stream)
        if obstacle == scan.TABLE_FULL:
            interner.grow(first / documents)
        elif obstacle == scan.STREAM_FULL:
            ids = np.empty(2 * len(stream.ids), np.int32)
            used = stream.offsets[first]
            ids[:used] = stream.ids[:used]
            stream = Stream(ids, stream.offsets)
        elif obstacle == fold.NO_ROOM:
            if len(scratch.folded) == _LARGEST_SCRATCH:
                raise DataError("One text grows past 4 GB when normalized. Split it up.")
            scratch = _scratch(2 * len(scratch.folded))
        elif mend is not None:
            mend(first, obstacle)


class Folding:
    """The texts being scanned, some of which Python may have to normalize."""

    def __init__(self, texts: Texts, alphabet: Alphabet) -> None:
        self.texts = texts
        self.alphabet = alphabet
        self.pointers = texts.pointers
        self.room = 2 * texts.size
        if self.room > USUAL_SCRATCH:
            self.room = USUAL_SCRATCH + int(texts.pointers.sizes.max()) * 5 // 4
        self._normalized: Texts | None = None

    def mend(self, index: int, obstacle: int) -> None:
        if obstacle == fold.UNKNOWN_CHARACTERS:
            self.alphabet.learn_wanted()
            return
        if self._normalized is None:
            self.pointers = copy.deepcopy(self.pointers)
        # The scanner never goes back, so only the latest normalized text has to stay alive.
        normalized = self.alphabet.rule.normalize(self.texts[index])
        self.alphabet.learn_normalized(normalized)
        self._normalized = Texts.of([normalized])
        addresses, sizes, forms = self._normalized.pointers
        self.pointers.addresses[index] = addresses[0]
        self.pointers.sizes[index] = sizes[0]
        self.pointers.forms[index] = forms[0] | NORMALIZED


def scan_words(texts: Texts, alphabet: Alphabet, phrases: bool, lone: bool = True) -> Tokens:
    """The words of texts. Those of one character are passed over, unless `lone` is set."""
    folding = Folding(texts, alphabet)

    def step(first: int, scratch: Scratch, table: HashTable, stream: Stream) -> tuple[int, int]:
        return scan.scan_words(
            folding.pointers, first, alphabet.table, alphabet.symbols, scratch, table, stream,
            phrases, lone,
        )  # fmt: skip

    words = expected_words(texts.size)
    interner = Interner(words, 16 * words)
    return write_stream(step, interner, len(texts), texts.size // 3, folding.room, folding.mend)


def scan_matches(texts: Texts, alphabet: Alphabet, automaton: Automaton) -> Tokens:
    """The matches of a token pattern. `alphabet` must keep every character."""
    folding = Folding(texts, alphabet)
    wanted = np.zeros(matching.PAGES, np.uint8)

    def step(first: int, scratch: Scratch, table: HashTable, stream: Stream) -> tuple[int, int]:
        size = len(scratch.folded)
        symbols, outlooks = np.empty((2, size), np.uint8)
        edges = np.empty(2 * size, np.uint32)
        room = matching.MatchScratch(scratch.folded, symbols, outlooks, edges, wanted)
        _, known, transitions = automaton.known
        return matching.scan_matches(
            folding.pointers, first, alphabet.table, known, transitions, room, table, stream
        )

    def mend(index: int, obstacle: int) -> None:
        if obstacle == matching.UNKNOWN_PAGES:
            automaton.learn(np.flatnonzero(wanted).tolist())
            wanted[:] = 0
        else:
            folding.mend(index, obstacle)

    words = expected_words(texts.size)
    interner = Interner(words, 16 * words)
    ids = texts.size  # each character may be a token, and room that is not used is not touched
    return write_stream(step, interner, len(texts), ids, folding.room, mend)


def number_tokens(lists: TokenLists) -> Tokens:
    tokens = lists.tokens
    terms, ids = number_distinct(tokens, expected_words(tokens.size + len(tokens)))
    return Tokens(terms, Stream(ids, lists.offsets.copy()))
