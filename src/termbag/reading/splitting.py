"""Cutting text into lines, paragraphs or sentences, each with an id that says where it is."""

import re
from collections.abc import Iterable, Iterator, Sequence

from termbag.base.limits import LARGEST_TEXT
from termbag.errors import DataError

_PARAGRAPH_GAP = re.compile(r"\n(?:[^\S\n]*\n)+")

Parts = tuple[list[str], list[str]]  # texts, and their ids


def _main_language(paragraphs: Iterable[str], language: str | None) -> str:
    """The language whose rules end sentences: the one given, or else that of these paragraphs."""
    from termbag.analysis.identifying import identify
    from termbag.analysis.languages import codes_in
    from termbag.analysis.sampling import spread_excerpts

    return (codes_in(language) or codes_in(identify(spread_excerpts(list(paragraphs)))))[0]


def sentences_of(paragraph: str, language: str) -> list[tuple[int, str]]:
    """Each sentence and its offset. A line break inside a paragraph is only wrapping."""
    import sentencex

    found = []
    offset = 0
    unwrapped = paragraph.replace("\n", " ").encode(errors="replace").decode()
    for piece in sentencex.segment(language, unwrapped):
        if sentence := piece.strip():
            offset = unwrapped.index(sentence, offset)
            found.append((offset, sentence))
            offset += len(sentence)
    return found


def _paragraphs(blocks: Iterable[str], name: str) -> Iterator[list[tuple[int, str]]]:
    """Paragraphs with the number of their first line. One may straddle two blocks."""
    line = 1
    rest = ""
    for block in blocks:
        text = rest + block
        found = []
        start = 0
        for gap in _PARAGRAPH_GAP.finditer(text, max(len(rest) - 1, 0)):
            found.append((line, text[start : gap.start()]))
            line += text.count("\n", start, gap.end() - 1)
            start = gap.end() - 1
        rest = text[start:]
        if len(rest) > LARGEST_TEXT:
            raise DataError(f"{name}: a paragraph is past {LARGEST_TEXT:,} bytes. Use split=line.")
        yield found
    yield [(line, rest)]


def plain_lines(blocks: Iterable[str], name: str, first: int = 1) -> Iterator[Parts]:
    """The lines that are not blank, numbered from `first`."""
    for block in blocks:
        lines = block.split("\n")
        kept = [index for index, line in enumerate(lines) if line and not line.isspace()]
        yield [lines[index] for index in kept], [f"{name}:{first + index}" for index in kept]
        first += len(lines) - 1


def _plain_paragraphs(blocks: Iterable[str], name: str) -> Iterator[Parts]:
    for group in _paragraphs(blocks, name):
        texts = []
        ids = []
        for first_line, paragraph in group:
            text = paragraph.strip()
            if text:
                indent = len(paragraph) - len(paragraph.lstrip())
                line = first_line + paragraph.count("\n", 0, indent)
                texts.append(text)
                ids.append(f"{name}:{line}")
        yield texts, ids


def _plain_sentences(blocks: Iterable[str], name: str, language: str | None) -> Iterator[Parts]:
    for group in filter(None, _paragraphs(blocks, name)):
        language = _main_language((paragraph for _, paragraph in group), language)
        texts = []
        ids = []
        for first_line, paragraph in group:
            line = first_line
            line_start = 0
            previous = 0
            for offset, sentence in sentences_of(paragraph, language):
                line += paragraph.count("\n", previous, offset)
                line_start = max(line_start, paragraph.rfind("\n", previous, offset) + 1)
                previous = offset
                texts.append(sentence)
                ids.append(f"{name}:{line}:{offset - line_start + 1}")
        yield texts, ids


def split_plain(
    blocks: Iterable[str], split: str, name: str, language: str | None
) -> Iterator[Parts]:
    """Split text whose lines an editor can find: ids are `name:line` or `name:line:column`."""
    if split == "sentence":
        return _plain_sentences(blocks, name, language)
    return plain_lines(blocks, name) if split == "line" else _plain_paragraphs(blocks, name)


def split_paragraphs(
    paragraphs: Sequence[str], split: str, name: str, language: str | None
) -> Parts:
    """Split text with no lines of its own: ids are `name#paragraph` or `name#paragraph.part`."""
    texts = []
    ids = []
    language = _main_language(paragraphs, language) if split == "sentence" else ""
    for number, paragraph in enumerate(paragraphs, 1):
        if split == "paragraph":
            texts.append(paragraph.strip())
            ids.append(f"{name}#{number}")
            continue
        if split == "sentence":
            parts = [sentence for _, sentence in sentences_of(paragraph, language)]
        else:
            parts = paragraph.split("\n")
        for part_number, part in enumerate(parts, 1):
            if part.strip():
                texts.append(part.strip())
                ids.append(f"{name}#{number}.{part_number}")
    return texts, ids


def paragraphs_of(text: str) -> list[str]:
    return list(filter(str.strip, _PARAGRAPH_GAP.split(text)))
