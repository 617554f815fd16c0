"""The passes over a corpus: list its tokens, learn its terms, count known terms, or do both."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeGuard, TypeVar

import numpy as np

from termbag.analysis.analyzer import Analysis, Analyzer
from termbag.analysis.scanner import Tokens
from termbag.base.arrays import Int32s
from termbag.base.threads import in_parallel, share_count
from termbag.counting.causes import Cause, causes_of_no_terms, explain
from termbag.counting.columns import Columns
from termbag.counting.merging import RunningTotal, merge
from termbag.counting.rows import Piece, Rows, build_row, build_rows
from termbag.counting.shard import Shard
from termbag.counting.shares import CountedShare, count_share
from termbag.kernels.scan import Stream
from termbag.kernels.short import number_by_first
from termbag.strings.batches import Batch, Texts, bounded
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total

Result = TypeVar("Result")

SHORT_TEXT = 2048  # bytes


def _analyze(
    batches: Iterable[Batch],
    analyzer: Analyzer,
    threads: int | None,
    finish: Callable[[Analysis], Result],
    causes: set[Cause] | None = None,
) -> Iterator[Result]:
    """`causes` is told why any part gave no term, because the texts cannot be read again."""

    def analyze(part: Batch) -> Result:
        analysis = analyzer(part)
        if causes is not None and analyzer.dictionary is None and not analysis.stream.offsets[-1]:
            causes.update(causes_of_no_terms(part, analyzer))
        return finish(analysis)

    for batch in analyzer.prepare(batches):
        parts: Sequence[Batch] = batch.split(threads)
        yield from in_parallel(analyze, parts, threads)


def _explained(shard: Shard, causes: set[Cause]) -> Shard:
    return shard if len(shard.terms) else shard._replace(why_no_terms=explain(frozenset(causes)))


def all_tokens(batches: Iterable[Batch], analyzer: Analyzer, threads: int | None) -> Tokens:
    """Every term of every document, in order."""
    parts = list(_analyze(batches, analyzer, threads, lambda analysis: analysis.tokens))
    terms, numbers = number_distinct(Strings.concatenate([part.terms for part in parts]))
    ids = [np.zeros(0, np.int32)]
    sizes = [np.zeros(0, np.int64)]
    first = 0
    for part in parts:
        ids.append(numbers[first:].take(part.stream.ids[: part.total]))
        sizes.append(np.diff(part.stream.offsets))
        first += len(part.terms)
    return Tokens(terms, Stream(np.concatenate(ids), running_total(np.concatenate(sizes))))


def _shard_of(analysis: Analysis) -> Shard:
    return count_share(analysis)[0]


def learn_terms(batches: Iterable[Batch], analyzer: Analyzer, threads: int | None) -> Shard:
    """Gather statistics and keep no rows, so that memory does not grow with the text."""
    total = RunningTotal(threads)
    pieces = itertools.chain.from_iterable(map(bounded, batches))
    causes: set[Cause] = set()
    for shard in _analyze(pieces, analyzer, threads, _shard_of, causes):
        total = total.plus(shard)
    return _explained(total.shard(), causes)


def _is_short_text(batch: Batch | None) -> TypeGuard[Texts]:
    return isinstance(batch, Texts) and batch.size <= SHORT_TEXT and len(batch) == 1


def _look_for_short_text(batches: Iterable[Batch]) -> tuple[Iterable[Batch], Texts | None]:
    """The same batches, and their text if they hold only one short one."""
    rest = iter(batches)
    if (first := next(rest, None)) is None:
        return (), None
    if not _is_short_text(first):
        return itertools.chain([first], rest), None
    if (second := next(rest, None)) is None:
        return [first], first
    return itertools.chain([first, second], rest), None


def query_tokens(batches: Sequence[Batch], analyzer: Analyzer, threads: int | None) -> Tokens:
    """As `all_tokens`, and quick for one short text, whose repeats stay among the terms."""
    only = batches[0] if len(batches) == 1 else None
    if _is_short_text(only) and (found := analyzer.short_terms(only)) is not None:
        terms, _ = found
        stream = Stream(np.empty(len(terms), np.int32), np.empty(2, np.int64))
        number_by_first(terms.data, terms.offsets, stream)
        return Tokens(terms, stream)
    return all_tokens(batches, analyzer, threads)


def count_known(
    batches: Iterable[Batch],
    analyzer: Analyzer,
    columns: Columns,
    threads: int | None,
    signed: bool = False,
    dtype: Any = np.int32,
) -> Rows:
    """Count the terms that have a column, and pass over the rest."""
    batches, short_text = _look_for_short_text(batches)
    if short_text is not None and (found := analyzer.short_terms(short_text)) is not None:
        terms, length = found
        return build_row(columns.find(terms), length, columns.width, signed, dtype)

    def piece_of(analysis: Analysis) -> Piece:
        shard, share = count_share(analysis)
        return share.piece(columns.find(shard.terms))

    pieces = list(_analyze(batches, analyzer, threads, piece_of))
    return build_rows(pieces, columns.width, threads, signed, dtype)


class Counted:
    """A corpus that was read once: its statistics, and its rows for any choice of columns."""

    def __init__(self, batches: Iterable[Batch], analyzer: Analyzer, threads: int | None) -> None:
        self._shares: list[CountedShare] = []
        self._threads = threads
        self._causes: set[Cause] = set()
        shard, self._ranks = merge(list(self._read(batches, analyzer)), threads)
        self.shard = _explained(shard, self._causes)

    def _read(self, batches: Iterable[Batch], analyzer: Analyzer) -> Iterator[Shard]:
        for shard, share in _analyze(batches, analyzer, self._threads, count_share, self._causes):
            self._shares.append(share)
            yield shard

    def rows(self, columns: Int32s | None, width: int, dtype: Any = np.int32) -> Rows:
        """`columns` gives the shard's terms a column each, or -1. None leaves them as they are."""

        def piece_of(number: int) -> Piece:
            ranks = self._ranks[number]
            return self._shares[number].piece(ranks if columns is None else columns.take(ranks))

        threads = share_count(sum(map(len, self._ranks)), self._threads)
        pieces = in_parallel(piece_of, range(len(self._shares)), threads)
        return build_rows(pieces, width, self._threads, dtype=dtype)
