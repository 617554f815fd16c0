"""Finding and opening input: files, folders, archives and compressed files."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from termbag.errors import DataError
from termbag.limits import EXPANSION_FACTOR, FREE_EXPANSION, LARGEST_TEXT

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
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def _zstandard(stream: IO[bytes]) -> Any:
    import pyarrow as pa

    return pa.CompressedInputStream(stream, "zstd")


_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": _zstandard,
}


def kind_of(name: str) -> tuple[str | None, str | None]:
    """The format and the compression that a file's name declares."""
    *_, inner, outer = "", "", *name.rpartition("/")[2].lower().split(".")[1:]
    if outer in _DECOMPRESSORS:
        return _FORMATS.get(inner), outer
    return _FORMATS.get(outer), None


def refuse_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, EXPANSION_FACTOR * packed):
        raise DataError(
            f"{name} expands past {FREE_EXPANSION:,} bytes, and to over {EXPANSION_FACTOR} times "
            "its size, which is the limit. If you trust it, unpack it first."
        )


class _Expanding(io.RawIOBase):
    """Decompresses, and calls `on_suspicion` if the data expands as no real text does."""

    def __init__(
        self, packed: IO[bytes], compression: str, on_suspicion: Callable[[int, int], None]
    ) -> None:
        self._packed, self._stream = packed, _DECOMPRESSORS[compression](packed)
        self._on_suspicion, self._given = on_suspicion, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._given += count
        if self._given > EXPANSION_FACTOR * (taken := self._packed.tell()):
            self._on_suspicion(taken, self._given)
        return count


@contextlib.contextmanager
def naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if getattr(error, "strerror", None):
            raise DataError(f"Cannot read {name}: {error.strerror}.") from None  # type: ignore[union-attr]
        raise DataError(f"{name} is truncated or damaged ({error}). Get a fresh copy.") from None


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
    stream: IO[bytes] | None = None  # while it is open, to show progress

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with naming_damage(self.name), self.opener() as self.stream:
            if self.compression is None:
                yield self.stream
            else:
                yield io.BufferedReader(_Expanding(self.stream, self.compression, self._vet))

    def _vet(self, *_: int) -> None:
        """Expand it all and keep nothing, which finds a bomb far sooner than parsing it would."""
        if not self.is_vetted:
            self.is_vetted, refuse = True, functools.partial(refuse_expansion, self.name)
            with self.opener() as packed:
                expanded, piece = (
                    _Expanding(packed, self.compression or "", refuse),
                    bytearray(1 << 20),
                )
                while expanded.readinto(piece):
                    pass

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
        """An office document, which is refused before a parser expands it."""
        content = self.whole()
        if zipfile.is_zipfile(content):
            with naming_damage(self.name), zipfile.ZipFile(content) as archive:
                refuse_expansion(self.name, self.size, sum(m.file_size for m in archive.infolist()))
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
        members: list[tuple[str, int, Callable[[], Any]]] = []
        if archive.format == "zip":
            zipped = zipfile.ZipFile(stream)
            for info in sorted(zipped.infolist(), key=lambda info: info.filename.split("/")):
                if info.flag_bits & 1:
                    raise DataError(f"{archive.name} has a password. Unpack it first.")
                if not info.is_dir():
                    members.append(
                        (info.filename, info.file_size, functools.partial(zipped.open, info))
                    )
            refuse_expansion(archive.name, archive.size, sum(size for _, size, _ in members))
        else:
            tarred = tarfile.open(fileobj=stream)  # noqa: SIM115 (closed with the stream)
            for item in tarred:
                refuse_expansion(archive.name, archive.size, item.offset + item.size)
                if item.isfile():
                    extract = functools.partial(tarred.extractfile, item)
                    members.append((item.name.removeprefix("./"), item.size, extract))
                elif not item.isdir():
                    skipped.append(f"{archive.name}/{item.name}")
        hidden = {path for path, _, _ in members if any(map(_is_hidden, path.split("/")))}
        skipped += [f"{archive.name}/{path}" for path in sorted(hidden)]
        members = [member for member in members if member[0] not in hidden]
        roots = {"".join(path.partition("/")[:2]) for path, _, _ in members}
        root = roots.pop() if len(roots) == 1 else ""  # people pack the folder, not its contents
        for path, size, opener in members:
            source = Source(f"{archive.name}/{path}", path, opener, size, *kind_of(path))
            yield _as_member(
                source, path.removeprefix(root) if root.endswith("/") else path, prefix
            )
