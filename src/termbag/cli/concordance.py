"""The kwic command, and its lines for a person: aligned on the match, which is marked."""

import dataclasses
import re
import sys
from typing import TYPE_CHECKING

import click

import termbag
from termbag.base.wording import plural, printable
from termbag.cli import console, options
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions, screen_width
from termbag.settings import WORD_SETTINGS, SettingArguments

if TYPE_CHECKING:
    from termbag import Table

_LINE = ("left", "match", "right")
_GAP = "  "
_WIDEST_LABEL = 30
_NARROWEST_SIDE = 10


def _one_line(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))


def _aligned(hits: "Table", width: int) -> list[tuple[str, str, str]]:
    """Each line in three parts, of which the first are equally wide and the second is the match."""
    from termbag.tables.display import fitted, format_value, width_of

    labels = [""] * len(hits)
    for name in (name for name in hits.columns if name not in _LINE):
        cells = [format_value(value) for value in hits[name]]
        widest = min(max(map(width_of, cells)), _WIDEST_LABEL)
        cells = [fitted(cell, widest, name == "position") for cell in cells]
        labels = [label + cell + _GAP for label, cell in zip(labels, cells, strict=True)]
    lefts, matches, rights = ([_one_line(text) for text in hits[name]] for name in _LINE)
    room = width - width_of(labels[0])
    side = max((room - max(map(width_of, matches))) // 2, _NARROWEST_SIDE)
    side = min(side, max(map(width_of, lefts)))
    lines = []
    for label, left, match, right in zip(labels, lefts, matches, rights, strict=True):
        if width_of(left) > side:  # it loses its start
            left = fitted(left[::-1], side, False)[::-1]
        rest = max(room - side - width_of(match), _NARROWEST_SIDE)
        lines.append((label + fitted(left, side, True), match, fitted(right, rest, False).rstrip()))
    return lines


def _print_lines(hits: "Table", output: OutputOptions) -> None:
    console.say(hits.note)
    shown = hits[: output.screen_rows()]
    for before, match, after in _aligned(shown, screen_width()):
        if sys.stdout.isatty():
            match = click.style(match, fg="yellow", bold=True)
        print(before + match + after)
    if len(shown) < len(hits):
        print(f"The first {len(shown):,} of {plural(len(hits), 'hit')}. --format table shows all.")


@command
@click.argument("words", nargs=-1, required=True, metavar="INPUT... PATTERN")
@click.option(
    "--window",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    metavar="N",
    help="How many words to give on each side.",
)
@options.keep
@options.plot("Also draw where in each document the hits fall.")
@options.inputs_without_paths
@options.named_settings(*WORD_SETTINGS)
@options.table_output
def kwic(
    words: tuple[str, ...],
    window: int,
    keep: Keep,
    plot: str | None,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Show every hit of a word or phrase, with the words around it.

    In PATTERN, * stands for any letters. Stop words count, and nothing is stemmed.

    \b
    Examples:
      termbag kwic novels/ "marri*"
      termbag kwic reviews.csv "not on time" --keep rating -o late.xlsx
    """
    *paths, pattern = words
    if not paths:
        raise termbag.SettingError("Give an input, and then a pattern in quotes.")
    with dataclasses.replace(inputs, paths=tuple(paths)).read_for(output, plot) as documents:
        hits = termbag.kwic(documents, pattern, window, keep=keep, **settings)
    if plot is not None:
        hits.plot(plot)
    if output.prints_table and len(hits):
        _print_lines(hits, output)
    else:
        output.show(hits)
