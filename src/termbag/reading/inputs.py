"""What the user named: files, folders, pipes and URLs, each the same at every reading."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from termbag.base import guard, s3
from termbag.base.state import Stateful
from termbag.base.wording import without_secrets
from termbag.errors import DataError, MissingInputError
from termbag.reading import files, objects, streams, urls
from termbag.reading.damage import naming_damage
from termbag.reading.source import Source, changed_error

_PATTERN_ADVICE = (
    "Patterns are not expanded: give the folder, or the files that match, as glob.glob(pattern) "
    "lists them, or a shell if the pattern has no quotes."
)


class Listing(NamedTuple):
    """The sources in an input, and the names of the files that were passed over."""

    sources: list[Source]
    skipped: list[str]


class Input(Stateful[Listing | Callable[[], Listing]]):
    """One input. Its state is the way to list it until it is first used, and then the listing."""

    is_spooled = False

    def __init__(self, name: str, make_listing: Callable[[], Listing]) -> None:
        super().__init__(make_listing)
        self.name = name  # fit to be shown

    @property
    def is_listed(self) -> bool:
        return isinstance(self._state, Listing)

    def listing(self) -> Listing:
        """Made once: threads that ask meanwhile wait for it."""
        while not isinstance(self._state, Listing):
            self._change(lambda state: state if isinstance(state, Listing) else state())
        return self._state

    def refuse_new_files(self) -> None:
        """Only a folder can gain files."""


class _File(Input):
    def __init__(self, name: str) -> None:
        path = str(Path(name).absolute())
        guard.note_input(os.stat(path), path)  # so that a command can refuse before any work
        super().__init__(name, functools.partial(self._list, name, path))

    @staticmethod
    def _list(name: str, path: str) -> Listing:
        with naming_damage(name):
            status = os.stat(path)
        return Listing([files.file_source(path, name, status)], [])


class _Folder(Input):
    def __init__(self, name: str, prefix: str) -> None:
        self._root = os.path.realpath(name)  # a Dask worker has another working folder
        super().__init__(name, functools.partial(self._list, name, self._root, prefix))

    @staticmethod
    def _list(name: str, root: str, prefix: str) -> Listing:
        skipped: list[str] = []
        sources = list(files.folder_sources(root, name, prefix, skipped))
        return Listing(sources, skipped)

    def refuse_new_files(self) -> None:
        known = {source.path for source in self.listing().sources}
        for source in files.folder_sources(self._root, self.name, "", []):
            if source.path not in known:
                raise changed_error(source.name, "was added")


class _Stored(Input):
    """An object, a folder or a pattern in object storage."""

    def __init__(self, address: str, is_only_input: bool) -> None:
        guard.note_stored_input(address)
        super().__init__(address, functools.partial(self._list, address, is_only_input))

    @staticmethod
    def _list(address: str, is_only_input: bool) -> Listing:
        skipped: list[str] = []
        return Listing(objects.sources_at(address, is_only_input, skipped), skipped)

    def refuse_new_files(self) -> None:
        known = {source.name for source in self.listing().sources}
        for source in objects.sources_at(self.name, True, []):
            if source.name not in known:
                raise changed_error(source.name, "was added")


class _Spooled(Input):
    """A pipe or a URL. Its address is forgotten once its content has been fetched."""

    is_spooled = True

    def __init__(self, name: str, fetch: Callable[[], Source]) -> None:
        super().__init__(name, lambda: Listing([fetch()], []))

    def __getstate__(self) -> dict[str, Any]:
        self.listing()  # a pipe cannot be read again elsewhere, and a URL may hold a secret
        return super().__getstate__()


def _note_standard_input() -> None:
    """The shell may have opened a file for it."""
    with contextlib.suppress(OSError):  # a program may have replaced it by an object in memory
        guard.note_input(os.fstat(sys.stdin.fileno()))


class _Pipe:
    """A named pipe, or standard input if there is no path. What is taken from it is gone."""

    def __init__(self, name: str, path: Path | None) -> None:
        self._name = name
        self._path = path
        self._is_started = False

    def fetch(self) -> Source:
        if self._is_started:
            raise DataError(
                f"An earlier reading of {self._name} broke off, and what it took is gone. "
                "Send the input again from its start, or save it to a file first."
            )
        self._is_started = True
        if self._path is None:
            _note_standard_input()
            return streams.pipe_source(sys.stdin.buffer, self._name)
        with naming_damage(self._name), self._path.open("rb") as pipe:
            return streams.pipe_source(pipe, self._name)


def id_prefix(container: str, is_only_input: bool) -> str:
    """What the ids of the files in a folder or an archive start with."""
    if s3.is_address(container) and not is_only_input:
        return container + "/"
    return "" if is_only_input else files.with_slashes(os.path.normpath(container)) + "/"


def _input_named(name: str, is_only_input: bool) -> Input:
    if name == "-":
        return _Spooled(name, _Pipe("stdin", None).fetch)
    if s3.is_address(name):
        return _Stored(s3.address_of(name), is_only_input)
    if urls.is_url(name):
        return _Spooled(without_secrets(name), functools.partial(urls.url_source, name))
    if os.path.isdir(name):
        return _Folder(name, id_prefix(name, is_only_input))
    if os.path.isfile(name):
        return _File(name)
    if os.path.exists(name):
        return _Spooled(name, _Pipe(name, Path(name).absolute()).fetch)
    advice = _PATTERN_ADVICE if "*" in name else "Check the path."
    raise MissingInputError(
        f"There is no file or folder named {without_secrets(name)!r:.200}. {advice}"
    )


def inputs_named(names: list[str]) -> list[Input]:
    """A name that is given twice is one input, so a pipe or a URL is still fetched once."""
    by_name = {name: _input_named(name, len(names) == 1) for name in dict.fromkeys(names)}
    return [by_name[name] for name in names]
