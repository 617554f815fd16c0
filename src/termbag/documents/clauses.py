"""`where` as clauses, which must all hold: each is one condition, or several joined by `or`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from termbag.documents.conditions import QUOTED, SIGN, Condition, Where, one_of, parsed
from termbag.errors import SettingError

_NEXT_COLUMN = rf"\s*(?:{QUOTED})\s*|(?:(?!(?<!\S)(?:and|or)\s).)+?"
# Of several words between two signs the last one joins, so "salt and pepper" stays a value.
_BEFORE_JOINT = re.compile(
    rf"(?P<condition>(?>(?:\s*(?:{QUOTED})\s*|.+?)(?:{SIGN}))"
    rf"(?>\s*(?:{QUOTED})(?=\s|$))?+.*?)"
    rf"\s(?P<word>and|or)\s(?=(?:{_NEXT_COLUMN})(?:{SIGN}))",
    re.DOTALL | re.IGNORECASE,
)


class Clause(NamedTuple):
    """Conditions of which a row must meet at least one."""

    conditions: tuple[Condition, ...]

    @property
    def written(self) -> str:
        return " or ".join(condition.written for condition in self.conditions)

    def hashable(self) -> "Clause":
        return Clause(tuple(condition.hashable() for condition in self.conditions))


def clauses_of(where: Where) -> tuple[Clause, ...]:
    if where is None:
        return ()
    if isinstance(where, str):
        return _written_clauses(where)
    if isinstance(where, Mapping):
        return tuple(Clause((one_of(str(column), values),)) for column, values in where.items())
    parts = list(where) if isinstance(where, Iterable) else [where]
    if not all(isinstance(part, str | Mapping) for part in parts):
        raise SettingError(
            f"where={where!r:.60} is not a condition. Give a text such as 'rating<=2', a list of "
            "those, or a dict from a column to its values."
        )
    return tuple(clause for part in parts for clause in clauses_of(part))


def conditions_in(clauses: Iterable[Clause]) -> list[Condition]:
    return [condition for clause in clauses for condition in clause.conditions]


def columns_in(clauses: Iterable[Clause]) -> list[str]:
    return [condition.reference.column for condition in conditions_in(clauses)]


def _written_clauses(written: str) -> tuple[Clause, ...]:
    pieces = []
    words = set()
    start = 0
    while found := _BEFORE_JOINT.match(written, start):
        pieces.append(found["condition"])
        words.add(found["word"].lower())
        start = found.end()
    if len(words) > 1:
        raise SettingError(
            f"{written!r} has both 'and' and 'or'. Give the part with 'or' as a where=CONDITION of "
            "its own: a row must meet each."
        )
    conditions = tuple(parsed(piece.strip()) for piece in [*pieces, written[start:]])
    if "or" in words:
        return (Clause(conditions),)
    return tuple(Clause((condition,)) for condition in conditions)
