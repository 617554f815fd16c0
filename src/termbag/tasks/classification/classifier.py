"""The Classifier: its settings, and what it can be asked."""

import functools
import os
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, Self, Unpack

import numpy as np

from termbag import storage
from termbag.base.arrays import Floats, Int64s
from termbag.base.checks import checked, number, one_of, optional
from termbag.base.limits import MOST_CLASSES
from termbag.base.state import Stateful
from termbag.base.wording import listing, sentences
from termbag.counting.passes import Counted
from termbag.documents.chunks import Label
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.given import require_one_each
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.labels import class_codes
from termbag.documents.memory import TextInput
from termbag.documents.values import as_value
from termbag.errors import DataError, NotFittedError, SettingError, TermbagWarning
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.batches import Batch
from termbag.tables.table import Table, take_rows
from termbag.tasks.classification import features, predicting, saving, training
from termbag.tasks.classification.evaluation import Evaluation, Tally, evaluation_of
from termbag.tasks.classification.targets import (
    Targets,
    known_targets,
    labelled_rows,
    training_targets,
)
from termbag.tasks.classification.training import Trained
from termbag.tasks.defaults import task_settings
from termbag.vectorizing.choosing import choose_and_count
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.pipeline import Pipeline

_DEFAULTS: dict[str, dict[str, Any]] = {
    "linear": {"weighting": "sublinear", "ngrams": (1, 2), "max_terms": 500_000},
    "neural": {"weighting": "sublinear", "max_terms": 20_000},
}


class _Examples(NamedTuple):
    """Texts whose words have been counted."""

    pipeline: Pipeline  # that counted them
    counted: Counted
    texts: list[Batch] | None  # if their characters are to be counted too
    has_default_max_terms: bool

    def train(self, kind: str, labelled: Int64s, targets: Targets, calibrate: bool) -> Trained:
        pipeline = self._pipeline_for(len(targets.classes))
        return training.train(
            kind, pipeline, self.counted, self.texts, labelled, targets, calibrate
        )

    def _pipeline_for(self, classes: int) -> Pipeline:
        max_terms = self.pipeline.settings.max_terms
        if not self.has_default_max_terms or max_terms is None:
            return self.pipeline
        room = training.MOST_WEIGHTS // classes
        return features.with_max_terms(self.pipeline, min(max_terms, room))


class _State(NamedTuple):
    pipeline: Pipeline  # as it was asked for; a trained model has the one that was used
    has_default_max_terms: bool
    wants_characters: bool
    trained: Trained | None = None

    def examples(self, batches: Iterable[Batch]) -> _Examples:
        held = features.HeldTexts(self.wants_characters)
        chosen, counted = choose_and_count(self.pipeline, held.noting(batches))
        return _Examples(chosen, counted, held.batches, self.has_default_max_terms)


def _checked_separator(separator: object) -> str | None:
    if separator is None or (isinstance(separator, str) and separator):
        return separator
    raise SettingError(
        f"separator={separator!r:.40} is not valid. Give the text between two labels, such as ','."
    )


def _checked_min_score(min_score: float | None) -> float | None:
    score: float | None = checked("min_score", min_score, optional(number(0, 1)))
    return score


class Classifier(Stateful[_State]):
    """Learns labels from examples.

    Args:
        classifier: "linear", a support vector machine on words, word pairs and character n-grams,
            or "neural", a network with one hidden layer.
        **settings: Those of a Vectorizer. One that picks the terms, such as `ngrams` or
            `stop_words`, leaves the character n-grams out.

    Attributes:
        evaluation: After `fit`, the figures on held-out rows.

    >>> texts, labels = ["fine film", "fine cast", "dull film", "dull cast"], "++--"
    >>> Classifier().fit(texts, list(labels)).predict(["a dull plot", "zzz"])["label"]
    ['-', None]
    """

    @shows_settings
    def __init__(
        self,
        classifier: str = "linear",
        **settings: Unpack[SettingArguments],
    ) -> None:
        self.classifier = checked("classifier", classifier, one_of(*_DEFAULTS))
        defaults = _DEFAULTS[classifier]
        if settings.get("unit", "word") != "word":
            defaults = defaults | {"ngrams": features.CHARACTER_NGRAMS}
        pipeline = Pipeline.of(task_settings(settings, **defaults))
        wants_characters = classifier == "linear" and features.allows_characters(settings)
        super().__init__(_State(pipeline, "max_terms" not in settings, wants_characters))

    @property
    def settings(self) -> Settings:
        """After `fit`, the settings that were used."""
        state = self._state
        return (state.trained.models[0].pipeline if state.trained else state.pipeline).settings

    @property
    def evaluation(self) -> Evaluation | None:
        trained = self._state.trained
        if trained is None or trained.tally is None:
            return None
        is_multilabel = trained.scorer.is_multilabel
        return evaluation_of(trained.tally, trained.classes, is_multilabel, "held-out row")

    @property
    def classes(self) -> list[Label]:
        """The labels that were learned, sorted."""
        return list(self._required().classes)

    def __repr__(self) -> str:
        trained = self._state.trained
        state = f"classes {listing(trained.classes)}" if trained else "not fitted"
        return f"<termbag.Classifier, {self.classifier}, {state}>"

    def fit(
        self,
        texts: TextInput,
        labels: str | Iterable[Any] | None = None,
        *,
        separator: str | None = None,
        ids: Iterable[Any] | None = None,
        where: Where = None,
    ) -> Self:
        """Measure on held-out rows, and learn from all. `labels` is a column or a sequence.

        A text may have several labels: a list, a set, or one string with a `separator` between
        them. Rows with a blank label are left out, with a warning.
        """
        separator = _checked_separator(separator)
        examples, metadata = read_and_count(texts, self._state.examples, ids, labels, where=where)
        rows, given = labelled_rows(metadata)
        targets = training_targets(given, separator)
        training.check_classes(targets)
        trained = examples.train(self.classifier, rows, targets, calibrate=True)
        trained = trained._replace(separator=separator)
        self._change(lambda latest: latest._replace(trained=trained))
        return self

    def predict(
        self,
        texts: TextInput,
        *,
        label: Any = None,
        min_score: float | None = None,
        explain: bool = False,
        ids: Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Table:
        """`id, label, score`: each text's label, and the probability that it is right.

        It is the likeliest label, except that a rare one wins a close call. A text with no known
        word gets none, nor does one whose score is below `min_score`. A classifier that learned
        lists gives `id, labels, scores`: all that score `min_score`, by default 0.5.

        With `label`, every text is scored for that label, and the likeliest come first. With
        `explain`, `words` are those that spoke most for the label. `keep` adds columns of the
        input, and `where` leaves out other rows.
        """
        trained = self._required()
        label = as_value(label)
        wanted = None if label is None else class_codes(trained.classes, [label]).get(label)
        if label is not None and wanted is None:
            raise SettingError(
                f"label={label!r} is not one of the classes. Use one of {listing(trained.classes)}."
            )
        options = predicting.PredictOptions(wanted, _checked_min_score(min_score), explain)
        answer = functools.partial(predicting.predictions, trained, options)
        kept = wanted_by(keep)
        (answers, note), metadata = read_and_count(texts, answer, ids, None, kept, where)
        columns = beside({"id": metadata.ids(), **answers}, kept_columns(metadata, kept))
        table = Table(columns, sentences(note, metadata.about_repeated_ids()))
        if label is None:
            return table
        return take_rows(table, np.argsort(-np.asarray(answers["score"]), kind="stable"))

    def probabilities(self, texts: TextInput, *, where: Where = None) -> Floats:
        """A row for each text and a column for each of `classes`. NaN if no word is known."""
        answer = functools.partial(predicting.probabilities, self._required())
        shares, _ = read_and_count(texts, answer, where=where)
        return shares

    def evaluate(
        self,
        texts: TextInput,
        labels: str | Iterable[Any] | None = None,
        *,
        min_score: float | None = None,
        separator: str | None = None,
        ids: Iterable[Any] | None = None,
        where: Where = None,
    ) -> Evaluation:
        """The figures of `evaluation`, for what `predict` makes of your own labelled texts.

        A label that was never learned counts as missed, and rows with a blank label are left out,
        each with a warning. `separator` is by default the one that `fit` was given.
        """
        trained = self._required()
        is_multilabel = trained.scorer.is_multilabel
        if _checked_separator(separator) and not is_multilabel:
            raise SettingError(
                f"This classifier gives a text one label, so separator={separator!r} cannot apply. "
                "Drop it, or train with it."
            )
        answer = functools.partial(predicting.given_labels, trained, _checked_min_score(min_score))
        given, metadata = read_and_count(texts, answer, ids, labels, where=where)
        rows, true = labelled_rows(metadata)
        truth = known_targets(true, separator or trained.separator, trained.classes, is_multilabel)
        _check_unlearned(truth.classes[len(trained.classes) :])
        given.resize(metadata.count, len(truth.classes))
        return evaluation_of(Tally.of(truth, given[rows]), truth.classes, is_multilabel, "row")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the classifier, whole or not at all. `termbag.load` reads it."""
        storage.save(path, "classifier", *saving.stored(self.classifier, self._required()))

    @staticmethod
    def load(path: str | os.PathLike[str], *, threads: int | None = None) -> "Classifier":
        """Open a saved classifier. Nothing in the file is run."""
        return load_file(path, "classifier", threads, restore_classifier)

    def _required(self) -> Trained:
        trained = self._state.trained
        if trained is None:
            raise NotFittedError("This Classifier has not been fitted. Call fit first.")
        return trained


def _check_unlearned(labels: list[Label]) -> None:
    if len(labels) > MOST_CLASSES:
        raise DataError(
            f"The classifier never learned {len(labels):,} of these labels, such as "
            f"{labels[0]!r:.60}. Check that label=NAME is the right column."
        )
    if labels:
        warnings.warn(
            f"The classifier never learned {listing(labels)}, so it misses every text with such a "
            "label.",
            TermbagWarning,
            stacklevel=3,
        )


def fit_targets(
    classifier: Classifier, texts: TextInput, targets: Targets, calibrate: bool
) -> None:
    """`fit`, for classes that the caller has put in order and numbered."""
    training.check_classes(targets)
    examples, metadata = read_and_count(texts, classifier._state.examples)
    rows = np.arange(targets.members.shape[0])
    require_one_each(metadata.count, rows, "labels")
    trained = examples.train(classifier.classifier, rows, targets, calibrate)
    classifier._change(lambda latest: latest._replace(trained=trained))


def logits_of(classifier: Classifier, texts: TextInput, if_unknown: Floats) -> Floats:
    """Each text's logit for each class. A text of which nothing is known gets `if_unknown`."""
    answer = functools.partial(predicting.logits, classifier._required(), if_unknown)
    logits, _ = read_and_count(texts, answer)
    return logits


def uses_characters(classifier: Classifier) -> bool:
    """Whether a fitted classifier has a block of character n-grams."""
    return len(classifier._required().models) > 1


def restore_classifier(saved: storage.Saved, model: Model) -> Classifier:
    """The classifier of a saved file, around its model."""
    loaded = Classifier(saved.facts["classifier"])
    trained = saving.restored(saved, model)
    has_default_max_terms = model.pipeline.settings.max_terms == loaded.settings.max_terms
    loaded._swap(_State(model.pipeline, has_default_max_terms, len(trained.models) > 1, trained))
    return loaded
