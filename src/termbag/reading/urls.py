"""Downloading a URL within the limits, with no secret of it in any id or message."""

import hashlib
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlsplit

import termbag
from termbag.base.limits import DOWNLOAD_SECONDS, DOWNLOAD_SILENCE_SECONDS, LARGEST_DOWNLOAD
from termbag.base.wording import URL_CREDENTIALS, without_secrets
from termbag.errors import DataError
from termbag.reading.formats.registry import format_and_compression, format_by_media_type
from termbag.reading.source import Source
from termbag.reading.streams import spooled

_PIECE = 1 << 20
_FINGERPRINT_ROUNDS = 50_000
_FINGERPRINT_BYTES = 6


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
    source = spooled(_within_limits(response, name), name, declared)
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
