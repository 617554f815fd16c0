"""Which encoding some bytes are in: w3lib reads what is declared, and chardet finds the rest."""

import numpy as np

from termbag.errors import UnreadableError
from termbag.kernels import parsing
from termbag.reading.summary import Summary

_LEAST_LEAD = 0.02  # in confidence, which runs from 0 to 1
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


def is_encoding(name: str) -> bool:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError):
        return False
    return True


def is_utf8(block: bytes) -> bool:
    return parsing.is_utf8(np.frombuffer(block, np.uint8))


def is_damaged_utf8(block: bytes) -> bool:
    """Whether there are letters in UTF-8 on the lines before the first bad byte, or all around it.

    One bad byte makes a detector rule UTF-8 out, which would garble every other letter.
    """
    try:
        block.decode()
    except UnicodeDecodeError as error:
        before = block[: error.start]
        earlier_lines = before.rpartition(b"\n")[0]
        rest = before + block[error.end :].lstrip(_CONTINUATION_BYTES)
        return not earlier_lines.isascii() or (not rest.isascii() and is_utf8(rest))
    return False


def declared_encoding(start: bytes, by_server: str | None, is_page: bool = False) -> str | None:
    """What the server says, or else the page, with names meant as a browser means them.

    A byte order mark overrules both, and gives None: it is left to the detector.
    """
    from w3lib.encoding import html_body_declared_encoding, read_bom, resolve_encoding

    if read_bom(start)[0]:
        return None
    declared = resolve_encoding(by_server or "")
    if declared is None and is_page:
        return html_body_declared_encoding(start)
    return declared


def binary_file_error(name: str) -> UnreadableError:
    return UnreadableError(
        f"{name} is a binary file, or text in an unknown encoding. If it is text, name the "
        "encoding with encoding=NAME."
    )


def detected_encoding(block: bytes, name: str, summary: Summary) -> str:
    """chardet's first choice. The summary notes one that is weak, or has a close rival."""
    import chardet

    best, *others = chardet.detect_all(
        block,
        ignore_threshold=True,
        max_bytes=len(block),
        prefer_superset=not block.isascii(),
        no_match_encoding=None,
    )
    encoding = best["encoding"]
    if encoding is None:
        raise binary_file_error(name)
    if encoding == "ascii":
        return "utf-8"
    text = block.decode(encoding, "replace")
    has_rival = any(
        block.decode(other["encoding"] or encoding, "replace") != text
        for other in others
        if best["confidence"] - other["confidence"] < _LEAST_LEAD
    )
    if has_rival or best["confidence"] <= chardet.MINIMUM_THRESHOLD:
        summary.unsure_encodings[name] = encoding
    return encoding
