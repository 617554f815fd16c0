"""The commands for classification: train and predict."""

from typing import Any

import click

import termbag
from termbag.cli import console, options, session


@options.command
@options.saves
@click.option(
    "--classifier",
    type=click.Choice(["linear", "neural"]),
    default="linear",
    show_default=True,
    help="The kind of model.",
)
@options.inputs
@options.language("none")
@options.all_settings
@options.layout
def train(classifier: str, **flags: Any) -> None:
    """Learn labels from examples, and save the classifier.

    It is first measured on a fifth of the rows, held out, and then trained on all of them.

    \b
    Example:
      termbag train reviews.csv --label sentiment -o sentiment.termbag
    """
    from termbag.tasks.defaults import describe

    model, printing = (
        termbag.Classifier(classifier, **options.task_arguments(flags)),
        {**flags, "output": None},
    )
    del flags["layout"]
    flags["saves_model"] = True
    with session.reading(flags) as documents:
        model.fit(documents).save(flags["output"])
    console.say(f"{describe(model.settings)} Wrote {flags['output']}.")
    assert model.evaluation is not None
    if session.prints_table(printing):
        print(model.evaluation)
    else:
        session.show(model.evaluation.to_table(), printing)


@options.command
@click.argument("model", metavar="MODEL")
@click.option(
    "--label", "wanted", metavar="LABEL", help="Score this label for every text, likeliest first."
)
@click.option("--explain", is_flag=True, help="Add the words that spoke most for the label.")
@options.unlabelled_inputs
@options.settings()
@options.results
def predict(wanted: str | None, explain: bool, **flags: Any) -> None:
    """Label texts with a saved classifier. A text with no known word gets no label.

    \b
    Examples:
      termbag predict sentiment.termbag new.csv --explain
      termbag predict sentiment.termbag new.csv --label negative
    """
    classifier = session.load(flags["model"], "classifier", flags)
    with session.reading(flags) as documents:
        table = classifier.predict(documents, label=wanted, explain=explain)
    session.show(table, flags)
