"""The state of a Vectorizer: what it was asked for, and what it has learned so far."""

from termbag.base.state import lazy
from termbag.counting.merging import RunningTotal
from termbag.counting.shard import Shard
from termbag.errors import DataError, NotFittedError
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.weighting import WeightingScheme


class Learned:
    """Either a running total of shards, or a loaded model, or neither before a fit."""

    def __init__(
        self,
        asked: Pipeline,
        pipeline: Pipeline,
        total: RunningTotal | None = None,
        model: Model | None = None,
    ) -> None:
        self.asked = asked  # what each fit starts from, so that each chooses its own language
        self.pipeline = pipeline
        self._total = total  # every term seen, the pruned ones too; a saved file lacks it
        self._given_model = model

    @lazy
    def model(self) -> Model:
        """After steps of `partial_fit`, the terms are chosen only when they are first needed."""
        if self._given_model is not None:
            return self._given_model
        if self._total is not None:
            shard = self._total.shard()
            self._total = RunningTotal(self._total.threads, shard)  # the same sum, added up
            return Model.fit(self.pipeline, shard)[0]
        needs_corpus = WeightingScheme.of(self.pipeline.settings).needs_corpus
        if self.pipeline.fixed is None or needs_corpus or self.pipeline.awaits_language:
            raise NotFittedError(
                "This Vectorizer has not been fitted. Call fit or fit_transform first."
            )
        return Model.untaught(self.pipeline, 0)

    def total(self) -> RunningTotal:
        if self._total is not None:
            return self._total
        if self._given_model is not None:
            raise DataError(
                "A loaded vectorizer cannot learn more: a saved file lacks the counts of pruned "
                "terms, so the result would not be exact. Fit again on all the texts."
            )
        return RunningTotal(self.pipeline.settings.threads)

    def plus(self, pipeline: Pipeline, shard: Shard) -> "Learned":
        return Learned(self.asked, pipeline, self.total().plus(shard))
