"""What a pipe or a download gives, kept in a temporary file so that they can be read twice."""

import io
import mmap
import os
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from termbag.reading.damage import naming_damage
from termbag.reading.formats.registry import format_and_compression
from termbag.reading.source import Source

_PIECE = 1 << 20
_BUFFER = 1 << 16


class _Spool:
    """Bytes in a temporary file. The file has no name, so nothing can leave it behind."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the spool)
        weakref.finalize(self, self._file.close)
        self._file.writelines(pieces)
        self._file.flush()
        self.size = self._file.tell()

    def between(self, start: int, stop: int) -> bytes:
        """Mapping uses no file position, which threads and forked processes would share."""
        stop = min(stop, self.size)
        if start >= stop:
            return b""
        offset = start - start % mmap.ALLOCATIONGRANULARITY
        file = self._file.fileno()
        with mmap.mmap(file, stop - offset, access=mmap.ACCESS_READ, offset=offset) as window:
            return window[start - offset :]

    def open(self) -> IO[bytes]:
        return io.BufferedReader(RangeReader(self.between, self.size), _BUFFER)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ([self.between(0, self.size)],)


class RangeReader(io.RawIOBase):
    """An independent position in bytes that are fetched by range, at most `most` at once."""

    def __init__(self, between: Callable[[int, int], bytes], size: int, most: int = _PIECE) -> None:
        self._between = between
        self._size = size
        self._most = most
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}
        position = origins[whence] + offset
        if position < 0:
            raise OSError("a position before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        piece = self._between(self._position, self._position + min(len(buffer), self._most))
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def spooled(pieces: Iterator[bytes], name: str, declared: str | None) -> Source:
    spool = _Spool(pieces)
    compression = "gz" if spool.between(0, 2) == b"\x1f\x8b" else None
    return Source(name, name, spool.open, spool.size, declared, compression)


def pipe_source(stream: IO[bytes], name: str) -> Source:
    declared, _ = format_and_compression(name)
    with naming_damage(name):
        return spooled(iter(lambda: stream.read(_PIECE), b""), name, declared)
