"""Applying a condition to a column, whose cells decide how its numbers or dates are read."""

from typing import Any

import numpy as np

from termbag.documents.conditions import Bound, Condition, Rule
from termbag.documents.references import Cells
from termbag.errors import SettingError
from termbag.notation.columns import Notation


class Judge:
    """Applies one condition to a column that comes a piece at a time.

    `learn` each piece. Its verdicts can be had once the column's notation is in no doubt.
    """

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self._rule = Rule.of(condition)  # its bound is the first of whose kind a cell was seen
        self.notation: Notation | None = None

    @property
    def is_in_doubt(self) -> bool:
        """Whether a later cell may yet tell how the column, or the bound, is to be read."""
        if self.notation is None or self._rule.bound is None:
            return False
        needs_order = self._rule.bound.if_month_first is not None
        return self.notation.is_in_doubt or (needs_order and not self.notation.settled)

    def rule(self) -> Rule:
        """A bound such as 01/02/2026 is read as the column's own dates are."""
        bound = self._rule.bound
        if bound is None or bound.if_month_first is None or self.notation is None:
            return self._rule
        is_month_first = self.notation.convention()
        if not self.notation.settled:
            raise SettingError(
                f"{self.condition.written!r} is unclear. Write {bound.value} or "
                f"{bound.if_month_first}."
            )
        value = bound.if_month_first if is_month_first else bound.value
        return self._rule._replace(bound=Bound(bound.kind, value, bound.period))

    def learn(self, cells: Cells) -> list[tuple[Any, Any]] | None:
        """The cells' readings as numbers or dates, if they are compared as such."""
        if self.notation is None:
            self._choose_bound(cells)
        return self.notation.learn(cells.distinct) if self.notation else None

    def _choose_bound(self, cells: Cells) -> None:
        column, _, convention = self.condition.reference
        for bound in self.condition.bounds:
            if any(bound.kind.readings(cell) != (None, None) for cell in cells.distinct):
                self._rule = self._rule._replace(bound=bound)
                self.notation = Notation(bound.kind, column, convention)
                return

    def values(self, cells: Cells, readings: list[tuple[Any, Any]] | None) -> list[Any]:
        """The number or date in each distinct cell, or None."""
        if readings is None or self.notation is None:
            return [None] * len(cells.distinct)
        return self.notation.choose(readings)

    def verdicts(self, cells: Cells, values: list[Any]) -> np.ndarray:
        """Whether each row meets the condition."""
        rule = self.rule()
        distinct = [*map(rule.meets, cells.distinct, values), rule.meets(None, None)]
        verdicts: np.ndarray = np.array(distinct)[cells.numbers]
        return verdicts
