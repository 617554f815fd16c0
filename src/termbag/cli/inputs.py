"""What a command reads: texts, and saved files."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import termbag
from termbag.cli import console, windows
from termbag.cli.outputs import OutputOptions, SaveOptions
from termbag.errors import MissingInputError

if TYPE_CHECKING:
    from termbag.reading.file_documents import Files

Loaded = TypeVar("Loaded")


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """The arguments of `termbag.read`."""

    paths: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None
    split: str | None = None
    language: str | None = None
    select: str | None = None
    encoding: str | None = None
    input_format: str | None = None
    sheet: tuple[str, ...] = ()
    header_rows: int | None = None
    where: tuple[str, ...] = ()

    def open(self) -> "Files":
        arguments = dict(vars(self))
        del arguments["paths"]
        try:
            documents: Files = termbag.read(windows.with_matches(self.paths), **arguments)
        except MissingInputError as error:
            if not any(map(_may_be_text, self.paths)):
                raise
            raise MissingInputError(
                f"{error} To give a text itself, pipe it in, with - as the input: "
                "echo TEXT | termbag ... -"
            ) from None
        return documents

    @contextlib.contextmanager
    def read_for(
        self, output: OutputOptions | SaveOptions | None, plot: str | None = None
    ) -> Iterator["Files"]:
        """The documents, with a progress bar, and afterwards a line that says what was read."""
        from termbag.reading.file_documents import input_set_of

        documents = self.open()
        if output is not None:
            output.check()  # after opening, which tells the guard what must not be replaced
        if plot is not None:
            from termbag.tables.charts.figures import check_path

            check_path(plot)
        with console.progress(input_set_of(documents).progress):
            yield documents
        if documents.summary.files:
            console.say(str(documents.summary))


def _may_be_text(name: str) -> bool:
    is_like_path = name == "-" or re.search(r"\.\w+$|^\S*[/\\*]", name)
    return not is_like_path and not os.path.exists(name)


def load(path: str, load_kind: Callable[..., Loaded], settings: Mapping[str, Any]) -> Loaded:
    """Open a saved file, whose own settings then hold."""
    if unfit := settings.keys() - {"threads"}:
        raise termbag.SettingError(
            f"{path} has its own settings, so {min(unfit)}=VALUE cannot apply. Drop it."
        )
    return load_kind(path, threads=settings.get("threads"))
