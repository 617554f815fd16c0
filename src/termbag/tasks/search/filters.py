"""`where` and `among`: which of an index's documents a search may find."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from termbag.base.arrays import Bytes
from termbag.documents.conditions import Where, conditions_of
from termbag.documents.filters import Filter, Tally
from termbag.documents.ids import one_or_several
from termbag.documents.joining import column_of
from termbag.tables.columns import to_list
from termbag.tasks.search.collection import Collection
from termbag.tasks.search.snapshot import Snapshot


def allowed_by(
    snapshot: Snapshot, collection: Collection, where: Where, among: Iterable[Any] | None
) -> Bytes | None:
    """Flags for the collection's documents, or None if there is no filter."""
    allowed = None
    if among is not None:
        found = collection.find(snapshot.as_held(column_of(one_or_several(among))))
        allowed = np.zeros(collection.size, np.uint8)
        allowed[found[found >= 0]] = 1
    if where is not None:
        columns = collection.stored(np.arange(collection.size), snapshot.column_names).columns
        lists: dict[Any, Any] = {name: to_list(column) for name, column in columns.items()}
        meeting = np.zeros(collection.size, np.uint8)
        meeting[Filter(conditions_of(where), Tally()).rows(lists, collection.size)] = 1
        allowed = meeting if allowed is None else allowed & meeting
    return allowed
