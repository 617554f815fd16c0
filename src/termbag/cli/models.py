"""The commands for saved files: fit and info."""

from typing import Any

import click

import termbag
from termbag.cli import options, session


@options.command
@options.saves
@options.inputs
@options.all_settings
@options.scheduler
def fit(**flags: Any) -> None:
    """Learn terms and weights, and save them for matrix --model.

    Memory grows with the number of distinct terms, not with the amount of text.

    \b
    Example:
      termbag fit archive/ --min-df 5 -o archive.termbag
    """
    flags["saves_model"] = True
    vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    with session.reading(flags) as documents:
        if flags["scheduler"]:
            from termbag import dask

            with dask.connect(flags["scheduler"]):
                dask.fit(vectorizer, documents)
        else:
            vectorizer.fit(documents)
        vectorizer.save(flags["output"])
    session.say_wrote(flags["output"], vectorizer.documents, vectorizer)


@options.command
@click.argument("model", metavar="FILE")
@options.results
def info(**flags: Any) -> None:
    """Describe a saved vectorizer, index or classifier.

    \b
    Example:
      termbag info archive.termbag
    """
    from termbag.loading import describe

    session.check_output(flags)
    session.show(describe(flags["model"]), flags)
