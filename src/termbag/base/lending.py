"""Lists that are quick to ask for again, and harmless to edit.

A new list for each `bag.terms[column]` would make a loop quadratic. One shared list would let
`bag.terms.sort()` rename the columns. So the same list is lent until someone edits it, and from
then on it is theirs.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")

_EDITING_METHODS = (
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
    *("__delitem__", "__iadd__", "__imul__", "__setitem__"),
)


class _LentList(list[Any]):
    is_edited = False

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _noting_the_edit(method: Callable[..., Any]) -> Callable[..., Any]:
    def edit(lent: _LentList, *arguments: Any, **options: Any) -> Any:
        lent.is_edited = True
        return method(lent, *arguments, **options)

    return edit


for _name in _EDITING_METHODS:
    setattr(_LentList, _name, _noting_the_edit(getattr(list, _name)))


class ListLender:
    """Holds an object's lists by name."""

    def __init__(self) -> None:
        self._lent: dict[str, _LentList] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def lend(self, name: str, make: Callable[[], Iterable[Item]]) -> list[Item]:
        lent = self._lent.get(name)
        if lent is None or lent.is_edited:
            lent = self._lent[name] = _LentList(make())
        return lent
