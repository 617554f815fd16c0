"""Where the targets of each hit's query stand among the words of its text.

A position counts words from the start of the first text. Each text is scanned once, however many
queries found it.
"""

import bisect
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from termbag.analysis.analyzer import Analyzer
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int64s
from termbag.kernels.scan import Stream
from termbag.strings.batches import Batch, Texts, TokenLists
from termbag.strings.ragged import (
    positions_in,
    positions_within,
    ranges,
    row_numbers,
    running_total,
)
from termbag.tasks.search.positions import WordPositions, as_indexed
from termbag.tasks.search.targets import Run, Targets

_LAST_CHARACTER = "\U0010ffff"


class Occurrences(NamedTuple):
    """Each is one key at one position, for one hit."""

    hits: Int64s
    keys: Int64s
    positions: Int64s

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.hits[rows], self.keys[rows], self.positions[rows])


def find_occurrences(
    analyzer: Analyzer, targets: Targets, words: Tokens, queries: Int64s, rows: Int64s
) -> Occurrences:
    """Hit i is the text in `rows[i]` of `words`, for `queries[i]`.

    The occurrences come hit by hit, and target by target within each.
    """
    chosen, offsets = ranges(targets.offsets, queries)
    hits = row_numbers(offsets)
    keys = targets.keys[chosen]
    codes = _codes(analyzer, targets, words, keys)
    firsts = words.stream.offsets[rows][hits]
    ends = np.maximum(words.stream.offsets[rows + 1][hits] - targets.lengths[keys] + 1, firsts)
    starts = codes.searchsorted(keys * words.total + firsts)
    counts = codes.searchsorted(keys * words.total + ends) - starts

    is_fallback = targets.is_fallback[chosen]
    is_excluded = targets.is_excluded[chosen]
    if is_fallback.any():
        groups = hits * (targets.groups.max() + 1) + targets.groups[chosen]
        is_found = (counts > 0) & ~is_fallback & ~is_excluded
        counts[is_fallback & np.isin(groups, groups[is_found])] = 0

    owners = np.arange(len(keys)).repeat(counts)
    positions = codes[starts[owners] + positions_within(counts)] - keys[owners] * words.total
    found = Occurrences(hits[owners], keys[owners], positions)
    return _without(found, is_excluded[owners], targets.lengths, words.total)


def _without(
    found: Occurrences, is_excluded: np.ndarray, lengths: Int64s, total: int
) -> Occurrences:
    """Leave out what is excluded, and whatever else starts on one of its words."""
    if not is_excluded.any():
        return found
    places = found.hits * total + found.positions
    sizes = lengths[found.keys[is_excluded]]
    covered = positions_in(places[is_excluded], sizes)
    return found.take(~np.isin(places, covered))


def _codes(analyzer: Analyzer, targets: Targets, words: Tokens, keys: Int64s) -> Int64s:
    """Every occurrence of these keys as `key * words.total + position`, in order."""
    term_keys, positions = _term_positions(analyzer, targets, words)
    codes = [term_keys * words.total + positions]
    first_run = len(targets.terms)
    run_keys = np.unique(keys[keys >= first_run]).tolist()
    runs = [targets.runs[key - first_run] for key in run_keys]
    for key, starts in zip(run_keys, _run_positions(analyzer, runs, words), strict=True):
        codes.append(key * words.total + starts)
    return np.sort(np.concatenate(codes))


def _term_positions(analyzer: Analyzer, targets: Targets, words: Tokens) -> tuple[Int64s, Int64s]:
    """The key and the position of each term that some query has."""
    each_alone: Batch = TokenLists(words.terms, np.arange(len(words.terms) + 1))
    if analyzer.unit == "char":
        each_alone = Texts.packed(words.terms.data, words.terms.offsets)
    terms, (ids, offsets) = analyzer(each_alone).tokens
    keys = targets.terms.find(terms)[ids[: offsets[-1]]].astype(np.int64)
    is_sought = keys >= 0
    sought_offsets = running_total(is_sought)[offsets]
    positions = np.flatnonzero((np.diff(sought_offsets) > 0)[words.stream.ids])
    cells, cell_offsets = ranges(sought_offsets, words.stream.ids[positions])
    return keys[is_sought][cells], positions.repeat(np.diff(cell_offsets))


def _run_positions(analyzer: Analyzer, runs: list[Run], words: Tokens) -> Iterator[Int64s]:
    """Where each run starts. It may go on into the next text."""
    if not runs:
        return
    copy = Tokens(words.terms, Stream(words.stream.ids.copy(), words.stream.offsets))
    joined = WordPositions.join([as_indexed(copy, analyzer)], 1)
    spellings = joined.words.to_list()
    starts = joined.inverted.starts
    for run in runs:
        bounds = [_numbers_of(spellings, word, is_prefix) for word, is_prefix in run]
        counts = [starts[high] - starts[low] for low, high in bounds]
        rarest = counts.index(min(counts))
        low, high = bounds[rarest]
        found = joined.inverted.positions[starts[low] : starts[high]].astype(np.int64) - rarest
        found = found[(found >= 0) & (found + len(run) <= words.total)]
        for step, (low, high) in enumerate(bounds):
            ids = joined.stream.ids[found + step]
            found = found[(low <= ids) & (ids < high)]
        yield found


def _numbers_of(spellings: list[str], word: str, is_prefix: bool) -> tuple[int, int]:
    """The range of the sorted spellings that a word or a prefix stands for."""
    last = word + _LAST_CHARACTER if is_prefix else word
    return bisect.bisect_left(spellings, word), bisect.bisect_right(spellings, last)
