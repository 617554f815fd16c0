"""An EPUB book's paragraphs, in the order of its spine."""

import io
import re

from termbag.errors import UnreadableError
from termbag.reading.decoding import page_text
from termbag.reading.formats.html import markup_paragraphs
from termbag.reading.formats.packages import Package, linked_path
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import no_text_error
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_SELF_CLOSED = re.compile(r"<([\w:-]++)([^<>]*)/>")


def _chapters(book: Package) -> list[str]:
    """The paths of the pages in reading order, each once."""
    contents_path = book.tree(_CONTAINER).findall(".//rootfile")[0].attrib["full-path"]
    contents = book.tree(contents_path)
    items = {item.get("id"): item for item in contents.iterfind("manifest/item")}
    spine = [items[entry.get("idref")] for entry in contents.iterfind("spine/itemref")]
    pages = [item for item in spine if not item.get("media-type", "").startswith("image/")]
    return list(dict.fromkeys(linked_path(contents_path, page.attrib["href"]) for page in pages))


def _encrypted(book: Package) -> set[str]:
    """The paths of the encrypted parts. Many books without DRM encrypt their fonts."""
    if _ENCRYPTION not in book:
        return set()
    references = book.tree(_ENCRYPTION).iter("CipherReference")
    return {linked_path("", reference.get("URI", "")) for reference in references}


def _as_html(book: Package, path: str, name: str, encoding: str | None, summary: Summary) -> str:
    """A chapter is XHTML. To an HTML parser, `<title/>` would hold all the rest of it."""
    content = book.read(path)
    chapter = Source(f"{name}/{path}", path, lambda: io.BytesIO(content), len(content), "html")
    return _SELF_CLOSED.sub(r"<\1\2></\1>", page_text(chapter, encoding, summary))


def read_epub(source: Source, options: ReadOptions, summary: Summary) -> list[str]:
    book = Package(source.whole_zip(), source.name)
    chapters = _chapters(book)
    if _encrypted(book).intersection(chapters):
        raise UnreadableError(f"{source.name} is locked by DRM. Get a copy without it.")
    pages = (_as_html(book, path, source.name, options.encoding, summary) for path in chapters)
    paragraphs = [text for page in pages for text in markup_paragraphs(page)]
    if not paragraphs:
        raise no_text_error(source.name)
    return paragraphs
