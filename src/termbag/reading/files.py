"""Finding and opening input: files, folders, archives and compressed files."""

import contextlib
import functools
import io
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from termbag.base.limits import LARGEST_TEXT
from termbag.errors import DataError
from termbag.reading.archives import check_member, tar_members, zip_members
from termbag.reading.compression import DECOMPRESSORS, decompressed, drain, refuse_expansion
from termbag.reading.damage import naming_damage as naming_damage

_FORMATS = {
    **dict.fromkeys(["txt", "text", "md", "markdown", "rst", "log"], "text"),
    **dict.fromkeys(["html", "htm", "xhtml"], "html"),
    **dict.fromkeys(["jsonl", "ndjson"], "jsonl"),
    **dict.fromkeys(["xlsx", "xlsm", "xls", "ods"], "xlsx"),
    **dict.fromkeys(["tsv", "tab"], "tsv"),
    **dict.fromkeys(["parquet", "pq"], "parquet"),
    **dict.fromkeys(["tar", "tgz"], "tar"),
    **{name: name for name in ["csv", "json", "pdf", "docx", "zip"]},
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how an xls file starts


def kind_of(name: str) -> tuple[str | None, str | None]:
    """The format and the compression that a file's name declares."""
    *_, inner, outer = "", "", *name.rpartition("/")[2].lower().split(".")[1:]
    if outer in DECOMPRESSORS:
        return _FORMATS.get(inner), outer
    return _FORMATS.get(outer), None


@dataclass(slots=True)
class Source:
    """One file's worth of bytes."""

    name: str  # for messages
    id: str
    opener: Callable[[], IO[bytes]]
    size: int
    format: str | None
    compression: str | None = None
    label: str | None = None
    in_folder: bool = False
    encoding: str | None = None  # as a server declared it
    is_vetted: bool = False
    is_zipped: bool = False  # a member of a zip archive, which has its checksum
    is_checked: bool = False  # it has been read to its end
    stream: IO[bytes] | None = None  # while it is open, to show progress

    @property
    def has_checksum(self) -> bool:
        return self.is_zipped or self.compression is not None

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
        if not content.getvalue().startswith(_OLD_OFFICE):
            for member in zip_members(content, self.name, self.size):
                check_member(member)
        content.seek(0)
        return content


def file_source(path: str, name: str, size: int) -> Source:
    return Source(name, name, functools.partial(open, path, "rb"), size, *kind_of(name))  # type: ignore[arg-type]


def _as_member(source: Source, inner_path: str, prefix: str) -> Source:
    """A file inside a folder or an archive: the first subfolder is its label."""
    folder, slash, _ = inner_path.partition("/")
    source.id, source.label, source.in_folder = prefix + inner_path, folder if slash else None, True
    return source


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) or name == "_SUCCESS"


def folder_sources(folder: str, prefix: str, skipped: list[str]) -> Iterator[Source]:
    root = os.path.join(os.path.abspath(folder), "")  # a Dask worker has another working folder

    def walk(path: str, inner: str, ancestors: frozenset[str]) -> Iterator[Source]:
        with naming_damage(path), os.scandir(path) as listed:
            entries = sorted(listed, key=lambda entry: entry.name)
        for entry in entries:
            if not _is_hidden(entry.name) and entry.is_file():
                source = file_source(root + inner + entry.name, entry.path, entry.stat().st_size)
                yield _as_member(source, inner + entry.name, prefix)
            elif (
                _is_hidden(entry.name) or not entry.is_dir() or os.path.realpath(entry) in ancestors
            ):
                skipped.append(entry.path)
            else:
                yield from walk(
                    entry.path, f"{inner}{entry.name}/", ancestors | {os.path.realpath(entry)}
                )

    return walk(folder, "", frozenset([os.path.realpath(folder)]))


def archive_sources(archive: Source, prefix: str, skipped: list[str]) -> Iterator[Source]:
    """The files in a zip or tar archive. Each can be opened until the next is asked for."""
    with naming_damage(archive.name), archive.opener() as stream:
        is_zip = archive.format == "zip"
        list_members = zip_members if is_zip else tar_members
        members = []
        for member in list_members(stream, archive.name, archive.size):
            if member.opener and not any(map(_is_hidden, member.path.split("/"))):
                members.append((member.path, member.size, member.opener))
                continue
            skipped.append(f"{archive.name}/{member.path}")
            if is_zip:
                check_member(member)  # damage may be what hid it
        roots = {"".join(path.partition("/")[:2]) for path, _, _ in members}
        root = roots.pop() if len(roots) == 1 else ""  # people pack the folder, not its contents
        for path, size, opener in members:
            source = Source(f"{archive.name}/{path}", path, opener, size, *kind_of(path))
            source.is_zipped = is_zip
            yield _as_member(
                source, path.removeprefix(root) if root.endswith("/") else path, prefix
            )
