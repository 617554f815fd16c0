"""Each document's keyphrases, from the runs of words between stop words and punctuation."""

import dataclasses
import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.letters import DropLoneLetters
from termbag.analysis.negation import Negation
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Floats, Int32s, Int64s
from termbag.base.threads import even_ranges, in_parallel
from termbag.counting.prune import refuse_no_terms
from termbag.counting.words import all_words
from termbag.kernels.intern import MISSING
from termbag.kernels.scan import NEW_PHRASE
from termbag.kernels.words import renumber
from termbag.strings.batches import Batch, Texts
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_in, positions_within, row_numbers, running_total
from termbag.tables.columns import Categorical, Column
from termbag.tasks.defaults import with_language
from termbag.tasks.keywords.pieces import MOST_USES
from termbag.tasks.ranking import heaviest
from termbag.tasks.surface_forms import as_written, phrases_of, stemmed
from termbag.vectorizing.pipeline import Pipeline

# The share of its score that a weaker kind of candidate keeps.
_SINGLE_WORD = 0.3
_END_OF_LONG_RUN = 0.2

_OPENING_WORDS = 10  # a phrase that starts after these has lost a factor of the root of 2
_OPENING_SHARE = 0.1  # of a long document, so that a book is not judged by its first page
_LEAST_IDF = 0.1  # at 1, a word that every book has, such as `said`, wins by its count
_BLOCK_WORDS = 1 << 15  # sorted at once, within the processor's cache
_IN_WORD = np.array([byte > 0x7F or chr(byte).isalnum() for byte in range(256)])


class _Candidates(NamedTuple):
    """Phrases, each where it first occurs in its document."""

    starts: Int64s
    sizes: Int64s
    scores: Floats


class _Grams(NamedTuple):
    """The n-grams of one size. The same words in another document are another n-gram."""

    starts: Int64s  # of each occurrence
    numbers: Int64s  # its n-gram
    firsts: Int64s  # where each n-gram first starts
    counts: Int64s


class Keyphrases:
    """A corpus as its runs, from which the best phrases of each document can be ranked."""

    def __init__(self, pipeline: Pipeline, batches: Iterable[Batch]) -> None:
        pipeline, batches, self.language_doubt = with_language(pipeline, batches)
        held = list(batches)
        self.settings = pipeline.settings
        self.analyzer, self.stem = as_written(pipeline.analyzer)
        if self.analyzer.token_pattern is None:
            self.analyzer = _joining_at_hyphens(self.analyzer)
        self._words, (ids, self._offsets) = _kept_words(held, self.analyzer, self.settings.threads)
        ids = ids[: self._offsets[-1]]
        self._word_ids = ids & ~NEW_PHRASE
        self._begins_run = np.append(ids < 0, True)
        self._begins_run[self._offsets] = True
        longest_run = np.diff(np.flatnonzero(self._begins_run)).max(initial=0)
        if longest_run < self.settings.ngram_range[0]:
            refuse_no_terms(pipeline.learn(held))  # which finds out why
        stems = self._words if self.stem is None else stemmed(self._words, self.stem, True)
        self._stem_ids = number_distinct(stems).numbers[self._word_ids]
        self._idf = _idf(self._stem_ids, self._offsets)

    def ranked(self, top: int) -> tuple[Int64s, dict[str, Column]]:
        """The columns `rank, term, score`, and the document that each line is about."""
        blocks = even_ranges(self._offsets, len(self._word_ids) // _BLOCK_WORDS + 1)
        found = in_parallel(functools.partial(self._best, top=top), blocks, self.settings.threads)
        best = _joined(found)
        rows = self._offsets.searchsorted(best.starts, "right") - 1
        phrases = self._spelled(best)
        return rows, {
            "rank": positions_within(np.bincount(rows)) + 1,
            "term": Categorical(*number_distinct(phrases)),
            "score": best.scores,
        }

    def _best(self, documents: tuple[int, int], top: int) -> _Candidates:
        offsets = self._offsets[documents[0] : documents[1] + 1]
        stems = self._stem_ids[offsets[0] : offsets[-1]]
        begins_run = self._begins_run[offsets[0] : offsets[-1] + 1]
        local = offsets - offsets[0]
        found = _candidates(stems, begins_run, local, self._idf, *self.settings.ngram_range)
        # Ties go to the phrase that starts first, and then to the shorter.
        order = np.argsort(found.starts, kind="stable")
        cells = np.arange(len(order), dtype=np.int32)
        rows = (found.scores[order], cells, found.starts[order].searchsorted(local))
        matrix = scipy.sparse.csr_matrix(rows, (len(local) - 1, len(order)))
        best = order[heaviest(matrix, top, 1)[1].items]
        return _Candidates(found.starts[best] + offsets[0], found.sizes[best], found.scores[best])

    def _spelled(self, phrases: _Candidates) -> Strings:
        ids = self._word_ids[positions_in(phrases.starts, phrases.sizes)]
        return phrases_of(self._words, ids, running_total(phrases.sizes))


def _joining_at_hyphens(analyzer: Analyzer) -> Analyzer:
    """Hyphens go before lone letters do, since `x ray imaging` needs its `x`."""
    steps = list(analyzer.rewrites)
    letters = DropLoneLetters()
    steps.insert(steps.index(letters) if letters in steps else len(steps), _without_inner_hyphens)
    return dataclasses.replace(analyzer, rewrites=tuple(steps))


def _without_inner_hyphens(texts: Texts) -> Texts:
    """Other punctuation ends a run, but `web-based platforms` is one phrase."""
    packed = Strings.concatenate([texts.to_strings()])  # a copy, which is ours to edit
    data = packed.data
    hyphens = np.flatnonzero(data == ord("-"))
    data[hyphens[_IN_WORD[data[hyphens - 1]] & _IN_WORD[data[hyphens + 1]]]] = ord(" ")
    return Texts.packed(data, packed.offsets)


def _kept_words(batches: list[Batch], analyzer: Analyzer, threads: int | None) -> Tokens:
    """The words that are not dropped, with NEW_PHRASE on each that follows a gap."""
    words, _, term_of_word, stream = all_words(batches, analyzer, threads)
    numbers = np.where(term_of_word == MISSING, MISSING, np.arange(len(words))).astype(np.int32)
    if analyzer.negation:
        negation = Negation(analyzer.negation, analyzer.normalizing)
        return negation.join(Tokens(words, stream), negation.kinds_of(words), numbers, True)
    renumber(stream, numbers, True)
    return Tokens(words, stream)


def _idf(stems: Int32s, offsets: Int64s) -> Floats:
    documents = len(offsets) - 1
    shape = (documents, stems.max(initial=0) + 1)
    by_stem = scipy.sparse.csr_matrix((np.ones(len(stems), bool), stems, offsets), shape).tocsc()
    by_stem.sum_duplicates()
    idf: Floats = np.log((1 + documents) / (1 + np.diff(by_stem.indptr))) + _LEAST_IDF
    return idf


def _grams(starts: Int64s, keys: Int64s) -> _Grams:
    distinct, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    firsts = np.empty(len(distinct), np.int64)
    firsts[numbers[::-1]] = starts[::-1]  # the last write stays
    return _Grams(starts, numbers, firsts, counts)


def _candidates(
    stems: Int32s, begins_run: NDArray[np.bool_], offsets: Int64s, idf: Floats, low: int, high: int
) -> _Candidates:
    """Score the runs of some documents, and those of their parts that occur twice."""
    positions = np.arange(len(stems))
    lengths = np.diff(offsets)
    documents = row_numbers(offsets)
    openings = np.maximum(_OPENING_WORDS, _OPENING_SHARE * lengths)
    earliness = 1 / np.sqrt(1 + positions_within(lengths) / openings[documents])
    run_bounds = np.flatnonzero(begins_run)
    words_left = run_bounds[1:].repeat(np.diff(run_bounds)) - positions
    found = [_Candidates(positions[:0], positions[:0], np.zeros(0))]
    grams = _grams(positions, documents * len(idf) + stems)
    for size in range(1, min(high, words_left.max(initial=0)) + 1):
        can_grow = np.flatnonzero(words_left[grams.starts] > size)
        starts = grams.starts[can_grow]
        longer = _grams(starts, grams.numbers[can_grow] * len(idf) + stems[starts + size])
        if size >= low:
            ends_run = words_left[grams.starts] == size
            shares = np.zeros(len(grams.counts))
            if size == high:  # so that a text that is one long run has a keyphrase
                shares[grams.numbers[ends_run]] = _END_OF_LONG_RUN
            shares[grams.numbers[ends_run & begins_run[grams.starts]]] = 1
            shares[grams.counts > 1] = 1
            shares[_pieces(grams, longer, can_grow, size == high)] = 0
            if size == 1:
                shares *= _SINGLE_WORD
            chosen = np.flatnonzero(shares)
            firsts = grams.firsts[chosen]
            rarity = sum(idf[stems[firsts + word]] for word in range(size))
            scores = shares[chosen] * grams.counts[chosen] * rarity * earliness[firsts]
            found.append(_Candidates(firsts, np.full(len(firsts), size), scores))
        grams = longer
    return _joined(found)


def _pieces(grams: _Grams, longer: _Grams, heads: Int64s, is_longest: bool) -> Int64s:
    """The n-grams that mostly occur within one longer phrase, which stands for them.

    Each occurrence of a longer phrase begins with the one in `heads`, and ends with the next.
    If it is too long to be listed, its end stays.
    """
    counts = longer.counts[longer.numbers]
    head = grams.numbers[heads]
    tail = grams.numbers[heads + 1]
    is_repeated = (counts > 1) & (head != tail)
    pieces = [head] if is_longest else [head, tail]
    return np.concatenate(
        [each[is_repeated & (counts > MOST_USES * grams.counts[each])] for each in pieces]
    )


def _joined(parts: Iterable[_Candidates]) -> _Candidates:
    return _Candidates(*map(np.concatenate, zip(*parts, strict=True)))
