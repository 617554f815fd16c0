"""The index command: build a search index, or change one."""

import contextlib
import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path

import click

import termbag
from termbag.base.wording import listing, plural
from termbag.cli import console, options, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions, load
from termbag.cli.named_ids import ids_named, ids_that_are_not_text, read_names, refuse_stdin_twice
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions, SaveOptions
from termbag.errors import DataError, SettingError
from termbag.settings import SettingArguments


def build(
    inputs: InputOptions,
    keep: Keep,
    settings: SettingArguments,
    output: OutputOptions | SaveOptions,
) -> "termbag.Index":
    with inputs.read_for(output) as documents:
        built = termbag.Index(documents, keep=keep, **settings)
    console.say(summaries.used(built.settings))
    return built


@contextlib.contextmanager
def _taking_turns(path: str) -> Iterator[None]:
    """A second writer waits until this one has saved."""
    from filelock import FileLock

    folder, name = os.path.split(os.path.realpath(path))
    lock = Path(folder, f".{name}.lock")
    lock.touch()  # fail now if the folder cannot be written, where FileLock would keep trying
    with FileLock(lock):
        yield


def _refuse_contradictions(
    add: bool, upsert: bool, removes: bool, inputs: InputOptions, keep: Keep
) -> None:
    if add and upsert:
        raise SettingError("--add refuses an id that is there, and --upsert replaces it. Give one.")
    if (add or upsert or not removes) and not inputs.paths:
        raise SettingError("Give an input: a file, a folder, a URL, or - for standard input.")
    if not removes or add or upsert:
        return
    if inputs.paths:
        raise SettingError(
            "--remove takes one id and no input. Repeat it for each id, or give --remove-from "
            "FILE. To take in documents too, give --add or --upsert."
        )
    if keep or inputs != InputOptions(language=inputs.language):
        raise SettingError("--remove goes by ids alone. Drop the flags that are about an input.")


def _refuse_other_columns(opened: "termbag.Index", keep: Keep, path: str) -> None:
    from termbag.documents.keeping import wanted_by
    from termbag.documents.references import key_among
    from termbag.tasks.search.index import snapshot_of

    kept = snapshot_of(opened).kept
    wanted = wanted_by(keep)
    if kept == "all" or wanted == "all":
        is_same = kept == wanted
    else:
        is_same = {key_among(name, kept) for name in wanted} == set(kept)
    if not is_same:
        columns = "all columns" if kept == "all" else listing(kept) or "no columns"
        raise SettingError(f"{path} keeps {columns}. Drop --keep, or build the index anew.")


def _remove(opened: "termbag.Index", names: list[str], path: str) -> str:
    ids, unknown = ids_named(opened, names)
    if unknown:
        raise DataError(
            f"{path} lacks {plural(len(unknown), 'id')}: {listing(unknown)}. Nothing was changed."
        )
    opened.remove(ids)
    return f"{len(ids):,} removed"


def _add(opened: "termbag.Index", inputs: InputOptions, saved: SaveOptions) -> str:
    before = len(opened)
    with inputs.read_for(saved) as documents:
        opened.add(documents)
    return f"{len(opened) - before:,} added"


def _upsert(opened: "termbag.Index", inputs: InputOptions, saved: SaveOptions) -> str:
    before = len(opened)
    lookalikes = [name for name in ids_that_are_not_text(opened) if name not in opened]
    with inputs.read_for(saved) as documents:
        opened.upsert(documents)
    if doubled := [name for name in lookalikes if name in opened]:
        raise DataError(
            f"A file's ids are text, and those of {saved.path} are not, so {listing(doubled, 3)} "
            "would be there twice. Upsert in Python, or --remove them too. Nothing was changed."
        )
    added = len(opened) - before
    return f"{documents.summary.kept - added:,} replaced, {added:,} added"


@command
@click.argument("paths", nargs=-1, metavar="[INPUT]...")
@click.option("--add", is_flag=True, help="Add to the index that is already there.")
@click.option("--upsert", is_flag=True, help="Add, in place of any documents with the same ids.")
@click.option("--remove", metavar="ID", multiple=True, help="Remove a document. Repeat for more.")
@click.option("--remove-from", metavar="FILE", help="Remove those with these ids, one on a line.")
@options.kept("Store this input column, to filter by and to show.")
@options.saves_model
@options.inputs_without_paths
@options.task_settings()
def index(
    paths: tuple[str, ...],
    add: bool,
    upsert: bool,
    remove: tuple[str, ...],
    remove_from: str | None,
    keep: Keep,
    saved: SaveOptions,
    inputs: InputOptions,
    settings: SettingArguments,
) -> None:
    """Build a search index and save it, or change one. The file holds the texts too.

    \b
    Examples:
      termbag index articles.csv --keep date -o articles.index
      termbag index today.jsonl -o articles.index --upsert
      termbag index -o articles.index --remove a17 --remove a18
    """
    inputs = dataclasses.replace(inputs, paths=paths)
    removes = bool(remove) or remove_from is not None
    _refuse_contradictions(add, upsert, removes, inputs, keep)
    refuse_stdin_twice(remove_from, *set(paths))
    names = read_names(remove, remove_from)
    saved.check()
    if removes and not os.path.exists(saved.path):
        raise DataError(f"There is no index {saved.path} to remove from. Check the name.")

    changes = []
    with _taking_turns(saved.path):
        if (add or upsert or removes) and os.path.exists(saved.path):
            built = load(saved.path, termbag.Index.load, settings)
            if keep:
                _refuse_other_columns(built, keep, saved.path)
            if removes:
                changes.append(_remove(built, names, saved.path))
            if add:
                changes.append(_add(built, inputs, saved))
            if upsert:
                changes.append(_upsert(built, inputs, saved))
        elif upsert:  # the first run needs ids as much as the later ones
            built = termbag.Index(keep=keep, **settings)
            changes.append(_upsert(built, inputs, saved))
            console.say(summaries.used(built.settings))
        else:
            built = build(inputs, keep, settings, saved)
        built.save(saved.path)
    counts = f" ({', '.join(changes)})" if changes else ""
    console.say(f"Wrote {saved.path}: an index of {plural(len(built), 'document')}{counts}.")
