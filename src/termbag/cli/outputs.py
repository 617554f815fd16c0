"""Where a command's result goes: a file, a terminal or a pipe."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from termbag.base import guard
from termbag.base.wording import printable, without_secrets
from termbag.cli import console
from termbag.errors import SettingError

if TYPE_CHECKING:
    from termbag import Bag, Table

_FEWEST_ROWS = 20
_PIPE_WIDTH = 2000


def is_saved_file(path: str | os.PathLike[str]) -> bool:
    from termbag import storage

    return storage.is_saved_file(path)


@dataclass(frozen=True, kw_only=True)
class SaveOptions:
    """The file that a command exists to make: a saved model, or a report."""

    path: str
    is_model: bool

    def check(self) -> None:
        """Refuse a bad path before any work is done."""
        guard.check_file(self.path, is_saved_file if self.is_model else None)


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    """A table or a matrix is written to `path`, or else printed in `layout`."""

    path: str | None = None
    layout: str | None = None
    is_matrix: bool = False

    def check(self) -> None:
        """Refuse a bad path before any work is done."""
        if self.path is None:
            return
        from termbag.tables.matrices import MATRIX_SUFFIXES
        from termbag.tables.writers import TABLE_SUFFIXES, format_of

        suffix = format_of(self.path, MATRIX_SUFFIXES if self.is_matrix else TABLE_SUFFIXES)
        if self.layout not in (None, suffix):
            shown = without_secrets(self.path)
            raise SettingError(
                f"--format is for printing; {shown} is written as .{suffix}. Drop it."
            )
        guard.check_file(self.path)

    @property
    def prints_table(self) -> bool:
        """Whether the result is laid out for a person to read."""
        if self.path is not None:
            return False
        if self.layout is None:
            return sys.stdout.isatty()
        return self.layout == "table"

    def show(self, table: "Table") -> None:
        from termbag.tables import display, writers
        from termbag.tables.table import preview_of

        if table.note:
            console.say(table.note)
        if self.path is not None:
            table.write(self.path)
        elif self.prints_table:
            preview = preview_of(table, self.screen_rows())
            is_cut = len(preview.columns[0]) < len(table)
            hint = "--format table shows all." if is_cut else ""
            print(display.as_text(preview._replace(note=hint), screen_width()))
        else:
            _print_lines(writers.table_lines([table], self.layout or "csv"))

    def print_matrix(self, bag: "Bag", *, long: bool, transpose: bool) -> None:
        from termbag.tables import display
        from termbag.tables.matrices import matrix_lines
        from termbag.vectorizing.bag import describe_bag, labelled_matrix

        matrix = labelled_matrix(bag)
        if transpose:
            matrix = matrix.transposed()
        if not self.prints_table:
            _print_lines(matrix_lines(matrix, self.layout or "csv", long))
        elif long:
            self.show(matrix.long())
        else:
            width = screen_width()
            preview = matrix.preview(self.screen_rows(), width, describe_bag(bag))
            print(display.as_text(preview, width))

    def screen_rows(self) -> int | None:
        """How many rows to show: all if a table was asked for, or else what the terminal holds."""
        if self.layout:
            return None
        return max(shutil.get_terminal_size().lines - 4, _FEWEST_ROWS)


def screen_width() -> int:
    """A table that goes to a pipe or a file is hardly cut."""
    return shutil.get_terminal_size((_PIPE_WIDTH, 24)).columns


def _print_lines(lines: Iterable[bytes]) -> None:
    is_terminal = sys.stdout.isatty()
    sys.stdout.flush()
    for block in lines:
        if is_terminal:
            block = printable(block.decode(), "\n").encode()
        sys.stdout.buffer.write(block)
    sys.stdout.buffer.flush()
