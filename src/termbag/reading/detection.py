"""Which format a source is in."""

import io
import re

from termbag.reading.formats.registry import format_by_signature, mail_format
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import SIGNATURE_BYTES
from termbag.reading.source import Source

_LARGEST_HELD = 1 << 26


def start_of(source: Source) -> bytes:
    """Its first bytes, which are enough to match any signature."""
    if source.in_folder and source.path is None and source.size < _LARGEST_HELD:
        # To open a member of a compressed tar twice is to unpack all before it twice.
        with source.opener() as stream:
            content = stream.read()
        source.opener = lambda: io.BytesIO(content)
    with source.open() as stream:
        return stream.read(SIGNATURE_BYTES).removeprefix(b"\xef\xbb\xbf")


def format_of(source: Source, options: ReadOptions) -> str:
    """The format given, or the one in the name, or else the one that the content shows."""
    if options.input_format:
        return options.input_format
    if source.format == "text" and options.expects_table and not source.in_folder:
        return "csv"  # Excel saves tab-separated tables as .txt
    if source.format:
        return source.format
    start = start_of(source)
    if source.in_folder:
        return mail_format(start) or "text"
    return format_by_signature(start) or _table_or_text(start, options)


def _table_or_text(start: bytes, options: ReadOptions) -> str:
    first_line = start.partition(b"\n")[0].decode(errors="replace")
    cells = re.split(r"[,;\t|]", first_line.replace('"', ""))
    has_header = len(cells) > 1 and options.is_header(cells)
    return "csv" if options.expects_table or has_header else "text"
