"""The commands for classification: train and predict."""

import click

import termbag
from termbag.cli import console, options, summaries
from termbag.cli.command import command
from termbag.cli.inputs import InputOptions, load
from termbag.cli.options import Keep
from termbag.cli.outputs import OutputOptions, SaveOptions
from termbag.settings import SettingArguments


@command
@options.saves_model
@click.option(
    "--classifier",
    type=click.Choice(["linear", "neural"]),
    default="linear",
    show_default=True,
    help="The kind of model.",
)
@options.inputs
@options.task_settings()
@options.printed_output
def train(
    saved: SaveOptions,
    classifier: str,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Learn labels from examples, and save the classifier.

    It is first measured on a fifth of the rows, held out, and then trained on all of them.

    \b
    Example:
      termbag train reviews.csv --label sentiment -o sentiment.termbag
    """
    model = termbag.Classifier(classifier, **settings)
    with inputs.read_for(saved) as documents:
        model.fit(documents).save(saved.path)
    console.say(f"{summaries.used(model.settings)} Wrote {saved.path}.")
    assert model.evaluation is not None
    if output.prints_table:
        print(model.evaluation)
    else:
        output.show(model.evaluation.to_table())


@command
@click.argument("model", metavar="MODEL")
@click.option(
    "--label", "wanted", metavar="LABEL", help="Score this label for every text, likeliest first."
)
@click.option("--explain", is_flag=True, help="Add the words that spoke most for the label.")
@options.keep
@options.unlabelled_inputs
@options.settings()
@options.table_output
def predict(
    model: str,
    wanted: str | None,
    explain: bool,
    keep: Keep,
    inputs: InputOptions,
    settings: SettingArguments,
    output: OutputOptions,
) -> None:
    """Label texts with a saved classifier. A text with no known word gets no label.

    \b
    Examples:
      termbag predict sentiment.termbag new.csv --explain
      termbag predict sentiment.termbag new.csv --label negative
    """
    classifier = load(model, termbag.Classifier.load, settings)
    with inputs.read_for(output) as documents:
        table = classifier.predict(documents, label=wanted, explain=explain, keep=keep)
    output.show(table)
