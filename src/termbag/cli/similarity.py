"""The similar command."""

import dataclasses

import click

import termbag
from termbag.cli import console, options
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions
from termbag.settings import SettingArguments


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
