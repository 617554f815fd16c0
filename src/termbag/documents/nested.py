"""The fields of objects inside records, each named by its keys with dots between."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from termbag.base.limits import DEEPEST_FIELD
from termbag.documents.choosing import plain_name


def _paths(value: dict[str, Any], prefix: str, depth: int) -> Iterator[str]:
    for key, inner in value.items():
        if not isinstance(inner, dict):
            yield f"{prefix}{key}"
        elif depth < DEEPEST_FIELD:
            yield from _paths(inner, f"{prefix}{key}.", depth + 1)


def field_names(records: Iterable[Mapping[Any, Any]]) -> Iterator[str]:
    """The path of each nested value that is no object itself, with repeats."""
    for record in records:
        for key, value in record.items():
            if isinstance(value, dict):
                yield from _paths(value, f"{key}.", 2)


def _loose_field(record: Mapping[Any, Any], plain_path: str) -> Any:
    for key, value in record.items():
        plain_key = plain_name(str(key))
        if plain_key == plain_path:
            return value
        if isinstance(value, dict) and plain_path.startswith(f"{plain_key}."):
            found = _loose_field(value, plain_path[len(plain_key) + 1 :])
            if found is not None:
                return found
    return None


def _exact_field(record: Mapping[Any, Any], path: str) -> Any:
    if path in record:
        return record[path]
    dot = len(path)
    while (dot := path.rfind(".", 0, dot)) >= 0:
        inner = record.get(path[:dot])
        if isinstance(inner, dict) and (found := _exact_field(inner, path[dot + 1 :])) is not None:
            return found
    return None


def field(record: Mapping[Any, Any], path: str) -> Any:
    """The value at a path, or None. A key with a dot in it wins, and so does the exact case."""
    found = _exact_field(record, path)
    if found is None and path not in record:
        return _loose_field(record, plain_name(path))
    return found
