"""Running a trained classifier over texts, a few at a time."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from termbag.base.arrays import Floats, Int64s
from termbag.base.wording import plural, sentences
from termbag.documents.joining import column_of
from termbag.strings.batches import Batch
from termbag.tables.columns import Column, pick
from termbag.tasks.classification.features import Counts
from termbag.tasks.classification.training import Trained
from termbag.tasks.ranking import positive_part, term_lists
from termbag.tasks.spellings import Spellings

_TEXT_AT_ONCE = 1 << 23  # bytes; their character n-grams take many times as much
_DECIDING_WORDS = 5
_LISTED_DECIMALS = 4


class _Part(NamedTuple):
    """Some consecutive texts."""

    words: Any  # the matrix of their first block
    known: NDArray[np.bool_]  # whether each has a word that the training texts had
    has_characters: NDArray[np.bool_]  # whether each has such a character n-gram
    margins: Floats


def _pieces(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    """At least one piece, which may hold no batch."""
    is_empty = True
    for batch in batches:
        for piece in batch.split(batch.size // _TEXT_AT_ONCE + 1):
            is_empty = False
            yield [piece]
    if is_empty:
        yield []


def _parts(trained: Trained, batches: Iterable[Batch]) -> Iterator[_Part]:
    for piece in _pieces(batches):
        blocks = [Counts(model, model.count(piece)) for model in trained.models]
        matrices = [block.matrix() for block in blocks]
        known = blocks[0].knows_a_term()
        has_characters = np.zeros_like(known)
        for characters in matrices[1:]:
            has_characters |= np.diff(characters.indptr) > 0
        for rows, margins in trained.network.margins_in_parts(matrices):
            words = matrices[0] if len(margins) == len(known) else matrices[0][rows]
            yield _Part(words, known[rows], has_characters[rows], margins)


def logits(trained: Trained, if_unknown: Floats, batches: Iterable[Batch]) -> Floats:
    """A row for each text. It is `if_unknown` if no word or character n-gram is known."""
    found = []
    for part in _parts(trained, batches):
        has_evidence = part.known | part.has_characters
        found.append(
            np.where(has_evidence[:, None], trained.scorer.logits(part.margins), if_unknown)
        )
    return np.concatenate(found)


def probabilities(trained: Trained, batches: Iterable[Batch]) -> Floats:
    """A row for each text and a column for each class. NaN if no word is known."""
    shares = [
        np.where(part.known[:, None], trained.scorer.probabilities(part.margins), np.nan)
        for part in _parts(trained, batches)
    ]
    return np.concatenate(shares)


def given_labels(trained: Trained, min_score: float | None, batches: Iterable[Batch]) -> Any:
    """A CSR matrix of texts by classes, with a 1 for each label that is given."""
    parts = _parts(trained, batches)
    given = [trained.scorer.given(part.margins, part.known, min_score) for part in parts]
    return scipy.sparse.vstack(given, "csr")


class PredictOptions(NamedTuple):
    """What `predict` was asked for."""

    wanted: int | None  # the one class to score, if any
    min_score: float | None
    explain: bool


class _Answers(NamedTuple):
    """For each text of a part."""

    chosen: Int64s  # the wanted class, or the one with the greatest margin
    scores: Floats  # its probability; NaN if no word is known
    is_favoured: NDArray[np.bool_]  # whether some other class is likelier
    lists: list[tuple[list[int], list[float]]]  # if a text may have several: classes and scores
    evidence: Any


def _lists(given: Any, shares: Floats) -> list[tuple[list[int], list[float]]]:
    """Each row's classes and their scores, likeliest first."""
    rows, classes = given.nonzero()
    scores = shares[rows, classes]
    order = np.lexsort((-scores, rows))
    all_classes = classes[order].tolist()
    all_scores = scores[order].round(_LISTED_DECIMALS).tolist()
    bounds = itertools.pairwise(given.indptr.tolist())
    return [(all_classes[start:stop], all_scores[start:stop]) for start, stop in bounds]


def _evidence(trained: Trained, part: _Part, chosen: Int64s) -> Any:
    rivals = None
    if not trained.scorer.is_multilabel:
        others = part.margins.copy()
        others[np.arange(len(chosen)), chosen] = -np.inf
        rivals = others.argmax(1)
    return positive_part(trained.network.evidence(part.words, chosen, rivals))


def _answers(trained: Trained, options: PredictOptions, part: _Part) -> _Answers:
    scorer = trained.scorer
    shares = scorer.probabilities(part.margins)
    chosen = part.margins.argmax(1)
    lists = []
    if options.wanted is not None:
        chosen[:] = options.wanted
    elif scorer.is_multilabel:
        lists = _lists(scorer.given(part.margins, part.known, options.min_score), shares)
    scores = np.where(part.known, shares[np.arange(len(chosen)), chosen], np.nan)
    evidence = _evidence(trained, part, chosen) if options.explain else None
    return _Answers(chosen, scores, scores < shares.max(1), lists, evidence)


def _list_columns(trained: Trained, parts: list[_Answers]) -> dict[str, Column]:
    lists = [each for part in parts for each in part.lists]
    labels = ([trained.classes[code] for code in codes] for codes, _ in lists)
    return {
        "labels": np.fromiter(labels, object, len(lists)),
        "scores": np.fromiter((scores for _, scores in lists), object, len(lists)),
    }


def _about(count: Any, sentence: str) -> str:
    return sentence.format(plural(int(count), "text")) if count else ""


def predictions(
    trained: Trained, options: PredictOptions, batches: Iterable[Batch]
) -> tuple[dict[str, Column], str]:
    """The columns that `predict` adds to the ids, and a note on them."""
    model = trained.models[0]
    spellings = Spellings(model.pipeline) if options.explain else None
    if spellings is not None:
        batches = spellings.noting(batches)
    parts = [_answers(trained, options, part) for part in _parts(trained, batches)]
    scores = np.concatenate([part.scores for part in parts])
    is_unknown = np.isnan(scores)
    notes = [_about(is_unknown.sum(), "No label for {} with no known word.")]
    if trained.scorer.is_multilabel and options.wanted is None:
        columns = _list_columns(trained, parts)
    else:
        is_unsure = scores < (options.min_score or 0)
        chosen = np.concatenate([part.chosen for part in parts])
        chosen[is_unknown | is_unsure] = -1
        columns = {"label": pick(column_of(trained.classes), chosen), "score": scores}
        notes.append(_about(is_unsure.sum(), "No label for {} with a lower score than was asked."))
        if options.wanted is None:
            is_favoured = np.concatenate([part.is_favoured for part in parts]) & ~is_unsure
            favoured = "Rare labels win close calls, so {} got one though another is likelier."
            notes.append(_about(is_favoured.sum(), favoured))
    if spellings is not None:
        evidence = scipy.sparse.vstack([part.evidence for part in parts], "csr")
        terms = spellings.of(model.vocabulary)
        threads = model.pipeline.settings.threads
        columns["words"] = term_lists(evidence, terms, _DECIDING_WORDS, threads)
    return columns, sentences(*notes)
