"""A document that is a zip of parts, as Word's and EPUB's are."""

import posixpath
import zipfile
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from termbag.base.limits import LARGEST_TEXT
from termbag.errors import DataError
from termbag.reading.formats.xml.trees import XmlParser


def linked_path(part: str, link: str) -> str:
    """Where a link in `part` leads. It is only ever looked up inside the package."""
    path = posixpath.join(posixpath.dirname(part), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


class Package:
    """The parts of one document. Those that are read count toward one limit on size."""

    def __init__(self, content: IO[bytes], name: str) -> None:
        self._name = name
        self._archive = zipfile.ZipFile(content)
        self._entries = {entry.filename.lower(): entry for entry in self._archive.infolist()}
        self._size_read = 0
        self._parser = XmlParser(name)

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._entries

    def read(self, path: str) -> bytes:
        if path not in self:
            raise zipfile.BadZipFile(f"its part {path!r} is missing")
        entry = self._entries[path.lower()]
        self._size_read += entry.file_size
        if self._size_read > LARGEST_TEXT:
            raise DataError(
                f"{self._name}, unpacked, is past the limit of {LARGEST_TEXT:,} bytes. Split it up."
            )
        return self._archive.read(entry)

    def tree(self, path: str) -> Element:
        return self._parser.parse(self.read(path))
