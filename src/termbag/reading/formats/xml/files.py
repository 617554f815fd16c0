"""An XML file: a table if it is a run of records, and otherwise paragraphs."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from termbag.base.wording import listing
from termbag.documents.pages import Page
from termbag.errors import DataError, SettingError, UnreadableError
from termbag.reading.decoding import page_text
from termbag.reading.formats.html import markup_paragraphs
from termbag.reading.formats.xml.records import find_records, record_pages
from termbag.reading.formats.xml.text import paragraphs_in
from termbag.reading.formats.xml.trees import XmlParser
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_NAME = r"[^\W\d][\w-]*"
_SELECTOR = re.compile(rf"{_NAME}((\s*>\s*|\s+){_NAME})*")


def _matches(document: Element, select: str) -> set[Element]:
    """The part of CSS that names elements: `title`, `item title`, `item > title` and lists."""
    matches: set[Element] = set()
    for selector in map(str.strip, select.split(",")):
        if not _SELECTOR.fullmatch(selector):
            raise SettingError(
                f"select={select!r} does not name XML elements. Give names without their "
                "prefixes, such as 'title' or 'item > title, summary'."
            )
        steps = ("//".join(step.split()) for step in selector.split(">"))
        matches.update(document.iterfind(".//" + "/".join(steps)))
    return matches


def _outermost(element: Element, matches: set[Element]) -> Iterator[Element]:
    if element in matches:
        yield element
    else:
        for child in element:
            yield from _outermost(child, matches)


def _selected(root: Element, select: str, name: str) -> list[Element]:
    document = Element("")  # so that the root too can match
    document.append(root)
    matches = _matches(document, select)
    if not matches:
        tags = dict.fromkeys(element.tag for element in root.iter())
        raise DataError(
            f"select={select!r} matches nothing in {name}. Its elements are {listing(tags, 30)}."
        )
    return list(_outermost(root, matches))


def _render_feed(root: Element) -> None:
    """RSS and Atom carry HTML as escaped text."""
    for element in root.iter():
        if element.tag in ("description", "encoded") or element.get("type") == "html":
            element.text = " ".join(markup_paragraphs(element.text or ""))


class XmlFile:
    """A parsed file. If it has `records` they are what is read, and otherwise its paragraphs."""

    def __init__(self, source: Source, options: ReadOptions, summary: Summary) -> None:
        text = page_text(source, options.encoding, summary)
        self._root = XmlParser(source.name).parse(text.lstrip() or "<empty/>")
        if self._root.tag in ("rss", "feed"):
            _render_feed(self._root)
        self._selected = []
        if options.select:
            self._selected = _selected(self._root, options.select, source.name)
        if options.text:
            self.records = self._selected or find_records(self._root) or [self._root]
        else:
            self.records = [] if self._selected else find_records(self._root)

    def read_records(self, source: Source, options: ReadOptions, _: Summary) -> Iterator[Page]:
        return record_pages(self.records, source.name, options)

    def read_paragraphs(self, source: Source, _options: ReadOptions, _: Summary) -> list[str]:
        if self._selected:  # each is one paragraph, even if it is empty
            return ["\n".join(paragraphs_in(element)) for element in self._selected]
        paragraphs = list(paragraphs_in(self._root))
        if not paragraphs:
            raise UnreadableError(
                f"{source.name} has no text between its tags. If it is in an attribute, name the "
                "element with select=NAME and the attribute with text=NAME."
            )
        return paragraphs
