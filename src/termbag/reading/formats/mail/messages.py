"""Mail as a table with a row for each message, from an .eml file or an mbox."""

import codecs
import email
import email.policy
import email.utils
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from email.headerregistry import HeaderRegistry
from typing import Any

from termbag.base.limits import LARGEST_TEXT
from termbag.documents.pages import Page
from termbag.errors import DataError
from termbag.reading.charsets import is_utf8
from termbag.reading.formats.mail.bodies import MailDecoder, too_deep_error
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import refuse_misnamed
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_COLUMNS = ("id", "text", "subject", "body", "sender", "recipients", "date", "gmail_labels")
_PAGE_BYTES = 1 << 22
# Not every writer escapes a line of prose that starts with "From ", so the time must follow.
_SEPARATOR = re.compile(rb"From (\S.{0,300} \d?\d:\d\d.{0,20} \d{4}.{0,20}|-?)\s*$")
_HEADER = re.compile(rb"From |[!-9;-~]+:")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
# Takes every header for free text. The parsers of structured headers raise on malformed ones.
_HEADER_POLICY = email.policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))


def _decoded(header: str) -> str:
    if "=?" in header:
        header = _HEADER_POLICY.header_fetch_parse("", header)
    return " ".join(header.split())


def _addresses(header: str) -> str:
    """The bare addresses, so that one person's mail is one group however the name is written."""
    addresses = [address for _, address in email.utils.getaddresses([header]) if "@" in address]
    return ", ".join(addresses).lower() or _decoded(header)


def _date(header: str) -> datetime | None:
    try:
        date = email.utils.parsedate_to_datetime(header)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _row(content: bytes, decoder: MailDecoder) -> dict[str, Any]:
    message = email.message_from_bytes(content)
    headers = {name.lower(): value for name, value in message.raw_items()}

    def header(name: str) -> str:
        value: str = headers.get(name, "")
        if value.isascii():
            return value
        raw = value.encode("ascii", "surrogateescape")  # as the parser keeps such bytes
        return decoder.text(raw, None if is_utf8(raw) else message.get_content_charset())

    subject = _decoded(header("subject"))
    body = decoder.body(message)
    return {
        "text": "\n\n".join(filter(None, [subject, body])),
        "subject": subject,
        "body": body,
        "sender": _addresses(header("from")),
        "recipients": _addresses(header("to")),
        "date": _date(header("date")),
        "gmail_labels": _decoded(header("x-gmail-labels")),
    }


def _pages(
    messages: Iterable[tuple[str, bytes]], source: Source, options: ReadOptions, summary: Summary
) -> Iterator[Page]:
    """`messages` gives each one's id and content."""
    choice = options.choose([*_COLUMNS, "label"] if source.label else _COLUMNS, source.name)
    rows: list[dict[str, Any]] = []
    numbers: list[int] = []
    size = 0

    def page() -> Page:
        columns = {name: [row[name] for row in rows] for name in choice.names}
        return Page(choice, columns, numbers, "message")

    for number, (message_id, content) in enumerate(messages, 1):
        name = f"{source.name}, message {number:,}"
        try:
            row = _row(content, MailDecoder(name, options.encoding, summary))
        except RecursionError:  # in the standard library's parser
            raise too_deep_error(name) from None
        rows.append(row | {"id": message_id, "label": source.label})
        numbers.append(number)
        size += len(content)
        if size > _PAGE_BYTES:
            yield page()
            rows = []
            numbers = []
            size = 0
    if rows:
        yield page()


def _mbox_messages(source: Source) -> Iterator[bytes]:
    """The standard library's `mailbox` needs a file on disk, and so cannot read from an archive."""
    message: bytearray | None = None
    with source.open() as stream:
        while line := stream.readline(LARGEST_TEXT + 1):
            if _SEPARATOR.match(line.removeprefix(codecs.BOM_UTF8)):
                if message is not None:
                    yield _ESCAPED_FROM.sub(rb"\1", message)
                message = bytearray()
            elif message is not None:
                message += line
                if len(message) > LARGEST_TEXT:
                    raise DataError(
                        f"{source.name}: a message is past the limit of {LARGEST_TEXT:,} bytes. "
                        "Export the mail without it."
                    )
            elif line.strip():
                raise DataError(
                    f"{source.name} does not start with a 'From ' line, so it is not an mbox. If "
                    "it is one message, use input_format=eml."
                )
    if message is not None:
        yield _ESCAPED_FROM.sub(rb"\1", message)


def read_mbox(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    numbered = enumerate(_mbox_messages(source), 1)
    messages = ((f"{source.id}:{number}", content) for number, content in numbered)
    return _pages(messages, source, options, summary)


def read_eml(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    content = source.whole().getvalue().removeprefix(codecs.BOM_UTF8).lstrip()
    refuse_misnamed(content, source.name)
    if content and not _HEADER.match(content):
        raise DataError(
            f"{source.name} does not start with a header, so it is not mail. If it is plain text, "
            "use input_format=text."
        )
    return _pages([(source.id, content)], source, options, summary)
