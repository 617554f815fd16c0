"""One record for each format. To add a format, write its reader and list it here.

A reader brings a parser that takes time to load, so a record holds a function that imports it.
"""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from termbag.documents.pages import Page
from termbag.reading.archives import Member, tar_members, zip_members
from termbag.reading.compression import DECOMPRESSORS
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import DOCX, EPUB, PDF, REFUSALS, Refusal
from termbag.reading.source import Source
from termbag.reading.summary import Summary

TableReader = Callable[[Source, ReadOptions, Summary], Iterator[Page]]
ParagraphReader = Callable[[Source, ReadOptions, Summary], list[str]]


@dataclass(frozen=True, kw_only=True)
class Format:
    """How a format is recognised. Plain text needs no more; the subclasses add a reader."""

    name: str
    suffixes: tuple[str, ...]
    media_types: tuple[str, ...] = ()  # what a server calls it
    signature: bytes | None = None  # a pattern for its first bytes


@dataclass(frozen=True, kw_only=True)
class TableFormat(Format):
    """A format that gives rows and columns."""

    load_reader: Callable[[], TableReader]


@dataclass(frozen=True, kw_only=True)
class ParagraphFormat(Format):
    """A format that gives paragraphs."""

    load_reader: Callable[[], ParagraphReader]


@dataclass(frozen=True, kw_only=True)
class ArchiveFormat(Format):
    """A format that holds other files."""

    list_members: Callable[[IO[bytes], str, int], list[Member]]


@dataclass(frozen=True, kw_only=True)
class TreeFormat(Format):
    """A format that gives either rows or paragraphs. Only parsing a file tells which."""

    parse: Callable[[Source, ReadOptions, Summary], TableFormat | ParagraphFormat]


@dataclass(frozen=True, kw_only=True)
class RefusedFormat(Format):
    """A format that is known by its suffix, and is not read."""

    refusal: Refusal


def _delimited() -> TableReader:
    from termbag.reading.formats.grids.delimited import read_delimited

    return read_delimited


def _json() -> TableReader:
    from termbag.reading.formats.json_records import read_json

    return read_json


def _json_lines() -> TableReader:
    from termbag.reading.formats.json_records import read_json_lines

    return read_json_lines


def _parquet() -> TableReader:
    from termbag.reading.formats.parquet import read_parquet

    return read_parquet


def _spreadsheet() -> TableReader:
    from termbag.reading.formats.grids.spreadsheet import read_spreadsheet

    return read_spreadsheet


def _html() -> ParagraphReader:
    from termbag.reading.formats.html import read_html

    return read_html


def _pdf() -> ParagraphReader:
    from termbag.reading.formats.pdf.pages import read_pdf

    return read_pdf


def _docx() -> ParagraphReader:
    from termbag.reading.formats.word import read_docx

    return read_docx


def _epub() -> ParagraphReader:
    from termbag.reading.formats.epub import read_epub

    return read_epub


def _subtitles() -> ParagraphReader:
    from termbag.reading.formats.subtitles import read_subtitles

    return read_subtitles


def _eml() -> TableReader:
    from termbag.reading.formats.mail.messages import read_eml

    return read_eml


def _mbox() -> TableReader:
    from termbag.reading.formats.mail.messages import read_mbox

    return read_mbox


def _xml(source: Source, options: ReadOptions, summary: Summary) -> TableFormat | ParagraphFormat:
    from termbag.reading.formats.xml.files import XmlFile

    parsed = XmlFile(source, options, summary)
    if parsed.records:
        return TableFormat(name="xml", suffixes=(), load_reader=lambda: parsed.read_records)
    return ParagraphFormat(name="xml", suffixes=(), load_reader=lambda: parsed.read_paragraphs)


_HEADERS = rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?"
_EML = re.compile(rb"(?i)(?=%bfrom:)%b(message-id|mime-version|received):" % (_HEADERS, _HEADERS))
_MBOX = re.compile(rb"From .*\n%b(?i:from):" % _HEADERS)

_RECORDS = (
    Format(name="text", suffixes=("txt", "text", "md", "markdown", "rst", "log")),
    TableFormat(
        name="csv",
        suffixes=("csv",),
        media_types=("text/csv",),
        load_reader=_delimited,
    ),
    TableFormat(
        name="tsv",
        suffixes=("tsv", "tab"),
        media_types=("text/tab-separated-values",),
        load_reader=_delimited,
    ),
    TableFormat(
        name="json",
        suffixes=("json",),
        media_types=("application/json",),
        signature=rb'\s*\[\s*\{\s*"',
        load_reader=_json,
    ),
    TableFormat(
        name="jsonl",
        suffixes=("jsonl", "ndjson"),
        signature=rb'\s*\{ *"',
        load_reader=_json_lines,
    ),
    TableFormat(
        name="parquet",
        suffixes=("parquet", "pq"),
        signature=rb"PAR1",
        load_reader=_parquet,
    ),
    TableFormat(
        name="xlsx",
        suffixes=("xlsx", "xlsm", "xls", "ods"),
        media_types=("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",),
        load_reader=_spreadsheet,
    ),
    ParagraphFormat(
        name="html",
        suffixes=("html", "htm", "xhtml"),
        media_types=("text/html", "application/xhtml+xml"),
        signature=rb"(?i)\s*(<\?xml.*?>\s*)?<(!doctype html|html)",
        load_reader=_html,
    ),
    ParagraphFormat(
        name="pdf",
        suffixes=("pdf",),
        media_types=("application/pdf",),
        signature=PDF,
        load_reader=_pdf,
    ),
    ParagraphFormat(
        name="docx",
        suffixes=("docx", "docm", "dotx"),
        media_types=("application/vnd.openxmlformats-officedocument.wordprocessingml.document",),
        signature=DOCX,
        load_reader=_docx,
    ),
    ParagraphFormat(
        name="epub",
        suffixes=("epub",),
        media_types=("application/epub+zip",),
        signature=EPUB,
        load_reader=_epub,
    ),
    ParagraphFormat(
        name="srt",
        suffixes=("srt",),
        media_types=("application/x-subrip",),
        signature=rb"\s*\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
        load_reader=_subtitles,
    ),
    ParagraphFormat(
        name="vtt",
        suffixes=("vtt",),
        media_types=("text/vtt",),
        signature=rb"WEBVTT\s",
        load_reader=_subtitles,
    ),
    TableFormat(
        name="eml",
        suffixes=("eml", "mht", "mhtml"),
        media_types=("message/rfc822",),
        signature=_EML.pattern,
        load_reader=_eml,
    ),
    TableFormat(
        name="mbox",
        suffixes=("mbox", "mbx"),
        media_types=("application/mbox",),
        signature=_MBOX.pattern,
        load_reader=_mbox,
    ),
    TreeFormat(
        name="xml",
        suffixes=("xml", "rss", "atom", "tei", "nxml"),
        media_types=("application/xml", "text/xml", "application/rss+xml", "application/atom+xml"),
        signature=rb"\s*<\?xml\s",
        parse=_xml,
    ),
    ArchiveFormat(name="zip", suffixes=("zip",), list_members=zip_members),
    ArchiveFormat(name="tar", suffixes=("tar", "tgz"), list_members=tar_members),
    *(
        RefusedFormat(name=name, suffixes=refusal.suffixes, refusal=refusal)
        for name, refusal in REFUSALS.items()
    ),
)

FORMATS = {record.name: record for record in _RECORDS}
INPUT_FORMATS = tuple(
    record.name for record in _RECORDS if not isinstance(record, ArchiveFormat | RefusedFormat)
)
_BY_SUFFIX = {suffix: record.name for record in _RECORDS for suffix in record.suffixes}
_BY_MEDIA_TYPE = {each: record.name for record in _RECORDS for each in record.media_types}


def format_and_compression(path: str) -> tuple[str | None, str | None]:
    """What a file's name declares."""
    return _declared_by(path.rpartition("/")[2].partition(".")[2])


@functools.lru_cache
def _declared_by(ending: str) -> tuple[str | None, str | None]:
    suffixes = ending.lower().split(".")
    compression = None
    if suffixes[-1] in DECOMPRESSORS:
        compression = suffixes.pop()
    file_format = _BY_SUFFIX.get(suffixes[-1]) if suffixes else None
    return file_format, compression


def format_by_media_type(media_type: str) -> str | None:
    return _BY_MEDIA_TYPE.get(media_type)


def mail_format(start: bytes) -> str | None:
    """Mail programs keep their files under names that tell nothing, such as `Inbox` or `17.`."""
    if _EML.match(start):
        return "eml"
    return "mbox" if _MBOX.match(start) else None


def format_by_signature(start: bytes) -> str | None:
    for record in _RECORDS:
        if record.signature and re.match(record.signature, start):
            return record.name
    return None
