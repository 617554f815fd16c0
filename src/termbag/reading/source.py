"""One file's worth of bytes, wherever it is kept, and how to open it safely."""

import contextlib
import functools
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from termbag.base.limits import LARGEST_TEXT
from termbag.base.s3 import StoredObject
from termbag.errors import DataError
from termbag.reading.archives import check_member, zip_members
from termbag.reading.compression import decompressed, drain, refuse_expansion
from termbag.reading.damage import naming_damage
from termbag.reading.pieces import Piece
from termbag.reading.refusals import OLD_OFFICE


def changed_error(name: str, how: str) -> DataError:
    return DataError(
        f"{name} {how} after reading began. When the input has stopped changing, call read again "
        "or run the command again."
    )


@dataclass(slots=True)
class Source:
    """A file, a member of an archive, or what a pipe or a URL gave, as it was first seen."""

    name: str  # for messages
    id: str
    opener: Callable[[], IO[bytes]]
    size: int
    format: str | None
    compression: str | None = None
    label: str | None = None
    in_folder: bool = False
    is_match: bool = False  # a pattern chose it, so an archive is unpacked even in a folder
    encoding: str | None = None  # as a server declared it
    path: str | None = None  # only a file on disk has one, and only that can change
    stored: StoredObject | None = None  # if it is in object storage
    modified: int = 0  # nanoseconds
    is_vetted: bool = False  # it is known not to be a decompression bomb
    is_zipped: bool = False  # a member of a zip archive, which has its checksum
    is_checked: bool = False  # it has been read to its end
    stream: IO[bytes] | None = None  # while it is open, to show progress
    piece: Piece | None = None  # if only that is to be read; `open` still gives the whole file

    @property
    def has_checksum(self) -> bool:
        return self.is_zipped or self.compression is not None

    @property
    def is_from_start(self) -> bool:
        return self.piece is None or self.piece.number == 0

    def refuse_if_changed(self) -> None:
        if self.path is None:
            return
        try:
            status = os.stat(self.path)
        except OSError:
            raise changed_error(self.name, "went missing") from None
        if status.st_size != self.size or status.st_mtime_ns != self.modified:
            raise changed_error(self.name, "changed") from None

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with naming_damage(self.name), self.opener() as stream:
            self.stream = stream
            if self.compression:
                stream = decompressed(stream, self.compression, self._vet)
            yield stream
            if self.has_checksum and not stream.read(1):
                self.is_checked = True

    def check(self) -> None:
        """Compare its checksums, unless a parser has already read far enough to do so."""
        if self.has_checksum and not self.is_checked:
            with self.open() as stream:
                drain(stream)

    def _vet(self, *_: int) -> None:
        """Expand it all and keep nothing, which finds a bomb far sooner than parsing it would."""
        if not self.is_vetted:
            refuse = functools.partial(refuse_expansion, self.name)
            with self.opener() as packed:
                drain(decompressed(packed, self.compression or "", refuse))
            self.is_vetted = True

    def whole(self) -> io.BytesIO:
        expected = LARGEST_TEXT if self.compression else self.size
        with self.open() as stream:
            content = b"" if self.size > LARGEST_TEXT else stream.read(expected + 1)
        if max(self.size, len(content)) > LARGEST_TEXT:
            raise DataError(
                f"{self.name} is past the limit of {LARGEST_TEXT:,} bytes. Split it up."
            )
        return io.BytesIO(content)

    def whole_zip(self) -> io.BytesIO:
        """An office document, checked whole: its parser reads only the parts that it needs."""
        content = self.whole()
        if not content.getvalue().startswith(OLD_OFFICE):
            for member in zip_members(content, self.name, self.size):
                check_member(member)
        content.seek(0)
        return content
