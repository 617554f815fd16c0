"""A short cut for small files of UTF-8, of which a folder may hold a million."""

import os

from termbag.reading.decoding import unix_lines
from termbag.reading.formats.registry import mail_format
from termbag.reading.refusals import TEXT_LIKE_STARTS
from termbag.reading.source import Source

_LARGEST = 1 << 16
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def is_small_text(source: Source) -> bool:
    is_plain = source.format in (None, "text") and not source.compression
    return is_plain and source.in_folder and source.size < _LARGEST


def small_text(source: Source) -> str | None:
    """The text, if the file is as it was listed and is UTF-8. Otherwise it takes the long way."""
    try:
        descriptor = os.open(source.path or "", _READ_BYTES)
        try:
            content = os.read(descriptor, source.size + 1)
            modified = os.fstat(descriptor).st_mtime_ns
        finally:
            os.close(descriptor)
        text = content.decode()
    except (OSError, UnicodeError):
        return None
    if len(content) != source.size or modified != source.modified or "\0" in text:
        return None
    if source.format is None and mail_format(content):
        return None
    text = text.removeprefix("\ufeff")
    return None if text.startswith(TEXT_LIKE_STARTS) else unix_lines(text)
