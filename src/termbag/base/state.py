"""How an object changes: the new state is made aside, and swapped in by one assignment.

A state is never edited. So a reader that takes it once needs no lock and sees no change half done,
and a change that fails or is interrupted before the swap has not happened.
"""

import threading
from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

State = TypeVar("State")
Value = TypeVar("Value")


class Stateful(Generic[State]):
    """An object that any thread may use. A method that only reads takes `_state` exactly once."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._writing = threading.RLock()

    @classmethod
    def _in_state(cls, state: State) -> Self:
        """An object that starts from this state, whatever its constructor takes."""
        made = cls.__new__(cls)
        Stateful.__init__(made, state)
        return made

    def _change(self, successor: Callable[[State], State]) -> None:
        """Replace the state by `successor(state)`. Writers take turns, so none undoes another."""
        with self._writing:
            self._state = successor(self._state)

    def _swap(self, state: State) -> None:
        """Replace the state by one that owes it nothing."""
        self._change(lambda _: state)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).copy().items() if name != "_writing"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """A copy starts from the same state, and changes on its own."""
        vars(self).update(attributes, _writing=threading.RLock())


class lazy(Generic[Value]):  # noqa: N801 (it is used as a decorator)
    """A property that is worked out on first use, and kept.

    Python 3.11's `cached_property` makes every thread wait on one lock. Here two threads may both
    do the work, and both get the result that was ready first.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, owner: Any, kind: type | None = None) -> Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value: Value = vars(owner).setdefault(self._compute.__name__, self._compute(owner))
        return value
