"""The weighting of a matrix of co-occurrences, which may be PPMI as well as any other."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.counting.rows import Rows
from termbag.counting.shard import Shard
from termbag.settings import Settings
from termbag.vectorizing.weighting import Factor, FittedWeighting, weigh

PPMI = Factor("max(0, log(count x N / (row_total x column_total)))", None)


class PairWeighting(FittedWeighting):
    """A row's length is its total, and the corpus's counts are the totals of the columns."""

    def __init__(self, settings: Settings, corpus: Shard) -> None:
        is_ppmi = settings.weighting == "ppmi"
        plain = dataclasses.replace(settings, weighting="count") if is_ppmi else settings
        super().__init__(plain, corpus)
        self.settings = settings
        if is_ppmi:
            self.dtype = np.float64
            self.makes_zeros = True

    def weights(self, rows: Rows) -> NDArray[Any]:
        if self.settings.weighting != "ppmi":
            return super().weights(rows)
        ratios = rows.lengths.astype(np.float64).repeat(np.diff(rows.indptr))
        ratios *= self.corpus.counts.take(rows.indices)
        np.divide(rows.counts * float(self.corpus.length), ratios, out=ratios)
        weights = PPMI.logarithm(self.scheme.log_base)(ratios.clip(1, out=ratios))
        # They stand in for counts, so that any norm applies.
        return weigh(rows._replace(counts=weights), self.formula, weights, self.settings.threads)
