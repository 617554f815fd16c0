"""The commands that find documents: index, search and similar."""

import dataclasses
import os
import sys
from pathlib import Path

import click

import termbag
from termbag.base.wording import plural, without_secrets
from termbag.cli import console, options, snippets, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions, load
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions, SaveOptions, is_saved_file
from termbag.errors import SettingError
from termbag.settings import SettingArguments


def _build(
    inputs: InputOptions, settings: SettingArguments, output: OutputOptions | SaveOptions
) -> "termbag.Index":
    with inputs.read_for(output) as documents:
        built = termbag.Index(documents, **settings)
    console.say(summaries.used(built.settings))
    return built


@command
@click.option("--add", is_flag=True, help="Add to the index that is already there.")
@options.saves_model
@options.inputs
@options.task_settings()
def index(add: bool, saved: SaveOptions, inputs: InputOptions, settings: SettingArguments) -> None:
    """Build a search index and save it. The file holds the texts too.

    \b
    Examples:
      termbag index articles/ -o articles.index
      termbag index today.jsonl -o articles.index --add
    """
    from filelock import FileLock

    saved.check()
    folder, name = os.path.split(os.path.realpath(saved.path))
    lock = Path(folder, f".{name}.lock")
    lock.touch()  # fail now if the folder cannot be written, where FileLock would keep trying
    with FileLock(lock):  # a second writer waits its turn
        if add and os.path.exists(saved.path):
            built = load(saved.path, termbag.Index.load, settings)
            with inputs.read_for(saved) as documents:
                built.add(documents)
        else:
            built = _build(inputs, settings, saved)
        built.save(saved.path)
    console.say(f"Wrote {saved.path}: an index of {plural(len(built), 'document')}.")


def _paths_and_query(words: tuple[str, ...], may_ask: bool) -> tuple[tuple[str, ...], str | None]:
    """The last word is the query, unless there is none, and the user is to be asked."""
    if may_ask and (len(words) == 1 or all(map(os.path.isfile, words))):
        return words, None
    if len(words) == 1:
        raise SettingError("Give a query, in quotes, or --queries FILE.")
    return words[:-1], words[-1]


def _refuse_stray_words(paths: tuple[str, ...]) -> None:
    """A query of several words that lacks its quotes leaves some among the paths."""
    if len(paths) == 1:
        return
    last = paths[-1]
    is_input = os.path.exists(last) or "://" in last
    if is_saved_file(paths[0]) or not is_input:
        shown = without_secrets(last)
        raise SettingError(
            f"{shown!r} is not an input. Give one query, in quotes, or --queries FILE."
        )


@command
@click.argument("words", nargs=-1, required=True, metavar="INPUT_OR_INDEX... [QUERY]")
@click.option("--queries", metavar="FILE", help="Many queries: a line or a table's row each.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="K",
    help="Matches for each query: 10, or 1 when asking.",
)
@options.inputs_without_paths
@options.task_settings()
@options.table_output
def search(
    words: tuple[str, ...],
    queries: str | None,
    top: int | None,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Find the documents that best answer a query, in a saved index or straight in files.

    With no query, on a terminal, it keeps asking.

    \b
    Examples:
      termbag search articles.index "oil prices"
      termbag search page.html --split sentence
    """
    may_ask = sys.stdin.isatty() and not output.path
    paths, query = (words, None) if queries else _paths_and_query(words, may_ask)
    output.check()
    _refuse_stray_words(paths)
    if is_saved_file(paths[0]):
        if inputs.where:
            raise SettingError("A saved index has no columns. Give --where when you build it.")
        searched = load(paths[0], termbag.Index.load, settings)
    else:
        searched = _build(dataclasses.replace(inputs, paths=paths), settings, output)

    if queries:
        output.show(searched.search(termbag.read(queries), top or 10))
    elif query is None:
        snippets.keep_asking(searched, top or 1)
    elif output.layout is None and output.prints_table:
        snippets.show(searched, query, searched.search(query, top or 10))
    else:
        output.show(searched.search(query, top or 10, ids=["1"]))  # as a file's first line


@command
@options.top(5, "The most others to give for each document.")
@click.option(
    "--min-score", type=float, metavar="S", help="The least cosine that counts, from 0 to 1."
)
@click.option("--against", metavar="OTHER", help="Find the others in this input.")
@click.option(
    "--groups", is_flag=True, help="Join near-duplicates (0.8 or --min-score) into groups."
)
@options.keep
@options.inputs
@options.task_settings("norm", "pivot", "slope")
@options.table_output
def similar(
    top: int,
    min_score: float | None,
    against: str | None,
    groups: bool,
    keep: Keep,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Find each document's nearest others, by cosine.

    \b
    Examples:
      termbag similar articles/ --top 3
      termbag similar ours.csv --against theirs.csv --text name --id name --unit char_wb --ngrams 3
    """
    others = dataclasses.replace(inputs, paths=(against,), where=()).open() if against else None
    with inputs.read_for(output) as documents:
        table = termbag.similar(
            documents, top, min_score, against=others, groups=groups, keep=keep, **settings
        )
    if others is not None:
        console.say(str(others.summary))
    output.show(table)
