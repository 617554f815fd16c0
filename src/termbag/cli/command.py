"""What termbag adds to Click: headings in `--help`, and flags that arrive as one typed value."""

import collections
import functools
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import click

from termbag.cli import windows

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]


class _Flag(click.Option):
    def __init__(self, *names: Any, heading: str, **details: Any) -> None:
        super().__init__(*names, **details)
        self.heading = heading


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a repeated flag, of which Click would keep only the last."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for parameter, times in collections.Counter(given).items():
            if times > 1 and not parameter.multiple:
                name = "/".join([parameter.opts[-1], *parameter.secondary_opts])
                raise click.UsageError(f"{name} was given {times} times. Give it once.", ctx)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except OSError as error:
            if not windows.is_closed_pipe(error):
                raise
            # The reader, such as head, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                heading = parameter.heading if isinstance(parameter, _Flag) else "Options"
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=26)


class _CommandWithQuery(_Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Put a query such as "-oil prices" after `--`, or Click would read it as -o FILE."""
        if "--" in args:
            return super().parse_args(ctx, args)
        options = [each for each in self.params if isinstance(each, click.Option)]
        with_value = {name for each in options if not each.is_flag for name in each.opts}
        others = []
        queries = []
        is_value = False
        for word in args:
            if not is_value and _is_query_with_minus(word):
                queries.append(word)
            else:
                others.append(word)
            is_value = not is_value and word in with_value
        if queries and not is_value:  # a flag that lacks its value would take the `--`
            args = [*others, "--", *queries]
        return super().parse_args(ctx, args)


def _is_query_with_minus(word: str) -> bool:
    if not word.startswith("-") or word.startswith("--") or len(word) <= len("-o"):
        return False
    from termbag.tables.writers import TABLE_SUFFIXES

    names_output = word.startswith("-o") and word.lower().rpartition(".")[2] in TABLE_SUFFIXES
    return not names_output


def command(callback: Callback) -> click.Command:
    return click.command(cls=_Command)(callback)


def command_with_query(callback: Callback) -> click.Command:
    """A command whose last argument may begin with a minus."""
    return click.command(cls=_CommandWithQuery)(callback)


def flag(*names: str, heading: str, **details: Any) -> Decorator:
    """A `click.option` that `--help` lists under a heading."""
    return click.option(*names, cls=_Flag, heading=heading, **details)


def flag_name(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def bundle(
    parameter: str, build: Callable[..., object], flags: Mapping[str, Decorator]
) -> Decorator:
    """Add these flags to a command, which gets `build(**their values)` as `parameter`.

    `flags` is keyed by the names under which Click passes the values.
    """

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)  # this also carries over the flags that it already has
        def bundled(**values: Any) -> None:
            own = {name: values.pop(name) for name in flags}
            values[parameter] = build(**own)
            callback(**values)

        decorated: Callback = bundled
        for add_flag in reversed(list(flags.values())):
            decorated = add_flag(decorated)
        return decorated

    return decorate
