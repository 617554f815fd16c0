"""The table that a search returns."""

from collections.abc import Callable, Mapping
from typing import Any

from termbag.base.state import lazy
from termbag.documents.keeping import beside
from termbag.tables.columns import Column, pick
from termbag.tables.table import Table
from termbag.tasks.search.collection import Stored
from termbag.tasks.search.matches import Matches


class Hits(Table):
    """`query_id, rank, id, score, text`, and any kept columns."""

    def __init__(self, columns: Mapping[str, Column], explain: Callable[[], str]) -> None:
        self._data = dict(columns)
        self._explain = explain

    @lazy
    def note(self) -> str:
        """Why a query has no hit. Finding a close spelling takes longer than a search."""
        return self._explain()

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._data, self.note)


def hits_table(
    matches: Matches, query_ids: Column | None, stored: Stored, explain: Callable[[], str]
) -> Table:
    """Queries without ids are numbered."""
    queries = matches.queries()
    columns: dict[str, Column] = {
        "query_id": queries if query_ids is None else pick(query_ids, queries),
        "rank": matches.ranks(),
        "id": stored.ids,
        "score": matches.scores,
        "text": stored.texts,
    }
    return Hits(beside(columns, stored.columns) if stored.columns else columns, explain)
