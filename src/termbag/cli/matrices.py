"""The commands that show a corpus as it is counted: matrix, terms, explain and tokens."""

from collections.abc import Iterator

import click

import termbag
from termbag.cli import console, options, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions, load
from termbag.cli.options import By, Keep
from termbag.cli.outputs import OutputOptions
from termbag.errors import SettingError
from termbag.settings import SettingArguments


def _write_on_cluster(
    vectorizer: "termbag.Vectorizer",
    inputs: InputOptions,
    folder: str | None,
    *,
    scheduler: str,
    learns: bool,
    long: bool,
) -> None:
    from termbag import dask

    if folder is None:
        raise SettingError(
            "With --scheduler the matrix is a folder of Parquet parts. Name it with -o."
        )
    # The writer checks its own folder.
    with dask.connect(scheduler), inputs.read_for(None) as documents:
        parts = dask.Partitions.of(documents)
        if learns:
            dask.fit(vectorizer, parts)
        dask.write_parquet(vectorizer, parts, folder, long=long)
    console.say(summaries.wrote(folder, documents.summary.kept, vectorizer))


def _write_with_model(
    vectorizer: "termbag.Vectorizer", documents: "termbag.Documents", path: str, long: bool
) -> float | None:
    """Write as the input is read, and give the share of its words that are unknown."""
    from termbag.vectorizing.bag import contents_of
    from termbag.vectorizing.streaming import write_streamed
    from termbag.vectorizing.unknown import WordTally, tally_words

    tally = WordTally()

    def stream(documents: "termbag.Documents") -> Iterator["termbag.Bag"]:
        nonlocal tally
        for bag in vectorizer.stream(documents):
            tally = tally.plus(tally_words(contents_of(bag)))
            yield bag

    write_streamed(stream, documents, path, long)
    return tally.unknown_share


@command
@click.option("--transpose", is_flag=True, help="Make terms the rows and documents the columns.")
@click.option("--long", is_flag=True, help="Give id, term, weight for each non-zero cell.")
@click.option("--model", metavar="FILE", help="Use a vectorizer saved by fit, and learn nothing.")
@options.by("Give a row for each group of this column, weighted as if it were one document.")
@options.inputs
@options.all_settings
@options.scheduler
@options.matrix_output
def matrix(
    transpose: bool,
    long: bool,
    model: str | None,
    by: By,
    inputs: InputOptions,
    settings: SettingArguments,
    scheduler: str | None,
    output: OutputOptions,
) -> None:
    """Make a document-term matrix.

    -o writes .csv, .tsv, .jsonl, .xlsx, .parquet, .npz, .mtx or .svmlight. Parquet and svmlight are
    written as the input is read, so they suit any size. With --scheduler, -o names a folder.

    \b
    Examples:
      termbag matrix notes.txt --weighting count
      termbag matrix reviews.csv --text review --ngrams 1-2 --min-df 2 -o reviews.npz
    """
    from termbag.tables.matrices import STREAMED_SUFFIXES, refuse_transposing

    path = output.path
    suffix = (path or "").lower().rpartition(".")[2]
    if by and scheduler:
        raise SettingError("--by adds up rows on this machine. Drop it, or drop --scheduler.")
    streams = bool(scheduler) or (suffix in STREAMED_SUFFIXES and not by)
    refuse_transposing(transpose, long, streams)
    learns = not model
    if model:
        vectorizer = load(model, termbag.Vectorizer.load, settings)
    else:
        vectorizer = termbag.Vectorizer(**settings)
    if scheduler:
        _write_on_cluster(vectorizer, inputs, path, scheduler=scheduler, learns=learns, long=long)
        return
    unknown_share = None
    with inputs.read_for(output) as documents:
        if path and streams and learns:
            vectorizer.fit(documents)
            vectorizer.write_matrix(documents, path, long=long)
        elif path and streams:
            unknown_share = _write_with_model(vectorizer, documents, path, long)
        else:
            count = vectorizer.fit_transform if learns else vectorizer.transform
            bag = count(documents, keep=by.wanted if by else None)
            if not learns:
                unknown_share = bag.unknown_share
            if by:
                bag = bag.sum_by(by)
            if path:
                bag.write(path, long=long, transpose=transpose)
    if path and by:
        console.say(summaries.wrote(path, len(bag), vectorizer, "group"))
    elif path:
        console.say(summaries.wrote(path, documents.summary.kept, vectorizer))
    else:
        output.print_matrix(bag, long=long, transpose=transpose)
    if unknown_share:
        console.say(summaries.unknown(unknown_share))


@command
@options.by("Count within each group of this column.")
@options.top(None, "Show only this many terms, or this many of each group.")
@options.plot("Also draw the commonest, or with --by their share of each group's words.")
@click.option("--cloud", is_flag=True, help="Make the plot a word cloud.")
@click.option(
    "--term",
    "chosen",
    metavar="TERM",
    multiple=True,
    help="With --by, plot this term and not the commonest. Repeat the flag for more.",
)
@options.inputs
@options.settings("analysis", "vocabulary")
@options.table_output
def terms(
    by: By,
    top: int | None,
    plot: str | None,
    cloud: bool,
    chosen: tuple[str, ...],
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Count each term and the documents that hold it.

    \b
    Examples:
      termbag terms articles/ --stop-words en --top 20
      termbag terms survey.csv --stop-words en --by date:month --top 5
      termbag terms survey.csv --by date:month --term late --plot late.png
    """
    if cloud and (by or plot is None):
        raise SettingError("--cloud draws the whole input. Give it --plot FILE, and no --by.")
    if chosen and not (by and plot):
        raise SettingError("--term chooses what is drawn for groups. Give --by and --plot too.")
    vectorizer = termbag.Vectorizer(**settings)
    with inputs.read_for(output, plot) as documents:
        if by:
            bag = vectorizer.fit_transform(documents, keep=by.wanted)
            table = bag.term_table(by, top)
        else:
            table = vectorizer.fit(documents).term_table()[:top]
    if plot is not None and by:
        bag.plot("shares", plot, by=by, terms=chosen or None, top=top)
    elif plot is not None:
        from termbag.tables.charts.cloud import word_cloud
        from termbag.tables.charts.corpus import commonest_terms
        from termbag.tables.charts.figures import saved

        draw = word_cloud if cloud else commonest_terms
        saved(draw(table, top), plot)
    output.show(table)


@command
@click.option(
    "--doc", required=True, metavar="ID", help="The document's id. Lines are numbered from 1."
)
@options.inputs
@options.all_settings
@options.table_output
def explain(
    doc: str, inputs: InputOptions, settings: SettingArguments, output: OutputOptions
) -> None:
    """Work out one document's weights, step by step.

    \b
    Example:
      termbag explain notes.txt --doc 2 --weighting textbook
    """
    vectorizer = termbag.Vectorizer(**settings)
    with inputs.read_for(output) as documents:
        table = vectorizer.fit_transform(documents).explain(doc)
    output.show(table)


@command
@options.keep
@options.inputs
@options.settings("analysis", "dictionary")
@options.table_output
def tokens(
    keep: Keep, inputs: InputOptions, settings: SettingArguments, output: OutputOptions
) -> None:
    """Show what the analyzer sees in each document.

    \b
    Example:
      echo "the running dogs" | termbag tokens - --stop-words en --stem en --ngrams 1-2
    """
    vectorizer = termbag.Vectorizer(**settings)
    with inputs.read_for(output) as documents:
        table = vectorizer.tokens(documents, keep=keep)
    output.show(table)
