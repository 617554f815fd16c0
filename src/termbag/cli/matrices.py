"""The commands that show a corpus as it is counted: matrix, terms and tokens."""

from typing import TYPE_CHECKING, Any

import click

import termbag
from termbag.cli import console, options, session
from termbag.errors import SettingError

if TYPE_CHECKING:
    from termbag.bag import Bag


def _print_matrix(bag: "Bag", long: bool, transpose: bool, flags: dict[str, Any]) -> None:
    from termbag.tables import display
    from termbag.tables.matrices import matrix_lines

    grid = bag.grid().transposed() if transpose else bag.grid()
    if not session.prints_table(flags):
        session.print_lines(matrix_lines(grid, flags["layout"] or "csv", long))
    elif long:
        session.show(grid.long(), flags)
    else:
        preview = grid.preview(session.screen_rows(flags), display.terminal_width(), bag.describe())
        print(display.as_text(preview))


@options.command
@click.option("--transpose", is_flag=True, help="Make terms the rows and documents the columns.")
@click.option("--long", is_flag=True, help="Give id, term, weight for each non-zero cell.")
@options.inputs
@options.all_settings
@options.results
def matrix(transpose: bool, long: bool, **flags: Any) -> None:
    """Make a document-term matrix.

    -o writes .csv, .tsv, .jsonl, .xlsx, .parquet, .npz, .mtx or .svmlight.

    \b
    Examples:
      termbag matrix notes.txt --weighting count
      termbag matrix reviews.csv --text review --ngrams 1-2 --min-df 2 -o reviews.npz
    """
    from termbag.tables.matrices import MATRIX_SUFFIXES

    if long and transpose:
        raise SettingError("The long layout cannot be transposed. Drop --long or --transpose.")
    vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    with session.reading(flags, MATRIX_SUFFIXES) as documents:
        bag = vectorizer.fit_transform(documents)
        if flags["output"] is not None:
            bag.write(flags["output"], long=long, transpose=transpose)
    if flags["output"] is None:
        _print_matrix(bag, long, transpose, flags)
    else:
        console.say(f"Wrote {flags['output']}: {bag.describe()}")


@options.command
@options.top(None, "Show only this many terms.")
@options.inputs
@options.settings("analysis", "vocabulary")
@options.results
def terms(top: int | None, **flags: Any) -> None:
    """Count each term and the documents that hold it.

    \b
    Example:
      termbag terms articles/ --stop-words en --top 20
    """
    vectorizer = termbag.Vectorizer(**options.given_settings(flags))
    with session.reading(flags) as documents:
        table = vectorizer.fit(documents).term_table()
    session.show(table[:top], flags)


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
