"""The flags that commands share, and the parameter in which each set of them reaches a command."""

import dataclasses
import functools
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from termbag.cli.command import Decorator, bundle, flag, flag_name
from termbag.cli.inputs import InputOptions
from termbag.cli.outputs import OutputOptions, SaveOptions
from termbag.settings import Settings

if TYPE_CHECKING:
    from termbag.documents.groups import Grouping

# `inputs: InputOptions`

_READING = {
    "text": ("COLUMN", "A table's text column, or a.b if nested. Repeat it to join several."),
    "id": ("COLUMN", "Its column of ids."),
    "label": ("COLUMN", "Its column of labels. In a folder, subfolders are the labels."),
    "split": ("file|paragraph|line|sentence", "What counts as one document."),
    "select": ("CSS", "The parts of a web page or an XML file to read."),
    "encoding": ("NAME", "The text encoding, if it should not be detected."),
    "input_format": ("NAME", "csv, jsonl, html and so on, if the file's name does not tell."),
    "sheet": ("NAME", "A workbook's sheet, or all. Repeat the flag to read several."),
    "header_rows": ("N", "How many rows are above the data. With 0, columns are 1, 2, 3..."),
    "where": ("CONDITION", "Only such rows: 'rating<=2 and date>=2026-03', 'a=x or a=y'."),
}
_REPEATABLE = ("text", "sheet", "where")


def _input_options(**values: Any) -> InputOptions:
    """--language is a setting's flag, and it also says how sentences end."""
    return InputOptions(language=click.get_current_context().params.get("language"), **values)


def _inputs(without: str | None = None) -> Decorator:
    flags: dict[str, Decorator] = {
        "paths": click.argument("paths", nargs=-1, required=True, metavar="INPUT...")
    }
    for name, (shape, about) in _READING.items():
        repeats = name in _REPEATABLE
        kind = int if shape == "N" else str
        flags[name] = flag(
            flag_name(name), heading="Input", metavar=shape, type=kind, help=about, multiple=repeats
        )
    if without is not None:
        del flags[without]
    return bundle("inputs", _input_options, flags)


inputs = _inputs()
unlabelled_inputs = _inputs(without="label")
inputs_without_paths = _inputs(without="paths")

# `output: OutputOptions`

_layout = flag(
    "--format",
    "layout",
    heading="Output",
    type=click.Choice(["table", "csv", "jsonl"]),
    help="By default a terminal gets a table that fits it, and a pipe gets CSV.",
)
_result_path = flag(
    "-o",
    "--output",
    "path",
    heading="Output",
    metavar="FILE",
    help="Write a file, in the format that its name ends in.",
)
_result_flags = {"layout": _layout, "path": _result_path}
table_output = bundle("output", OutputOptions, _result_flags)
matrix_output = bundle("output", functools.partial(OutputOptions, is_matrix=True), _result_flags)
printed_output = bundle("output", OutputOptions, {"layout": _layout})

# `saved: SaveOptions`

_save_flags: dict[str, Decorator] = {
    "path": click.option(
        "-o", "--output", "path", required=True, metavar="FILE", help="The file to save."
    )
}
saves_model = bundle("saved", functools.partial(SaveOptions, is_model=True), _save_flags)
saves_page = bundle("saved", functools.partial(SaveOptions, is_model=False), _save_flags)

# `settings: SettingArguments`

_ON_IN_SOME_TASKS = (
    *("strip_markup", "drop_links", "fold", "symbols", "segment"),
    *("drop_numbers", "negation", "loose", "phrases"),
)
_ALL_GROUPS = ("analysis", "vocabulary", "weights")


def _number(text: str) -> int | float:
    """`2` is a whole number, and `2.0` is not: that is how min_df tells documents from a share."""
    try:
        return int(text)
    except ValueError:
        return float(text)


def _base(text: str) -> float | str:
    return text if text == "e" else _number(text)


_VALUE_TYPES = {"N": _number, "X": _number, "N|SHARE": _number, "X|e": _base}


def _setting_flag(field: dataclasses.Field[Any], hidden: bool) -> Decorator:
    name = flag_name(field.name)
    heading = field.metadata["group"].capitalize()
    about = field.metadata["about"]
    shape = field.metadata["shape"]
    if shape is not None:
        kind = _VALUE_TYPES.get(shape, str)
        return flag(name, heading=heading, help=about, metavar=shape, type=kind, hidden=hidden)
    if field.name in _ON_IN_SOME_TASKS:
        name += "/" + flag_name(f"no_{field.name}")
    return flag(name, heading=heading, help=about, is_flag=True, default=None, hidden=hidden)


def _setting_flags(*groups: str, refused: Collection[str] = ()) -> dict[str, Decorator]:
    return {
        field.name: _setting_flag(field, hidden=field.name in refused)
        for field in dataclasses.fields(Settings)
        if field.metadata["group"] in (*groups, "running") or field.name in groups
    }


def _only_given(**values: object) -> dict[str, object]:
    """Leave out what the user did not give, so that a task's own defaults hold for it."""
    return {name: value for name, value in values.items() if value is not None}


def settings(*groups: str, refused: Collection[str] = ()) -> Decorator:
    """A flag for each setting in these groups or of these names, and --threads.

    Those that the command has `refused` are not in its help. They still reach it, so it says why.
    """
    return bundle("settings", _only_given, _setting_flags(*groups, refused=refused))


def task_settings(*refused: str) -> Decorator:
    """The flags of a task. Each refuses a dictionary, and this one these settings too."""
    return settings(*_ALL_GROUPS, refused=("dictionary", *refused))


def named_settings(*names: str) -> Decorator:
    """A flag for each of these settings, and --threads."""
    flags = _setting_flags(*_ALL_GROUPS)
    return bundle("settings", _only_given, {name: flags[name] for name in (*names, "threads")})


all_settings = settings(*_ALL_GROUPS)

# Single flags, each a parameter of its own name

Keep = str | tuple[str, ...] | None
By: TypeAlias = "Grouping | None"

scheduler = flag(
    "--scheduler",
    heading="Running",
    metavar="ADDRESS",
    help="Run on the Dask cluster at this address.",
)


def _kept_names(_context: click.Context, _flag: click.Parameter, names: tuple[str, ...]) -> Keep:
    return "all" if "all" in names else names or None


def kept(about: str) -> Decorator:
    return click.option(
        "--keep",
        metavar="COLUMN|all",
        multiple=True,
        callback=_kept_names,
        help=f"{about} Repeat the flag for more.",
    )


keep = kept("Add this input column to the result.")


def _grouping(_context: click.Context, _flag: click.Parameter, names: tuple[str, ...]) -> By:
    if not names:
        return None
    from termbag.documents.groups import Grouping

    return Grouping(columns=names)


def by(about: str) -> Decorator:
    how = (
        "date:month goes by month (or year, quarter, week, day), label by subfolder, and "
        "'rating<=2' sets those rows against the rest."
    )
    return click.option(
        "--by",
        metavar="COLUMN",
        multiple=True,
        callback=_grouping,
        help=f"{about} {how} Repeat the flag to combine columns.",
    )


def plot(about: str) -> Decorator:
    return click.option("--plot", metavar="FILE", help=f"{about} Name a .png, .svg or .pdf.")


def top(default: int | None, about: str) -> Decorator:
    kind = click.IntRange(min=1)
    return click.option(
        "--top", type=kind, default=default, show_default=True, metavar="K", help=about
    )
