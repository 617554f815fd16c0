"""PDF and Word documents, as paragraphs. Their parsers come with the `documents` extra."""

import threading
from contextlib import closing
from typing import Any

from termbag.errors import DataError, import_extra
from termbag.reading.decoding import unix_lines
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_LINE_END_HYPHEN = "\ufffe"  # how PDFium marks one
# PDFium allows one call at a time, even on different documents. Whatever it makes is closed under
# the lock, since a finalizer would call it from any thread.
_PDFIUM_LOCK = threading.Lock()


def _page_text(document: Any, number: int) -> str:
    with closing(document[number]) as page, closing(page.get_textpage()) as text:
        return str(text.get_text_range())


def read_pdf(source: Source, _options: ReadOptions, _summary: Summary) -> list[str]:
    """A PDF does not mark its paragraphs, so each page counts as one."""
    pdfium = import_extra("pypdfium2", "documents", f"Reading {source.name}")
    content = source.whole().getvalue()
    with _PDFIUM_LOCK, closing(pdfium.PdfDocument(content)) as document:
        pages = [_page_text(document, number) for number in range(len(document))]
    if not source.in_folder and not any(map(str.strip, pages)):
        raise DataError(f"{source.name} holds no text. If it is a scan, run OCR on it first.")
    return [unix_lines(page).replace(_LINE_END_HYPHEN, "") for page in pages]


def read_docx(source: Source, _options: ReadOptions, _summary: Summary) -> list[str]:
    docx = import_extra("docx", "documents", f"Reading {source.name}")
    body = docx.Document(source.whole_zip()).element.body
    # Tables, text boxes and tracked insertions hold text that `Document.paragraphs` leaves out.
    paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
    runs = "./w:r | ./*/w:r | ./w:sdt/w:sdtContent/w:r"
    texts = ("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
    return list(filter(str.strip, texts))
