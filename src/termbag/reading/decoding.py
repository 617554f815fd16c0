"""Bytes into text, a block of whole lines at a time."""

import codecs
import itertools
from collections.abc import Iterator

import numpy as np

from termbag.base.limits import LARGEST_TEXT
from termbag.errors import DataError
from termbag.kernels.parsing import copy_with_newlines, is_utf8
from termbag.reading.refusals import refuse_as_text
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_BLOCK = 1 << 21
_SAMPLE = 1 << 16
# What people save text in. Rarer encodings would only win by chance, on a short sample.
_LIKELY = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "koi8-r", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)


class BinaryFileError(DataError):
    """A file that was read as text is not text."""


def is_encoding(name: str) -> bool:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError):
        return False
    return True


def _is_utf8(block: bytes) -> bool:
    return is_utf8(np.frombuffer(block, np.uint8))


def _encoding_of(block: bytes, name: str) -> str:
    if b"\0" not in block[:_SAMPLE] and _is_utf8(block):
        return "utf-8"
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    valid = decoder.decode(block, final=len(block) < _BLOCK)  # a full block may end in mid-letter
    valid_bytes = len(valid.encode()) + len(decoder.getstate()[0])
    # Mostly UTF-8 is UTF-8: a damaged byte must be reported, not turn the rest into mojibake.
    if b"\0" not in block[:_SAMPLE] and valid_bytes - len(valid) >= len(block) - valid_bytes:
        return "utf-8"
    import chardet

    telling = (line for line in block.splitlines(True) if not line.isascii())
    sample = block if b"\0" in block[:_SAMPLE] else b"".join(telling)
    found = chardet.detect(sample, include_encodings=_LIKELY, no_match_encoding=None)["encoding"]
    if found is None:
        raise BinaryFileError(
            f"{name} is a binary file, or text in an unknown encoding. If it is text, name the "
            "encoding with encoding=NAME."
        )
    return found


def _blocks(source: Source) -> Iterator[bytes]:
    """Large pieces, which end where a line does unless it is very long."""
    wanted = _BLOCK if source.compression else min(_BLOCK, max(source.size + 1, _SAMPLE))
    with source.open() as stream:
        block = stream.read(wanted)
        refuse_as_text(block, source.name)
        while len(block) == wanted:
            yield block + stream.readline(min(_SAMPLE, wanted))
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
    for number, block in enumerate(itertools.chain(_blocks(source), [b""])):
        if encoding is None and block.isascii() and b"\0" not in block[:_SAMPLE]:
            yield block  # it does not tell the encoding yet
            continue
        encoding = encoding or _encoding_of(block, source.name)
        codec = codecs.lookup(encoding)
        if decoder is None:
            decoder = codec.incrementaldecoder()
            if not codec.name.startswith("utf-8"):
                summary.encodings[encoding] = None
        is_inside_character = codec.name == "utf-8" and decoder.getstate()[0]
        if codec.name != "utf-8" or is_inside_character or not _is_utf8(block):
            try:
                block = decoder.decode(block, final=not block).encode(errors="surrogatepass")
            except UnicodeError as error:
                raise _undecodable(source, encoding, number, error) from None
        yield block if number else block.removeprefix(codecs.BOM_UTF8)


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


def _unix_bytes(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    out = np.empty(len(block), np.uint8)
    size = copy_with_newlines(np.frombuffer(block, np.uint8), out)
    return out[:size].tobytes()


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
