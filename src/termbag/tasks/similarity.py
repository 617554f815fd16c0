"""Each document's nearest others by cosine, and groups of near-duplicates."""

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Unpack

import numpy as np

from termbag.base.checks import checked, number, optional, whole
from termbag.base.wording import sentences
from termbag.counting.passes import Counted
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.documents import Documents
from termbag.documents.filters import filtered
from termbag.documents.keeping import Keep, beside, kept_columns, prefixed, wanted_by
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Metadata
from termbag.errors import InputTypeError, SettingError
from termbag.kernels.cosines import Cutoff
from termbag.settings import SettingArguments, Settings, names_in, shows_settings
from termbag.strings.batches import Batch
from termbag.tables.columns import pick
from termbag.tables.table import Table
from termbag.tasks.cosines.choosing import greatest_cosines
from termbag.tasks.defaults import cosine_weighting, describe, task_settings
from termbag.tasks.duplicates.copies import emptied, first_copies
from termbag.tasks.duplicates.grouping import NEAR_DUPLICATE, ROUNDING, group_leaders, group_table
from termbag.tasks.given_bags import bag_settings, selected_rows, stacked, weighted_anew
from termbag.tasks.search.matches import Matches
from termbag.vectorizing.bag import Bag, contents_of
from termbag.vectorizing.choosing import choose_and_count
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline


def nearest(queries: Any, others: Any, top: int, min_score: float, threads: int | None) -> Matches:
    """Rows have length 1. If `others` is `queries`, a row is not its own neighbour."""
    # Ties go to earlier rows, so a later copy is never among the top. Leaving it out keeps many
    # copies of one text from costing quadratic time.
    top = min(top, others.shape[0])
    cutoff = Cutoff(top, max(min_score - ROUNDING, 0.0), others is queries)
    distinct = emptied(others, first_copies(others)[1] > top)
    matches = greatest_cosines(queries, distinct, cutoff, threads)
    return matches._replace(scores=np.where(matches.scores > 1 - ROUNDING, 1.0, matches.scores))


class _Compared(NamedTuple):
    """Rows of length 1: those of the texts, and below them any that they are matched against."""

    matrix: Any
    metadata: Metadata
    other_metadata: Metadata | None
    settings: Settings  # with any language that was chosen


def _without_empty_columns(matrix: Any) -> Any:
    """Hashing may leave millions, and the kernels keep tables with an entry for each column."""
    if matrix.shape[1] <= matrix.nnz:
        return matrix
    used, columns = np.unique(matrix.indices, return_inverse=True)
    shape = matrix.shape[0], max(len(used), 1)
    return type(matrix)((matrix.data, columns, matrix.indptr), shape)


def _with_unit_rows(settings: Settings) -> Settings:
    if settings.norm not in ("auto", "l2") or settings.pivot is not None:
        raise SettingError("A cosine compares rows of length 1, so norm and pivot cannot apply.")
    return dataclasses.replace(settings, norm="l2")


def _compare_texts(
    texts: Documents, against: TextInput | None, kept: Wanted, given: Mapping[str, Any]
) -> _Compared:
    settings = _with_unit_rows(task_settings(given))
    count = functools.partial(choose_and_count, Pipeline.of(settings))

    def count_both(batches: Iterable[Batch]) -> tuple[tuple[Pipeline, Counted], Metadata | None]:
        if against is None:
            return count(batches), None
        return read_and_count(
            against, lambda more: count(itertools.chain(batches, more)), wanted=kept
        )

    (found, other_metadata), metadata = read_and_count(texts, count_both, wanted=kept)
    pipeline, counted = found
    model, rows = Model.fit_counted(pipeline, counted)
    if given.keys().isdisjoint(names_in("weights")) and settings.unit == "word":
        settings = dataclasses.replace(pipeline.settings, weighting=cosine_weighting(rows.lengths))
        model = Model(pipeline._replace(settings=settings), model.corpus, model.vocabulary)
    matrix = model.weighting.matrix(rows)
    return _Compared(matrix, metadata, other_metadata, model.pipeline.settings)


def _compare_bags(contents: BagContents, against: Bag | None, settings: Settings) -> _Compared:
    kind = type(contents.weighting)
    if against is None:
        weighting, rows = weighted_anew(contents.terms, contents.rows, settings, kind)
        other_metadata = None
    else:
        others = contents_of(against)
        if not isinstance(others.weighting, kind):  # some of the rows are documents
            kind = type(others.weighting)
        weighting, rows = weighted_anew(*stacked(contents, others), settings, kind)
        other_metadata = others.metadata
    return _Compared(weighting.matrix(rows), contents.metadata, other_metadata, settings)


@shows_settings
def similar(
    texts: TextInput | Bag,
    top: int = 5,
    min_score: float | None = None,
    *,
    against: TextInput | Bag | None = None,
    groups: bool = False,
    ids: Iterable[Any] | None = None,
    keep: Keep = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Table:
    """`id, other, score`: each document's nearest others by cosine, best first. The result is
    exact.

    Args:
        texts: The documents, in any form that a Vectorizer takes, or a Bag. A Bag's own terms
            are used, so it takes no analysis settings.
        top: The most others to give for each document.
        min_score: The least cosine that counts. By default any above 0, or 0.8 for `groups`.
        against: Find the others among these texts, or in this Bag if `texts` is one. Weights are
            learned from both.
        groups: Give `id, group` for each document that has near-duplicates. A group is all that
            close pairs link, and is named by its first member.
        ids: The documents' ids, if they have none.
        keep: Columns of the input, or "all". Each comes as NAME, and other_NAME or group_NAME.
        where: Only the `texts` that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer. For names, use `unit="char_wb", ngrams=3`.

    >>> similar(["Acme Corp", "Zenith Ltd", "ACME Corp."], min_score=0.9)["other"]
    [2, 0]
    """
    top = checked("top", top, whole())
    least = checked("min_score", min_score, optional(number(0, 1)))
    kept = wanted_by(keep)
    if groups and against is not None:
        raise SettingError("Groups are found within one list. Drop against, or drop groups.")
    if isinstance(texts, Bag) and (against is None or isinstance(against, Bag)):
        for_bags = _with_unit_rows(bag_settings(texts, settings))
        contents, _ = selected_rows(texts, ids, None, where)
        compared = _compare_bags(contents, against, for_bags)
    elif isinstance(texts, Bag) or isinstance(against, Bag):
        raise InputTypeError(
            "A Bag can be matched only against a Bag. Make one of the texts with the same "
            "Vectorizer, or give texts for both."
        )
    else:
        documents = filtered(as_documents(texts, ids), where)
        compared = _compare_texts(documents, against, kept, settings)
    _, metadata, other_metadata, _ = compared
    matrix = _without_empty_columns(compared.matrix)
    used = dataclasses.replace(compared.settings, norm=settings.get("norm", "auto"))
    if groups:
        leaders = group_leaders(matrix, NEAR_DUPLICATE if least is None else least, used.threads)
        return group_table(leaders, metadata, kept, describe(used))
    if other_metadata is None:
        queries = others = matrix
        other_metadata = metadata
    elif other_metadata.count:
        queries = matrix[: metadata.count]
        others = matrix[metadata.count :]
    else:
        raise SettingError("There are no texts to match against. Give some.")
    matches = nearest(queries, others, top, least or 0.0, used.threads)
    columns = {
        "id": pick(metadata.ids(), matches.queries()),
        "other": pick(other_metadata.ids(), matches.documents),
        "score": matches.scores,
    }
    columns = beside(columns, kept_columns(metadata, kept, matches.queries()))
    of_others = kept_columns(other_metadata, kept, matches.documents)
    columns = beside(columns, prefixed("other", of_others))
    repeated = metadata.about_repeated_ids()
    if not repeated and other_metadata is not metadata:
        repeated = other_metadata.about_repeated_ids()
    return Table(columns, sentences(describe(used), repeated))
