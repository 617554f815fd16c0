"""The commands that say which words go together: collocations and cooccurrences."""

from typing import Any

import click

import termbag
from termbag.base.wording import plural
from termbag.cli import console, options, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions
from termbag.cli.outputs import OutputOptions
from termbag.settings import NOT_WORD_BY_WORD, SettingArguments


@command
@click.option("--size", default="2", metavar="N|LOW-HIGH", help="Words in a phrase, from 2 to 5.")
@click.option("--near", metavar="WORD", help="Give this word's companions in place of phrases.")
@click.option(
    "--window", type=int, metavar="N", help="How far --near looks each way. By default 5."
)
@click.option(
    "--min-count", default=3, show_default=True, metavar="N", help="How often each must occur."
)
@options.top(50, "The most phrases to give.")
@options.inputs
@options.settings(
    "analysis", refused=tuple(name for name in NOT_WORD_BY_WORD if name != "negation")
)
@options.table_output
def collocations(
    size: str,
    near: str | None,
    window: int | None,
    min_count: int,
    top: int,
    inputs: InputOptions,
    settings: dict[str, Any],
    output: OutputOptions,
) -> None:
    """Find set phrases, or the words that keep one word company.

    \b
    Examples:
      termbag collocations articles/ --size 2-3
      termbag collocations reviews.csv --near delivery --window 3
    """
    with inputs.read_for(output) as documents:
        table = termbag.collocations(
            documents, size, near, min_count, top, window=window, **settings
        )
    output.show(table)


@command
@click.option(
    "--window",
    default="5",
    show_default=True,
    metavar="N|document",
    help="How many words to look to each side, or the whole document.",
)
@click.option("--long", is_flag=True, help="Give id, term, weight for each non-zero cell.")
@options.inputs
@options.task_settings(*NOT_WORD_BY_WORD)
@options.matrix_output
def cooccurrences(
    window: str,
    long: bool,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Make a matrix of how often each two terms are near each other.

    -o writes .csv, .tsv, .jsonl, .xlsx, .parquet, .npz, .mtx or .svmlight.

    \b
    Example:
      termbag cooccurrences articles/ --max-terms 5000 --weighting ppmi -o pairs.npz
    """
    from termbag.vectorizing.bag import contents_of

    reach: Any = int(window) if window.isdecimal() and len(window) < 10 else window
    with inputs.read_for(output) as documents:
        bag = termbag.cooccurrences(documents, reach, **settings)
    console.say(summaries.used(contents_of(bag).settings))
    if output.path:
        bag.write(output.path, long=long)
        terms = plural(len(bag), "term")
        console.say(f"Wrote {output.path}: {terms} x {terms}, {bag.weighting}.")
    else:
        output.print_matrix(bag, long=long, transpose=False)
