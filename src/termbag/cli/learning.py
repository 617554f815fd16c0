"""The commands for classification: train, evaluate and predict."""

from typing import TYPE_CHECKING

import click

import termbag
from termbag.cli import console, options, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions, load
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions, SaveOptions
from termbag.settings import SettingArguments

if TYPE_CHECKING:
    from termbag.tasks.classification.evaluation import Evaluation

_separator = click.option(
    "--separator", metavar="TEXT", help="A cell holds several labels, with this between them."
)
_min_score = click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="Give no label whose probability is below this.",
)


def _show_figures(evaluation: "Evaluation", output: OutputOptions) -> None:
    if output.prints_table:
        print(evaluation)
    else:
        output.show(evaluation.to_table())


@command
@options.saves_model
@click.option(
    "--classifier",
    type=click.Choice(["linear", "neural"]),
    default="linear",
    show_default=True,
    help="The kind of model.",
)
@_separator
@options.inputs
@options.task_settings()
@options.printed_output
def train(
    saved: SaveOptions,
    classifier: str,
    separator: str | None,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Learn labels from examples, and save the classifier.

    It is first measured on a fifth of the rows, held out, and then trained on all of them.

    \b
    Examples:
      termbag train reviews.csv --label sentiment -o sentiment.termbag
      termbag train tickets.csv --label tags --separator ';' -o tags.termbag
    """
    from termbag.tasks.classification.classifier import uses_characters

    model = termbag.Classifier(classifier, **settings)
    with inputs.read_for(saved) as documents:
        model.fit(documents, separator=separator).save(saved.path)
    characters = " Added character n-grams." if uses_characters(model) else ""
    console.say(f"{summaries.used(model.settings)}{characters} Wrote {saved.path}.")
    evaluation = model.evaluation
    assert evaluation is not None
    _show_figures(evaluation, output)


@command
@click.argument("model", metavar="MODEL")
@_min_score
@_separator
@options.inputs
@options.settings()
@options.table_output
def evaluate(
    model: str,
    min_score: float | None,
    separator: str | None,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Measure a saved classifier on labelled texts that it has not seen.

    \b
    Example:
      termbag evaluate sentiment.termbag test.csv --label sentiment
    """
    classifier = load(model, termbag.Classifier.load, settings)
    with inputs.read_for(output) as documents:
        evaluation = classifier.evaluate(documents, min_score=min_score, separator=separator)
    _show_figures(evaluation, output)


@command
@click.argument("model", metavar="MODEL")
@click.option(
    "--label", "wanted", metavar="LABEL", help="Score this label for every text, likeliest first."
)
@_min_score
@click.option("--explain", is_flag=True, help="Add the words that spoke most for the label.")
@options.keep
@options.unlabelled_inputs
@options.settings()
@options.table_output
def predict(
    model: str,
    wanted: str | None,
    min_score: float | None,
    explain: bool,
    keep: Keep,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Label texts with a saved classifier, or assign them to saved topics.

    A text with no known word gets no label.

    \b
    Examples:
      termbag predict sentiment.termbag new.csv --explain
      termbag predict sentiment.termbag new.csv --label negative
      termbag predict topics.termbag new.csv
    """
    from termbag import storage

    if storage.holds(model, "topics"):
        from termbag.tasks.topics.model import load_topics

        if wanted is not None or min_score is not None or explain:
            raise termbag.SettingError(
                f"{model} holds topics, and --label, --min-score and --explain are for a "
                "classifier. Drop them."
            )
        topics = load(model, load_topics, settings)
        with inputs.read_for(output) as documents:
            assigned = topics.assign(documents, keep=keep)
        output.show(assigned)
        return
    classifier = load(model, termbag.Classifier.load, settings)
    with inputs.read_for(output) as documents:
        table = classifier.predict(
            documents, label=wanted, min_score=min_score, explain=explain, keep=keep
        )
    output.show(table)
