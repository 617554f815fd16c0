"""Cutting what people look for into words as texts are cut, with each `*` left in its word."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.patterns.reach import may_give
from termbag.kernels.scan import NEW_PHRASE
from termbag.strings.batches import Texts

_WITH_STAR = re.compile(r"(?<!\S)(\S*\*\S*)")
_LOOKS_AROUND = re.compile(r"\(\?<?=")


class EntryWord(NamedTuple):
    """One word of an entry, normalized and not stemmed."""

    spelling: str
    follows_punctuation: bool


def _words_in(pieces: Sequence[str], analyzer: Analyzer) -> Iterator[list[EntryWord]]:
    terms, (ids, offsets) = analyzer.scan(Texts.of(pieces))
    spellings = terms.to_list()
    words = [
        EntryWord(spellings[marked & ~NEW_PHRASE], bool(marked & NEW_PHRASE))
        for marked in ids.tolist()
    ]
    return (words[start:stop] for start, stop in itertools.pairwise(offsets.tolist()))


class _Joiner:
    """Puts an entry together from its wildcards and the pieces of text between them."""

    def __init__(self) -> None:
        self.words: list[EntryWord] = []
        self._gap = ""  # what has come since the last word

    def add_word(self, spelling: str) -> None:
        if self.words and not self._gap:
            last = self.words.pop()
            self.words.append(last._replace(spelling=last.spelling + spelling))
        else:
            self.words.append(EntryWord(spelling, bool(self._gap.strip())))
        self._gap = ""

    def add_text(self, normalized: str, words: list[EntryWord]) -> None:
        if not words:
            self._gap += normalized
            return
        self._gap += normalized.partition(words[0].spelling)[0]
        self.add_word(words[0].spelling)
        self.words += words[1:]
        self._gap = normalized.rpartition(words[-1].spelling)[2]


def words_of_entries(entries: Sequence[str], analyzer: Analyzer) -> list[list[EntryWord]]:
    """The words of each entry. One that has none can never match."""
    # A token pattern may not take a part of a word for a word, so there blanks end a wildcard.
    wildcard = re.compile(r"(\*+)") if analyzer.token_pattern is None else _WITH_STAR
    cut_entries = [wildcard.split(entry) for entry in entries]
    texts = [text for pieces in cut_entries for text in pieces[::2]]
    words_of_texts = _words_in(texts, analyzer)
    normalize = analyzer.normalizing.normalize
    joined = []
    for pieces in cut_entries:
        joiner = _Joiner()
        for position, piece in enumerate(map(normalize, pieces)):
            if position % 2:
                joiner.add_word(piece)
            else:
                joiner.add_text(piece, next(words_of_texts))
        if not joiner.words and _LOOKS_AROUND.search(analyzer.token_pattern or ""):
            # It may be a word in the right company, as `tag` is for (?<=#)\w+.
            joiner.words = [EntryWord(word, False) for word in normalize(pieces[0]).split()]
        joined.append(joiner.words)
    return joined


def may_match(words: Sequence[EntryWord], analyzer: Analyzer) -> bool:
    """False only if it is certain that no text holds an entry of these words."""
    pattern = analyzer.token_pattern
    # Folded or stemmed, a token may equal a word that the pattern itself would not give.
    if pattern is None or analyzer.normalizing.fold == "forms":
        return bool(words)
    unstemmed = [each.spelling for each in words if "*" in each.spelling or analyzer.stem is None]
    return bool(words) and all(may_give(pattern, spelling) for spelling in unstemmed)
