"""XML that is a table: a run of like elements, such as a feed's items, each with its fields."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from termbag.documents.choosing import Choice
from termbag.documents.pages import Page
from termbag.documents.prose import PROSE_SAMPLE_ROWS, holds_prose
from termbag.reading.formats.xml.text import has_own_text, paragraphs_in
from termbag.reading.options import ReadOptions

# What XHTML, TEI, JATS and DocBook call the divisions of running prose.
_DIVISIONS = frozenset("chapter div div1 l lg p para paragraph sec sect1 section sp".split())
_PAGE_ROWS = 10_000

_Row = dict[str, str]


def _size(element: Element) -> int:
    """The characters in its text and its attributes, at any depth."""
    values = (value for inner in element.iter() for value in inner.attrib.values())
    return sum(len(text.strip()) for text in element.itertext()) + sum(map(len, values))


def _has_fields(element: Element) -> bool:
    return bool(element.attrib) or (len(element) > 0 and not has_own_text(element))


def _has_prose(elements: list[Element]) -> bool:
    return any(inner.tag.lower() in _DIVISIONS for each in elements for inner in each.iter())


def find_records(root: Element) -> list[Element]:
    """The outermost like siblings that hold most of the file, unless it is running prose."""
    half = _size(root) / 2
    holder = root
    while len(holder) and not has_own_text(holder):
        sizes: Counter[str] = Counter()
        for child in holder:
            sizes[child.tag] += _size(child)
        tag, size = sizes.most_common(1)[0]
        others = [child for child in holder if child.tag != tag]
        if size <= half or tag.lower() in _DIVISIONS or _has_prose(others):
            break
        alike = [child for child in holder if child.tag == tag]
        if len(alike) > 1:
            return alike if any(map(_has_fields, alike)) else []
        holder = alike[0]
    return []


def _row(record: Element) -> _Row:
    """Its attributes and children by name. Children of one name are joined."""
    if has_own_text(record):
        return record.attrib | {"text": "".join(paragraphs_in(record))}
    fields: dict[str, list[str]] = {}
    for child in record:
        fields.setdefault(child.tag, []).extend(paragraphs_in(child))
    return record.attrib | {tag: "\n\n".join(texts) for tag, texts in fields.items()}


def _choice(records: list[Element], rows: list[_Row], name: str, options: ReadOptions) -> Choice:
    """With no text column named, all that hold prose are joined, or else all the children."""
    header = list(dict.fromkeys(column for row in rows for column in row))
    if not options.text and not options.is_header(header):
        sample = rows[:PROSE_SAMPLE_ROWS]
        prose = [column for column in header if holds_prose(row.get(column) for row in sample)]
        children = dict.fromkeys(child.tag for record in records for child in record)
        options = dataclasses.replace(options, text=tuple(prose or children or header))
    return options.choose(header, name)


def record_pages(records: list[Element], name: str, options: ReadOptions) -> Iterator[Page]:
    rows = list(map(_row, records))
    choice = _choice(records, rows, name, options)
    for start in range(0, len(rows), _PAGE_ROWS):
        some = rows[start : start + _PAGE_ROWS]
        columns = {column: [row.get(column) for row in some] for column in choice.names}
        yield Page(choice, columns, range(start + 1, start + len(some) + 1), "record")
