"""What a trained classifier's file holds. docs/format.md has the details."""

import math
from typing import Any

import numpy as np

from termbag.base.checks import checked, number
from termbag.documents.stored import from_json, to_json
from termbag.storage import Saved
from termbag.tasks.classification.evaluation import Tally
from termbag.tasks.classification.features import character_pipeline
from termbag.tasks.classification.network import Layer, Network
from termbag.tasks.classification.scoring import MOST_FAVOUR, Scorer
from termbag.tasks.classification.training import Trained
from termbag.vectorizing.model import Model, load_corpus

_CHARACTERS = "characters."
_TOTALS = ("rows", "right", "commonest", "unlabelled")


def stored(kind: str, trained: Trained) -> tuple[dict[str, Any], dict[str, Any]]:
    """The facts and the arrays to save."""
    (words, *others), network, classes, scorer, tally, separator = trained
    facts, arrays = words.stored()
    facts |= {
        "classifier": kind,
        "classes": to_json(classes, "label"),
        "sharpness": scorer.sharpness,
        "offset": scorer.offset,
        "multilabel": scorer.is_multilabel,
        "separator": separator,
    }
    arrays["favours"] = scorer.favours
    for characters in others:
        facts[f"{_CHARACTERS}length"] = characters.corpus.length
        arrays |= {_CHARACTERS + name: array for name, array in characters.stored()[1].items()}
    for name, layer in {"output": network.output, "hidden": network.hidden}.items():
        if layer is not None:
            arrays |= {f"{name}.weights": layer.weights, f"{name}.biases": layer.biases}
    if tally is not None:
        facts |= {f"evaluation.{name}": getattr(tally, name) for name in _TOTALS}
        arrays["evaluation.confusion"] = tally.confusion
    return facts, arrays


def restored(saved: Saved, words: Model) -> Trained:
    """Read and check what `stored` gave."""
    is_neural = saved.facts["classifier"] == "neural"
    classes = from_json(saved.facts["classes"])
    saved.require(len(set(classes) - {None}) == len(classes) > 1, "classes")
    models = [words]
    if not is_neural and f"{_CHARACTERS}length" in saved.facts:
        models.append(Model(character_pipeline(words.pipeline), *load_corpus(saved, _CHARACTERS)))
    width = sum(model.vocabulary.width for model in models)
    if is_neural:
        hidden = _layer(saved, "hidden", width, None)
        network = Network(_layer(saved, "output", len(hidden.biases), len(classes)), hidden)
    else:
        network = Network(_layer(saved, "output", width, len(classes)))
    scorer = _scorer(saved, len(classes))
    separator = saved.facts.get("separator")
    saved.require(separator is None or isinstance(separator, str), "separator")
    tally = _tally(saved, len(classes), scorer.is_multilabel)
    return Trained(models, network, classes, scorer, tally, separator)


def _layer(saved: Saved, name: str, inputs: int, outputs: int | None) -> Layer:
    biases = saved.array(f"{name}.biases", np.float32, outputs)
    weights = saved.array(f"{name}.weights", np.float32, inputs * len(biases))
    return Layer(weights.reshape(inputs, len(biases)), biases)


def _scorer(saved: Saved, classes: int) -> Scorer:
    favours = np.ones(classes)
    if saved.has("favours"):
        favours = saved.within("favours", np.float64, classes, 1, MOST_FAVOUR)
    sharpness = checked("sharpness", saved.facts["sharpness"], number())
    offset = checked("offset", saved.facts.get("offset", 0.0), number(-math.inf))
    return Scorer(bool(saved.facts.get("multilabel")), favours, sharpness, offset)


def _tally(saved: Saved, classes: int, is_multilabel: bool) -> Tally | None:
    if not saved.has("evaluation.confusion"):
        return None
    rows, right, commonest, unlabelled = (
        saved.whole_number(f"evaluation.{name}") for name in _TOTALS
    )
    saved.require(max(right, commonest, unlabelled) <= rows, "evaluation")
    width = 3 if is_multilabel else classes + 1
    confusion = saved.within("evaluation.confusion", np.int64, classes * width, 0, rows)
    return Tally(rows, right, commonest, unlabelled, confusion.reshape(classes, width))
