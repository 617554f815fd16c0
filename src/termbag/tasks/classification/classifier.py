"""The Classifier: its settings, its predictions, and how it is saved."""

import dataclasses
import functools
import os
from collections.abc import Iterable
from typing import Any, NamedTuple, Self, Unpack

import numpy as np

from termbag import storage
from termbag.base.arrays import Floats
from termbag.base.checks import checked, number, one_of
from termbag.base.state import Stateful
from termbag.base.wording import listing, plural, sentences
from termbag.counting.rows import Rows
from termbag.documents.chunks import Label
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.joining import column_of
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.labels import class_codes
from termbag.documents.memory import TextInput
from termbag.documents.stored import from_json, to_json
from termbag.documents.values import as_value
from termbag.errors import NotFittedError, SettingError
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.batches import Batch
from termbag.tables.columns import Column, pick
from termbag.tables.table import Table, take_rows
from termbag.tasks.classification import learners
from termbag.tasks.classification.evaluation import Evaluation
from termbag.tasks.classification.learners import Layer, Network
from termbag.tasks.classification.training import Trained, knows_a_word, train
from termbag.tasks.defaults import task_settings
from termbag.tasks.ranking import positive_part, term_lists
from termbag.tasks.spellings import Spellings
from termbag.vectorizing.choosing import choose_and_count
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.pipeline import Pipeline

_DEFAULTS: dict[str, dict[str, Any]] = {
    "linear": {"weighting": "sublinear", "ngrams": (1, 2), "max_terms": 500_000},
    "neural": {"weighting": "sublinear", "max_terms": 20_000},
}
_CHARACTER_NGRAMS = (2, 5)
_DECIDING_WORDS = 5
# A linear model has a weight for each term and class. The default max_terms keeps within this many.
_MOST_WEIGHTS = 100_000_000


class _State(NamedTuple):
    pipeline: Pipeline  # as it was asked for; a trained model has the one that was used
    has_default_max_terms: bool
    trained: Trained | None = None

    def pipeline_for(self, classes: int) -> Pipeline:
        settings = self.pipeline.settings
        if not self.has_default_max_terms or settings.max_terms is None:
            return self.pipeline
        max_terms = min(settings.max_terms, _MOST_WEIGHTS // max(classes, 1))
        return self.pipeline._replace(settings=dataclasses.replace(settings, max_terms=max_terms))


class Classifier(Stateful[_State]):
    """Learns labels from examples.

    Args:
        classifier: "linear", a support vector machine on words and word pairs, or "neural", a
            network with one hidden layer.
        **settings: Those of a Vectorizer. Stop words and stems tend to hurt classification.

    Attributes:
        evaluation: After `fit`, the accuracy, per-class figures and confusion on held-out rows.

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
            defaults = defaults | {"ngrams": _CHARACTER_NGRAMS}
        pipeline = Pipeline.of(task_settings(settings, **defaults))
        super().__init__(_State(pipeline, has_default_max_terms="max_terms" not in settings))

    @property
    def settings(self) -> Settings:
        """After `fit`, the settings that were used."""
        state = self._state
        return (state.trained.model.pipeline if state.trained else state.pipeline).settings

    @property
    def evaluation(self) -> Evaluation | None:
        trained = self._state.trained
        return trained.evaluation if trained else None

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
        ids: Iterable[Any] | None = None,
        where: Where = None,
    ) -> Self:
        """Measure on held-out rows, then learn from all. `labels` is a column or a sequence.

        Rows with a blank label are left out, with a warning.
        """
        state = self._state
        count = functools.partial(choose_and_count, state.pipeline)
        (chosen, counted), metadata = read_and_count(texts, count, ids, labels, where=where)
        classes = len(set(metadata.labels() or ()) - {None})
        pipeline = state._replace(pipeline=chosen).pipeline_for(classes)
        trained = train(self.classifier, pipeline, counted, metadata)
        self._change(lambda latest: latest._replace(trained=trained))
        return self

    def predict(
        self,
        texts: TextInput,
        *,
        label: Any = None,
        explain: bool = False,
        ids: Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Table:
        """`id, label, score`: each text's likeliest label, and its estimated probability.

        A text with no known word gets neither. With `label`, every text is scored for that label,
        and the likeliest come first. With `explain`, `words` are those that spoke most for the
        label. `keep` adds columns of the input, and `where` leaves out other rows.
        """
        model, network, classes, sharpness, _ = self._required()
        label = as_value(label)
        wanted = None if label is None else class_codes(classes, [label]).get(label)
        if label is not None and wanted is None:
            raise SettingError(
                f"label={label!r} is not one of the classes. Use one of {listing(classes)}."
            )
        kept = wanted_by(keep)
        spellings = Spellings(model.pipeline) if explain else None

        def count(batches: Iterable[Batch]) -> Rows:
            return model.count(batches if spellings is None else spellings.noting(batches))

        counts, metadata = read_and_count(texts, count, ids, None, kept, where)
        matrix = model.weighting.matrix(counts)
        known = knows_a_word(model, counts)
        chosen = np.empty(len(known), np.int64)
        rivals = np.empty(len(known), np.int64)
        scores = np.empty(len(known))
        for rows, margins in network.margins_in_blocks(matrix):
            shares = learners.probabilities(margins, sharpness)
            chosen[rows] = shares.argmax(1) if wanted is None else wanted
            cells = np.arange(len(shares)), chosen[rows]
            scores[rows] = shares[cells]
            if explain:
                shares[cells] = -1
                rivals[rows] = shares.argmax(1)
        scores[~known] = np.nan
        labels = pick(column_of(classes), np.where(known, chosen, -1))
        columns: dict[str, Column] = {"id": metadata.ids(), "label": labels, "score": scores}
        if spellings is not None:
            evidence = positive_part(network.evidence(matrix, chosen, rivals))
            columns["words"] = term_lists(
                evidence,
                spellings.of(model.vocabulary),
                _DECIDING_WORDS,
                model.pipeline.settings.threads,
            )
        unknown = int(np.count_nonzero(~known))
        note = f"No label for {plural(unknown, 'text')} with no known word." if unknown else ""
        columns = beside(columns, kept_columns(metadata, kept))
        table = Table(columns, sentences(note, metadata.about_repeated_ids()))
        return table if label is None else take_rows(table, np.argsort(-scores, kind="stable"))

    def probabilities(self, texts: TextInput, *, where: Where = None) -> Floats:
        """A row for each text and a column for each of `classes`. NaN if no word is known."""
        model, network, classes, sharpness, _ = self._required()
        counts, _ = read_and_count(texts, model.count, where=where)
        matrix = model.weighting.matrix(counts)
        known = knows_a_word(model, counts)
        shares = np.empty((len(known), len(classes)))
        for rows, margins in network.margins_in_blocks(matrix):
            shares[rows] = learners.probabilities(margins, sharpness)
        shares[~known] = np.nan
        return shares

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the classifier, whole or not at all. `termbag.load` reads it."""
        model, network, classes, sharpness, _ = self._required()
        facts, arrays = model.stored()
        facts |= {"classifier": self.classifier, "sharpness": sharpness}
        facts["classes"] = to_json(classes, "label")
        for name, layer in {"output": network.output, "hidden": network.hidden}.items():
            if layer is not None:
                arrays |= {f"{name}.weights": layer.weights, f"{name}.biases": layer.biases}
        storage.save(path, "classifier", facts, arrays)

    @staticmethod
    def load(path: str | os.PathLike[str], *, threads: int | None = None) -> "Classifier":
        """Open a saved classifier. Nothing in the file is run."""
        return load_file(path, "classifier", threads, restore_classifier)

    def _required(self) -> Trained:
        trained = self._state.trained
        if trained is None:
            raise NotFittedError("This Classifier has not been fitted. Call fit first.")
        return trained


def restore_classifier(saved: storage.Saved, model: Model) -> Classifier:
    """The classifier of a saved file, around its model."""
    loaded = Classifier(saved.facts["classifier"])
    classes = from_json(saved.facts["classes"])
    saved.require(len(set(classes) - {None}) == len(classes) > 1, "classes")
    if loaded.classifier == "neural":
        hidden = _saved_layer(saved, "hidden", model.vocabulary.width, None)
        network = Network(_saved_layer(saved, "output", len(hidden.biases), len(classes)), hidden)
    else:
        network = Network(_saved_layer(saved, "output", model.vocabulary.width, len(classes)))
    sharpness = checked("sharpness", saved.facts["sharpness"], number())
    trained = Trained(model, network, classes, sharpness)
    has_default_max_terms = model.pipeline.settings.max_terms == loaded.settings.max_terms
    loaded._swap(_State(model.pipeline, has_default_max_terms, trained))
    return loaded


def _saved_layer(saved: storage.Saved, name: str, inputs: int, outputs: int | None) -> Layer:
    biases = saved.array(f"{name}.biases", np.float32, outputs)
    weights = saved.array(f"{name}.weights", np.float32, inputs * len(biases))
    return Layer(weights.reshape(inputs, len(biases)), biases)
