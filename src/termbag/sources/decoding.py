"""Bytes into text, a block of whole lines at a time."""

import codecs
from collections.abc import Iterator

from termbag.errors import DataError
from termbag.limits import LARGEST_TEXT
from termbag.sources.files import Source
from termbag.sources.request import Summary

_BLOCK = 1 << 22
_SAMPLE = 1 << 16
# What people save text in. Rarer encodings would only win by chance, on a short sample.
_LIKELY = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "koi8-r", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)


class BinaryFileError(DataError):
    """A file that was read as text is not text."""


def _encoding_of(block: bytes, name: str) -> str:
    valid = block.decode(errors="ignore")
    valid_bytes = len(valid.encode())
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


def _decoded(source: Source, encoding: str | None, summary: Summary) -> Iterator[str]:
    decoder, lines, opening = None, 0, True
    wanted = min(_BLOCK, max(source.size + 1, _SAMPLE) if source.compression is None else _BLOCK)
    with source.open() as stream:
        while True:
            block = stream.read(wanted)
            if decoder is None and encoding is None:
                if block.isascii() and b"\0" not in block[:_SAMPLE]:  # it settles nothing
                    yield block.decode("ascii")
                    if len(block) < wanted:
                        return
                    lines, opening = lines + block.count(b"\n"), False
                    continue
                block += stream.readline(_SAMPLE)
                encoding = _encoding_of(block, source.name)
            if decoder is None:
                decoder = codecs.getincrementaldecoder(encoding or "")()
                if not codecs.lookup(encoding or "").name.startswith("utf-8"):
                    summary.encodings[encoding or ""] = None
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError as error:
                bad, start = getattr(error, "object", b""), getattr(error, "start", 0)
                line = lines + bad.count(b"\n", 0, start) + 1
                raise DataError(
                    f"{source.name}, line {line:,}: the bytes {bad[start : start + 4].hex(' ')} "
                    f"are not valid {encoding}. Mend the file, or name its encoding with "
                    "encoding=NAME."
                ) from None
            if not block:
                return
            yield text.removeprefix("\ufeff") if opening else text
            lines, opening = lines + block.count(b"\n"), False


def _too_long(source: Source, what: str) -> DataError:
    return DataError(
        f"{source.name}: {what} is past the limit of {LARGEST_TEXT:,} bytes. Split it up."
    )


def line_blocks(source: Source, encoding: str | None, summary: Summary) -> Iterator[str]:
    """The text in large pieces, each of which ends where a line does."""
    unfinished: list[str] = []
    for text in _decoded(source, encoding, summary):
        cut = (text.rfind("\n") + 1) or (text.rfind("\r", 0, -1) + 1)
        if cut:
            yield "".join([*unfinished, text[:cut]])
            unfinished = []
        unfinished.append(text[cut:])
        if sum(map(len, unfinished)) > LARGEST_TEXT:
            raise _too_long(source, "a line")
    if last := "".join(unfinished):
        yield last


def whole_text(source: Source, encoding: str | None, summary: Summary) -> str:
    if source.size > LARGEST_TEXT:
        raise _too_long(source, "the file, read as one document,")
    pieces, size = [], 0
    for text in _decoded(source, encoding, summary):
        pieces.append(text)
        if (size := size + len(text)) > LARGEST_TEXT:
            raise _too_long(source, "the file, read as one document,")
    return "".join(pieces)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
