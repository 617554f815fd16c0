"""Classification."""

import os
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from termbag import storage
from termbag.counting.passes import Counted
from termbag.counting.rows import Rows
from termbag.errors import DataError, NotFittedError, SettingError, TermbagWarning
from termbag.kernels.buffers import Floats, Int64s
from termbag.limits import MOST_CLASSES
from termbag.model import Model, Recipe
from termbag.settings import Settings, checked, number, one_of
from termbag.sources.documents import Names
from termbag.sources.labels import encode_labels
from termbag.sources.memory import Corpus, as_documents
from termbag.sources.values import as_name
from termbag.strings import Strings
from termbag.tables.columns import Column, Picks
from termbag.tables.table import Table
from termbag.tasks import learners
from termbag.tasks.defaults import task_settings
from termbag.tasks.evaluation import Evaluation, held_out
from termbag.tasks.learners import Layer, Network
from termbag.tasks.ranking import positive_part, term_lists
from termbag.wording import listing, plural

_DEFAULTS: dict[str, dict[str, Any]] = {
    "linear": {"weighting": "sublinear", "ngrams": (1, 2), "max_terms": 500_000},
    "neural": {"weighting": "sublinear", "max_terms": 20_000},
}
_CHARACTER_NGRAMS = (2, 5)
_DECIDING_WORDS = 5


class _Trained(NamedTuple):
    model: Model
    network: Network
    classes: list[str]
    sharpness: float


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
    return rows.matrix(model.corpus.frequencies[rows.indices]).sum(1).A1 > 0


class Classifier:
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

    def __init__(
        self, classifier: str = "linear", *, language: str | None = None, **settings: Any
    ) -> None:
        self.classifier = checked("classifier", classifier, one_of(*_DEFAULTS))
        defaults = _DEFAULTS[classifier]
        if settings.get("unit", "word") != "word":
            defaults = defaults | {"ngrams": _CHARACTER_NGRAMS}
        self._recipe = Recipe.of(task_settings(settings, language, **defaults))
        self._trained: _Trained | None = None
        self.evaluation: Evaluation | None = None

    @property
    def settings(self) -> Settings:
        return self._recipe.settings

    @property
    def classes(self) -> list[str]:
        return list(self._required().classes)

    def __repr__(self) -> str:
        state = f"classes {listing(self._trained.classes)}" if self._trained else "not fitted"
        return f"<termbag.Classifier, {self.classifier}, {state}>"

    def fit(self, texts: Corpus, labels: str | Iterable[Any] | None = None) -> Self:
        """Measure on held-out rows, then learn from all. `labels` is a column or a sequence."""
        names = Names()
        batches = names.note(as_documents(texts, labels=labels).chunks())
        counted = Counted(batches, self._recipe.analyzer, self.settings.threads)
        model, columns = Model.fit(self._recipe, counted.shard)
        classes, codes = encode_labels(names.labels(), names)
        _check_classes(classes, codes)
        terms = counted.shard.terms
        rows = counted.rows(None, len(terms))
        evaluation, sharpness = self._try_out(terms, rows, codes, classes)
        network = self._train(model, model.narrowed(rows, columns), codes, len(classes))
        self._trained, self.evaluation = _Trained(model, network, classes, sharpness), evaluation
        return self

    def _train(self, model: Model, rows: Rows, codes: Int64s, classes: int) -> Network:
        return learners.train(self.classifier, model.weighting.matrix(rows), codes, classes)

    def _try_out(
        self, terms: Strings, rows: Rows, codes: Int64s, classes: list[str]
    ) -> tuple[Evaluation, float]:
        """Nothing of the held-out rows, not even a document frequency, reaches the trial model."""
        is_held = held_out(rows, codes, len(classes))
        training, testing = (rows.take(np.flatnonzero(part)) for part in (~is_held, is_held))
        try:
            model, columns = Model.fit(self._recipe, training.shard(terms))
        except DataError:  # the limits leave terms in the whole, but none in a part
            is_held[:] = False
        if not is_held.any():
            return Evaluation.of(classes, codes[is_held], codes[is_held]), 1.0
        network = self._train(
            model, model.narrowed(training, columns), codes[~is_held], len(classes)
        )
        testing = model.narrowed(testing, columns)
        margins, known = (
            network.margins(model.weighting.matrix(testing)),
            _knows_a_word(model, testing),
        )
        evaluation = Evaluation.of(classes, codes[is_held], np.where(known, margins.argmax(1), -1))
        return evaluation, learners.calibrate(margins[known], codes[is_held][known])

    def predict(
        self,
        texts: Corpus,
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
        model, network, classes, _ = self._required()
        if label is not None and as_name(label) not in classes:
            raise SettingError(
                f"label={label!r} is not one of the classes. Use one of {listing(classes)}."
            )
        names = Names()
        matrix, shares, known = self._shares(names, texts, ids)
        chosen = (
            shares.argmax(1)
            if label is None
            else np.full(len(shares), classes.index(as_name(label) or ""))
        )
        everyone = np.arange(len(shares))
        scores = np.where(known, shares[everyone, chosen], np.nan)
        labels = Picks(Strings.of(classes), np.where(known, chosen, -1))
        columns: dict[str, Column] = {"id": names.ids(), "label": labels, "score": scores}
        if explain:
            shares[everyone, chosen] = -1
            evidence = positive_part(network.evidence(matrix, chosen, shares.argmax(1)))
            columns["words"] = term_lists(
                evidence, model.corpus.terms, _DECIDING_WORDS, self.settings.threads
            )
        unknown = int(np.count_nonzero(~known))
        table = Table(
            columns,
            f"No label for {plural(unknown, 'text')} with no known word." if unknown else "",
        )
        return table if label is None else table.take(np.argsort(-scores, kind="stable"))

    def probabilities(self, texts: Corpus) -> Floats:
        """A row for each text and a column for each of `classes`. NaN if no word is known."""
        _, shares, known = self._shares(Names(), texts, None)
        return np.where(known[:, None], shares, np.nan)

    def _shares(
        self, names: Names, texts: Corpus, ids: Iterable[Any] | None
    ) -> tuple[Any, Floats, Any]:
        model, network, _, sharpness = self._required()
        rows = model.count(names.note(as_documents(texts, ids).chunks()))
        matrix = model.weighting.matrix(rows)
        return (
            matrix,
            learners.probabilities(network.margins(matrix), sharpness),
            _knows_a_word(model, rows),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the classifier, whole or not at all. `termbag.load` reads it."""
        model, network, classes, sharpness = self._required()
        facts, arrays = model.stored()
        facts |= {"classifier": self.classifier, "classes": classes, "sharpness": sharpness}
        for name, layer in network._asdict().items():
            if layer is not None:
                arrays |= {f"{name}.weights": layer.weights, f"{name}.biases": layer.biases}
        storage.save(path, "classifier", facts, arrays)

    @classmethod
    def load(cls, saved: storage.Saved, model: Model) -> Self:
        def layer(name: str, inputs: int, outputs: int | None) -> Layer:
            biases = saved.array(f"{name}.biases", np.float32, outputs)
            weights = saved.array(f"{name}.weights", np.float32, inputs * len(biases))
            return Layer(weights.reshape(inputs, len(biases)), biases)

        loaded, classes = (
            cls(saved.facts["classifier"]),
            Strings.of(saved.facts["classes"]).to_list(),
        )
        saved.require(len(classes) > 1, "classes")
        hidden = (
            layer("hidden", model.vocabulary.width, None) if loaded.classifier == "neural" else None
        )
        output = layer(
            "output", len(hidden.biases) if hidden else model.vocabulary.width, len(classes)
        )
        sharpness = checked("sharpness", saved.facts["sharpness"], number())
        loaded._recipe, loaded._trained = (
            model.recipe,
            _Trained(model, Network(output, hidden), classes, sharpness),
        )
        return loaded

    def _required(self) -> _Trained:
        if self._trained is None:
            raise NotFittedError("This Classifier has not been fitted. Call fit first.")
        return self._trained
