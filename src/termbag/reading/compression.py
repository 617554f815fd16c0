"""Compressed files, read strictly: every stream is whole, and only zeros may follow the last."""

import bz2
import functools
import gzip
import io
import lzma
import os
import re
import types
from collections.abc import Callable, Iterator
from typing import IO, Any

from termbag.base.limits import EXPANSION_FACTOR, FREE_EXPANSION
from termbag.errors import DataError

_PIECE = 1 << 16
_SIGNATURES = {
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\x00",
    "zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # pzstd starts with a skippable frame
}


def _pieces(stream: Any) -> Iterator[bytes]:
    return iter(functools.partial(stream.read, _PIECE), b"")


def _gzip_pieces(packed: IO[bytes]) -> Iterator[bytes]:
    return _pieces(gzip.GzipFile(fileobj=packed, mode="rb"))


def _zstandard_pieces(packed: IO[bytes]) -> Iterator[bytes]:
    import pyarrow as pa

    # Arrow closes what it reads from, so it gets a stand-in.
    borrowed = types.SimpleNamespace(read=packed.read, closed=False, close=lambda: None)
    return _pieces(pa.CompressedInputStream(pa.PythonFile(borrowed, mode="r"), "zstd"))


def _stream_pieces(new_decompressor: Callable[[], Any], packed: IO[bytes]) -> Iterator[bytes]:
    """`bz2.open` and `lzma.open` take a damaged later stream for the end of the file."""
    decompressor = new_decompressor()
    for data in _pieces(packed):
        while data or not (decompressor.eof or decompressor.needs_input):
            if decompressor.eof:
                data = data.lstrip(b"\0")  # padding
                if not data:
                    break
                decompressor = new_decompressor()
            if piece := decompressor.decompress(data, _PIECE):
                yield piece
            data = decompressor.unused_data
    if not decompressor.eof:
        raise EOFError("it ends inside a compressed stream")


DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Iterator[bytes]]] = {
    "gz": _gzip_pieces,
    "bz2": functools.partial(_stream_pieces, bz2.BZ2Decompressor),
    "xz": functools.partial(_stream_pieces, lzma.LZMADecompressor),
    "zst": _zstandard_pieces,
}


def compression_of(stream: IO[bytes]) -> str | None:
    """The compression that a file's first bytes show."""
    start = stream.read(16)
    stream.seek(0)
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, start)), None)


def refuse_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, EXPANSION_FACTOR * packed):
        raise DataError(
            f"{name} expands past {FREE_EXPANSION:,} bytes, and to over {EXPANSION_FACTOR} times "
            "its size, which is the limit. If you trust it, unpack it first."
        )


def drain(stream: IO[bytes]) -> None:
    """Read to the end, which is where a checksum is compared."""
    for _ in _pieces(stream):
        pass


class _Expanding(io.RawIOBase):
    """Seeking forward reads up to the position, and seeking back starts again."""

    def __init__(
        self, packed: IO[bytes], compression: str, on_suspicion: Callable[[int, int], None]
    ) -> None:
        self._packed = packed
        self._decompress = DECOMPRESSORS[compression]
        self._on_suspicion = on_suspicion
        self._start()

    def _start(self) -> None:
        self._pieces = self._decompress(self._packed)
        self._unread = memoryview(b"")
        self._position = 0

    def _take(self, most: int) -> memoryview:
        unread = self._unread or memoryview(next(self._pieces, b""))
        taken = unread[:most]
        self._unread = unread[most:]
        self._position += len(taken)
        packed_position = self._packed.tell()
        if not packed_position:
            raise EOFError("it is empty")
        if self._position > EXPANSION_FACTOR * packed_position:
            self._on_suspicion(packed_position, self._position)
        return taken

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        taken = self._take(len(buffer))
        buffer[: len(taken)] = taken
        return len(taken)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        target = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position}[whence]
        if target < self._position:
            self._packed.seek(0)
            self._start()
        while self._position < target and self._take(target - self._position):
            pass
        return self._position


def decompressed(
    packed: IO[bytes], compression: str, on_suspicion: Callable[[int, int], None]
) -> IO[bytes]:
    """`on_suspicion` gets the packed and unpacked sizes if the data expands as no text does."""
    return io.BufferedReader(_Expanding(packed, compression, on_suspicion))
