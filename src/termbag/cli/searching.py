"""The search command."""

import dataclasses
import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import click

import termbag
from termbag.base.wording import listing, plural, without_secrets
from termbag.cli import console, indexing, options, windows
from termbag.cli.command import command_with_query
from termbag.cli.hits import HitsView
from termbag.cli.inputs import InputOptions, load
from termbag.cli.named_ids import ids_named, read_names, refuse_stdin_twice
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions, is_saved_file
from termbag.errors import SettingError
from termbag.settings import SettingArguments

Ask = Callable[..., "termbag.Table"]  # an index's `search`, with its options set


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


def _index_of(
    inputs: InputOptions, keep: Keep, settings: SettingArguments, output: OutputOptions
) -> "termbag.Index":
    """Files are indexed whole, so that --where gives the scores that a saved index would."""
    from termbag.documents.conditions import clauses_of, columns_in
    from termbag.documents.keeping import wanted_by
    from termbag.documents.references import wanted_with

    clauses = clauses_of(inputs.where)  # a faulty one is refused before any work
    if is_saved_file(inputs.paths[0]):
        return load(inputs.paths[0], termbag.Index.load, settings)
    stored = wanted_with(wanted_by(keep), columns_in(clauses))
    return indexing.build(dataclasses.replace(inputs, where=()), stored, settings, output)


def _among(index: "termbag.Index", names: list[str]) -> list[Any]:
    ids, unknown = ids_named(index, names)
    if unknown:
        console.say(f"Passed over {plural(len(unknown), 'unknown id')}: {listing(unknown, 3)}.")
    return ids


def _answer_one(ask: Ask, query: str, view: HitsView) -> None:
    hits = ask(query, ids=["1"])  # as a file's first line
    if view.output.layout is None and view.output.prints_table:
        view.show_list(query, hits)
    elif view.shortens:
        view.show_shortened(hits, [query], [0] * len(hits))
    else:
        view.show_whole(hits)


def _answer_all(ask: Ask, path: str, view: HitsView) -> None:
    queries = termbag.read(path)
    hits = ask(queries)
    if not view.shortens:
        view.show_whole(hits)
        return
    texts = list(queries)
    numbers = {name: number for number, name in enumerate(queries.ids)}
    if len(numbers) == len(texts):
        owners = [numbers[name] for name in hits["query_id"]]
    else:  # their ids do not tell the queries apart
        owners = ask(queries, ids=range(len(texts)))["query_id"]
    view.show_shortened(hits, texts, owners)


def _keep_asking(ask: Ask, view: HitsView) -> None:
    console.say("Type a question. An empty line ends.")
    while True:
        print("? ", end="", file=sys.stderr, flush=True)
        query = sys.stdin.readline().strip()
        if not query:
            return
        view.show_list(query, ask(query))


@command_with_query
@click.argument("words", nargs=-1, required=True, metavar="INPUT_OR_INDEX... [QUERY]")
@click.option("--queries", metavar="FILE", help="Many queries: a line or a table's row each.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="K",
    help="Matches for each query: 10, or 1 when asking.",
)
@click.option(
    "--operators/--plain",
    default=None,
    help='Read "a phrase", +word, -word and prefix*, or do not. They are on, except for --queries.',
)
@click.option("--expand", is_flag=True, help="Add the words of the best hits, and search again.")
@click.option("--among", metavar="ID", multiple=True, help="Only this document. Repeat for more.")
@click.option("--among-from", metavar="FILE", help="Only those with these ids, one on a line.")
@options.kept("Show this column beside each hit. A saved index shows all that it keeps.")
@click.option("--whole", is_flag=True, help="Give each hit's whole text, and not a snippet.")
@options.inputs_without_paths
@options.task_settings()
@options.table_output
def search(
    words: tuple[str, ...],
    queries: str | None,
    top: int | None,
    operators: bool | None,
    expand: bool,
    among: tuple[str, ...],
    among_from: str | None,
    keep: Keep,
    whole: bool,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Find the documents that best answer a query, in a saved index or straight in files.

    With no query, on a terminal, it keeps asking.

    \b
    Examples:
      termbag search articles.index "oil prices" --where "date>=2026-03"
      termbag search articles.index '"interest rates" -mortgage infla*'
      termbag search page.html --split sentence
    """
    may_ask = sys.stdin.isatty() and not output.path
    paths, query = (words, None) if queries else _paths_and_query(words, may_ask)
    paths = windows.with_matches(paths)
    output.check()
    _refuse_stray_words(paths)
    refuse_stdin_twice(queries, among_from, *set(paths))
    names = read_names(among, among_from)
    searched = _index_of(dataclasses.replace(inputs, paths=paths), keep, settings, output)

    keeps_asking = not queries and query is None
    if operators is None:
        operators = not queries
    if keep is None and is_saved_file(paths[0]):
        keep = "all"
    ask = functools.partial(
        searched.search,
        top=top or (1 if keeps_asking else 10),
        where=inputs.where or None,
        among=_among(searched, names) if among or among_from is not None else None,
        keep=keep,
        operators=operators,
        expand=expand,
    )
    view = HitsView(index=searched, output=output, operators=operators, whole=whole)
    if queries:
        _answer_all(ask, queries, view)
    elif query is None:
        _keep_asking(ask, view)
    else:
        _answer_one(ask, query, view)
