"""The commands that find documents: index, search and similar."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import termbag
from termbag.base.wording import plural, printable, without_secrets
from termbag.cli import console, options, session
from termbag.errors import SettingError

if TYPE_CHECKING:
    from termbag.tables.table import Table


def _build(flags: dict[str, Any]) -> "termbag.Index":
    from termbag.tasks.defaults import describe

    with session.reading(flags) as documents:
        built = termbag.Index(documents, **options.task_arguments(flags))
    console.say(describe(built.settings))
    return built


@options.command
@click.option("--add", is_flag=True, help="Add to the index that is already there.")
@options.saves
@options.inputs
@options.language("en")
@options.all_settings
def index(add: bool, **flags: Any) -> None:
    """Build a search index and save it. The file holds the texts too.

    \b
    Examples:
      termbag index articles/ -o articles.index
      termbag index today.jsonl -o articles.index --add
    """
    from filelock import FileLock

    flags["saves_model"] = True
    session.check_output(flags)
    folder, name = os.path.split(os.path.realpath(path := flags["output"]))
    lock = Path(folder, f".{name}.lock")
    lock.touch()  # fail now if the folder cannot be written, where FileLock would keep trying
    with FileLock(lock):  # a second writer waits its turn
        if add and os.path.exists(path):
            built = session.load(path, "index", flags)
            with session.reading(flags) as documents:
                built.add(documents)
        else:
            built = _build(flags)
        built.save(path)
    console.say(f"Wrote {path}: an index of {plural(len(built), 'document')}.")


def _show_snippets(found: "termbag.Index", query: str, hits: "Table") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    screen = Console()
    if hits.note:
        console.say(hits.note)
    for hit in hits:
        name, score = (printable(hit["id"]), "bold"), (f"  {hit['score']:.3f}", "dim")
        screen.print(Text.assemble(f"{hit['rank']}. ", name, score))
        pieces = found.snippet(query, hit["text"], max(3 * screen.width - 30, 40))
        marked = ((printable(text), "bold yellow" if is_hit else "") for text, is_hit in pieces)
        screen.print(Padding(Text.assemble(*marked), (0, 0, 0, 3), expand=False))


def _keep_asking(found: "termbag.Index", top: int) -> None:
    console.say("Type a question. An empty line ends.")
    while True:
        print("? ", end="", file=sys.stderr, flush=True)
        if not (query := sys.stdin.readline().strip()):
            return
        _show_snippets(found, query, found.search(query, top))


@options.command
@click.argument("words", nargs=-1, required=True, metavar="INPUT_OR_INDEX... [QUERY]")
@click.option("--queries", metavar="FILE", help="Many queries: a line or a table's row each.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="K",
    help="Matches for each query: 10, or 1 when asking.",
)
@options.reading
@options.language("en")
@options.all_settings
@options.results
def search(words: tuple[str, ...], top: int | None, **flags: Any) -> None:
    """Find the documents that best answer a query, in a saved index or straight in files.

    With no query, on a terminal, it keeps asking.

    \b
    Examples:
      termbag search articles.index "oil prices"
      termbag search page.html --split sentence
    """
    from termbag.storage import is_saved_file

    may_ask = sys.stdin.isatty() and not flags["output"]
    asks = not flags["queries"] and (
        len(words) == 1 or (may_ask and all(map(os.path.isfile, words)))
    )
    if asks and not may_ask:
        raise SettingError("Give a query, in quotes, or --queries FILE.")
    *sources, query = (*words, None) if asks or flags["queries"] else words
    paths = flags["inputs"] = list(map(str, sources))
    session.check_output(flags)
    if len(paths) > 1 and (
        is_saved_file(paths[0]) or not (os.path.exists(paths[-1]) or "://" in paths[-1])
    ):
        shown = without_secrets(paths[-1])
        raise SettingError(
            f"{shown!r} is not an input. Give one query, in quotes, or --queries FILE."
        )
    found = session.load(paths[0], "index", flags) if is_saved_file(paths[0]) else _build(flags)
    if asks:
        _keep_asking(found, top or 1)
        return
    hits = found.search(termbag.read(flags["queries"]) if query is None else query, top or 10)
    if query is not None and flags["layout"] is None and session.prints_table(flags):
        _show_snippets(found, query, hits)
    else:
        session.show(hits, flags)


@options.command
@options.top(5, "The most others to give for each document.")
@click.option(
    "--min-score", type=float, metavar="S", help="The least cosine that counts, from 0 to 1."
)
@click.option("--against", metavar="OTHER", help="Find the others in this input.")
@click.option(
    "--groups", is_flag=True, help="Join near-duplicates (0.8 or --min-score) into groups."
)
@options.inputs
@options.language("none")
@options.all_settings
@options.results
def similar(top: int, min_score: float | None, groups: bool, **flags: Any) -> None:
    """Find each document's nearest others, by cosine.

    \b
    Examples:
      termbag similar articles/ --top 3
      termbag similar ours.csv --against theirs.csv --text name --id name --unit char_wb --ngrams 3
    """
    against = options.open_inputs([flags["against"]], flags) if flags["against"] else None
    with session.reading(flags) as documents:
        arguments = options.task_arguments(flags)
        table = termbag.similar(
            documents, top, min_score, against=against, groups=groups, **arguments
        )
    if against is not None:
        console.say(str(against.summary))
    session.show(table, flags)
