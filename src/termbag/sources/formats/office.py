"""PDF and Word documents, as paragraphs. Their parsers come with the `documents` extra."""

import zipfile

from termbag.errors import DataError, import_extra
from termbag.sources.decoding import unix_lines
from termbag.sources.files import Source
from termbag.sources.request import Request, Summary

_LINE_END_HYPHEN = "\ufffe"  # how PDFium marks one


def read_pdf(source: Source, _request: Request, _summary: Summary) -> list[str]:
    """A PDF does not mark its paragraphs, so each page counts as one."""
    pdfium = import_extra("pypdfium2", "documents", f"Reading {source.name}")
    try:
        document = pdfium.PdfDocument(source.whole())
        pages = [page.get_textpage().get_text_range() for page in document]
        document.close()
    except pdfium.PdfiumError as error:
        raise DataError(f"{source.name} is damaged, locked or not a PDF ({error}).") from None
    if not source.in_folder and not any(map(str.strip, pages)):
        raise DataError(f"{source.name} holds no text. If it is a scan, run OCR on it first.")
    return [unix_lines(page).replace(_LINE_END_HYPHEN, "") for page in pages]


def read_docx(source: Source, _request: Request, _summary: Summary) -> list[str]:
    docx = import_extra("docx", "documents", f"Reading {source.name}")
    try:
        body = docx.Document(source.whole_zip()).element.body
    except DataError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise DataError(f"{source.name} is damaged or not a Word document ({error}).") from None
    # Tables, text boxes and tracked insertions hold text that `Document.paragraphs` leaves out.
    paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
    runs = "./w:r | ./*/w:r | ./w:sdt/w:sdtContent/w:r"
    texts = ("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
    return list(filter(str.strip, texts))
