"""Cutting text into lines, paragraphs or sentences, each with its place."""

import re
from collections.abc import Iterable, Iterator

from termbag.base.limits import LARGEST_TEXT
from termbag.errors import DataError

_PARAGRAPH_GAP = re.compile(r"\n(?:[^\S\n]*\n)+")

Parts = tuple[list[str], list[str]]  # texts, and their ids


def _sentences(paragraph: str) -> list[tuple[int, str]]:
    """Each sentence and its offset. A line break inside a paragraph is only wrapping."""
    import sentencex

    found, at = [], 0
    unwrapped = paragraph.replace("\n", " ").encode(errors="replace").decode()
    for piece in sentencex.segment("en", unwrapped):
        if sentence := piece.strip():
            at = unwrapped.index(sentence, at)
            found.append((at, sentence))
            at += len(sentence)
    return found


def _paragraphs(blocks: Iterable[str], name: str) -> Iterator[list[tuple[int, str]]]:
    """Paragraphs with the number of their first line. One may straddle two blocks."""
    line, rest = 1, ""
    for block in blocks:
        text, found, start = rest + block, [], 0
        for gap in _PARAGRAPH_GAP.finditer(text, max(len(rest) - 1, 0)):
            found.append((line, text[start : gap.start()]))
            line, start = line + text.count("\n", start, gap.end() - 1), gap.end() - 1
        rest = text[start:]
        if len(rest) > LARGEST_TEXT:
            raise DataError(f"{name}: a paragraph is past {LARGEST_TEXT:,} bytes. Use split=line.")
        yield found
    yield [(line, rest)]


def split_plain(blocks: Iterable[str], split: str, name: str) -> Iterator[Parts]:
    """Split text whose lines an editor can find: ids are `name:line` or `name:line:column`."""
    if split == "line":
        first = 1
        for block in blocks:
            lines = block.split("\n")
            kept = [at for at, line in enumerate(lines) if line and not line.isspace()]
            yield [lines[at] for at in kept], [f"{name}:{first + at}" for at in kept]
            first += len(lines) - 1
        return
    for group in _paragraphs(blocks, name):
        texts, ids = [], []
        for first, paragraph in group:
            line, seen, line_start = first, 0, 0
            whole = [(len(paragraph) - len(paragraph.lstrip()), paragraph.strip())]
            for at, text in _sentences(paragraph) if split == "sentence" else whole:
                line += paragraph.count("\n", seen, at)
                line_start, seen = paragraph.rfind("\n", seen, at) + 1 or line_start, at
                if text:
                    texts.append(text)
                    ids.append(
                        f"{name}:{line}"
                        + (f":{at - line_start + 1}" if split == "sentence" else "")
                    )
        yield texts, ids


def split_paragraphs(paragraphs: Iterable[str], split: str, name: str) -> Parts:
    """Split text with no lines of its own: ids are `name#paragraph` or `name#paragraph.part`."""
    texts, ids = [], []
    for number, paragraph in enumerate(paragraphs, 1):
        if split == "sentence":
            parts = [sentence for _, sentence in _sentences(paragraph)]
        else:
            parts = paragraph.split("\n") if split == "line" else [paragraph]
        for place, part in enumerate(parts, 1):
            if part.strip() or split == "paragraph":
                texts.append(part.strip())
                ids.append(f"{name}#{number}" + ("" if split == "paragraph" else f".{place}"))
    return texts, ids


def paragraphs_of(text: str) -> list[str]:
    return list(filter(str.strip, _PARAGRAPH_GAP.split(text)))
