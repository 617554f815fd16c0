"""Exact fits and transforms on Dask. Workers read, count and merge; no text reaches the client.

Texts are a Dask Series, a Dask Bag, or what `termbag.read` returns for files that every worker can
open at the same path.
"""

import contextlib
import itertools
import math
import os
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy.sparse

from termbag.analysis.identifying import identify
from termbag.analysis.sampling import Sample, pooled_excerpts
from termbag.base.atomic import replacing_folder
from termbag.base.threads import even_ranges
from termbag.counting.merging import merge
from termbag.counting.shard import Shard
from termbag.documents.chunks import Chunk
from termbag.documents.documents import chunks_of
from termbag.documents.given import pandas_index
from termbag.documents.ids import Numbering
from termbag.documents.memory import as_documents
from termbag.documents.metadata import count_chunks
from termbag.errors import DataError, InputTypeError, SettingError, TermbagWarning, import_extra
from termbag.reading.file_documents import Files, input_set_of
from termbag.reading.input_set import InputSet, selected_chunks
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary
from termbag.strings.ragged import running_total
from termbag.tables.labelled_matrix import LONG_COLUMNS
from termbag.tables.matrices import write_matrix
from termbag.vectorizing.bag import Bag, labelled_matrix
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.vectorizer import (
    Vectorizer,
    asked_pipeline_of,
    bag_of_each,
    fit_shard,
    model_of,
    pipeline_of,
)

_dask = import_extra("dask", "dask", "termbag.dask")

CONNECT_SECONDS = 3
WORKER_SECONDS = 5
_FAN_IN = 8
_PARTITION_BYTES = 1 << 26
_FEWEST_PARTITIONS = 8


@dataclass(frozen=True)
class _SomeFiles:
    options: ReadOptions
    is_only_input: bool
    found: list[Source]


class _Reading:
    """One partition, opened on a worker."""

    def __init__(self, partition: Any, start: int = 0) -> None:
        self.summary = Summary()
        self.numbering = Numbering(as_text=isinstance(partition, _SomeFiles))
        if isinstance(partition, _SomeFiles):
            self.chunks = selected_chunks(
                partition.found, partition.options, partition.is_only_input, self.summary, start
            )
        else:
            texts = list(partition) if isinstance(partition, Iterator) else partition
            self.chunks = self._counting(chunks_of(as_documents(texts)))

    def _counting(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        for chunk in chunks:
            self.summary.documents += len(chunk.batch)
            yield chunk


def _learn(partition: Any, pipeline: Pipeline) -> tuple[Shard, Summary]:
    reading = _Reading(partition)
    batches = (chunk.batch for chunk in reading.chunks)
    return pipeline.learn(batches), reading.summary


def _sample(partition: Any) -> Sample:
    return Sample.of(chunk.batch for chunk in _Reading(partition).chunks)


def _identify(*samples: Sample) -> str:
    return identify(pooled_excerpts(samples))


def _add_up(*shards: Shard) -> Shard:
    return merge(list(shards), 1)[0]


def _count_documents(partition: Any) -> Summary:
    reading = _Reading(partition)
    for _ in reading.chunks:
        pass
    return reading.summary


def _bags(reading: _Reading, model: Model, start: int) -> Iterator[Bag]:
    """At least one, so that even an empty partition has a shape."""
    yield from bag_of_each(reading.chunks, model, reading.numbering, start)
    if not reading.summary.kept:
        no_rows, no_metadata = count_chunks([], model.count, reading.numbering)
        yield Bag(BagContents(no_rows, no_metadata, model.weighting))


def _transform(partition: Any, model: Model) -> Any:
    reading = _Reading(partition)
    blocks = [bag.matrix for bag in _bags(reading, model, 0)]
    reading.summary.warn()  # a lazy array sends no summary to the client
    return scipy.sparse.vstack(blocks, "csr")


def _write_part(partition: Any, model: Model, start: int, path: Path, long: bool) -> list[Any]:
    """Write one part, and give its first index label, if it has an index."""
    bags = _bags(_Reading(partition, start), model, start)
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


class Partitions:
    """Texts cut into tasks. A fit notes their sizes, which saves a later transform one reading."""

    def __init__(self, tasks: list[Any], files: InputSet | None = None) -> None:
        self.tasks = tasks
        self._files = files
        self._summaries: list[Summary] | None = None

    @classmethod
    def of(cls, texts: Any) -> Self:
        if isinstance(texts, cls):
            return texts
        if not isinstance(texts, Files):
            if not hasattr(texts, "to_delayed") or (
                hasattr(type(texts), "columns") and texts.ndim > 1
            ):
                raise InputTypeError("Give a Dask Series, a Dask Bag, or termbag.read(files).")
            return cls(list(texts.to_delayed()))
        files = input_set_of(texts)
        if files.is_spooled:
            raise SettingError("Dask workers cannot read a pipe or a URL. Save it to a file first.")
        found = files.sources()
        files.refuse_new_files()
        sizes = running_total(np.array([each.size + 1024 for each in found], np.int64))
        shares = max(math.ceil(sizes[-1] / _PARTITION_BYTES), _FEWEST_PARTITIONS)
        groups = (found[start:stop] for start, stop in even_ranges(sizes, shares))
        parts = (_SomeFiles(files.options, len(files.names) == 1, group) for group in groups)
        return cls(list(map(_whole, parts)), files)

    def refuse_new_files(self) -> None:
        """Workers check the files that they read. Only the client lists folders."""
        if self._files is not None:
            self._files.refuse_new_files()

    def note(self, summaries: list[Summary]) -> None:
        self.refuse_new_files()
        if self._files is not None:
            self._files.finish(summaries)
        self._summaries = summaries

    def summaries(self) -> list[Summary]:
        if self._summaries is None:
            self.note(*_dask.compute(list(map(_dask.delayed(_count_documents), self.tasks))))
        return self._summaries or []


def _whole(value: Any) -> Any:
    """A value that Dask sends to each worker once, without looking inside it."""
    return _dask.delayed(
        value, name=f"{type(value).__name__}-{os.urandom(8).hex()}", traverse=False
    )


def _on_one_thread(pipeline: Pipeline) -> Pipeline:
    """Dask already gives every core a task."""
    return pipeline.with_threads(pipeline.settings.threads or 1)


def _with_language(pipeline: Pipeline, partitions: Partitions) -> Pipeline:
    """Every worker must count in the same language, so choosing it takes a reading of its own."""
    if not pipeline.awaits_language:
        return pipeline
    samples = map(_dask.delayed(_sample), partitions.tasks)
    return pipeline.in_language(_dask.delayed(_identify)(*samples).compute())


def fit(vectorizer: Vectorizer, texts: Any) -> Vectorizer:
    """Fit the vectorizer, and return it. The model is exactly that of `vectorizer.fit`."""
    partitions = Partitions.of(texts)
    chosen = _with_language(asked_pipeline_of(vectorizer), partitions)
    pipeline = _whole(_on_one_thread(chosen))
    learned = [_dask.delayed(_learn, nout=2)(task, pipeline) for task in partitions.tasks]
    shards = [shard for shard, _ in learned]
    while len(shards) > 1:
        groups = (shards[at : at + _FAN_IN] for at in range(0, len(shards), _FAN_IN))
        shards = [_dask.delayed(_add_up)(*group) for group in groups]
    total, summaries = _dask.compute(shards[0], [summary for _, summary in learned])
    partitions.note(summaries)
    fit_shard(vectorizer, chosen, total)
    return vectorizer


def _shipped(vectorizer: Vectorizer) -> Any:
    return _whole(Model(_on_one_thread(pipeline_of(vectorizer)), model_of(vectorizer).corpus))


def transform(vectorizer: Vectorizer, texts: Any) -> Any:
    """A lazy Dask array with a SciPy CSR block for each partition."""
    import dask.array

    model = _shipped(vectorizer)
    width = model_of(vectorizer).vocabulary.width
    like = scipy.sparse.csr_matrix((0, 0), dtype=model_of(vectorizer).weighting.dtype)
    blocks = (_dask.delayed(_transform)(task, model) for task in Partitions.of(texts).tasks)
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


@contextlib.contextmanager
def connect(address: str) -> Iterator[Any]:
    """Use the cluster at `address` within the block."""
    distributed = import_extra("distributed", "dask", "A scheduler")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise DataError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Is it running?"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise DataError(
                f"The scheduler at {address} has no workers. Start some first."
            ) from None
        try:
            yield client
        except (distributed.KilledWorker, CancelledError) as error:
            raise DataError(f"The cluster at {address} failed: {error}") from None
