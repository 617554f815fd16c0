"""A corpus word by word, and where a term stands in it. script/engine/matching.js is its twin."""

from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Bytes, Int32s, Int64s
from termbag.counting.columns import Vocabulary
from termbag.counting.neighbours import position_lists, symbol_counts, symbols_of
from termbag.documents.documents import Documents, batches_of
from termbag.kernels.scan import NEW_PHRASE, Stream
from termbag.strings.packed import Strings
from termbag.strings.ragged import rows_of
from termbag.tasks.context.phrases import Edges, symbols_by_word
from termbag.tasks.context.running_text import RunningText
from termbag.tasks.surface_forms import SurfaceCounts

# The part that a word plays in a negation.
PLAIN = 0
NEGATOR = 1  # which is joined to another word
FIRST_NEGATED = 2  # with negator n, a word's role is FIRST_NEGATED + n


class Term(NamedTuple):
    """A word, a negated word or a phrase, and where it is used."""

    text: str
    query: str  # what finds the same uses in the page
    words: Int32s  # their ids, less a negator's
    uses: int
    rows: Int64s  # of the documents that hold it


class Words:
    """Every word of a corpus, stop words too.

    Attributes:
        spellings: The distinct words. A word's id is its position here.
        stream: Their ids, with the NEW_PHRASE bit where punctuation came before.
        uses, holders: How often each is used, and by how many documents.
        stem_of_word: A number that inflections share. A word that is dropped has its own.
        roles: PLAIN and so on, for each word of the stream.
    """

    def __init__(self, documents: Documents, counts: SurfaceCounts) -> None:
        self.settings = counts.settings
        self.analyzer = counts.analyzer
        # A token pattern may reach across a blank line, so marking those could change the words.
        for_phrases = self.settings.token_pattern is None
        self.text = RunningText(documents, self.settings, None, for_phrases=for_phrases)
        self.spellings = self.text.words.words
        self.stream = self.text.words.stream
        self.lengths = np.diff(self.stream.offsets)
        self.empty_documents = sum(batch.count_empty() for batch in batches_of(documents))
        self.uses, self.holders = self.counts_in(self.stream)
        self.is_dropped = self.text.words.term_of_word < 0
        self.stem_of_word, _, self.stem_count = symbols_by_word(self.text)
        self.negation = self.text.negation if self.analyzer.negation else None
        self.roles = self._roles()
        self._edges = Edges(self.text)
        self._vocabulary = Vocabulary(self.spellings)
        threads = self.settings.threads
        stems = symbols_of(
            self.stream, self.stem_of_word, self.stem_count, threads, in_phrases=True
        )
        self._stems = stems.ids
        self._position_lists = position_lists(stems, self.stem_count)

    def _roles(self) -> Bytes:
        roles = np.full(len(self.stream.ids), PLAIN, np.uint8)
        places, negators, firsts, lasts = self.text.negations
        roles[firsts] = roles[lasts] = NEGATOR
        roles[places] = FIRST_NEGATED + negators
        return roles

    def counts_in(self, stream: Stream) -> tuple[Int64s, Int64s]:
        """How often each word is used, and by how many documents."""
        count = len(self.spellings)
        return symbol_counts(stream, np.arange(count, dtype=np.int32), count)

    def documents_by_word(self) -> Int64s:
        """How many documents a search for each word finds."""
        counts_as_itself = (self.roles == PLAIN) | self.is_dropped[self.stream.ids & ~NEW_PHRASE]
        ids = np.where(counts_as_itself, self.stream.ids, np.int32(len(self.spellings)))
        stems = np.append(self.stem_of_word, np.int32(self.stem_count))
        _, holders = symbol_counts(Stream(ids, self.stream.offsets), stems, self.stem_count)
        return holders[self.stem_of_word]

    def of_rows(self, is_chosen: np.ndarray) -> Stream:
        """The stream in which every document but the chosen ones is empty."""
        offsets = np.append(0, (self.lengths * is_chosen).cumsum())
        return Stream(self.stream.ids[is_chosen.repeat(self.lengths)], offsets)

    def term(self, text: str) -> Term | None:
        """A term of the library's, or None if it is not in the texts."""
        if (word := self._ids([text])) is not None:
            return self._word(text, word, PLAIN)
        negator, _, rest = text.partition(" ")
        negators = self.negation.negators if self.negation else []
        if negator in negators and (word := self._ids([rest])) is not None:
            return self._word(text, word, FIRST_NEGATED + negators.index(negator))
        return self.phrase(text)

    def phrase(self, text: str) -> Term | None:
        """These words in a row, in any of their inflections, with no punctuation between.

        Where they would part a negated word from its negator, they do not count.
        """
        words = self._ids(text.split(" "))
        if words is None:
            return None
        starts = self._positions(words[0])
        for distance, stem in enumerate(self.stem_of_word[words[1:]], 1):
            starts = starts[self._stems[starts + distance] == stem]  # NEW_PHRASE makes it differ
        starts = starts[self._edges.keep_negations_whole(starts, len(words))]
        return self._found(text, f'"{text}"', words, starts)

    def _ids(self, words: list[str]) -> Int32s | None:
        ids = self._vocabulary.find(Strings.of(words))
        return ids if ids.min() >= 0 else None

    def _positions(self, word: int) -> Int64s:
        stem = self.stem_of_word[word]
        start = self._position_lists.starts[stem]
        return self._position_lists.positions[
            start : start + self._position_lists.counts[stem]
        ].astype(np.int64)

    def _word(self, text: str, word: Int32s, role: int) -> Term | None:
        positions = self._positions(word[0])
        return self._found(text, text, word, positions[self.roles[positions] == role])

    def _found(self, text: str, query: str, words: Int32s, positions: Int64s) -> Term | None:
        if not len(positions):
            return None
        rows = rows_of(self.stream.offsets, positions)
        return Term(text, query, words, len(positions), rows[np.diff(rows, prepend=-1) > 0])

    def ids_and_flags(self, positions: Int64s) -> tuple[Int32s, Bytes]:
        """The words there, and for each its role, above bits for a tie and for punctuation."""
        marked = self.stream.ids[positions]
        flags = self.roles[positions] << 2 | self._edges.is_tied[positions] << 1 | (marked < 0)
        return marked & ~NEW_PHRASE, flags.astype(np.uint8, copy=False)
