"""The text that a mail program shows for a message: each part once, and no attachments."""

from dataclasses import dataclass
from email.message import Message
from typing import cast

from termbag.base.limits import DEEPEST_MAIL
from termbag.errors import DataError, UnreadableError
from termbag.reading.charsets import declared_encoding
from termbag.reading.decoding import mail_text, unix_lines
from termbag.reading.formats.html import markup_paragraphs
from termbag.reading.summary import Summary


def too_deep_error(name: str) -> DataError:
    return DataError(
        f"{name}: its parts nest past the limit of {DEEPEST_MAIL} levels. Export the mail "
        "without it."
    )


def _is_attached(part: Message) -> bool:
    return part.get_content_disposition() == "attachment" or bool(part.get_filename())


@dataclass(frozen=True)
class MailDecoder:
    """Reads the message called `name`. An `encoding` overrules what the message declares."""

    name: str
    encoding: str | None
    summary: Summary

    def text(self, content: bytes, charset: str | None = None, is_page: bool = False) -> str:
        if charset == "us-ascii":  # the default, so also what a program writes when it cannot tell
            charset = None
        encoding = self.encoding or declared_encoding(content, charset, is_page)
        try:
            return mail_text(content, encoding, self.name, self.summary)
        except UnreadableError:  # binary data with no type is an attachment in all but name
            return ""

    def body(self, message: Message, depth: int = 0) -> str:
        if depth > DEEPEST_MAIL:
            raise too_deep_error(self.name)
        if message.is_multipart():
            return self._shown_parts(message, depth)
        kind = message.get_content_type()
        # A multipart message whose boundary is nowhere in it has just the one part.
        if not kind.startswith(("text/plain", "text/html", "multipart/")):
            return ""
        content = cast(bytes, message.get_payload(decode=True))
        text = unix_lines(self.text(content, message.get_content_charset(), kind == "text/html"))
        if kind == "text/html":
            return "\n\n".join(markup_paragraphs(text))
        if str(message.get_param("delsp")).lower() == "yes":  # lines were wrapped even inside words
            text = text.replace(" \n", "")
        return text.strip()

    def _shown_parts(self, container: Message, depth: int) -> str:
        parts = cast(list[Message], container.get_payload())
        if container.get_content_subtype() == "related":  # a page, and then what it embeds
            parts = parts[:1]
        inline = [part for part in parts if not _is_attached(part)]
        bodies = filter(None, (self.body(part, depth + 1) for part in inline))
        if container.get_content_subtype() == "alternative":  # one text in several forms
            return next(bodies, "")
        return "\n\n".join(bodies)
