"""Some documents as the page holds them: their words, the rest of their texts, and their cells."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termbag.analysis.markup import StripMarkup
from termbag.base.arrays import Int32s, Int64s
from termbag.base.threads import even_ranges, in_parallel
from termbag.counting.places import Places
from termbag.documents.documents import Documents, batches_of
from termbag.kernels.concordance import Packed, Ranges
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.report import write_skeletons
from termbag.kernels.scan import Stream
from termbag.strings.batches import Batch, Texts
from termbag.strings.packed import Strings
from termbag.strings.ragged import positions_within, ranges, row_numbers, running_total
from termbag.tasks.report.dictionary import Dictionary
from termbag.tasks.report.payload import Payload, element, numbers, strings
from termbag.tasks.report.words import Words

_RUN_BYTES = 1 << 21  # of text: a thread's job, and an element of words
_BLOCK_BYTES = 1 << 16  # what the page inflates to show one document


class _Run(NamedTuple):
    rows: Int64s
    batch: Batch


class _PackedRun(NamedTuple):
    words: str
    blocks: list[str]
    block_sizes: list[int]  # in documents


class Holder:
    """Packs any of a corpus's documents.

    Args:
        documents: The texts.
        words: Their words.
        facets: Numbers for each document, none below -1, by which the page selects and sorts.
        cells: Strings for each document, which are shown with it.
    """

    def __init__(
        self, documents: Documents, words: Words, facets: list[Int64s], cells: list[Strings]
    ) -> None:
        self.words = words
        self._batches = list(batches_of(documents))
        self._facets = facets
        self._cells = cells
        self._cell_sizes = sum(column.sizes() for column in cells) + np.zeros_like(words.lengths)
        self.sizes = np.concatenate(list(map(_text_sizes, self._batches))) + self._cell_sizes
        # A reader is not shown the tags that were not counted. A token pattern may see what takes
        # their place, so then they stay.
        analyzer = words.analyzer
        self._hides_markup = words.settings.strip_markup and words.settings.token_pattern is None
        if self._hides_markup:
            analyzer = analyzer.without(StripMarkup)
        self._places = Places(analyzer)

    def pack(self, rows: Int64s, dictionary: Dictionary) -> Payload:
        """The elements that hold these rows, which are in order."""
        work = functools.partial(self._packed, dictionary=dictionary)
        runs = in_parallel(work, list(self._runs(rows)), self.words.settings.threads)
        blocks = [block for run in runs for block in run.blocks]
        documents = element(
            numbers(np.diff(rows, prepend=0)),
            numbers(self.words.lengths[rows]),
            numbers(np.array([size for run in runs for size in run.block_sizes])),
            *(numbers(facet[rows] + 1) for facet in self._facets),
        )
        return {
            "documents": documents,
            **{f"words-{number}": run.words for number, run in enumerate(runs)},
            **{f"texts-{number}": block for number, block in enumerate(blocks)},
        }

    def _runs(self, rows: Int64s) -> Iterator[_Run]:
        first = 0
        for batch in self._batches:
            its_rows = rows[slice(*rows.searchsorted([first, first + len(batch)]))]
            for start, stop in _cut(self.sizes[its_rows], _RUN_BYTES):
                yield _Run(its_rows[start:stop], batch.take(its_rows[start:stop] - first))
            first += len(batch)

    def _packed(self, run: _Run, dictionary: Dictionary) -> _PackedRun:
        positions, offsets = ranges(self.words.stream.offsets, run.rows)
        ids, flags = self.words.ids_and_flags(positions)
        skeletons = self._skeletons(run.batch, ids, offsets)
        columns = [skeletons, *(column.take(run.rows).well_formed() for column in self._cells)]
        bounds = _cut(skeletons.sizes() + self._cell_sizes[run.rows], _BLOCK_BYTES)
        blocks = [
            element(*(section for column in columns for section in strings(column.between(*rows))))
            for rows in bounds
        ]
        words = element(numbers(dictionary.number_of_word[ids]), flags.tobytes())
        return _PackedRun(words, blocks, [stop - start for start, stop in bounds])

    def _skeletons(self, batch: Batch, ids: Int32s, offsets: Int64s) -> Strings:
        if self._hides_markup and isinstance(batch, Texts):
            batch = StripMarkup(b"\n")(batch)
        texts = batch.to_strings().well_formed()
        spans = self._spans(batch, texts, offsets)
        room = np.empty(texts.size + 2 * len(ids) + SLACK, np.uint8)
        skeletons = Packed(room, np.empty(len(texts) + 1, np.int64))
        spellings = self.words.spellings
        write_skeletons(
            Packed(texts.data, texts.offsets),
            Stream(ids, offsets),
            spans,
            Packed(spellings.data, spellings.offsets),
            skeletons,
        )
        return Strings(*skeletons)

    def _spans(self, batch: Batch, texts: Strings, offsets: Int64s) -> Ranges:
        """Where in `texts` every word is."""
        lengths = np.diff(offsets)
        rows = row_numbers(offsets)
        if not len(rows):
            return Ranges(rows, rows)
        _, spans = self._places.in_bytes(batch, rows, positions_within(lengths))
        left_out = (texts.sizes() * (lengths == 0)).cumsum()[rows]  # it skips texts with no word
        return Ranges(spans.starts + left_out, spans.stops + left_out)


def _text_sizes(batch: Batch) -> Int64s:
    if isinstance(batch, Texts):
        return batch.pointers.sizes
    return np.diff(batch.tokens.offsets[batch.offsets] + batch.offsets)


def _cut(sizes: Int64s, usual: int) -> list[tuple[int, int]]:
    """Ranges of items whose sizes add up to about `usual`."""
    return even_ranges(running_total(sizes), int(sizes.sum()) // usual + 1) if len(sizes) else []
