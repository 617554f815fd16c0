"""Sources in object storage: an object, those in a folder, or those that match a pattern."""

import contextlib
import dataclasses
import functools
import io
import re
from collections.abc import Iterator
from typing import IO

from termbag.base import guard, s3
from termbag.base.threads import in_parallel
from termbag.errors import DataError, MissingInputError, SettingError, UnreadableError
from termbag.reading.files import as_member, is_hidden
from termbag.reading.formats.registry import format_and_compression
from termbag.reading.source import Source
from termbag.reading.streams import RangeReader

_PARQUET_BUFFER = 1 << 20  # its reader jumps between columns, so reading far ahead is waste
_LARGEST_REQUEST = 1 << 23  # an object up to this size is small, and is fetched whole
_GROUP_BYTES = 1 << 26
_GROUP_OBJECTS = 512
_ERRORS: dict[str, type[DataError]] = {
    s3.DENIED: UnreadableError,
    s3.NO_BUCKET: MissingInputError,
    s3.NO_OBJECT: MissingInputError,
}


def _reading(address: str) -> contextlib.AbstractContextManager[None]:
    def error_for(reason: str) -> DataError:
        return _ERRORS.get(reason, DataError)(f"Cannot read {address}: {reason}.")

    return s3.explaining(error_for)


def _between(stored: s3.StoredObject, start: int, stop: int) -> bytes:
    with _reading(stored.address):
        return stored.between(start, stop)


def _open(stored: s3.StoredObject, buffer_size: int) -> IO[bytes]:
    between = functools.partial(_between, stored)
    return io.BufferedReader(RangeReader(between, stored.size, _LARGEST_REQUEST), buffer_size)


def _source(stored: s3.StoredObject) -> Source:
    name = stored.address
    guard.note_stored_input(name)
    file_format, compression = format_and_compression(name)
    buffer_size = _PARQUET_BUFFER if file_format == "parquet" else _LARGEST_REQUEST
    opener = functools.partial(_open, stored, buffer_size)
    return Source(name, name, opener, stored.size, file_format, compression, stored=stored)


def _matching(address: str) -> list[s3.StoredObject]:
    """As in a shell, a folder that matches comes with all that it holds."""
    from fsspec.utils import glob_translate

    pattern = address.removesuffix("/")
    try:
        matches = re.compile(f"{glob_translate(pattern)}|{glob_translate(pattern + '/**')}").match
    except (ValueError, re.error):
        raise SettingError(
            f"{address} is not a valid pattern. Put ** between slashes, and a range as [a-z]."
        ) from None
    return [each for each in s3.objects_from(s3.fixed_start(address)) if matches(each.address)]


def _members(
    found: list[s3.StoredObject], folder: str, is_only_input: bool, skipped: list[str]
) -> list[Source]:
    """The order, ids and labels are those that the same folder has on disk."""
    sources = []
    hidden = []
    for stored in sorted(found, key=lambda each: each.address.split("/")):
        inner_path = stored.address.removeprefix(folder)
        names = inner_path.split("/")
        depth = next((at for at, name in enumerate(names, 1) if is_hidden(name)), None)
        if depth:
            hidden.append(folder + "/".join(names[:depth]))
        else:
            sources.append(as_member(_source(stored), inner_path, "" if is_only_input else folder))
    skipped.extend(dict.fromkeys(hidden))
    return sources


def sources_at(address: str, is_only_input: bool, skipped: list[str]) -> list[Source]:
    """An address is a pattern only if no object or folder has that very name."""
    with _reading(address):
        # With rights to a folder alone, asking for an object of the folder's name is denied.
        with contextlib.suppress(PermissionError):
            if stored := s3.object_at(address):
                return [_source(stored)]
        folder = address.removesuffix("/") + "/"
        if found := list(s3.objects_from(folder)):
            return _members(found, folder, is_only_input, skipped)
        if s3.fixed_start(address) == address:
            s3.object_at(address)  # raises if it was only denied
        elif found := _matching(address):
            sources = _members(found, s3.folder_of(address), is_only_input, skipped)
            return [dataclasses.replace(source, is_match=True) for source in sources]
    raise MissingInputError(f"No object or folder matches {address}. Check the address.")


def _is_small(source: Source) -> bool:
    return source.stored is not None and source.size <= _LARGEST_REQUEST


def _fetched(source: Source) -> Source:
    if source.stored is None or not _is_small(source):
        return source
    try:
        content = _between(source.stored, 0, source.size)
    except UnreadableError:
        return source  # in its turn it is denied again, and is skipped or refused by name
    return dataclasses.replace(source, opener=functools.partial(io.BytesIO, content))


def fetched_in_groups(sources: list[Source]) -> Iterator[list[Source]]:
    """The same sources, some at a time. A group's small objects are fetched side by side."""
    first = next(filter(_is_small, sources), None)
    if first is None:
        yield sources
        return
    with _reading(first.name):
        s3.file_system()  # or each thread would make a client
    start = 0
    size = 0
    for stop, source in enumerate(sources, 1):
        size += source.size if _is_small(source) else 0
        if size >= _GROUP_BYTES or stop - start == _GROUP_OBJECTS or stop == len(sources):
            yield in_parallel(_fetched, sources[start:stop], s3.REQUESTS_AT_ONCE)
            start = stop
            size = 0
