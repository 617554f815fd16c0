"""Finding sources: a file, the files in a folder, and those in an archive."""

import contextlib
import functools
import operator
import os
import shutil
import tempfile
from collections.abc import Iterator
from typing import IO

from termbag.base import guard
from termbag.errors import UnreadableError
from termbag.reading.archives import check_member
from termbag.reading.damage import naming_damage
from termbag.reading.formats.registry import ArchiveFormat, format_and_compression
from termbag.reading.source import Source

# What an operating system leaves in people's folders, in lower case.
_SYSTEM_NAMES = frozenset(
    [
        "desktop.ini",
        "thumbs.db",
        "ehthumbs.db",
        "$recycle.bin",
        "system volume information",
        "icon\r",
        "lost+found",
    ]
)


def with_slashes(path: str) -> str:
    """A path as an id holds it, which is the same on Windows as elsewhere."""
    return path.replace(os.sep, "/")


def file_source(path: str, name: str, status: os.stat_result) -> Source:
    """The file at an absolute `path`, which messages call `name`. No output may replace it."""
    guard.note_input(status, path)
    file_format, compression = format_and_compression(name)
    return Source(
        name=name,
        id=with_slashes(name),
        opener=functools.partial(_open_file, path),
        size=status.st_size,
        format=file_format,
        compression=compression,
        path=path,
        modified=status.st_mtime_ns,
    )


def _open_file(path: str) -> IO[bytes]:
    return open(path, "rb")


def as_member(source: Source, inner_path: str, prefix: str) -> Source:
    """A file inside a folder or an archive: the first subfolder is its label."""
    folder, slash, _ = inner_path.partition("/")
    source.id = prefix + inner_path
    source.label = folder if slash else None
    source.in_folder = True
    return source


def is_hidden(name: str) -> bool:
    is_marked = name.startswith((".", "~$", "__MACOSX")) or name == "_SUCCESS"
    return is_marked or name.lower() in _SYSTEM_NAMES


def refuse_system_file(name: str) -> None:
    if os.path.basename(name).lower() in _SYSTEM_NAMES:
        raise UnreadableError(f"{name} is a system file, not a document. Leave it out.")


def _status(entry: os.DirEntry[str]) -> os.stat_result:
    status = entry.stat()
    # On Windows an entry lacks the inode, by which the guard knows a file.
    return status if status.st_ino else os.stat(entry)


def _deny_permission() -> IO[bytes]:
    raise PermissionError


def _forbidden_source(name: str) -> Source:
    """Stands for what could not even be listed, so that each reading skips and names it."""
    return Source(name, name, _deny_permission, size=0, format=None, in_folder=True)


def folder_sources(root: str, name: str, prefix: str, skipped: list[str]) -> Iterator[Source]:
    """The files under the real path `root`, in order of name. Messages call the folder `name`."""
    shown_root = os.path.join(name, "")

    def walk(folder: str, inner_folder: str, ancestors: set[str]) -> Iterator[Source]:
        with naming_damage(shown_root + inner_folder), os.scandir(folder) as listed:
            entries = sorted(listed, key=operator.attrgetter("name"))
        for entry in entries:
            inner_path = inner_folder + entry.name
            shown = shown_root + inner_path
            try:
                if is_hidden(entry.name):
                    skipped.append(shown)
                elif entry.is_file():
                    source = file_source(entry.path, shown, _status(entry))
                    yield as_member(source, inner_path, prefix)
                elif entry.is_dir() and (real_path := os.path.realpath(entry)) not in ancestors:
                    yield from walk(entry.path, inner_path + "/", ancestors | {real_path})
                else:
                    skipped.append(shown)
            except (PermissionError, UnreadableError):
                yield _forbidden_source(shown)
            except OSError:
                with naming_damage(shown):  # too slow to enter for every file
                    raise

    return walk(root, "", {root})


def _shared_folder(paths: list[str]) -> str:
    """The folder that holds every path, if one does: people pack a folder, not its contents."""
    folder, slash, _ = min(paths, default="").partition("/")
    is_shared = slash and all(path.startswith(folder + slash) for path in paths)
    return folder + slash if is_shared else ""


@contextlib.contextmanager
def _opened_archive(archive: Source, is_zip: bool) -> Iterator[IO[bytes]]:
    """A zip is read from its end and out of order, so a compressed one is unpacked to disk."""
    if is_zip and archive.compression:
        with archive.open() as packed, tempfile.TemporaryFile() as unpacked:
            shutil.copyfileobj(packed, unpacked)
            unpacked.seek(0)
            yield unpacked
    else:
        with archive.opener() as stream:
            yield stream


def archive_sources(
    archive: Source, archive_format: ArchiveFormat, prefix: str, skipped: list[str]
) -> Iterator[Source]:
    """The files in an archive. Each can be opened until the next is asked for."""
    is_zip = archive_format.name == "zip"
    with naming_damage(archive.name), _opened_archive(archive, is_zip) as stream:
        members = []
        for member in archive_format.list_members(stream, archive.name, archive.size):
            if member.opener and not any(map(is_hidden, member.path.split("/"))):
                members.append((member.path, member.size, member.opener))
                continue
            skipped.append(f"{archive.name}/{member.path}")
            if is_zip:
                check_member(member)  # damage may be what hid it
        root = _shared_folder([path for path, _, _ in members])
        for path, size, opener in members:
            file_format, compression = format_and_compression(path)
            name = f"{archive.name}/{path}"
            source = Source(name, path, opener, size, file_format, compression, is_zipped=is_zip)
            yield as_member(source, path.removeprefix(root), prefix)
