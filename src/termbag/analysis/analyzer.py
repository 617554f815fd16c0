"""The steps from a batch of texts to its terms, in their fixed order."""

import functools
import itertools
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from termbag.analysis import scanner
from termbag.analysis.alphabet import Alphabet, alphabet_of
from termbag.analysis.patterns.automaton import Automaton, automaton_of
from termbag.analysis.patterns.runs import CharacterRun, character_run, is_written_as_run
from termbag.analysis.patterns.syntax import UNLIMITED, UnsupportedPatternError, parse
from termbag.analysis.rules import Rule
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.base.state import lazy
from termbag.errors import SettingError
from termbag.kernels.grams import SPARE_IDS, expand, expanded_offsets
from termbag.kernels.scan import Stream
from termbag.kernels.words import TokenFilter, filter_words, renumber
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.interner import Interner, number_distinct
from termbag.strings.packed import Strings

TermMap = Callable[[Strings], Strings]

_EVERY_CHARACTER = r"[\s\S]"
_UNIT_LETTERS = {"char": _EVERY_CHARACTER, "char_wb": r"\S"}


class Analysis(NamedTuple):
    """The terms of a batch of documents, in order, and how long each document is."""

    terms: Strings
    stream: Stream
    length_offsets: Int64s  # its differences are the documents' lengths
    # For `char_wb` the stream is of words, and this lists each word's terms. Copying them into one
    # stream would take many times the memory of the text.
    expansion: Stream | None = None

    def room_for_expansion(self) -> Int32s:
        return np.empty(self.length_offsets[-1] + SPARE_IDS, np.int32)

    @property
    def tokens(self) -> Tokens:
        if self.expansion is None:
            return Tokens(self.terms, self.stream)
        ids = self.room_for_expansion()
        expand(self.stream, self.expansion, ids)
        return Tokens(self.terms, Stream(ids, self.length_offsets))


@dataclass(frozen=True, kw_only=True)
class Analyzer:
    """Calling one turns a batch into its terms. It never changes, so threads share it."""

    normalizing: Rule
    token_pattern: str | None = None
    stop_words: frozenset[str] = frozenset()
    drop_numbers: bool = False
    stem: TermMap | None = None
    unit: str = "word"
    ngrams: tuple[int, int] = (1, 1)
    phrases: bool = False
    map_terms: TermMap | None = None

    @lazy
    def _matcher(self) -> CharacterRun | Automaton | str | None:
        """How the scanner runs the token pattern, or why it cannot. None if no pattern applies."""
        if self.unit != "word" or self.token_pattern is None:
            return None
        try:
            tree = parse(self.token_pattern)
            if self._marks_phrases and not is_written_as_run(self.token_pattern):
                return automaton_of(tree)
            return character_run(tree) or automaton_of(tree)
        except UnsupportedPatternError as error:
            return f"token_pattern {error}"

    @lazy
    def why_re_splits(self) -> str | None:
        """Why `re` has to split the text, or None if the scanner does."""
        return self._matcher if isinstance(self._matcher, str) else None

    def prepare(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        """Do the work that needs the GIL, before the batches are shared among threads."""
        return self._split_by_re(batches) if self.why_re_splits else batches

    def _split_by_re(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            if isinstance(batch, TokenLists):
                yield batch
            else:
                yield from TokenLists.batches(self._find_all(batch))

    def _find_all(self, texts: Texts) -> Iterator[list[str]]:
        find = re.compile(self.token_pattern or "").findall
        return map(find, map(self.normalizing.normalize, texts.to_list()))

    def _scan(self, texts: Texts, lone: bool) -> Tokens:
        if not isinstance(self._matcher, Automaton):
            return scanner.scan_words(texts, self._alphabet, self._marks_phrases, lone)
        try:
            return scanner.scan_matches(texts, self._alphabet, self._matcher)
        except UnsupportedPatternError:  # the characters of these texts need too many states
            return scanner.number_tokens(TokenLists.of(list(self._find_all(texts))))

    def __call__(self, batch: Batch) -> Analysis:
        low, high = self.ngrams
        if self.unit == "char":
            if not isinstance(batch, Texts):
                raise SettingError("unit='char' needs whole texts, not token lists. Use 'char_wb'.")
            tokens = scanner.character_grams(batch, self._alphabet, low, high)
        else:
            tokens = self.words(batch)
            if self.stem is not None:
                tokens = _mapped(tokens, self.stem, self._marks_phrases)
            if self.unit == "char_wb":
                return self._expanding(tokens)
        length_offsets = tokens.stream.offsets
        if self.unit == "word" and high > 1:
            tokens = scanner.word_grams(tokens, low, high)
        return Analysis(*self._with_mapped_terms(tokens), length_offsets)

    def _expanding(self, words: Tokens) -> Analysis:
        terms, expansion = self._with_mapped_terms(scanner.padded_grams(words, *self.ngrams))
        length_offsets = np.empty_like(words.stream.offsets)
        expanded_offsets(words.stream, expansion, length_offsets)
        return Analysis(terms, words.stream, length_offsets, expansion)

    def _with_mapped_terms(self, tokens: Tokens) -> Tokens:
        return tokens if self.map_terms is None else _mapped(tokens, self.map_terms, False)

    def words(self, batch: Batch) -> Tokens:
        """The words that are left after stop words, before stemming."""
        if isinstance(batch, Texts):
            token_filter = self._text_filter
            # A word that is dropped ends a phrase, so then the filter has to see it.
            lone = token_filter is None or token_filter.shortest < 2 or self._marks_phrases
            words = self._scan(batch, lone)
            if not lone and self._drops_only_lone_characters:
                return words
        else:
            words = scanner.number_tokens(batch)
            token_filter = self._token_list_filter
        if token_filter is None:
            return words
        distinct = words.terms
        numbers = np.empty(len(distinct), np.int32)
        kept = filter_words(distinct.data, distinct.offsets, token_filter, numbers)
        if kept < len(numbers):
            renumber(words.stream, numbers, self._marks_phrases)
        return Tokens(distinct.between(0, kept), words.stream)

    def token_lists(self, batches: Iterable[Batch]) -> Iterator[list[str]]:
        """Each document's terms, as strings."""
        for batch in self.prepare(batches):
            terms, (ids, offsets) = self(batch).tokens
            tokens = np.array(terms.to_list(), object)[ids[: offsets[-1]]].tolist()
            yield from (tokens[start:stop] for start, stop in itertools.pairwise(offsets.tolist()))

    @lazy
    def _marks_phrases(self) -> bool:
        return self.phrases and self.unit == "word" and self.ngrams[1] > 1

    @lazy
    def _rule(self) -> Rule:
        if self.unit != "word":
            return self.normalizing._replace(letters=_UNIT_LETTERS[self.unit])
        if isinstance(self._matcher, Automaton):
            return self.normalizing._replace(letters=_EVERY_CHARACTER)
        if not isinstance(run := self._matcher, CharacterRun):
            return self.normalizing
        return self.normalizing._replace(letters=run.letters, whole_words=run.whole_words)

    @lazy
    def _alphabet(self) -> Alphabet:
        return alphabet_of(self._rule, self._marks_phrases)

    @lazy
    def _text_filter(self) -> TokenFilter | None:
        if not isinstance(run := self._matcher, CharacterRun):
            return self._token_list_filter
        return _token_filter(self.stop_words, self.drop_numbers, run.shortest, run.longest)

    @lazy
    def _drops_only_lone_characters(self) -> bool:
        """Whether `_text_filter` passes every word of two characters or more."""
        token_filter = self._text_filter
        if token_filter is None or self._token_list_filter is not None:
            return False
        can_spoil = self._rule.whole_words and self._rule.letters != r"\w"
        return (token_filter.shortest, token_filter.longest) == (2, UNLIMITED) and not can_spoil

    @lazy
    def _token_list_filter(self) -> TokenFilter | None:
        if not (self.stop_words or self.drop_numbers):
            return None
        return _token_filter(self.stop_words, self.drop_numbers, 0, UNLIMITED)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


@functools.cache
def _letters() -> Bytes:
    every_character = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    return np.char.isalpha(every_character).view(np.uint8)


def _token_filter(
    stop_words: frozenset[str], drop_numbers: bool, shortest: int, longest: int
) -> TokenFilter:
    letters = _letters() if drop_numbers else np.zeros(0, np.uint8)
    return TokenFilter(Interner.of(Strings.of(stop_words)).table, shortest, longest, letters)


def _mapped(tokens: Tokens, term_map: TermMap, phrases: bool) -> Tokens:
    terms, numbers = number_distinct(term_map(tokens.terms))
    renumber(tokens.stream, numbers, phrases)
    return Tokens(terms, tokens.stream)
