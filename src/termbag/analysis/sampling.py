"""A sample of a corpus's text, spread over all of it and taken in one pass."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from termbag.strings.batches import Batch, Texts

SAMPLE_SIZE = 200  # documents
_EXCERPT = 300  # characters
_MOST_EXCERPTS = 5  # of one document
_MOST_PARAGRAPHS = 20
# Multiples of the golden ratio, modulo 1, fall evenly and keep step with no period in the corpus.
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def _excerpts_of(text: str) -> list[str]:
    """From the middles of equal parts, since a text's two ends are often boilerplate."""
    count = min(len(text) // (10 * _EXCERPT) + 1, _MOST_EXCERPTS)
    middles = (len(text) * (2 * part + 1) // (2 * count) for part in range(count))
    starts = (max(middle - _EXCERPT // 2, 0) for middle in middles)
    return [text[start : start + _EXCERPT] for start in starts]


def spread_excerpts(paragraphs: Sequence[str]) -> list[str]:
    """A few excerpts of one text."""
    chosen = paragraphs[:: len(paragraphs) // _MOST_PARAGRAPHS + 1]
    return [excerpt for paragraph in chosen for excerpt in _excerpts_of(paragraph)]


def _text_at(batch: Batch, row: int) -> str:
    return batch[row] if isinstance(batch, Texts) else batch.between(row, row + 1).to_list()[0]


class Sample:
    """Excerpts of the documents whose positions have the least keys, however they are batched."""

    def __init__(self, start: int = 0) -> None:
        self._start = start  # how many documents that are not empty come before these
        self.documents = 0  # that have been seen and are not empty
        self._kept: list[tuple[int, list[str]]] = []  # a key and its excerpts, least key first

    @classmethod
    def of(cls, batches: Iterable[Batch], start: int = 0) -> Self:
        sample = cls(start)
        for batch in batches:
            sample.add(batch)
        return sample

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Exactly the sample of a corpus, from those of parts that each knew their start."""
        sample = cls()
        sample.documents = sum(part.documents for part in parts)
        sample._kept = sorted(kept for part in parts for kept in part._kept)[:SAMPLE_SIZE]
        return sample

    def add(self, batch: Batch) -> None:
        sizes = batch.pointers.sizes if isinstance(batch, Texts) else np.diff(batch.offsets)
        rows = np.flatnonzero(sizes)
        first = self._start + self.documents
        positions = np.arange(first, first + len(rows), dtype=np.uint64)
        self.documents += len(rows)
        keys = positions * _GOLDEN_RATIO
        least = np.arange(len(keys))
        if len(keys) > SAMPLE_SIZE:
            least = np.argpartition(keys, SAMPLE_SIZE)[:SAMPLE_SIZE]
        if len(self._kept) == SAMPLE_SIZE:
            least = least[keys[least] < self._kept[-1][0]]
        for key, row in zip(keys[least].tolist(), rows[least].tolist(), strict=True):
            self._kept.append((key, _excerpts_of(_text_at(batch, row))))
        self._kept = sorted(self._kept)[:SAMPLE_SIZE]

    def excerpts(self, documents: int = SAMPLE_SIZE) -> list[str]:
        """Those of at most so many documents, which are spread over the corpus too."""
        return [excerpt for _, excerpts in self._kept[:documents] for excerpt in excerpts]


def pooled_excerpts(samples: Sequence[Sample]) -> list[str]:
    """The excerpts of a corpus that was sampled in parts. Each part gives its share."""
    total = sum(sample.documents for sample in samples)
    excerpts = []
    seen = 0
    for sample in filter(lambda each: each.documents, samples):
        taken = seen * SAMPLE_SIZE // total
        seen += sample.documents
        excerpts += sample.excerpts(seen * SAMPLE_SIZE // total - taken)
    return excerpts
