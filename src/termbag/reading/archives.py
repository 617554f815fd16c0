"""The members of zip and tar archives. One that has lost members is refused."""

import contextlib
import functools
import tarfile
import zipfile
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from termbag.errors import DataError
from termbag.reading.compression import compression_of, decompressed, drain, refuse_expansion

_ZIP_MEMBER = b"PK\x03\x04"
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_ZIP_ENCRYPTED = 1
_ZIP_NAME_IS_UTF8 = 1 << 11


class Member(NamedTuple):
    path: str
    size: int
    opener: Callable[[], Any] | None  # None for a link or a device


def _zip_path(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and some Windows tools write backslashes."""
    path = entry.filename
    if not entry.flag_bits & _ZIP_NAME_IS_UTF8:
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return path.replace("\\", "/")


def zip_members(stream: IO[bytes], name: str, size: int) -> list[Member]:
    """The files in order of name. Each one's checksum is compared when it is read to its end."""
    starts_with_member = stream.read(len(_ZIP_MEMBER)) == _ZIP_MEMBER
    archive = zipfile.ZipFile(stream)
    entries = sorted(archive.infolist(), key=lambda entry: _zip_path(entry).split("/"))
    # In a zip that is cut short, the last directory may be that of a zip inside it.
    if starts_with_member and all(entry.header_offset for entry in entries):
        raise zipfile.BadZipFile("its first file is not in its directory")
    # The directory has no checksum, and an entry with a wrong length swallows those after it.
    if any(_ZIP_DIRECTORY_ENTRY in entry.extra + entry.comment for entry in entries):
        raise zipfile.BadZipFile("entries of its directory overlap")
    if any(entry.flag_bits & _ZIP_ENCRYPTED for entry in entries):
        raise DataError(f"{name} has a password. Unpack it first.")
    refuse_expansion(name, size, sum(entry.file_size for entry in entries))
    members = []
    for entry in entries:
        opener = functools.partial(archive.open, entry)
        path = _zip_path(entry)
        if path.endswith("/"):
            opener().close()  # compares the two copies of its name, as it may be a damaged file's
        else:
            members.append(Member(path, entry.file_size, opener))
    return members


def check_member(member: Member) -> None:
    if member.opener:
        with member.opener() as stream:
            drain(stream)


def tar_members(stream: IO[bytes], name: str, size: int) -> list[Member]:
    """The files in the order stored. Listing them reads to the end, and compares every checksum."""
    if compression := compression_of(stream):
        stream = decompressed(
            stream, compression, lambda _, unpacked: refuse_expansion(name, size, unpacked)
        )
    archive = tarfile.TarFile(fileobj=stream)
    members = []
    for entry in archive:
        refuse_expansion(name, size, entry.offset + entry.size)
        if not entry.isdir():
            opener = functools.partial(archive.extractfile, entry) if entry.isfile() else None
            members.append(Member(entry.name.removeprefix("./"), entry.size, opener))
    _check_tar_ending(stream, archive.offset)
    return members


def _check_tar_ending(stream: IO[bytes], offset: int) -> None:
    """`tarfile` takes a damaged or missing header for the end. The true end is blocks of zeros."""
    stream.seek(offset)
    zeros = 0
    while piece := stream.read(tarfile.RECORDSIZE):
        if piece.strip(b"\0"):
            raise tarfile.ReadError(f"there is no valid header at byte {offset:,}")
        zeros += len(piece)
    if zeros < tarfile.BLOCKSIZE:
        raise tarfile.ReadError("its end is missing")
