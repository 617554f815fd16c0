"""Fitting, transforming and writing, as graphs of tasks."""

import itertools
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

from termbag.analysis.identifying import identify
from termbag.analysis.sampling import Sample, pooled_excerpts
from termbag.base.atomic import replacing_folder
from termbag.counting.merging import merge
from termbag.counting.shard import Shard
from termbag.dask.allocator import reusing_memory
from termbag.dask.partitions import OpenPartition, Partitions, opaque
from termbag.documents.given import pandas_index
from termbag.documents.metadata import count_chunks
from termbag.errors import TermbagWarning, import_extra
from termbag.strings.batches import Batch
from termbag.tables.labelled_matrix import LONG_COLUMNS
from termbag.tables.matrices import write_matrix
from termbag.vectorizing.bag import Bag, labelled_matrix
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.streaming import bag_of_each
from termbag.vectorizing.vectorizer import (
    Vectorizer,
    asked_pipeline_of,
    fit_shard,
    model_of,
    pipeline_of,
)

_dask = import_extra("dask", "dask", "termbag.dask")

_FAN_IN = 8


def _learn(batches: Iterator[Batch], pipeline: Pipeline) -> Shard:
    return pipeline.learn(batches)


@reusing_memory()
def _sample(partition: Any, start: int) -> Sample:
    return Sample.of((chunk.batch for chunk in OpenPartition(partition).chunks), start)


def _count_texts(batches: Iterator[Batch]) -> int:
    return Sample.of(batches).documents


def _identify(*samples: Sample) -> str:
    return identify(pooled_excerpts(samples))


def _identify_exactly(*samples: Sample) -> str:
    return identify(Sample.joined(samples).excerpts())


def _add_up(*shards: Shard | None) -> Shard | None:
    """A piece that failed has no shard, and makes the sum void."""
    found = [shard for shard in shards if shard is not None]
    return merge(found, 1)[0] if len(found) == len(shards) else None


def _add_up_in_tree(shards: list[Any]) -> Any:
    while len(shards) > 1:
        groups = (shards[at : at + _FAN_IN] for at in range(0, len(shards), _FAN_IN))
        shards = [_dask.delayed(_add_up)(*group) for group in groups]
    return shards[0]


def _bags(reading: OpenPartition, model: Model, start: int) -> Iterator[Bag]:
    """At least one, so that even an empty partition has a shape."""
    yield from bag_of_each(reading.chunks, model, reading.numbering, start)
    if not reading.summary.kept:
        no_rows, no_metadata = count_chunks([], model.count, reading.numbering)
        yield Bag(BagContents(no_rows, no_metadata, model.weighting))


@reusing_memory()
def _transform(partition: Any, model: Model) -> Any:
    reading = OpenPartition(partition)
    blocks = [bag.matrix for bag in _bags(reading, model, 0)]
    reading.summary.warn()  # a lazy array sends no summary to the client
    return scipy.sparse.vstack(blocks, "csr")


@reusing_memory()
def _write_part(partition: Any, model: Model, start: int, path: Path, long: bool) -> list[Any]:
    """Write one part, and give its first index label, if it has an index."""
    bags = _bags(OpenPartition(partition, start), model, start)
    write_matrix(map(labelled_matrix, bags), path, long, False, ())
    index = pandas_index(partition)
    return [] if index is None else list(index[:1])


def _warn_if_index_restarts(first_labels: list[Any]) -> None:
    if len(set(first_labels)) < len(first_labels):
        warnings.warn(
            "Ids are not distinct: the Series' index starts again in each partition. Use "
            "set_index to give it one, or series.to_bag() to number the rows.",
            TermbagWarning,
            stacklevel=3,
        )


def _on_one_thread(pipeline: Pipeline) -> Pipeline:
    """Dask already gives every core a task."""
    return pipeline.with_threads(pipeline.settings.threads or 1)


def _with_language(pipeline: Pipeline, partitions: Partitions) -> Pipeline:
    """Every worker must count in the same language, so choosing it takes a reading of its own."""
    if not pipeline.awaits_language:
        return pipeline
    starts: Iterable[int] = itertools.repeat(0)
    choose = _identify
    if partitions.has_pieces:  # one more reading, so that cutting a file changes nothing
        starts = itertools.accumulate(partitions.survey(_count_texts, list), initial=0)
        choose = _identify_exactly
    samples = map(_dask.delayed(_sample), partitions.tasks, starts)
    return pipeline.in_language(_dask.delayed(choose)(*samples).compute())


def fit(vectorizer: Vectorizer, texts: Any) -> Vectorizer:
    """Fit the vectorizer, and return it. The model is exactly that of `vectorizer.fit`."""
    partitions = Partitions.of(texts)
    chosen = _with_language(asked_pipeline_of(vectorizer), partitions)
    pipeline = opaque(_on_one_thread(chosen))
    total = partitions.survey(_learn, _add_up_in_tree, pipeline)
    partitions.finish()
    fit_shard(vectorizer, chosen, total)
    return vectorizer


def _shipped(vectorizer: Vectorizer) -> Any:
    return opaque(Model(_on_one_thread(pipeline_of(vectorizer)), model_of(vectorizer).corpus))


def transform(vectorizer: Vectorizer, texts: Any) -> Any:
    """A lazy Dask array with a SciPy CSR block for each partition."""
    import dask.array

    model = _shipped(vectorizer)
    width = model_of(vectorizer).vocabulary.width
    like = scipy.sparse.csr_matrix((0, 0), dtype=model_of(vectorizer).weighting.dtype)
    partitions = Partitions.of(texts)
    if partitions.has_pieces:
        partitions.summaries()  # only a reading shows whether a file's pieces are sound
    blocks = (_dask.delayed(_transform)(task, model) for task in partitions.tasks)
    return dask.array.concatenate(
        [dask.array.from_delayed(block, (np.nan, width), meta=like) for block in blocks]
    )


def _is_part(path: Path) -> bool:
    """Other programs name their parts alike, and Dask may be reading those as the texts."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return path.match("part-*.parquet") and pq.read_schema(path).names == LONG_COLUMNS
    except pa.ArrowException:
        return False


def write_parquet(
    vectorizer: Vectorizer, texts: Any, folder: str | os.PathLike[str], *, long: bool = False
) -> None:
    """Write the matrix as a folder of Parquet parts, whole or not at all. Workers must share it."""
    partitions = Partitions.of(texts)
    model = _shipped(vectorizer)
    with replacing_folder(folder, _is_part) as draft:
        summaries = partitions.summaries()
        starts = list(itertools.accumulate((each.documents for each in summaries), initial=0))
        # An empty part could not know the type of the others' ids.
        numbers = [number for number, each in enumerate(summaries) if each.kept] or [0]
        write = _dask.delayed(_write_part)
        jobs = []
        for number in numbers:
            path = draft / f"part-{number:06}.parquet"
            jobs.append(write(partitions.tasks[number], model, starts[number], path, long))
        _warn_if_index_restarts([label for first in _dask.compute(*jobs) for label in first])
        partitions.refuse_new_files()
