"""The steps from a batch of texts to its terms, in their fixed order."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from termbag.analysis import ngrams
from termbag.analysis.alphabet import Alphabet, alphabet_of
from termbag.analysis.parts import Parts
from termbag.analysis.patterns.syntax import UNLIMITED
from termbag.analysis.rules import EVERY_CHARACTER, Rule
from termbag.analysis.scanner import Tokens
from termbag.analysis.term_maps import TermMap
from termbag.analysis.words import WordFinder
from termbag.base.arrays import Int32s, Int64s
from termbag.base.state import lazy
from termbag.errors import SettingError
from termbag.kernels.grams import SPARE_IDS, expand, expanded_offsets
from termbag.kernels.scan import Stream
from termbag.kernels.words import renumber
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings

Rewrite = Callable[[Texts], Texts]
AnyBatch = TypeVar("AnyBatch", Texts, TokenLists, Batch)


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

    rewrites: tuple[Rewrite, ...] = ()  # done to whole texts, before all else
    normalizing: Rule
    token_pattern: str | None = None
    stop_words: frozenset[str] = frozenset()
    drop_numbers: bool = False
    negation: tuple[str, ...] = ()  # the codes of the languages whose negators join words
    stem: TermMap | None = None
    unit: str = "word"
    ngrams: tuple[int, int] = (1, 1)
    phrases: bool = False
    parts: Parts | None = None
    map_terms: TermMap | None = None
    dictionary: Callable[[Tokens], Tokens] | None = None  # given every word, stop words too

    @lazy
    def words(self) -> WordFinder:
        if self.unit == "word":
            rule = self.normalizing
            pattern = self.token_pattern
        else:
            rule = self.normalizing._replace(letters=r"\S")
            pattern = None
        return WordFinder(
            rule, pattern, self.stop_words, self.drop_numbers, self._marks_phrases, self.negation
        )

    @lazy
    def every_word(self) -> WordFinder:
        """Finds stop words too, and marks the words that follow punctuation."""
        return replace(
            self.words, stop_words=frozenset(), drop_numbers=False, marks_phrases=True, negation=()
        )

    @lazy
    def every_word_unmarked(self) -> WordFinder:
        return replace(self.every_word, marks_phrases=False)

    @lazy
    def word_by_word(self) -> "Analyzer":
        """The same steps, without those that join words or cut them up."""
        return replace(self, unit="word", ngrams=(1, 1), negation=(), parts=None)

    def without(self, kind: type) -> "Analyzer":
        """The same steps, less the rewrites of one kind."""
        steps = tuple(step for step in self.rewrites if not isinstance(step, kind))
        return replace(self, rewrites=steps)

    def prepare(self, batches: Iterable[Batch]) -> Iterable[Batch]:
        """Do the work that needs the GIL, before the batches are shared among threads."""
        if not self.words.why_re_splits:
            return batches
        return self.words.split_by_re(map(self.rewritten, batches))

    def rewritten(self, batch: AnyBatch) -> AnyBatch:
        if isinstance(batch, Texts):
            for rewrite in self.rewrites:
                batch = rewrite(batch)
        return batch

    def scan(self, batch: Batch, marks_phrases: bool = True) -> Tokens:
        """Every word in order, stop words too, and none stemmed. Marks take time."""
        finder = self.every_word if marks_phrases else self.every_word_unmarked
        batch = self.rewritten(batch)
        if finder.why_re_splits and isinstance(batch, Texts):
            batch = TokenLists.of(finder.find_all(batch))
        words, (ids, offsets) = finder(batch)
        return Tokens(words, Stream(ids[: offsets[-1]], offsets))

    def __call__(self, batch: Batch) -> Analysis:
        batch = self.rewritten(batch)
        if self.dictionary is not None:
            words = self.every_word(batch)
            return Analysis(*self.dictionary(words), words.stream.offsets)
        if self.unit != "char":
            return self._from_words(self.words(batch))
        if not isinstance(batch, Texts):
            raise SettingError("unit='char' needs whole texts, not token lists. Use 'char_wb'.")
        tokens = ngrams.character_grams(batch, self._alphabet, *self.ngrams)
        return Analysis(*self._with_mapped_terms(tokens), tokens.stream.offsets)

    def words_and_terms(self, batch: Batch) -> tuple[Tokens, Analysis]:
        """What `scan` and a call give, from one scan if the settings allow it."""
        words = self.scan(batch, marks_phrases=False)
        if self.unit == "char" or self.dictionary is not None or self.words.sees_punctuation:
            return words, self(batch)
        ids, offsets = words.stream
        copy = Tokens(Strings.concatenate([words.terms]), Stream(ids.copy(), offsets.copy()))
        return words, self._from_words(self.words.filtered(copy, 0, UNLIMITED))

    def _from_words(self, tokens: Tokens) -> Analysis:
        low, high = self.ngrams
        if high == 1 and self._has_parts(tokens.terms):
            return self._with_parts(tokens, self.stem, tokens.stream.offsets)
        if self.stem is not None:
            tokens = mapped(tokens, self.stem, self._marks_phrases)
        if self.unit == "char_wb":
            return self._expanding(tokens)
        length_offsets = tokens.stream.offsets
        if high > 1:
            tokens = ngrams.word_grams(tokens, low, high)
            if self._has_parts(tokens.terms):
                return self._with_parts(tokens, None, length_offsets)
        return Analysis(*self._with_mapped_terms(tokens), length_offsets)

    def _has_parts(self, words: Strings) -> bool:
        return self.parts is not None and not self.parts.are_absent(words)

    def _with_parts(self, words: Tokens, stem: TermMap | None, length_offsets: Int64s) -> Analysis:
        assert self.parts is not None
        terms = words.terms if stem is None else stem(words.terms)
        tokens = self.parts.added_to(words, terms)
        return Analysis(*self._with_mapped_terms(tokens), length_offsets)

    def _expanding(self, words: Tokens) -> Analysis:
        terms, expansion = self._with_mapped_terms(ngrams.padded_grams(words, *self.ngrams))
        length_offsets = np.empty_like(words.stream.offsets)
        expanded_offsets(words.stream, expansion, length_offsets)
        return Analysis(terms, words.stream, length_offsets, expansion)

    def _with_mapped_terms(self, tokens: Tokens) -> Tokens:
        return tokens if self.map_terms is None else mapped(tokens, self.map_terms, False)

    def short_words(self, text: Texts) -> Strings | None:
        """What `scan` finds in one short text, in order. None if it must be scanned."""
        found = self.every_word_unmarked.short_terms(self.rewritten(text), 1, 1)
        return None if found is None else found[0]

    def short_terms(self, text: Texts) -> tuple[Strings, int] | None:
        """One short text's terms, with repeats, and its length. None if it must be called on."""
        low, high = self.ngrams
        if self.unit != "word" or (self.stem is not None and high > 1):
            return None
        if self.dictionary is not None:
            return None
        if (found := self.words.short_terms(self.rewritten(text), low, high)) is None:
            return None
        terms, length = found
        if self._has_parts(terms):
            return None
        for term_map in (self.stem, self.map_terms):
            if term_map is not None:
                terms = term_map(terms)
        return terms, length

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
    def _alphabet(self) -> Alphabet:
        """For n-grams of the characters of a whole text."""
        return alphabet_of(self.normalizing._replace(letters=EVERY_CHARACTER))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def mapped(tokens: Tokens, term_map: TermMap, phrases: bool) -> Tokens:
    """The tokens with each term mapped. It edits their stream."""
    terms, numbers = number_distinct(term_map(tokens.terms))
    renumber(tokens.stream, numbers, phrases)
    return Tokens(terms, tokens.stream)
