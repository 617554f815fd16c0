"""The flags that commands share. Those for settings are made from `Settings` itself."""

import dataclasses
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from termbag.settings import Settings

if TYPE_CHECKING:
    from termbag.reading.file_documents import Files

Function = TypeVar("Function", bound=Callable[..., Any])
Decorator = Callable[[Function], Function]

_ON_IN_SOME_TASKS = ("phrases", "drop_numbers")
_READING = {
    "text": ("COLUMN", "A table's text column. Repeat the flag to join several."),
    "id": ("COLUMN", "Its column of ids."),
    "label": ("COLUMN", "Its column of labels. In a folder, subfolders are the labels."),
    "split": ("file|paragraph|line|sentence", "What counts as one document."),
    "select": ("CSS", "The parts of a web page to read."),
    "encoding": ("NAME", "The text encoding, if it should not be detected."),
    "input_format": ("NAME", "csv, jsonl, html and so on, if the file's name does not tell."),
    "sheet": ("NAME", "The sheet of a workbook."),
}


class Flag(click.Option):
    """An option that `--help` lists under a heading."""

    def __init__(self, *names: Any, heading: str, **details: Any) -> None:
        super().__init__(*names, **details)
        self.heading = heading


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as head, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "heading", "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=26)


def command(function: Callable[..., None]) -> click.Command:
    return click.command(cls=Command)(function)


def _all_of(decorators: Iterable[Decorator[Any]]) -> Decorator[Any]:
    listed = list(decorators)

    def decorate(function: Function) -> Function:
        for decorator in reversed(listed):
            function = decorator(function)
        return function

    return decorate


def _flag(name: str, heading: str, shape: str | None, about: str, **details: Any) -> Decorator[Any]:
    spelled = "--" + name.replace("_", "-")
    return click.option(
        spelled, name, cls=Flag, heading=heading, metavar=shape, help=about, **details
    )


def _number(text: str) -> int | float:
    """`2` is a whole number, and `2.0` is not: that is how min_df tells documents from a share."""
    try:
        return int(text)
    except ValueError:
        return float(text)


def settings(*groups: str) -> Decorator[Any]:
    """A flag for each setting in these groups. One that is not given arrives as None."""

    def flag(field: dataclasses.Field[Any]) -> Decorator[Any]:
        shape, heading = field.metadata["shape"], field.metadata["group"].capitalize()
        if shape is None:
            details = {"cls": Flag, "heading": heading, "help": field.metadata["about"]}
            spelled = field.name.replace("_", "-")
            negation = f"/--no-{spelled}" if field.name in _ON_IN_SOME_TASKS else ""
            return click.option(f"--{spelled}{negation}", is_flag=True, default=None, **details)
        kind = _number if shape in ("N", "X", "N|SHARE") else str
        return _flag(field.name, heading, shape, field.metadata["about"], type=kind)

    fields = dataclasses.fields(Settings)
    return _all_of(flag(each) for each in fields if each.metadata["group"] in (*groups, "running"))


all_settings = settings("analysis", "vocabulary", "weights")
_reading_flags = {
    name: _flag(name, "Input", *words, multiple=name == "text") for name, words in _READING.items()
}
_paths = click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
reading = _all_of(_reading_flags.values())
inputs = _all_of([_paths, reading])
unlabelled_inputs = _all_of(
    [_paths, *(flag for name, flag in _reading_flags.items() if name != "label")]
)
layout = click.option(
    "--format",
    "layout",
    cls=Flag,
    heading="Output",
    type=click.Choice(["table", "csv", "jsonl"]),
    help="By default a terminal gets a table that fits it, and a pipe gets CSV.",
)
_ABOUT_OUTPUT = "Write a file, in the format that its name ends in."
_output = click.option(
    "-o", "--output", cls=Flag, heading="Output", metavar="FILE", help=_ABOUT_OUTPUT
)
results = _all_of([layout, _output])
scheduler = _flag("scheduler", "Running", "ADDRESS", "Run on the Dask cluster at this address.")
saves = click.option("-o", "--output", required=True, metavar="FILE", help="The file to save.")


def language(default: str) -> Decorator[Any]:
    about = f"Set both --stop-words and --stem. The default is {default}."
    return _flag("language", "Analysis", "LANG|none", about)


def top(default: int | None, about: str) -> Decorator[Any]:
    kind = click.IntRange(min=1)
    return click.option(
        "--top", type=kind, default=default, show_default=True, metavar="K", help=about
    )


def given_settings(flags: dict[str, Any]) -> dict[str, Any]:
    """The settings that the user gave, so that a task's own defaults hold for the rest."""
    return {
        name: flags[name] for name in Settings.__dataclass_fields__ if flags.get(name) is not None
    }


def task_arguments(flags: dict[str, Any]) -> dict[str, Any]:
    chosen = flags.get("language")
    return given_settings(flags) | ({} if chosen is None else {"language": chosen})


def open_inputs(paths: Iterable[str], flags: dict[str, Any]) -> "Files":
    from termbag.reading.file_documents import read

    return read(paths, **{name: flags.get(name) for name in _READING})
