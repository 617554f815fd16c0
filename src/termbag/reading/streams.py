"""Pipes and URLs, kept in a temporary file so that they can be read twice."""

import hashlib
import io
import mmap
import os
import tempfile
import time
import weakref
from collections.abc import Iterable, Iterator
from typing import IO, Any
from urllib.parse import quote, urlsplit

import termbag
from termbag.base.limits import DOWNLOAD_SECONDS, DOWNLOAD_SILENCE_SECONDS, LARGEST_DOWNLOAD
from termbag.base.wording import URL_CREDENTIALS, without_secrets
from termbag.errors import DataError
from termbag.reading.files import Source, kind_of, naming_damage

_PIECE = 1 << 20
_BUFFER = 1 << 16
_FINGERPRINT_ROUNDS = 50_000
_FINGERPRINT_BYTES = 6
_CONTENT_TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}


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
        return io.BufferedReader(_Reader(self), _BUFFER)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ([self.between(0, self.size)],)


class _Reader(io.RawIOBase):
    """An independent position in a spool."""

    def __init__(self, spool: _Spool) -> None:
        self._spool = spool
        self._at = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._at, self._spool.size)[whence]
        if position < 0:
            raise OSError("a position before the start of the file")
        self._at = position
        return position

    def readinto(self, buffer: Any) -> int:
        piece = self._spool.between(self._at, self._at + min(len(buffer), _PIECE))
        buffer[: len(piece)] = piece
        self._at += len(piece)
        return len(piece)


def _spooled(pieces: Iterator[bytes], name: str, declared: str | None) -> Source:
    spool = _Spool(pieces)
    compression = "gz" if spool.between(0, 2) == b"\x1f\x8b" else None
    return Source(name, name, spool.open, spool.size, declared, compression)


def pipe_source(stream: IO[bytes], name: str) -> Source:
    with naming_damage(name):
        return _spooled(iter(lambda: stream.read(_PIECE), b""), name, kind_of(name)[0])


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
    deadline, size = time.monotonic() + DOWNLOAD_SECONDS, 0
    promised = response.length or 0
    while max(size, promised) <= LARGEST_DOWNLOAD and time.monotonic() < deadline:
        if not (piece := response.read1(_PIECE)):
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


def url_source(url: str) -> Source:
    import http.client
    import urllib.request as client

    name = without_secrets(url)
    if URL_CREDENTIALS.match(url):
        raise DataError(f"{name} was given with a password, which is not supported. Save it first.")
    opener = client.OpenerDirector()  # with no handler for ftp: or file:, no redirect leads there
    for handler in (
        *(client.ProxyHandler, client.HTTPHandler, client.HTTPSHandler, client.UnknownHandler),
        *(client.HTTPRedirectHandler, client.HTTPErrorProcessor, client.HTTPDefaultErrorHandler),
    ):
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", f"termbag/{termbag.__version__} (text analysis tool)")]
    try:
        address = quote(url, safe="%/:=&?~#+!$,;'@()*[]")
        with opener.open(address, timeout=DOWNLOAD_SILENCE_SECONDS) as response:
            by_name, compression = kind_of(urlsplit(response.url).path)
            by_server = _CONTENT_TYPES.get(response.headers.get_content_type())
            declared = "html" if by_server == "html" else by_name or by_server
            source = _spooled(_within_limits(response, name), name, declared)
            source.id = _id_of(url)
            source.compression = source.compression or (
                None if compression == "gz" else compression
            )
            source.encoding = response.headers.get_content_charset()
            return source
    except DataError:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DataError(f"Cannot fetch {name}: {_reason(error)}. Check the address.") from None
