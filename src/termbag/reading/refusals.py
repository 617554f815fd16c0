"""Formats that are known and not read. Their markup must never be counted as text."""

import codecs
import re
from typing import NamedTuple

from termbag.errors import UnreadableError

SIGNATURE_BYTES = 1 << 20
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # the container of .doc, .ppt, .xls and .msg
# An Office zip, up to the first name of one program's folder. Later ones are of what it embeds.
OFFICE_ZIP = (
    rb"(?s:PK\x03\x04.{26}(?=\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/)"
    rb"(?>.*?(?=word/|xl/|ppt/)))"
)
TYPED_ZIP = rb"(?s:PK\x03\x04.{26}mimetype.{0,64}application/)"  # its first member names its type


class Refusal(NamedTuple):
    """How to know such a file, what to call it, and what to do with it."""

    description: str
    advice: str
    suffixes: tuple[str, ...]
    signature: bytes | None = None  # a pattern for its first bytes

    def error(self, name: str) -> UnreadableError:
        return UnreadableError(
            f"{name} is {self.description}, which termbag does not read. {self.advice}"
        )


def _old_office_with(stream: str) -> bytes:
    """A workbook is read, whatever is embedded in it."""
    workbook = "Workbook".encode("utf-16-le")
    return b"(?s:%b(?!.*%b).*%b)" % (OLD_OFFICE, workbook, re.escape(stream.encode("utf-16-le")))


_AS_DOCX = "Save it as .docx."
_AS_PDF = "Export it as PDF."
_AS_SRT = "Convert it to .srt."
_AS_MAIL = "Export the mail as .eml or .mbox."

REFUSALS = {
    "rtf": Refusal("an RTF document", _AS_DOCX, ("rtf",), rb"\{\\rtf"),
    "doc": Refusal("an old Word document", _AS_DOCX, ("doc",), _old_office_with("WordDocument")),
    "mso": Refusal(
        "an Office file saved as XML",
        "Save it as .docx or .xlsx.",
        (),
        rb"<\?xml[^>]*>\s*<\?mso-application",
    ),
    "odt": Refusal(
        "an OpenDocument text",
        _AS_DOCX,
        ("odt", "ott", "fodt"),
        TYPED_ZIP + rb"vnd\.oasis\.opendocument\.text",
    ),
    "wpd": Refusal("a WordPerfect document", _AS_DOCX, ("wpd",), rb"\xffWPC"),
    "pages": Refusal("a Pages document", "Export it as .docx.", ("pages",)),
    "numbers": Refusal("a Numbers spreadsheet", "Export it as .xlsx.", ("numbers",)),
    "iwork": Refusal(
        "a Pages, Numbers or Keynote file",
        "Export it as .docx, .xlsx or PDF.",
        (),
        rb"(?s:PK\x03\x04.{26}(?=Index/|Data/).*Index/Document\.iwa)",
    ),
    "pptx": Refusal(
        "a PowerPoint presentation", _AS_PDF, ("pptx", "pptm", "ppsx"), OFFICE_ZIP + b"ppt/"
    ),
    "ppt": Refusal(
        "a PowerPoint presentation", _AS_PDF, ("ppt", "pps"), _old_office_with("PowerPoint Doc")
    ),
    "odp": Refusal(
        "an OpenDocument presentation",
        _AS_PDF,
        ("odp", "fodp"),
        TYPED_ZIP + rb"vnd\.oasis\.opendocument\.presentation",
    ),
    "one": Refusal("a OneNote notebook", _AS_PDF, ("onepkg", "onetoc2"), rb"\xe4\x52\x5c\x7b"),
    "xps": Refusal("an XPS document", _AS_PDF, ("xps", "oxps")),
    "djvu": Refusal("a DjVu document", _AS_PDF, ("djvu",), rb"AT&TFORM"),
    "ps": Refusal("a PostScript file", "Convert it to PDF.", ("eps",), rb"%!PS"),
    "svg": Refusal("an SVG picture", "To read its labels, use input_format=xml.", ("svg",)),
    "msg": Refusal("an Outlook message", _AS_MAIL, ("msg",), _old_office_with("__substg1.0_")),
    "pst": Refusal("an Outlook mailbox", _AS_MAIL, ("pst", "ost", "olm"), rb"!BDN"),
    "emlx": Refusal("an Apple Mail message", _AS_MAIL, ("emlx",)),
    "mobi": Refusal(
        "a Kindle book", "Convert it to EPUB.", ("mobi", "azw", "azw3"), rb"(?s:.{60}BOOKMOBI)"
    ),
    "fb2": Refusal("a FictionBook", "Convert it to EPUB.", ("fb2",)),
    "ass": Refusal("a SubStation subtitle file", _AS_SRT, ("ass", "ssa"), rb"\[Script Info\]"),
    "sbv": Refusal("a SubViewer subtitle file", _AS_SRT, ("sbv",)),
}
_REFUSED = re.compile(
    b"|".join(
        b"(?P<%b>%b)" % (key.encode(), refusal.signature)
        for key, refusal in REFUSALS.items()
        if refusal.signature
    )
)
PDF = rb"%PDF-"
DOCX = OFFICE_ZIP + b"word/"
EPUB = TYPED_ZIP + rb"epub\+zip"
_MISNAMED = re.compile(b"(?P<pdf>%b)|(?P<docx>%b)|(?P<epub>%b)" % (PDF, DOCX, EPUB))
# The signatures that can start a file of ASCII. Testing for these few is quicker than matching.
TEXT_LIKE_STARTS = ("{\\rtf", "%!PS", "[Script Info]", PDF.decode())


def refuse_by_signature(start: bytes, name: str) -> None:
    found = _REFUSED.match(start[:SIGNATURE_BYTES].removeprefix(codecs.BOM_UTF8))
    if found and found.lastgroup:
        raise REFUSALS[found.lastgroup].error(name)


def refuse_misnamed(start: bytes, name: str) -> None:
    """For a file whose name says that it is text, or that it is not read."""
    refuse_by_signature(start, name)
    if found := _MISNAMED.match(start[:SIGNATURE_BYTES]):
        suffix = f".{found.lastgroup}"
        raise UnreadableError(f"{name} is a {suffix} file under another name. End it in {suffix}.")


def no_text_error(name: str) -> UnreadableError:
    return UnreadableError(f"{name} holds no text. If it is a scan, run OCR on it first.")
