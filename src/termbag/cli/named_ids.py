"""Ids that are named on the command line or in a file. There every id is text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from termbag.errors import SettingError

if TYPE_CHECKING:
    from termbag import Index


def read_names(names: Sequence[str], path: str | None) -> list[str]:
    """These names, and then one from each line of a file, without repeats."""
    from termbag.reading.file_documents import read_lines

    lines = [] if path is None else read_lines(path)
    return list(dict.fromkeys([*names, *lines]))


def refuse_stdin_twice(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise SettingError("Standard input can be read only once. Put one of the two in a file.")


def ids_that_are_not_text(index: "Index") -> dict[str, Any]:
    """Such as the numbers of an index that was built in Python, by their printed form."""
    from termbag.tables.values import value_text

    return {value_text(each): each for each in index.ids if not isinstance(each, str)}


def ids_named(index: "Index", names: Sequence[str]) -> tuple[list[Any], list[str]]:
    """The index's ids that have these names, and the names that it lacks."""
    held = ids_that_are_not_text(index) | {each: each for each in index if isinstance(each, str)}
    known = [held[name] for name in names if name in held]
    return known, [name for name in names if name not in held]
