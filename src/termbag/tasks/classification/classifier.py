"""Classification."""

import dataclasses
import os
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, Self, Unpack

import numpy as np

from termbag import storage
from termbag.base.arrays import Floats, Int64s
from termbag.base.checks import checked, number, one_of
from termbag.base.limits import MOST_CLASSES
from termbag.base.state import Stateful
from termbag.base.wording import listing, plural
from termbag.counting.passes import Counted
from termbag.counting.rows import Rows
from termbag.documents.labels import encode_labels
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Metadata
from termbag.documents.values import as_name
from termbag.errors import DataError, NotFittedError, SettingError, TermbagWarning
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical, Column
from termbag.tables.table import Table, take_rows
from termbag.tasks.classification import learners
from termbag.tasks.classification.evaluation import Evaluation, held_out
from termbag.tasks.classification.learners import Layer, Network
from termbag.tasks.defaults import task_settings
from termbag.tasks.ranking import positive_part, term_lists
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline

_DEFAULTS: dict[str, dict[str, Any]] = {
    "linear": {"weighting": "sublinear", "ngrams": (1, 2), "max_terms": 500_000},
    "neural": {"weighting": "sublinear", "max_terms": 20_000},
}
_CHARACTER_NGRAMS = (2, 5)
_DECIDING_WORDS = 5
# A linear model has a weight for each term and class. The default max_terms keeps within this many.
_MOST_WEIGHTS = 100_000_000


class _Trained(NamedTuple):
    model: Model
    network: Network
    classes: list[str]
    sharpness: float
    evaluation: Evaluation | None = None  # a saved file holds none


class _State(NamedTuple):
    pipeline: Pipeline  # as it was asked for; a trained model has the one that was used
    has_default_max_terms: bool
    trained: _Trained | None = None

    def pipeline_for(self, classes: int) -> Pipeline:
        settings = self.pipeline.settings
        if not self.has_default_max_terms or settings.max_terms is None:
            return self.pipeline
        max_terms = min(settings.max_terms, _MOST_WEIGHTS // max(classes, 1))
        return self.pipeline._replace(settings=dataclasses.replace(settings, max_terms=max_terms))


def _check_classes(classes: list[str], codes: Int64s) -> None:
    if len(classes) < 2:
        raise DataError(f"Every text has the label {classes[0]!r}. Give at least two classes.")
    if len(classes) > MOST_CLASSES:
        raise DataError(
            f"There are {len(classes):,} different labels, and the limit is {MOST_CLASSES:,}. "
            "Check that label=NAME is the right column."
        )
    if lone := [classes[code] for code in np.flatnonzero(np.bincount(codes) == 1)]:
        warnings.warn(
            f"There is only one row labelled {listing(lone)}: too few to learn well or to test. "
            "Add more.",
            TermbagWarning,
            stacklevel=3,
        )


def _knows_a_word(model: Model, rows: Rows) -> Any:
    return rows.matrix(model.corpus.document_frequencies[rows.indices]).sum(1).A1 > 0


def _weighted(
    model: Model, metadata: Metadata, texts: TextInput, ids: Iterable[Any] | None
) -> tuple[Any, Any]:
    """The texts' matrix, and whether each has a known word."""
    rows = model.count(metadata.note(as_documents(texts, ids).chunks()))
    return model.weighting.matrix(rows), _knows_a_word(model, rows)


class Classifier(Stateful[_State]):
    """Learns labels from examples.

    Args:
        classifier: "linear", a support vector machine on words and word pairs, or "neural", a
            network with one hidden layer.
        language: Sets both `stop_words` and `stem`. Both tend to hurt classification.
        **settings: Those of a Vectorizer.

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
        *,
        language: str | None = None,
        **settings: Unpack[SettingArguments],
    ) -> None:
        self.classifier = checked("classifier", classifier, one_of(*_DEFAULTS))
        defaults = _DEFAULTS[classifier]
        if settings.get("unit", "word") != "word":
            defaults = defaults | {"ngrams": _CHARACTER_NGRAMS}
        pipeline = Pipeline.of(task_settings(settings, language, **defaults))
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
    def classes(self) -> list[str]:
        return list(self._required().classes)

    def __repr__(self) -> str:
        trained = self._state.trained
        state = f"classes {listing(trained.classes)}" if trained else "not fitted"
        return f"<termbag.Classifier, {self.classifier}, {state}>"

    def fit(self, texts: TextInput, labels: str | Iterable[Any] | None = None) -> Self:
        """Measure on held-out rows, then learn from all. `labels` is a column or a sequence."""
        state = self._state
        metadata = Metadata()
        batches = metadata.note(as_documents(texts, labels=labels).chunks())
        counted = Counted(batches, state.pipeline.analyzer, state.pipeline.settings.threads)
        pipeline = state.pipeline_for(len(set(metadata.labels() or ())))
        model, columns = Model.fit(pipeline, counted.shard)
        classes, codes = encode_labels(metadata.labels(), metadata)
        _check_classes(classes, codes)
        terms = counted.shard.terms
        rows = counted.rows(None, len(terms))
        evaluation, sharpness = self._try_out(pipeline, terms, rows, codes, classes)
        network = self._train(model, model.narrowed(rows, columns), codes, len(classes))
        trained = _Trained(model, network, classes, sharpness, evaluation)
        self._change(lambda latest: latest._replace(trained=trained))
        return self

    def _train(self, model: Model, rows: Rows, codes: Int64s, classes: int) -> Network:
        return learners.train(self.classifier, model.weighting.matrix(rows), codes, classes)

    def _try_out(
        self, pipeline: Pipeline, terms: Strings, rows: Rows, codes: Int64s, classes: list[str]
    ) -> tuple[Evaluation, float]:
        """Nothing of the held-out rows, not even a document frequency, reaches the trial model."""
        is_held = held_out(rows, codes, len(classes))
        training, testing = (rows.take(np.flatnonzero(part)) for part in (~is_held, is_held))
        try:
            model, columns = Model.fit(pipeline, training.shard(terms))
        except DataError:  # the limits leave terms in the whole, but none in a part
            is_held[:] = False
        if not is_held.any():
            return Evaluation.of(classes, codes[is_held], codes[is_held]), 1.0
        network = self._train(
            model, model.narrowed(training, columns), codes[~is_held], len(classes)
        )
        testing = model.narrowed(testing, columns)
        matrix = model.weighting.matrix(testing)
        known = _knows_a_word(model, testing)
        truth = codes[is_held]
        blocks = network.margins_in_blocks(matrix)
        predicted = np.concatenate([margins.argmax(1) for _, margins in blocks])
        evaluation = Evaluation.of(classes, truth, np.where(known, predicted, -1))
        sample = learners.calibration_rows(np.flatnonzero(known), len(classes))
        return evaluation, learners.calibrate(network.margins(matrix[sample]), truth[sample])

    def predict(
        self,
        texts: TextInput,
        *,
        label: Any = None,
        explain: bool = False,
        ids: Iterable[Any] | None = None,
    ) -> Table:
        """`id, label, score`: each text's likeliest label, and its estimated probability.

        A text with no known word gets neither. With `label`, every text is scored for that label,
        and the likeliest come first. With `explain`, `words` are those that spoke most for the
        label.
        """
        model, network, classes, sharpness, _ = self._required()
        wanted = as_name(label)
        if label is not None and wanted not in classes:
            raise SettingError(
                f"label={label!r} is not one of the classes. Use one of {listing(classes)}."
            )
        metadata = Metadata()
        matrix, known = _weighted(model, metadata, texts, ids)
        chosen = np.empty(len(known), np.int64)
        rivals = np.empty(len(known), np.int64)
        scores = np.empty(len(known))
        for rows, margins in network.margins_in_blocks(matrix):
            shares = learners.probabilities(margins, sharpness)
            chosen[rows] = shares.argmax(1) if wanted is None else classes.index(wanted)
            cells = np.arange(len(shares)), chosen[rows]
            scores[rows] = shares[cells]
            if explain:
                shares[cells] = -1
                rivals[rows] = shares.argmax(1)
        scores[~known] = np.nan
        labels = Categorical(Strings.of(classes), np.where(known, chosen, -1))
        columns: dict[str, Column] = {"id": metadata.ids(), "label": labels, "score": scores}
        if explain:
            evidence = positive_part(network.evidence(matrix, chosen, rivals))
            columns["words"] = term_lists(
                evidence, model.corpus.terms, _DECIDING_WORDS, model.pipeline.settings.threads
            )
        unknown = int(np.count_nonzero(~known))
        table = Table(
            columns,
            f"No label for {plural(unknown, 'text')} with no known word." if unknown else "",
        )
        return table if label is None else take_rows(table, np.argsort(-scores, kind="stable"))

    def probabilities(self, texts: TextInput) -> Floats:
        """A row for each text and a column for each of `classes`. NaN if no word is known."""
        model, network, classes, sharpness, _ = self._required()
        matrix, known = _weighted(model, Metadata(), texts, None)
        shares = np.empty((len(known), len(classes)))
        for rows, margins in network.margins_in_blocks(matrix):
            shares[rows] = learners.probabilities(margins, sharpness)
        shares[~known] = np.nan
        return shares

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the classifier, whole or not at all. `termbag.load` reads it."""
        model, network, classes, sharpness, _ = self._required()
        facts, arrays = model.stored()
        facts |= {"classifier": self.classifier, "classes": classes, "sharpness": sharpness}
        for name, layer in {"output": network.output, "hidden": network.hidden}.items():
            if layer is not None:
                arrays |= {f"{name}.weights": layer.weights, f"{name}.biases": layer.biases}
        storage.save(path, "classifier", facts, arrays)

    @classmethod
    def load(cls, saved: storage.Saved, model: Model) -> Self:
        def layer(name: str, inputs: int, outputs: int | None) -> Layer:
            biases = saved.array(f"{name}.biases", np.float32, outputs)
            weights = saved.array(f"{name}.weights", np.float32, inputs * len(biases))
            return Layer(weights.reshape(inputs, len(biases)), biases)

        loaded = cls(saved.facts["classifier"])
        classes = Strings.of(saved.facts["classes"]).to_list()
        saved.require(len(classes) > 1, "classes")
        hidden = (
            layer("hidden", model.vocabulary.width, None) if loaded.classifier == "neural" else None
        )
        output = layer(
            "output", len(hidden.biases) if hidden else model.vocabulary.width, len(classes)
        )
        sharpness = checked("sharpness", saved.facts["sharpness"], number())
        trained = _Trained(model, Network(output, hidden), classes, sharpness)
        has_default_max_terms = model.pipeline.settings.max_terms == loaded.settings.max_terms
        loaded._state = _State(model.pipeline, has_default_max_terms, trained)
        return loaded

    def _required(self) -> _Trained:
        trained = self._state.trained
        if trained is None:
            raise NotFittedError("This Classifier has not been fitted. Call fit first.")
        return trained
