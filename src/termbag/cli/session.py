"""What every command that reads text does: open the input, show progress, report, and print."""

import contextlib
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from termbag.base import guard
from termbag.base.wording import plural, printable
from termbag.cli import console
from termbag.cli.options import open_inputs, task_arguments
from termbag.errors import DataError, SettingError

if TYPE_CHECKING:
    from termbag.reading.file_documents import Files
    from termbag.tables.table import Table
    from termbag.vectorizing.vectorizer import Vectorizer

_FEWEST_ROWS = 20
_PIPE_WIDTH = 2000


def check_output(flags: dict[str, Any], suffixes: Collection[str] | None = None) -> None:
    """Refuse a bad output path before any work is done."""
    if (output := flags.get("output")) is None:
        return
    from termbag.storage import is_saved_file
    from termbag.tables import writers

    if "layout" in flags or suffixes:
        suffix = writers.format_of(output, suffixes or writers.TABLE_SUFFIXES)
        if flags.get("layout") not in (None, suffix):
            raise SettingError(
                f"--format is for printing; {output} is written as .{suffix}. Drop it."
            )
    guard.check_file(output, is_saved_file if flags.get("saves_model") else None)


@contextlib.contextmanager
def reading(flags: dict[str, Any], suffixes: Collection[str] | None = None) -> Iterator["Files"]:
    """The command's input. Afterwards, a line on standard error says what was read."""
    documents = open_inputs(flags["inputs"], flags)
    check_output(flags, suffixes)
    with console.progress(documents.progress):
        yield documents
    if documents.summary.files:
        console.say(str(documents.summary))


def load(path: str, kind: str, flags: dict[str, Any]) -> Any:
    """Open a saved file, whose own settings then hold."""
    from termbag.loading import load

    if given := task_arguments(flags).keys() - {"threads"}:
        raise SettingError(
            f"{path} has its own settings, so {min(given)}=VALUE cannot apply. Drop it."
        )
    loaded = load(path, threads=flags.get("threads"))
    if (found := type(loaded).__name__.lower()) != kind:
        raise DataError(f"{path} holds a saved {found}, and this command needs a saved {kind}.")
    return loaded


def say_wrote(path: str, documents: int, vectorizer: "Vectorizer") -> None:
    shape = f"{plural(documents, 'document')} x {plural(vectorizer.model.vocabulary.width, 'term')}"
    console.say(f"Wrote {path}: {shape}, {vectorizer.settings.weighting}.")


def prints_table(flags: dict[str, Any]) -> bool:
    layout = flags["layout"] or ("table" if sys.stdout.isatty() else "csv")
    return flags["output"] is None and layout == "table"


def screen_rows(flags: dict[str, Any]) -> int | None:
    """How many rows to show: all if a table was asked for, or else what the terminal holds."""
    return None if flags["layout"] else max(shutil.get_terminal_size().lines - 4, _FEWEST_ROWS)


def screen_width() -> int:
    """A table that goes to a pipe or a file is hardly cut."""
    return shutil.get_terminal_size((_PIPE_WIDTH, 24)).columns


def print_lines(lines: Iterable[bytes]) -> None:
    is_terminal = sys.stdout.isatty()
    sys.stdout.flush()
    for block in lines:
        sys.stdout.buffer.write(printable(block.decode(), "\n").encode() if is_terminal else block)
    sys.stdout.buffer.flush()


def show(table: "Table", flags: dict[str, Any]) -> None:
    from termbag.tables import display, writers

    if table.note:
        console.say(table.note)
    if flags["output"] is not None:
        table.write(flags["output"])
    elif prints_table(flags):
        preview = table.preview(screen_rows(flags))
        hint = "--format table shows all." if len(preview.columns[0]) < len(table) else ""
        print(display.as_text(preview._replace(note=hint), screen_width()))
    else:
        print_lines(writers.table_lines([table], flags["layout"] or "csv"))
