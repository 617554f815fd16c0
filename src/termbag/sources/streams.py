"""Pipes and URLs, kept in a temporary file so that they can be read twice."""

import io
import os
import re
import tempfile
import time
import weakref
from collections.abc import Iterator
from typing import IO, Any
from urllib.parse import quote, urlsplit

import termbag
from termbag.errors import DataError
from termbag.limits import DOWNLOAD_SECONDS, DOWNLOAD_SILENCE_SECONDS, LARGEST_DOWNLOAD
from termbag.sources.files import Source, kind_of, naming_damage

_PIECE = 1 << 20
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


class _Reader(io.RawIOBase):
    """An independent position in a spool. The spool has no name, so nothing can leave it behind."""

    def __init__(self, spool: IO[bytes], size: int) -> None:
        self._spool, self._size, self._at = spool, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def readinto(self, buffer: Any) -> int:
        self._spool.seek(self._at)
        count: int = self._spool.readinto(buffer)  # type: ignore[attr-defined]
        self._at += count
        return count


def _spooled(pieces: Iterator[bytes], name: str, declared: str | None) -> Source:
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the source)
    spool.writelines(pieces)
    size = spool.tell()

    def opener() -> IO[bytes]:
        return io.BufferedReader(_Reader(spool, size))

    weakref.finalize(opener, spool.close)
    compression = "gz" if opener().read(2) == b"\x1f\x8b" else None
    return Source(name, name, opener, size, declared, compression)


def pipe_source(stream: IO[bytes], name: str) -> Source:
    with naming_damage(name):
        return _spooled(iter(lambda: stream.read(_PIECE), b""), name, kind_of(name)[0])


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _within_limits(response: Any, url: str) -> Iterator[bytes]:
    deadline, size = time.monotonic() + DOWNLOAD_SECONDS, 0
    promised = response.length or 0
    while max(size, promised) <= LARGEST_DOWNLOAD and time.monotonic() < deadline:
        if not (piece := response.read1(_PIECE)):
            if size < promised:
                raise DataError(f"{url} broke off after {size:,} of {promised:,} bytes. Try again.")
            return
        size += len(piece)
        yield piece
    raise DataError(
        f"{url} is past the limit of {LARGEST_DOWNLOAD:,} bytes or {DOWNLOAD_SECONDS} seconds for "
        "a download. Save it to a file first."
    )


def url_source(url: str) -> Source:
    import http.client
    import urllib.request as client

    name = re.sub(r"//[^/]*@", "//", url, count=1)  # a password must not reach ids or messages
    if name != url:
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
            source = _spooled(_within_limits(response, url), url, declared)
            source.compression = source.compression or (
                None if compression == "gz" else compression
            )
            source.encoding = response.headers.get_content_charset()
            return source
    except DataError:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DataError(f"Cannot fetch {url}: {error}. Check the address.") from None
