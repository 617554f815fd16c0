"""Training a classifier: a trial without some held-out rows, and the real one on all."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy

from termbag.base.arrays import Int64s
from termbag.base.limits import MOST_CLASSES
from termbag.base.threads import in_parallel, share_count
from termbag.base.wording import listing
from termbag.counting.passes import Counted
from termbag.documents.chunks import Label
from termbag.errors import DataError, TermbagWarning
from termbag.strings.batches import Batch
from termbag.tasks.classification import features, neural, svm
from termbag.tasks.classification.evaluation import Tally, held_out
from termbag.tasks.classification.features import Counts
from termbag.tasks.classification.network import CELLS_AT_ONCE, Network
from termbag.tasks.classification.scaling import scaled
from termbag.tasks.classification.scoring import Scorer, head_starts
from termbag.tasks.classification.targets import Targets
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline

# A linear model has a weight for each term and class. Its defaults keep within this many.
MOST_WEIGHTS = 100_000_000
# With no more weights than this, there is memory for the trial to run beside the real training.
_FEW_WEIGHTS = 25_000_000
_CELL_COST = 10  # nanoseconds


class Trained(NamedTuple):
    """All that a fit learns."""

    models: list[Model]  # of each block of features: the words, and then any character n-grams
    network: Network
    classes: list[Label]
    scorer: Scorer
    tally: Tally | None  # of the held-out rows; a file may have none
    separator: str | None = None  # between the labels in a cell


def check_classes(targets: Targets) -> None:
    classes = targets.classes
    if len(classes) < 2:
        found = f"The only label is {classes[0]!r}" if classes else "Every list of labels is empty"
        raise DataError(f"{found}. Give at least two classes.")
    if len(classes) > MOST_CLASSES:
        raise DataError(
            f"There are {len(classes):,} different labels, and the limit is {MOST_CLASSES:,}. "
            "Check that label=NAME is the right column. If a cell holds several, give their "
            "separator=TEXT."
        )
    if lone := [classes[code] for code in np.flatnonzero(targets.sizes == 1)]:
        warnings.warn(
            f"There is only one row labelled {listing(lone)}: too few to learn well or to test. "
            "Add more.",
            TermbagWarning,
            stacklevel=3,
        )


def train(
    kind: str,
    pipeline: Pipeline,
    counted: Counted,
    texts: list[Batch] | None,
    labelled: Int64s,
    targets: Targets,
    calibrate: bool,
) -> Trained:
    """Learn the labelled rows. With `texts`, their character n-grams are features too.

    Without `calibrate` there is no trial, so the probabilities only rank the classes.
    """
    shard, rows = features.labelled_counts(counted, labelled)
    blocks = [features.fit_counts(pipeline, shard, rows)]
    classes = len(targets.classes)
    if texts is not None:
        room = MOST_WEIGHTS // classes - blocks[0].rows.width
        if characters := features.character_counts(pipeline, texts, labelled, room):
            blocks.append(characters)

    def try_out(threads: int) -> tuple[Tally, Scorer]:
        """No label or document frequency of a held-out row reaches the trial's model."""
        held = np.flatnonzero(held_out(rows, targets.rarest_classes()))
        if not len(held):
            return _no_trial(targets)
        try:
            words = features.fit_counts(pipeline, shard, rows, held)
        except DataError:  # the limits leave terms in the whole, but none in a part
            return _no_trial(targets)
        others = [features.characters_without(block, held) for block in blocks[1:]]
        return _trial(kind, [words, *others], targets, held, threads)

    def learn(threads: int) -> Network:
        return _network(kind, blocks, targets, np.arange(len(labelled)), threads)

    cells = sum(len(block.rows.counts) for block in blocks)
    threads = share_count(_CELL_COST * cells, pipeline.settings.threads)
    models = [block.model for block in blocks]
    if not calibrate:
        scorer = Scorer(targets.is_multilabel, favours=np.ones(classes))
        return Trained(models, learn(threads), targets.classes, scorer, tally=None)
    is_small = classes * sum(block.rows.width for block in blocks) <= _FEW_WEIGHTS
    at_once = min(2, threads) if kind == "linear" and is_small else 1
    jobs: list[Callable[[int], Any]] = [try_out, learn]
    (tally, scorer), network = in_parallel(lambda job: job(threads // at_once), jobs, at_once)
    return Trained(models, network, targets.classes, scorer, tally)


def _network(
    kind: str, blocks: list[Counts], targets: Targets, rows: Int64s, threads: int
) -> Network:
    """Learn from these rows of the blocks and of the targets."""
    targets = targets.take(rows)
    members = [rows[own] for own in targets.rows_by_class()]
    has_one_margin = len(members) == 2 and not targets.is_multilabel
    if has_one_margin:
        del members[0]
    matrices = [block.matrix() for block in blocks]
    inputs = [
        scaled(matrix, block.model.corpus.document_frequencies, rows, members)
        for matrix, block in zip(matrices, blocks, strict=True)
    ]
    if kind == "linear":
        output, hidden = Network(svm.train(inputs, rows, members, threads))
    else:
        output, hidden = neural.train(matrices[0][rows], inputs[0].scales, targets)
    if has_one_margin:
        output = output.for_two_classes()
    output.biases[:] += head_starts(kind, targets)
    return Network(output, hidden)


def _no_trial(targets: Targets) -> tuple[Tally, Scorer]:
    nothing = targets.take(np.zeros(0, np.int64))
    return Tally.of(nothing, nothing.members), Scorer.of(targets)


def _trial(
    kind: str, blocks: list[Counts], targets: Targets, held: Int64s, threads: int
) -> tuple[Tally, Scorer]:
    others = np.delete(np.arange(targets.members.shape[0]), held)
    network = _network(kind, blocks, targets, others, threads)
    testing = [Counts(model, rows.take(held)) for model, rows in blocks]
    matrices = [block.matrix() for block in testing]
    known = testing[0].knows_a_term()
    truth = targets.take(held)
    # An even sample, if the margins of all for many classes would take too much memory.
    sample = np.flatnonzero(known)[:: len(held) * len(targets.classes) // CELLS_AT_ONCE + 1]
    margins = network.margins([matrix[sample] for matrix in matrices])
    scorer = Scorer.of(targets).calibrated(margins, truth.members[sample])
    parts = network.margins_in_parts(matrices)
    given = [scorer.given(margins, known[rows], None) for rows, margins in parts]
    return Tally.of(truth, scipy.sparse.vstack(given, "csr")), scorer
