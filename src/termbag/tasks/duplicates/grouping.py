"""Groups of near-duplicates: all that chains of close pairs link."""

from typing import Any

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.wording import sentences
from termbag.documents.chunks import Wanted
from termbag.documents.keeping import beside, kept_columns, prefixed
from termbag.documents.metadata import Metadata
from termbag.kernels.groups import flatten_groups
from termbag.tables.columns import Column, pick
from termbag.tables.table import Table
from termbag.tasks.duplicates.copies import first_copies
from termbag.tasks.duplicates.joining import join_close_rows

NEAR_DUPLICATE = 0.8
ROUNDING = 1e-12  # a text's cosine with its copy may round to just under 1
_ABOVE_ZERO = 1e-300


def group_leaders(matrix: Any, min_score: float, threads: int | None) -> Int64s:
    """For each row, the first row that a chain of close pairs leads to."""
    parents, earlier = first_copies(matrix)
    is_empty = np.diff(matrix.indptr) == 0
    parents[is_empty] = np.flatnonzero(is_empty)
    floor = max(min_score - ROUNDING, _ABOVE_ZERO)
    join_close_rows(matrix, np.flatnonzero(earlier == 0), floor, parents, threads)
    flatten_groups(parents)
    return parents


def group_table(leaders: Int64s, metadata: Metadata, kept: Wanted, note: str) -> Table:
    members = np.flatnonzero(np.bincount(leaders)[leaders] > 1)
    members = members[np.argsort(leaders[members], kind="stable")]
    if not len(members):
        note = sentences(note, "No two documents are near-duplicates.")
    ids = metadata.ids()
    if repeated := metadata.about_repeated_ids():
        groups: Column = leaders[members]
        note = sentences(note, repeated, "So a group is named by its first member's position.")
    else:
        groups = pick(ids, leaders[members])
    columns = beside(
        {"id": pick(ids, members), "group": groups}, kept_columns(metadata, kept, members)
    )
    of_leaders = kept_columns(metadata, kept, leaders[members])
    return Table(beside(columns, prefixed("group", of_leaders)), note)
