"""Training a classifier: first a trial on held-out rows, then on all."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.limits import MOST_CLASSES
from termbag.base.wording import listing, plural
from termbag.counting.passes import Counted
from termbag.counting.rows import Rows
from termbag.documents.chunks import Label
from termbag.documents.ids import id_at
from termbag.documents.labels import encode_labels
from termbag.documents.metadata import Metadata
from termbag.documents.references import Cells
from termbag.errors import DataError, TermbagWarning
from termbag.strings.packed import Strings
from termbag.tasks.classification import learners
from termbag.tasks.classification.evaluation import Evaluation, evaluate, held_out
from termbag.tasks.classification.learners import Network
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline


class Trained(NamedTuple):
    """All that a fit learns. `sharpness` turns the network's margins into probabilities."""

    model: Model
    network: Network
    classes: list[Label]
    sharpness: float
    evaluation: Evaluation | None = None  # a saved file holds none


def train(kind: str, pipeline: Pipeline, counted: Counted, metadata: Metadata) -> Trained:
    """Learn the labels in `metadata` with a "linear" or a "neural" network."""
    shard = counted.shard
    terms = shard.terms
    rows = counted.rows(None, len(terms))
    labelled = _labelled_rows(metadata)
    if 0 < len(labelled) < metadata.count:
        _warn_of_blank_labels(metadata, labelled)
        metadata = metadata.take(labelled)
        rows = rows.take(labelled)
        shard = rows.shard(terms)
    model, columns = Model.fit(pipeline, shard)
    classes, codes = encode_labels(metadata.labels(), metadata)
    _check_classes(classes, codes)
    evaluation, sharpness = _try_out(kind, pipeline, terms, rows, codes, classes)
    network = _network(kind, model, model.narrowed(rows, columns), codes, len(classes))
    return Trained(model, network, classes, sharpness, evaluation)


def _labelled_rows(metadata: Metadata) -> Int64s:
    return np.flatnonzero(Cells.of(metadata.labels() or []).numbers >= 0)


def _warn_of_blank_labels(metadata: Metadata, labelled: Int64s) -> None:
    blank = np.setdiff1d(np.arange(metadata.count), labelled)
    warnings.warn(
        f"Left out {plural(len(blank), 'row')} with a blank label, the first with id "
        f"{id_at(metadata.ids(), blank[0])!r}.",
        TermbagWarning,
        stacklevel=4,
    )


def _check_classes(classes: list[Label], codes: Int64s) -> None:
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
            stacklevel=4,
        )


def knows_a_word(model: Model, rows: Rows) -> Any:
    """Whether each row has a term that the training texts had."""
    return rows.matrix(model.corpus.document_frequencies[rows.indices]).sum(1).A1 > 0


def _network(kind: str, model: Model, rows: Rows, codes: Int64s, classes: int) -> Network:
    return learners.train(kind, model.weighting.matrix(rows), codes, classes)


def _try_out(
    kind: str, pipeline: Pipeline, terms: Strings, rows: Rows, codes: Int64s, classes: list[Label]
) -> tuple[Evaluation, float]:
    """Nothing of the held-out rows, not even a document frequency, reaches the trial model."""
    is_held = held_out(rows, codes, len(classes))
    training = rows.take(np.flatnonzero(~is_held))
    testing = rows.take(np.flatnonzero(is_held))
    try:
        model, columns = Model.fit(pipeline, training.shard(terms))
    except DataError:  # the limits leave terms in the whole, but none in a part
        is_held[:] = False
    if not is_held.any():
        return evaluate(classes, codes[is_held], codes[is_held]), 1.0
    network = _network(
        kind, model, model.narrowed(training, columns), codes[~is_held], len(classes)
    )
    testing = model.narrowed(testing, columns)
    matrix = model.weighting.matrix(testing)
    known = knows_a_word(model, testing)
    truth = codes[is_held]
    blocks = network.margins_in_blocks(matrix)
    predicted = np.concatenate([margins.argmax(1) for _, margins in blocks])
    evaluation = evaluate(classes, truth, np.where(known, predicted, -1))
    sample = learners.calibration_rows(np.flatnonzero(known), len(classes))
    return evaluation, learners.calibrate(network.margins(matrix[sample]), truth[sample])
