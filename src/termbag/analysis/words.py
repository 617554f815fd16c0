"""Finding the words of a batch, and dropping those that the settings do not want."""

import functools
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from termbag.analysis import scanner
from termbag.analysis.alphabet import Alphabet, alphabet_of
from termbag.analysis.folding import PlainLetters
from termbag.analysis.negation import Negation
from termbag.analysis.patterns.automaton import Automaton, automaton_of
from termbag.analysis.patterns.runs import CharacterRun, character_run, is_written_as_run
from termbag.analysis.patterns.syntax import UNLIMITED, UnsupportedPatternError, parse
from termbag.analysis.rules import EVERY_CHARACTER, Rule
from termbag.analysis.scanner import Tokens
from termbag.analysis.symbols import EMOJI_BLOCKS, REGIONAL_INDICATORS
from termbag.base.arrays import Bytes
from termbag.base.state import lazy
from termbag.kernels.fold import MARGIN
from termbag.kernels.intern import HashTable
from termbag.kernels.scan import Scratch
from termbag.kernels.short import GAVE_UP, list_terms
from termbag.kernels.words import TokenFilter, filter_words, renumber
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings


@dataclass(frozen=True)
class WordFinder:
    """Calling one gives the words of a batch that are left after stop words, before stemming."""

    rule: Rule
    token_pattern: str | None
    stop_words: frozenset[str]
    drop_numbers: bool
    marks_phrases: bool
    negation: tuple[str, ...] = ()  # the codes of the languages whose negators join words

    @lazy
    def _matcher(self) -> CharacterRun | Automaton | str | None:
        """How the scanner runs the token pattern, or why it cannot. None if there is no pattern."""
        if self.token_pattern is None:
            return None
        try:
            tree = parse(self.token_pattern)
            if self.marks_phrases and not is_written_as_run(self.token_pattern):
                return automaton_of(tree)
            return character_run(tree) or automaton_of(tree)
        except UnsupportedPatternError as error:
            return f"token_pattern {error}"

    @lazy
    def why_re_splits(self) -> str | None:
        """Why `re` has to split the text, or None if the scanner does."""
        return self._matcher if isinstance(self._matcher, str) else None

    def split_by_re(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            if isinstance(batch, TokenLists):
                yield batch
            else:
                yield from TokenLists.batches(self.find_all(batch))

    def find_all(self, texts: Texts) -> Iterator[list[str]]:
        find = re.compile(self.token_pattern or "").findall
        return map(find, map(self.rule.normalize, texts.to_list()))

    def __call__(self, batch: Batch) -> Tokens:
        if isinstance(batch, TokenLists):
            return self.filtered(scanner.number_tokens(batch), 0, UNLIMITED)
        if isinstance(self._matcher, Automaton):
            return self.filtered(self._matches(batch, self._matcher), 0, UNLIMITED)
        shortest, longest = self._word_sizes
        # A word that is dropped ends a phrase, so then the filter has to see it.
        keeps_lone = shortest < 2 or self.marks_phrases
        words = scanner.scan_words(batch, self._alphabet, self.sees_punctuation, keeps_lone)
        if shortest <= (1 if keeps_lone else 2) and not self._alphabet.rule.whole_words:
            shortest = 0  # the scanner has seen to it
        return self.filtered(words, shortest, longest)

    def short_terms(self, text: Texts, low: int, high: int) -> tuple[Strings, int] | None:
        """The n-grams of one short text, and its length. None if the general way must find them."""
        if self._short_filter is None:
            return None
        room = 2 * text.size + 2 * MARGIN
        scratch = Scratch(np.empty(room, np.uint8), np.empty(room, np.uint32))
        data = np.empty(4 * room, np.uint8)
        offsets = np.empty(room, np.int64)
        alphabet = self._alphabet
        terms, length = list_terms(
            text.pointers, alphabet.table, alphabet.symbols, scratch, self._short_filter, low, high,
            data, offsets,
        )  # fmt: skip
        return None if terms == GAVE_UP else (Strings(data, offsets[: terms + 1]), length)

    def _matches(self, texts: Texts, automaton: Automaton) -> Tokens:
        try:
            return scanner.scan_matches(texts, self._alphabet, automaton)
        except UnsupportedPatternError:  # the characters of these texts need too many states
            return scanner.number_tokens(TokenLists.of(self.find_all(texts)))

    def filtered(self, words: Tokens, shortest: int, longest: int) -> Tokens:
        """Drop the words that are not wanted, in place. Sizes are in characters."""
        drops_words = self.stop_words or self.drop_numbers or shortest or longest < UNLIMITED
        if not (drops_words or self.negation):
            return words
        token_filter = self._filter._replace(shortest=shortest, longest=longest)
        distinct = words.terms
        if self._has_unfolded_stop_words:
            token_filter = token_filter._replace(stop_words=self._stop_table_for(distinct))
        numbers = np.empty(len(distinct), np.int32)
        kinds = self._negation.kinds_of(distinct) if self.negation else None  # before they move
        kept = filter_words(distinct.data, distinct.offsets, token_filter, numbers)
        words = Tokens(distinct.between(0, kept), words.stream)
        if kinds is not None:
            return self._negation.join(words, kinds, numbers, self.marks_phrases)
        if kept < len(numbers):
            renumber(words.stream, numbers, self.marks_phrases)
        return words

    @lazy
    def _negation(self) -> Negation:
        return Negation(self.negation, self.rule)

    @lazy
    def sees_punctuation(self) -> bool:
        return self.marks_phrases or bool(self.negation)

    @lazy
    def _has_unfolded_stop_words(self) -> bool:
        """The stop list has plain letters, and this rule leaves words as they are spelled."""
        return self.rule.fold == "forms" and bool(self.stop_words)

    def _stop_table_for(self, words: Strings) -> HashTable:
        others = PlainLetters(self.rule.lowercase).spellings_of(self.stop_words, words)
        if not others:
            return self._filter.stop_words
        return Interner.of(Strings.of(self.stop_words | others)).table

    @lazy
    def _alphabet(self) -> Alphabet:
        rule = self.rule
        if isinstance(self._matcher, Automaton):
            rule = rule._replace(letters=EVERY_CHARACTER)
        elif isinstance(self._matcher, CharacterRun):
            run = self._matcher
            rule = rule._replace(letters=run.letters, whole_words=run.whole_words)
        return alphabet_of(rule, self.sees_punctuation)

    @lazy
    def _word_sizes(self) -> tuple[int, int]:
        """The fewest and the most characters in a run that is a word."""
        run = self._matcher
        return (run.shortest, run.longest) if isinstance(run, CharacterRun) else (0, UNLIMITED)

    @lazy
    def _filter(self) -> TokenFilter:
        letters = _letters(bool(self.rule.symbols)) if self.drop_numbers else np.zeros(0, np.uint8)
        stop_words = Interner.of(Strings.of(self.stop_words))
        return TokenFilter(stop_words.table, *self._word_sizes, letters)

    @lazy
    def _short_filter(self) -> TokenFilter | None:
        is_plain = isinstance(self._matcher, CharacterRun | None) and not self.sees_punctuation
        return self._filter if is_plain and not self._has_unfolded_stop_words else None


@functools.cache
def _letters(with_emoji: bool) -> Bytes:
    every_character = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    letters = np.char.isalpha(every_character)
    if with_emoji:
        for block in (*EMOJI_BLOCKS, REGIONAL_INDICATORS):
            letters[block.start : block.stop] = ~np.char.isalnum(every_character[block])
    return letters.view(np.uint8)
