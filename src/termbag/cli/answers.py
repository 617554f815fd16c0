"""The commands that say what a corpus is about: keywords, topics and report."""

import os

import click

import termbag
from termbag.cli import console, options
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions
from termbag.cli.options import By, Keep
from termbag.cli.outputs import OutputOptions, SaveOptions, screen_width
from termbag.settings import SettingArguments


@command
@options.by("Contrast the groups of this column.")
@options.keep
@options.top(10, "The most terms to give for each document or group.")
@click.option(
    "--examples",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Add up to this many sentences that hold each term.",
)
@options.plot("Also draw the scores as bars.")
@options.inputs
@options.task_settings("hashing")
@options.table_output
def keywords(
    by: By,
    keep: Keep,
    top: int,
    examples: int,
    plot: str | None,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Find each document's signature words, or each group's.

    By default stop words and bare numbers are dropped, inflections count as their commonest
    spelling, and no n-gram crosses punctuation or a dropped word. --ngrams 1-3 gives keyphrases.

    \b
    Example:
      termbag keywords news.csv --by section --ngrams 1-2 --examples 2
    """
    with inputs.read_for(output, plot) as documents:
        table = termbag.keywords(documents, by, top, examples=examples, keep=keep, **settings)
    if plot is not None:
        table.plot(plot)
    output.show(table)


@command
@click.option("--topics", "count", type=int, required=True, metavar="N", help="How many to find.")
@click.option(
    "--assign", is_flag=True, help="Give each document's main topic, not the topics' words."
)
@click.option("--save", metavar="FILE", help="Also save the topics, for predict.")
@options.keep
@options.by("Give each topic's share in each group of this column.")
@options.top(10, "The most words to give for each topic.")
@options.inputs
@options.task_settings("hashing")
@options.table_output
def topics(
    count: int,
    assign: bool,
    save: str | None,
    keep: Keep,
    by: By,
    top: int,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Find topics: groups of words that occur together.

    \b
    Examples:
      termbag topics articles/ --topics 5
      termbag topics survey.xlsx --topics 5 --assign --keep all -o topics.xlsx
      termbag topics survey.xlsx --topics 5 --where "rating<=2" --by date:month
      termbag topics articles/ --topics 5 --save topics.termbag
    """
    from termbag.tasks.topics.model import for_screen

    assign = assign or keep is not None  # only the assignments have a row for each document
    if assign and by:
        raise termbag.SettingError(
            "--by gives a row for each group, and --assign and --keep one for each document. "
            "Choose one."
        )
    with inputs.read_for(output) as documents:
        if save is not None:
            _check_model_path(save, output)
        found = termbag.topics(documents, count, top, keep=keep, by=by, **settings)
    if save is not None:
        found.save(save)
        console.say(f"Wrote {save}.")
    if found.shares is not None:
        output.show(found.shares)
    elif assign:
        output.show(found.assignments)
    elif output.prints_table:
        output.show(for_screen(found.summary, screen_width()))
    else:
        output.show(found)


def _check_model_path(path: str, output: OutputOptions) -> None:
    SaveOptions(path=path, is_model=True).check()
    if output.path is not None and os.path.realpath(output.path) == os.path.realpath(path):
        raise termbag.SettingError(f"--save and -o both name {path}. Give each a file of its own.")


@command
@options.saves_page
@options.by("Contrast the groups of this column.")
@click.option(
    "--topics", "count", type=int, metavar="N", help="How many topics. By default up to 8."
)
@click.option("--title", metavar="TEXT", help="The page's heading. By default the input's name.")
@click.option(
    "--date",
    metavar="COLUMN|none",
    help="The column of dates, and perhaps a period, as in created:month. By default one is found.",
)
@options.kept("Show this input column with each document.")
@click.option("--no-texts", is_flag=True, help="Hold no text, id or rare word of any document.")
@options.inputs
@options.task_settings("hashing")
def report(
    saved: SaveOptions,
    by: By,
    count: int | None,
    title: str | None,
    date: str | None,
    keep: Keep,
    no_texts: bool,
    inputs: InputOptions,
    settings: SettingArguments,
) -> None:
    """Write one HTML page in which to explore a corpus. It opens offline.

    The page holds the texts, so share it as you would share them, or give --no-texts.

    \b
    Examples:
      termbag report news.csv --by section --keep author -o news.html
      termbag report survey.xlsx --by rating --no-texts -o survey.html
    """
    from termbag.reading.file_documents import input_set_of
    from termbag.tasks.report.page import write_report
    from termbag.tasks.report.study import ReportOptions

    with inputs.read_for(saved) as documents:
        # Only the last part of each name: a report gets passed on, and a path may be private.
        names = (os.path.basename(name.rstrip("/")) for name in input_set_of(documents).names)
        asked = ReportOptions(
            by=by,
            topics=count,
            title=title or ", ".join(names),
            date=date,
            keep=keep,
            with_texts=not no_texts,
        )
        written = write_report(documents, saved.path, asked, settings)
    console.say(f"{written.settings} Wrote {saved.path}. {written.contents}")
