"""Bytes into text, a block of whole lines at a time."""

import codecs
import itertools
import re
from collections.abc import Iterator

import numpy as np

from termbag.base.limits import LARGEST_TEXT
from termbag.errors import DataError
from termbag.kernels.parsing import copy_with_newlines
from termbag.reading.charsets import (
    binary_file_error,
    declared_encoding,
    detected_encoding,
    is_damaged_utf8,
    is_utf8,
)
from termbag.reading.pieces import whole_only_error
from termbag.reading.refusals import refuse_misnamed
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_BLOCK = 1 << 21
_SMALLEST_BLOCK = 1 << 16
_ASCII_LINES = re.compile(rb"[\0-\x7f]*\n|")
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _has_early_nul(block: bytes) -> bool:
    """UTF-16 and binary files can be valid UTF-8, but have NULs."""
    return b"\0" in block[:_SMALLEST_BLOCK]


def _is_binary(source: Source, start: bytes, encoding: str | None) -> bool:
    """Whether it has NULs, and no sign of being text. Arrays of numbers can pass for UTF-16."""
    if source.format or not _has_early_nul(start) or start.startswith(_WIDE_MARKS):
        return False
    if encoding:  # one that is given for a folder is meant for the text in it
        return source.in_folder and b"\0" not in " ".encode(encoding)
    return bool(source.in_folder or source.path or source.stored)  # a pipe has no name to tell by


def _encoding_of(block: bytes, name: str, summary: Summary) -> str:
    if _has_early_nul(block):
        return detected_encoding(block, name, summary)
    if is_utf8(block) or is_damaged_utf8(block):
        return "utf-8"
    # chardet judges by the start of what it gets, so it gets the text from where ASCII ends.
    return detected_encoding(_ASCII_LINES.sub(b"", block, count=1), name, summary)


def _blocks(source: Source) -> Iterator[bytes]:
    """Large pieces, which end where a line does unless it is very long."""
    wanted = _BLOCK if source.compression else min(_BLOCK, max(source.size + 1, _SMALLEST_BLOCK))
    with source.open() as file:
        stream = source.piece.lines(file, source.size, source.name) if source.piece else file
        block = stream.read(wanted)
        refuse_misnamed(block, source.name)
        while len(block) == wanted:
            yield block + stream.readline(min(_SMALLEST_BLOCK, wanted))
            block = stream.read(wanted)
    if block:
        yield block


def _undecodable(source: Source, encoding: str, blocks_done: int, error: UnicodeError) -> DataError:
    bad = getattr(error, "object", b"")
    start = getattr(error, "start", 0)
    before = sum(block.count(b"\n") for block in itertools.islice(_blocks(source), blocks_done))
    line = before + bad.count(b"\n", 0, start) + 1
    return DataError(
        f"{source.name}, line {line:,}: the bytes {bad[start : start + 4].hex(' ')} are not valid "
        f"{encoding}. Mend the file, or name its encoding with encoding=NAME."
    )


def _as_utf8(source: Source, encoding: str | None, summary: Summary) -> Iterator[bytes]:
    """The text as whole characters of UTF-8, whatever its encoding."""
    decoder = None
    is_assumed = source.piece is not None and encoding is None  # a piece is too little to detect by
    if is_assumed:
        encoding = "utf-8"
    for number, block in enumerate(itertools.chain(_blocks(source), [b""])):
        if is_assumed and b"\0" in block:
            raise whole_only_error(source.name)
        if number == 0:
            if encoding is None and source.encoding:
                encoding = declared_encoding(block, source.encoding)
            if _is_binary(source, block, encoding):
                raise binary_file_error(source.name)
        if encoding is None and block.isascii() and not _has_early_nul(block):
            yield block  # it does not tell the encoding yet
            continue
        encoding = encoding or _encoding_of(block, source.name, summary)
        codec = codecs.lookup(encoding)
        if decoder is None:
            decoder = codec.incrementaldecoder()
            if not codec.name.startswith("utf-8"):
                summary.encodings[encoding] = None
        is_inside_character = codec.name == "utf-8" and decoder.getstate()[0]
        if codec.name != "utf-8" or is_inside_character or not is_utf8(block):
            try:
                block = decoder.decode(block, final=not block).encode(errors="surrogatepass")
            except UnicodeError as error:
                raise _undecodable(source, encoding, number, error) from None
        yield block.removeprefix(codecs.BOM_UTF8) if source.is_from_start and not number else block


def text_of(block: bytes) -> str:
    return block.decode(errors="surrogatepass")


def _too_long(source: Source, what: str) -> DataError:
    return DataError(
        f"{source.name}: {what} is past the limit of {LARGEST_TEXT:,} bytes. Split it up."
    )


def utf8_blocks(source: Source, encoding: str | None, summary: Summary) -> Iterator[bytes]:
    """The text in large pieces of UTF-8, each of which ends where a line does, with no CR."""
    unfinished: list[bytes] = []
    for block in _as_utf8(source, encoding, summary):
        cut = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)
        if cut:
            yield _unix_bytes(b"".join([*unfinished, block[:cut]]))
            unfinished = []
        unfinished += filter(None, [block[cut:]])  # a block that is joined to nothing is not copied
        if sum(map(len, unfinished)) > LARGEST_TEXT:
            raise _too_long(source, "a line")
    if last := b"".join(unfinished):
        yield _unix_bytes(last)


def line_blocks(source: Source, encoding: str | None, summary: Summary) -> Iterator[str]:
    """`utf8_blocks` as strings."""
    return map(text_of, utf8_blocks(source, encoding, summary))


def whole_text(source: Source, encoding: str | None, summary: Summary) -> str:
    if source.size > LARGEST_TEXT:
        raise _too_long(source, "the file, read as one document,")
    pieces = []
    size = 0
    for block in _as_utf8(source, encoding, summary):
        pieces.append(text_of(block))
        size += len(block)
        if size > LARGEST_TEXT:
            raise _too_long(source, "the file, read as one document,")
    return "".join(pieces)


def page_text(source: Source, encoding: str | None, summary: Summary) -> str:
    """A web page, in the encoding that it declares by the WHATWG rules, if it declares one."""
    from w3lib.encoding import to_unicode

    if encoding:
        return whole_text(source, encoding, summary)
    content = source.whole().getvalue()
    refuse_misnamed(content, source.name)
    declared = declared_encoding(content, source.encoding, is_page=True)
    if declared is None or declared == "utf-8":
        if is_utf8(content) and not _has_early_nul(content):
            return content.decode("utf-8-sig")
        return whole_text(source, declared, summary)  # reports a damaged byte, unlike a browser
    if not content.isascii():
        summary.encodings[declared] = None
        if is_utf8(content):  # saved again by a program that left the declaration as it was
            summary.unsure_encodings[source.name] = declared
    return to_unicode(content, declared)


def mail_text(content: bytes, encoding: str | None, name: str, summary: Summary) -> str:
    """A part of a message. A bad byte is noted and replaced: one must not stop a mailbox."""
    from w3lib.encoding import to_unicode

    if encoding is None and content.isascii() and not _has_early_nul(content):
        return content.decode()
    encoding = encoding or _encoding_of(content, name, summary)
    text = to_unicode(content, encoding)
    if _REPLACEMENT in text and text != content.decode(encoding, "ignore"):
        summary.with_bad_bytes[name] = None
    return text


def _unix_bytes(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    out = np.empty(len(block), np.uint8)
    size = copy_with_newlines(np.frombuffer(block, np.uint8), out)
    return out[:size].tobytes()


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
