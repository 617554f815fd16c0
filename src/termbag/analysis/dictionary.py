"""Counting categories of words, wildcards and phrases in place of the words themselves.

Each distinct word of the entries is a pattern, with a number. A stop word or a wildcard is compared
with a word's spelling, and any other pattern with its stem. An entry is a sequence of patterns.
"""

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.entries import may_match, words_of_entries
from termbag.analysis.folding import PlainLetters
from termbag.analysis.pattern_tries import Wildcards, listed_by, room_for_nodes, trie_of
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int32s
from termbag.kernels.dictionary import Covered, match_entries
from termbag.kernels.intern import MISSING
from termbag.kernels.scan import Stream
from termbag.settings.values import Categories
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total

_MATCHES_PER_WORD = 4  # ample, and room that is not used is not touched


class Dictionary:
    """Calling one turns every word of some documents into the categories that occur in them."""

    def __init__(self, categories: Categories, analyzer: Analyzer) -> None:
        """`analyzer` says how the entries are cut and stemmed."""
        self.names = Strings.of(name for name, _ in categories)
        self._rule = analyzer.normalizing
        self._stem = analyzer.stem
        entries = [entry for _, own in categories for entry in own]
        owners = [number for number, (_, own) in enumerate(categories) for _ in own]
        phrases = words_of_entries(entries, analyzer)
        self.unreachable = [
            entry
            for entry, words in zip(entries, phrases, strict=True)
            if not may_match(words, analyzer)
        ]

        spellings = dict.fromkeys(word.spelling for words in phrases for word in words)
        wildcards = [each for each in spellings if "*" in each]
        literals = [each for each in spellings if "*" not in each]
        # Patterns are numbered in this order: wildcards, stop words, stems.
        self._wildcards = Wildcards(self._folded(Strings.of(wildcards)).to_list())
        self._stop_words = Interner.of(Strings.of(sorted(analyzer.stop_words)))
        self._stems = Interner.of(self._stemmed(Strings.of(literals)))
        self._first_stop_word = len(wildcards)
        self._first_stem = len(wildcards) + len(self._stop_words)
        numbers = [*range(len(wildcards)), *self._literal_of(Strings.of(literals)).tolist()]
        number_of = dict(zip(wildcards + literals, numbers, strict=True))

        sequences = []
        for words, owner in zip(phrases, owners, strict=True):
            labels = [2 * number_of[each.spelling] + each.follows_punctuation for each in words]
            if labels:
                labels[0] |= 1  # anything may come before an entry
                sequences.append((tuple(labels), owner))
        self._trie = trie_of(sequences)
        first_labels = self._trie.edges.ids[: self._trie.edges.offsets[1]]
        self._first_node = np.full(self._first_stem + len(self._stems), MISSING, np.int32)
        self._first_node[first_labels // 2] = 1 + np.arange(len(first_labels))

    def _folded(self, words: Strings) -> Strings:
        """For the sake of lemmas, the scanner may have left the letters as they are."""
        return PlainLetters(self._rule.lowercase)(words) if self._rule.fold == "forms" else words

    def _stemmed(self, words: Strings) -> Strings:
        return words if self._stem is None else self._stem(words)

    def _literal_of(self, words: Strings) -> Int32s:
        """The pattern without a wildcard that each word fits, or MISSING."""
        patterns = self._stems.find(self._stemmed(words))
        patterns[patterns != MISSING] += self._first_stem
        stop_words = self._stop_words.find(self._folded(words))
        return np.where(stop_words == MISSING, patterns, self._first_stop_word + stop_words)

    def _patterns_of(self, words: Strings) -> Stream:
        """All the patterns that each word fits."""
        wildcards, offsets = self._wildcards(self._folded(words))
        literals = self._literal_of(words)
        fits = literals != MISSING
        patterns = np.insert(wildcards[: offsets[-1]], offsets[:-1][fits], literals[fits])
        return Stream(patterns, offsets + running_total(fits))

    def _openings_of(self, patterns: Stream) -> Stream:
        """The nodes that each word leads to as the first of an entry."""
        nodes = self._first_node[patterns.ids]
        opens = nodes != MISSING
        return Stream(nodes[opens], running_total(opens)[patterns.offsets])

    def __call__(self, words: Tokens) -> Tokens:
        patterns = self._patterns_of(words.terms)
        openings = self._openings_of(patterns)
        nodes = room_for_nodes(self._trie)

        def fill(found: Stream) -> None:
            covered = Covered(*np.zeros((2, len(self.names)), np.int64))
            match_entries(words.stream, patterns, openings, self._trie, nodes, covered, found)

        documents = len(words.stream.offsets) - 1
        return Tokens(self.names, listed_by(fill, documents, _MATCHES_PER_WORD * words.total))
