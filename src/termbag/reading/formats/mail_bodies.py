"""The text that a mail program shows for a message: each part once, and no attachments."""

from email.message import Message
from typing import cast

from w3lib.encoding import resolve_encoding, to_unicode

from termbag.reading.decoding import unix_lines
from termbag.reading.formats.html import markup_paragraphs


def _decoded(part: Message, encoding: str | None) -> str:
    """As in a mail program, a bad byte becomes U+FFFD: one message must not stop a mailbox."""
    content = cast(bytes, part.get_payload(decode=True))
    if encoding:
        return content.decode(encoding, "replace")
    charset = part.get_content_charset("us-ascii")
    # ASCII is the default, so it is also what a program writes when it does not know.
    if charset != "us-ascii" and (declared := resolve_encoding(charset)):
        return to_unicode(content, declared)
    if content.isascii():
        return content.decode()
    import chardet

    return content.decode(chardet.detect(content)["encoding"] or "utf-8", "replace")


def _plain_text(part: Message, encoding: str | None) -> str:
    text = unix_lines(_decoded(part, encoding))
    if str(part.get_param("delsp")).lower() == "yes":  # lines were wrapped even inside words
        text = text.replace(" \n", "")
    return text.strip()


def _shown_parts(container: Message, encoding: str | None) -> list[str]:
    parts = cast(list[Message], container.get_payload())
    if container.get_content_subtype() == "related":  # a page, and then what it embeds
        parts = parts[:1]
    inline = [
        part
        for part in parts
        if part.get_content_disposition() != "attachment" and not part.get_filename()
    ]
    bodies = filter(None, (body_of(part, encoding) for part in inline))
    if container.get_content_subtype() == "alternative":  # one text in several forms, plain first
        return [next(bodies, "")]
    return list(bodies)


def body_of(message: Message, encoding: str | None) -> str:
    """`encoding`, if it is given, overrides what the message declares."""
    if message.is_multipart():
        return "\n\n".join(_shown_parts(message, encoding))
    if message.get_content_type() == "text/html":
        return "\n\n".join(markup_paragraphs(_decoded(message, encoding)))
    # A multipart message whose boundary is nowhere in it has just the one part.
    if message.get_content_type() == "text/plain" or message.get_content_maintype() == "multipart":
        return _plain_text(message, encoding)
    return ""
