"""Sharing files out among processes: small ones in groups, and large ones in pieces."""

import codecs
import dataclasses
import itertools
import math
from collections.abc import Container, Iterator

import numpy as np

from termbag.base.threads import even_ranges
from termbag.errors import DataError
from termbag.reading.detection import format_of
from termbag.reading.formats.registry import FORMATS, ArchiveFormat
from termbag.reading.options import ReadOptions
from termbag.reading.pieces import Piece
from termbag.reading.source import Source
from termbag.strings.ragged import running_total

_PARTITION_BYTES = 1 << 27
_FEWEST_PARTITIONS = 8
_SMALLEST_PIECE = 1 << 22
_FILE_COST = 1 << 10  # in bytes


def _has_plain_lines(encoding: str | None) -> bool:
    """Whether the byte of a newline is always one, and a line can be decoded by itself."""
    name = codecs.lookup(encoding or "utf-8").name
    return name in ("utf-8", "ascii") or name.startswith(("cp125", "iso8859-"))


def _may_be_cut(source: Source, options: ReadOptions, is_only_input: bool) -> bool:
    is_archive = isinstance(FORMATS[source.format or "text"], ArchiveFormat)
    if is_archive or source.compression or source.encoding:
        return False
    try:
        file_format = format_of(source, options)
    except DataError:
        return False  # the reading will say why
    if file_format == "text":
        is_alone = is_only_input and not source.in_folder
        is_by_line = options.split == "line" or (options.split is None and is_alone)
        return is_by_line and _has_plain_lines(options.encoding)
    if file_format == "jsonl":
        return _has_plain_lines(options.encoding)
    return file_format == "parquet"


def _groups(sources: list[Source], share: float) -> Iterator[list[Source]]:
    costs = running_total(np.array([each.size + _FILE_COST for each in sources], np.int64))
    for start, stop in even_ranges(costs, max(round(costs[-1] / share), 1)):
        yield sources[start:stop]


def partitioned(
    sources: list[Source],
    options: ReadOptions,
    is_only_input: bool,
    kept_whole: Container[str],
    workers: int,
) -> list[list[Source]]:
    """Lists of like size, in order, and at least one. A piece has a list to itself."""
    cost = sum(source.size + _FILE_COST for source in sources)
    rounds = math.ceil(max(cost / _PARTITION_BYTES, _FEWEST_PARTITIONS) / workers)
    share = cost / (rounds * workers)  # so that no worker is idle in the last round

    def piece_count(source: Source) -> int:
        count = min(round(source.size / share), source.size // _SMALLEST_PIECE)
        is_wanted = count > 1 and source.name not in kept_whole
        return count if is_wanted and _may_be_cut(source, options, is_only_input) else 1

    partitions: list[list[Source]] = []
    for count, run in itertools.groupby(sources, piece_count):
        if count == 1:
            partitions += _groups(list(run), share)
            continue
        for source, number in itertools.product(run, range(count)):
            partitions.append([dataclasses.replace(source, piece=Piece(number, count))])
    return partitions or [[]]
