"""Each document's nearest others by cosine, and groups of near-duplicates."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.checks import checked, number, optional, whole
from termbag.documents.memory import TextInput, as_documents
from termbag.documents.metadata import Metadata
from termbag.errors import SettingError
from termbag.kernels.groups import flatten_groups, unite
from termbag.kernels.search import Cutoff
from termbag.settings import SettingArguments, shows_settings
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical
from termbag.tables.table import Table
from termbag.tasks.copies import first_copies
from termbag.tasks.defaults import describe, task_settings
from termbag.tasks.search.postings import Matches, Postings, sparse_rows
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline

NEAR_DUPLICATE = 0.8
_TOLERANCE = 1e-12  # a text's cosine with its copy may round to just under 1


def _emptied(matrix: Any, rows: np.ndarray) -> Any:
    if not rows.any():
        return matrix
    thinned = matrix.copy()
    thinned.data[np.repeat(rows, np.diff(matrix.indptr))] = 0
    thinned.eliminate_zeros()
    return thinned


def nearest(queries: Any, others: Any, top: int, min_score: float, threads: int | None) -> Matches:
    """Rows have length 1. If `others` is `queries`, a row is not its own neighbour."""
    # Ties go to earlier rows, so a later copy is never among the top. Leaving it out keeps many
    # copies of one text from costing quadratic time.
    postings = Postings.of(
        _emptied(others, first_copies(others)[1] > min(top, others.shape[0])), True
    )
    cutoff = Cutoff(top, max(min_score - _TOLERANCE, 0.0), others is queries)
    matches = postings.match(sparse_rows(queries), cutoff, threads)
    return matches._replace(scores=np.where(matches.scores > 1 - _TOLERANCE, 1.0, matches.scores))


def group_leaders(matrix: Any, min_score: float, threads: int | None) -> Int64s:
    """For each row, the first row that a chain of close pairs leads to."""
    parents, earlier = first_copies(matrix)
    is_empty = np.diff(matrix.indptr) == 0
    parents[is_empty] = np.flatnonzero(is_empty)
    distinct = _emptied(matrix, earlier > 0)
    cutoff = Cutoff(matrix.shape[0], max(min_score - _TOLERANCE, 0.0), True)

    def join(matches: Matches) -> None:
        unite(parents, matches.queries(), matches.documents.astype(np.int64))

    Postings.of(distinct, True).each_match(sparse_rows(distinct), cutoff, threads, join)
    flatten_groups(parents)
    return parents


def group_table(leaders: Int64s, ids: Strings, note: str = "") -> Table:
    members = np.flatnonzero(np.bincount(leaders)[leaders] > 1)
    members = members[np.argsort(leaders[members], kind="stable")]
    return Table(
        {"id": Categorical(ids, members), "group": Categorical(ids, leaders[members])}, note
    )


@shows_settings
def similar(
    texts: TextInput,
    top: int = 5,
    min_score: float | None = None,
    *,
    against: TextInput | None = None,
    groups: bool = False,
    ids: Iterable[Any] | None = None,
    language: str | None = None,
    **settings: Unpack[SettingArguments],
) -> Table:
    """`id, other, score`: each document's nearest others by cosine, best first. The result is
    exact.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        top: The most others to give for each document.
        min_score: The least cosine that counts. By default any above 0, or 0.8 for `groups`.
        against: Find the others among these texts. Weights are learned from both lists.
        groups: Give `id, group` for each document that has near-duplicates. A group is all that
            close pairs link, and is named by its first member.
        ids: The documents' ids, if they have none.
        language: Sets both `stop_words` and `stem`.
        **settings: Those of a Vectorizer. For names, use `unit="char_wb", ngrams=3`.

    >>> similar(["Acme Corp", "Zenith Ltd", "ACME Corp."], min_score=0.9)["other"]
    ['3', '1']
    """
    top, least = (
        checked("top", top, whole()),
        checked("min_score", min_score, optional(number(0, 1))),
    )
    if groups and against is not None:
        raise SettingError("Groups are found within one list. Drop against, or drop groups.")
    used = task_settings(settings, language)
    if used.norm not in ("auto", "l2") or used.pivot is not None:
        raise SettingError("A cosine compares rows of length 1, so norm and pivot cannot apply.")
    metadata, other_metadata = Metadata(), Metadata()
    batches = metadata.note(as_documents(texts, ids).chunks())
    if against is not None:
        batches = itertools.chain(batches, other_metadata.note(as_documents(against).chunks()))
    model, rows, _ = Model.fit_rows(Pipeline.of(dataclasses.replace(used, norm="l2")), batches)
    queries = others = model.weighting.matrix(rows)
    if groups:
        leaders = group_leaders(queries, NEAR_DUPLICATE if least is None else least, used.threads)
        return group_table(leaders, metadata.ids(), describe(used))
    if against is not None:
        if not other_metadata.count:
            raise SettingError("There are no texts to match against. Give some.")
        queries, others = queries[: metadata.count], queries[metadata.count :]
    matches = nearest(queries, others, top, least or 0.0, used.threads)
    columns = {
        "id": Categorical(metadata.ids(), matches.queries()),
        "other": Categorical(
            (metadata if against is None else other_metadata).ids(), matches.documents
        ),
    }
    return Table({**columns, "score": matches.scores}, describe(used))
