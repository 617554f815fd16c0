"""The commands for saved files: fit and info."""

import click

import termbag
from termbag.cli import console, options, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions
from termbag.cli.outputs import OutputOptions, SaveOptions
from termbag.settings import SettingArguments


@command
@options.saves_model
@options.inputs
@options.all_settings
@options.scheduler
def fit(
    saved: SaveOptions, inputs: InputOptions, settings: SettingArguments, scheduler: str | None
) -> None:
    """Learn terms and weights, and save them for matrix --model.

    Memory grows with the number of distinct terms, not with the amount of text.

    \b
    Example:
      termbag fit archive/ --min-df 5 -o archive.termbag
    """
    vectorizer = termbag.Vectorizer(**settings)
    with inputs.read_for(saved) as documents:
        if scheduler:
            from termbag import dask

            with dask.connect(scheduler):
                dask.fit(vectorizer, documents)
        else:
            vectorizer.fit(documents)
        vectorizer.save(saved.path)
    console.say(summaries.wrote(saved.path, vectorizer.documents, vectorizer))


@command
@click.argument("model", metavar="FILE")
@options.table_output
def info(model: str, output: OutputOptions) -> None:
    """Describe a saved vectorizer, index, classifier or topic model.

    \b
    Example:
      termbag info archive.termbag
    """
    from termbag.loading import describe

    output.check()
    output.show(describe(model))
