"""Pipes and URLs, kept in a temporary file so that they can be read twice."""

import hashlib
import io
import mmap
import os
import tempfile
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any
from urllib.parse import quote, urlsplit

import termbag
from termbag.base.limits import DOWNLOAD_SECONDS, DOWNLOAD_SILENCE_SECONDS, LARGEST_DOWNLOAD
from termbag.base.wording import URL_CREDENTIALS, without_secrets
from termbag.errors import DataError
from termbag.reading.damage import naming_damage
from termbag.reading.formats.registry import format_and_compression, format_by_media_type
from termbag.reading.source import Source

_PIECE = 1 << 20
_BUFFER = 1 << 16
_FINGERPRINT_ROUNDS = 50_000
_FINGERPRINT_BYTES = 6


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


def _spooled(pieces: Iterator[bytes], name: str, declared: str | None) -> Source:
    spool = _Spool(pieces)
    compression = "gz" if spool.between(0, 2) == b"\x1f\x8b" else None
    return Source(name, name, spool.open, spool.size, declared, compression)


def pipe_source(stream: IO[bytes], name: str) -> Source:
    declared, _ = format_and_compression(name)
    with naming_damage(name):
        return _spooled(iter(lambda: stream.read(_PIECE), b""), name, declared)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _id_of(url: str) -> str:
    """A fingerprint stands for what is not shown, so that different URLs have different ids."""
    name = without_secrets(url)
    if name == url:
        return name
    # The hash is a slow one, as for a password, to hinder guessing at a short secret.
    fingerprint = hashlib.pbkdf2_hmac(
        "sha256", url.encode(), name.encode(), _FINGERPRINT_ROUNDS, _FINGERPRINT_BYTES
    )
    return f"{name}#{fingerprint.hex()}"


def _reason(error: Exception) -> str:
    """Why a download failed. A server's own words, and some of urllib's, may quote the query."""
    import http.client
    import urllib.error

    if isinstance(error, urllib.error.HTTPError):
        status = f"HTTP Error {error.code}: {http.client.responses.get(error.code, 'Unknown')}"
        return f"{status}, a redirect that cannot be followed" if error.code < 400 else status
    if isinstance(error, urllib.error.URLError):
        return str(error.reason)
    if isinstance(error, OSError):
        return str(error)
    return f"the address or the answer is not valid ({type(error).__name__})"


def _within_limits(response: Any, name: str) -> Iterator[bytes]:
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    size = 0
    promised = response.length or 0
    while max(size, promised) <= LARGEST_DOWNLOAD and time.monotonic() < deadline:
        piece = response.read1(_PIECE)
        if not piece:
            if size < promised:
                raise DataError(
                    f"{name} broke off after {size:,} of {promised:,} bytes. Try again."
                )
            return
        size += len(piece)
        yield piece
    raise DataError(
        f"{name} is past the limit of {LARGEST_DOWNLOAD:,} bytes or {DOWNLOAD_SECONDS} seconds for "
        "a download. Save it to a file first."
    )


def _downloaded(response: Any, name: str, source_id: str) -> Source:
    by_name, compression = format_and_compression(urlsplit(response.url).path)
    by_server = format_by_media_type(response.headers.get_content_type())
    declared = "html" if by_server == "html" else by_name or by_server
    source = _spooled(_within_limits(response, name), name, declared)
    source.id = source_id
    if source.compression is None and compression != "gz":  # only the content tells gzip
        source.compression = compression
    source.encoding = response.headers.get_content_charset()
    return source


def url_source(url: str) -> Source:
    import http.client
    import urllib.request as client

    name = without_secrets(url)
    if URL_CREDENTIALS.match(url):
        raise DataError(f"{name} was given with a password, which is not supported. Save it first.")
    opener = client.OpenerDirector()  # with no handler for ftp: or file:, no redirect leads there
    for handler in (
        client.ProxyHandler,
        client.HTTPHandler,
        client.HTTPSHandler,
        client.UnknownHandler,
        client.HTTPRedirectHandler,
        client.HTTPErrorProcessor,
        client.HTTPDefaultErrorHandler,
    ):
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", f"termbag/{termbag.__version__} (text analysis tool)")]
    try:
        address = quote(url, safe="%/:=&?~#+!$,;'@()*[]")
        with opener.open(address, timeout=DOWNLOAD_SILENCE_SECONDS) as response:
            return _downloaded(response, name, _id_of(url))
    except DataError:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DataError(f"Cannot fetch {name}: {_reason(error)}. Check the address.") from None
