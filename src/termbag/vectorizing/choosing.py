"""Settles `language="auto"` on the texts that are about to be counted."""

import itertools
from collections.abc import Iterable, Sized

from termbag.analysis.identifying import identify
from termbag.analysis.sampling import Sample
from termbag.counting.passes import Counted
from termbag.counting.shard import Shard
from termbag.documents.conditions import Where
from termbag.documents.documents import Documents, batches_of
from termbag.documents.filters import filtered
from termbag.documents.memory import TextInput, as_documents
from termbag.strings.batches import Batch
from termbag.vectorizing.pipeline import Pipeline

_MOST_HELD = 1 << 27  # bytes of text, where memory is not to grow with the corpus


def _suited_to(pipeline: Pipeline, sample: Sample) -> Pipeline:
    return pipeline.in_language(identify(sample.excerpts()))


def chosen_for(pipeline: Pipeline, batches: Iterable[Batch]) -> tuple[Pipeline, Iterable[Batch]]:
    """The pipeline for these texts, and the texts, which are held if a language must be chosen."""
    if not pipeline.awaits_language:
        return pipeline, batches
    held = list(batches)
    if not any(map(len, held)):
        return pipeline, held
    return _suited_to(pipeline, Sample.of(held)), held


def choose_and_count(pipeline: Pipeline, batches: Iterable[Batch]) -> tuple[Pipeline, Counted]:
    """`Pipeline.count_terms`, and the pipeline that did the counting."""
    pipeline, batches = chosen_for(pipeline, batches)
    return pipeline, pipeline.count_terms(batches)


def _can_read_twice(texts: TextInput) -> bool:
    """Files and whatever has a length can be. A generator, stream or cursor cannot."""
    from termbag.reading.file_documents import Files

    return isinstance(texts, Files) or (
        isinstance(texts, Sized) and not isinstance(texts, Documents)
    )


def choose_and_learn(pipeline: Pipeline, texts: TextInput, where: Where) -> tuple[Pipeline, Shard]:
    """`Pipeline.learn`, and the pipeline that did the learning.

    A corpus too large to hold is read twice or, failing that, judged by the part that is held.
    """
    documents = filtered(as_documents(texts), where)
    batches: Iterable[Batch] = batches_of(documents)
    if not pipeline.awaits_language:
        return pipeline, pipeline.learn(batches)
    held = []
    size = 0
    for batch in batches:
        held.append(batch)
        size += batch.size
        if size > _MOST_HELD:
            break
    if size > _MOST_HELD and _can_read_twice(texts):
        pipeline = _suited_to(pipeline, Sample.of(itertools.chain(held, batches)))
        return pipeline, pipeline.learn(batches_of(documents))
    pipeline, _ = chosen_for(pipeline, held)
    return pipeline, pipeline.learn(itertools.chain(held, batches))
