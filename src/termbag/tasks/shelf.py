"""The documents of an index, with every count kept, so that any change equals a rebuild."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import scipy.sparse

from termbag.counting.merging import merge
from termbag.counting.passes import Counted
from termbag.counting.prune import columns_of
from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.kernels.buffers import Int64s
from termbag.model import Recipe
from termbag.sources.documents import Chunk, Names
from termbag.sources.texts import Batch
from termbag.storage import Saved
from termbag.strings import Strings


class Shelf(NamedTuple):
    ids: Strings
    texts: Strings
    terms: Strings  # all that occur, sorted
    rows: Rows

    @classmethod
    def read(cls, chunks: Iterable[Chunk], recipe: Recipe, first_number: int) -> Self:
        names, texts = Names(first_number), list[Strings]()

        def keeping(batches: Iterable[Batch]) -> Iterator[Batch]:
            for batch in batches:
                texts.append(batch.to_strings())
                yield batch

        counted = Counted(keeping(names.note(chunks)), recipe.analyzer, recipe.settings.threads)
        terms = counted.shard.terms
        whole = texts[0] if len(texts) == 1 else Strings.concatenate(texts)
        return cls(names.ids(), whole, terms, counted.rows(None, len(terms)))

    def shard(self) -> Shard:
        return self.rows.shard(self.terms)

    @classmethod
    def join(cls, shelves: Sequence[Self], threads: int | None) -> Self:
        total, places = merge([shelf.shard() for shelf in shelves], threads)
        moved = (s.rows.moved(p, len(total.terms)) for s, p in zip(shelves, places, strict=True))
        counts = scipy.sparse.vstack([rows.matrix(rows.counts) for rows in moved], "csr")
        rows = Rows.of(counts, np.concatenate([shelf.rows.lengths for shelf in shelves]))
        ids, texts = (
            Strings.concatenate(each) for each in zip(*(s[:2] for s in shelves), strict=True)
        )
        return cls(ids, texts, total.terms, rows)

    def take(self, documents: Int64s) -> Self:
        rows = self.rows.take(documents)
        used = np.flatnonzero(rows.frequencies())
        rows = rows.moved(columns_of(used, rows.width), len(used))
        return type(self)(
            self.ids.take(documents), self.texts.take(documents), self.terms.take(used), rows
        )

    def stored(self) -> dict[str, Any]:
        return {
            "ids": self.ids,
            "texts": self.texts,
            "all_terms": self.terms,
            "rows.offsets": self.rows.indptr.astype(np.int64),
            "rows.terms": self.rows.indices.astype(np.int32, copy=False),
            "rows.counts": self.rows.counts,
            "rows.lengths": self.rows.lengths,
        }

    @classmethod
    def load(cls, saved: Saved, documents: int) -> Self:
        terms = saved.strings("all_terms")
        indices = saved.within("rows.terms", np.int32, None, 0, len(terms) - 1)
        indptr = saved.offsets("rows.offsets", documents, len(indices))
        counts = saved.within("rows.counts", np.int32, len(indices), 1, 1 << 31)
        lengths = saved.within("rows.lengths", np.int64, documents, 0, 1 << 31)
        if len(indices) < 1 << 31:
            indptr = indptr.astype(np.int32)
        rows = Rows(indptr, indices.astype(indptr.dtype, copy=False), counts, lengths, len(terms))
        texts = saved.strings("texts", documents, check_spelling=False)  # no kernel reads them
        return cls(saved.strings("ids", documents), texts, terms, rows)
