"""The commands that say what a corpus is about: keywords, topics and report."""

import os
from typing import Any

import click

import termbag
from termbag.cli import console, options, session

_by = click.option(
    "--by", metavar="COLUMN", help="Group by this column. For subfolders, give label."
)


@options.command
@_by
@options.top(10, "The most terms to give for each document or group.")
@options.inputs
@options.language("en")
@options.all_settings
@options.results
def keywords(by: str | None, top: int, **flags: Any) -> None:
    """Find each document's signature words, or each group's.

    By default stop words and bare numbers are dropped, inflections count as their commonest
    spelling, and no n-gram crosses punctuation or a dropped word.

    \b
    Example:
      termbag keywords news.csv --by section --ngrams 1-2
    """
    with session.reading(flags) as documents:
        table = termbag.keywords(documents, by, top, **options.task_arguments(flags))
    session.show(table, flags)


@options.command
@click.option("--topics", "count", type=int, required=True, metavar="N", help="How many to find.")
@click.option(
    "--assign", is_flag=True, help="Give each document's main topic, not the topics' words."
)
@options.top(10, "The most words to give for each topic.")
@options.inputs
@options.language("en")
@options.all_settings
@options.results
def topics(count: int, assign: bool, top: int, **flags: Any) -> None:
    """Find topics: groups of words that occur together.

    \b
    Example:
      termbag topics articles/ --topics 5
    """
    with session.reading(flags) as documents:
        found = termbag.topics(documents, count, top, **options.task_arguments(flags))
    session.show(found.assignments if assign else found, flags)


@options.command
@options.saves
@_by
@click.option(
    "--topics", "count", type=int, metavar="N", help="How many topics. By default up to 8."
)
@click.option("--title", metavar="TEXT", help="The page's heading. By default the input's name.")
@options.inputs
@options.language("en")
@options.all_settings
def report(by: str | None, count: int | None, title: str | None, **flags: Any) -> None:
    """Write one HTML page that shows a corpus, and opens offline.

    \b
    Example:
      termbag report news.csv --by section -o news.html
    """
    with session.reading(flags) as documents:
        # Only the last part of each name: a report gets passed on, and a path may be private.
        names = (os.path.basename(name.rstrip("/")) for name in documents.inputs)
        arguments = options.task_arguments(flags)
        used = termbag.report(
            documents,
            flags["output"],
            by,
            topics=count,
            title=title or ", ".join(names),
            **arguments,
        )
    console.say(f"{used} Wrote {flags['output']}.")
