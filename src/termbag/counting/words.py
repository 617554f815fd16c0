"""Every word of every document, in order, for the tasks that ask what stands next to what."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int32s
from termbag.base.threads import in_parallel
from termbag.counting.passes import all_tokens
from termbag.kernels.intern import MISSING
from termbag.kernels.scan import Stream
from termbag.kernels.words import renumber
from termbag.strings.batches import Batch, TokenLists
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total


class WordStream(NamedTuple):
    """Documents as their words, stop words too, so that an index in a document is a position."""

    words: Strings  # distinct and normalized, but not stemmed
    terms: Strings  # distinct and stemmed
    term_of_word: Int32s  # an id in `terms`, or MISSING for a word that is dropped
    stream: Stream  # ids in `words`, with the NEW_PHRASE bit where punctuation came before


def _terms_of(words: Strings, analyzer: Analyzer, threads: int | None) -> tuple[Strings, Int32s]:
    """The distinct terms of some words, and each word's id among them or MISSING."""
    one_each = TokenLists(words, np.arange(len(words) + 1))
    terms, (ids, offsets) = all_tokens([one_each], analyzer.word_by_word, threads)
    term_of_word = np.full(len(words), MISSING, np.int32)
    term_of_word[np.diff(offsets) > 0] = ids
    return terms, term_of_word


def all_words(batches: Iterable[Batch], analyzer: Analyzer, threads: int | None) -> WordStream:
    """The words of a whole corpus, found on all threads."""
    interner = Interner(1 << 12, 1 << 16)
    ids = [np.zeros(0, np.int32)]
    sizes = [np.zeros(0, np.int64)]
    for words, stream in _scanned(batches, analyzer, threads):
        renumber(stream, interner.add(words), True)
        ids.append(stream.ids)
        sizes.append(np.diff(stream.offsets))
    words = interner.strings()
    stream = Stream(np.concatenate(ids), running_total(np.concatenate(sizes)))
    return WordStream(words, *_terms_of(words, analyzer, threads), stream)


def _scanned(batches: Iterable[Batch], analyzer: Analyzer, threads: int | None) -> Iterator[Tokens]:
    for batch in batches:
        shares: Sequence[Batch] = batch.split(threads)
        yield from in_parallel(analyzer.scan, shares, threads)
