"""The commands that show a corpus as it is counted: matrix, terms, explain and tokens."""

from typing import TYPE_CHECKING, Any

import click

import termbag
from termbag.cli import options, session
from termbag.errors import SettingError

if TYPE_CHECKING:
    from termbag.vectorizing.bag import Bag

_MOST_BARS = 100


def _print_matrix(bag: "Bag", long: bool, transpose: bool, flags: dict[str, Any]) -> None:
    from termbag.tables import display
    from termbag.tables.matrices import matrix_lines

    grid = bag.labelled_matrix().transposed() if transpose else bag.labelled_matrix()
    if not session.prints_table(flags):
        session.print_lines(matrix_lines(grid, flags["layout"] or "csv", long))
    elif long:
        session.show(grid.long(), flags)
    else:
        width = session.screen_width()
        print(
            display.as_text(grid.preview(session.screen_rows(flags), width, bag.describe()), width)
        )


def _write_on_cluster(vectorizer: "termbag.Vectorizer", long: bool, flags: dict[str, Any]) -> None:
    from termbag import dask

    if (folder := flags["output"]) is None:
        raise SettingError(
            "With --scheduler the matrix is a folder of Parquet parts. Name it with -o."
        )
    with dask.connect(flags["scheduler"]), session.reading({**flags, "output": None}) as documents:
        parts = dask.Partitions.of(documents)
        if not flags["model"]:
            dask.fit(vectorizer, parts)
        dask.write_parquet(vectorizer, parts, folder, long=long)
    session.say_wrote(folder, documents.summary.documents, vectorizer)


@options.command
@click.option("--transpose", is_flag=True, help="Make terms the rows and documents the columns.")
@click.option("--long", is_flag=True, help="Give id, term, weight for each non-zero cell.")
@click.option("--model", metavar="FILE", help="Use a vectorizer saved by fit, and learn nothing.")
@options.inputs
@options.all_settings
@options.scheduler
@options.results
def matrix(transpose: bool, long: bool, **flags: Any) -> None:
    """Make a document-term matrix.

    -o writes .csv, .tsv, .jsonl, .xlsx, .parquet, .npz, .mtx or .svmlight. Parquet and svmlight are
    written as the input is read, so they suit any size. With --scheduler, -o names a folder.

    \b
    Examples:
      termbag matrix notes.txt --weighting count
      termbag matrix reviews.csv --text review --ngrams 1-2 --min-df 2 -o reviews.npz
    """
    from termbag.tables.matrices import MATRIX_SUFFIXES, STREAMED_SUFFIXES, refuse_transposing

    output, model = flags["output"], flags["model"]
    streams = flags["scheduler"] or (output or "").lower().rpartition(".")[2] in STREAMED_SUFFIXES
    refuse_transposing(transpose, long, bool(streams))
    if model:
        vectorizer = session.load(model, "vectorizer", flags)
    else:
        vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    if flags["scheduler"]:
        _write_on_cluster(vectorizer, long, flags)
        return
    with session.reading(flags, MATRIX_SUFFIXES) as documents:
        if streams:
            if not model:
                vectorizer.fit(documents)
            vectorizer.write_matrix(documents, output, long=long)
        else:
            bag = vectorizer.transform(documents) if model else vectorizer.fit_transform(documents)
            if output:
                bag.write(output, long=long, transpose=transpose)
    if output:
        session.say_wrote(output, documents.summary.documents, vectorizer)
    else:
        _print_matrix(bag, long, transpose, flags)


@options.command
@options.top(None, "Show only this many terms.")
@click.option("--plot", metavar="FILE", help="Also draw the commonest, as .png, .svg or .pdf.")
@options.inputs
@options.settings("analysis", "vocabulary")
@options.results
def terms(top: int | None, plot: str | None, **flags: Any) -> None:
    """Count each term and the documents that hold it.

    \b
    Example:
      termbag terms articles/ --stop-words en --top 20
    """
    vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    with session.reading(flags) as documents:
        table = vectorizer.fit(documents).term_table()
    if plot is not None:
        from termbag.tables import charts

        charts.save(charts.commonest_terms(table, min(top or 20, _MOST_BARS)), plot)
    session.show(table[:top], flags)


@options.command
@click.option(
    "--doc", required=True, metavar="ID", help="The document's id. Lines are numbered from 1."
)
@options.inputs
@options.all_settings
@options.results
def explain(doc: str, **flags: Any) -> None:
    """Work out one document's weights, step by step.

    \b
    Example:
      termbag explain notes.txt --doc 2 --weighting textbook
    """
    vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    with session.reading(flags) as documents:
        table = vectorizer.fit_transform(documents).explain(doc)
    session.show(table, flags)


@options.command
@options.inputs
@options.settings("analysis")
@options.results
def tokens(**flags: Any) -> None:
    """Show what the analyzer sees in each document.

    \b
    Example:
      echo "the running dogs" | termbag tokens - --stop-words en --stem en --ngrams 1-2
    """
    vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    with session.reading(flags) as documents:
        table = vectorizer.tokens(documents)
    session.show(table, flags)
