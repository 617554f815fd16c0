"""The `termbag` command."""

import gc
import os
import sys

import click

import termbag
from termbag.base import guard
from termbag.cli import (
    answers,
    compiling,
    concordance,
    console,
    indexing,
    learning,
    matrices,
    models,
    phrases,
    searching,
    similarity,
    windows,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(termbag.__version__, prog_name="termbag")
def termbag_command() -> None:
    """Turn text into bag-of-words and TF-IDF matrices, and put them to work.

    INPUT is a file, a folder, a URL, or - for standard input. Results go to standard output: a
    table on a terminal, and CSV in a pipe.

    \b
    Example:
      termbag matrix reviews.csv --text review -o reviews.npz
    """


for module in (
    *(matrices, models, indexing, searching, similarity),
    *(concordance, phrases, answers, learning, compiling),
):
    for each in vars(module).values():
        if isinstance(each, click.Command):
            termbag_command.add_command(each)


def run(arguments: list[str]) -> int:
    """Run a command. Return 0, or 1 for bad data, or 2 for bad usage."""
    guard.forget_inputs()  # those of an earlier command in this process
    try:
        with console.reporting():
            # Given no arguments, Click on Windows would take a query such as tea* for file names.
            termbag_command.main(windows.with_homes(arguments), "termbag", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        hint = f" See '{error.ctx.command_path} --help'." if error.ctx else ""
        return console.fail(error.format_message() + hint, 2)
    except termbag.TermbagError as error:
        return console.fail(str(error), 2 if isinstance(error, termbag.SettingError) else 1)
    except MemoryError:
        return console.fail("Out of memory. Keep fewer terms, or stream with -o FILE.parquet.", 1)
    except OSError as error:
        return console.fail(
            f"{error.filename or 'Input or output failed'}: {error.strerror or error}.", 1
        )
    return 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # the same bytes on every system and in every locale
        stream.reconfigure(  # type: ignore[union-attr]
            encoding="utf-8", errors="backslashreplace", newline="\n"
        )
    gc.set_threshold(200_000)  # imports and parsers make many objects, and few of them garbage
    console.stop_at_once_on_signals()
    status = run(sys.argv[1:])
    if status:
        os._exit(status)  # a failed stdout would fail again, noisily, when it is flushed at exit
    gc.freeze()  # the collector's last pass over all the modules takes longer than a small job
