"""A PDF's text, a page at a time. Its parser comes with the `documents` extra."""

import threading
from contextlib import closing
from typing import Any

from termbag.errors import UnreadableError, import_extra
from termbag.reading.decoding import unix_lines
from termbag.reading.formats.pdf.hyphens import with_whole_words
from termbag.reading.formats.pdf.running_lines import without_running_lines
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import no_text_error
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_LINE_END_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen and the line break after it
_LOCKED = ("password", "security")  # in PDFium's reasons for not opening a file
# PDFium allows one call at a time, even on different documents. Whatever it makes is closed under
# the lock, since a finalizer would call it from any thread.
_PDFIUM_LOCK = threading.Lock()


def _page_text(document: Any, number: int) -> str:
    with closing(document[number]) as page, closing(page.get_textpage()) as text:
        return unix_lines(text.get_text_range()).replace(_LINE_END_HYPHEN, "-\n").strip()


def _page_texts(source: Source) -> list[str]:
    pdfium = import_extra("pypdfium2", "documents", f"Reading {source.name}")
    content = source.whole().getvalue()
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(content)) as document:
            return [_page_text(document, number) for number in range(len(document))]
    except pdfium.PdfiumError as error:
        if any(reason in str(error) for reason in _LOCKED):
            raise UnreadableError(
                f"{source.name} is locked by a password or DRM. Save a copy without it."
            ) from None
        raise


def read_pdf(source: Source, _options: ReadOptions, _summary: Summary) -> list[str]:
    """A PDF does not mark its paragraphs, so each page counts as one."""
    pages = _page_texts(source)
    if not any(pages):
        raise no_text_error(source.name)
    return with_whole_words(without_running_lines(pages))
