"""JSON and JSON Lines."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from termbag.errors import DataError
from termbag.sources.decoding import line_blocks, unix_lines, whole_text
from termbag.sources.files import Source
from termbag.sources.request import Page, Request, Summary, plain_name

_decoder = msgspec.json.Decoder()

Numbered = tuple[Sequence[Any], Sequence[int]]


def _parse(text: str, name: str, first_line: int) -> Any:
    """The standard parser is the slower one, but takes NaN and lone surrogates, and says where."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"{name}, line {first_line + error.lineno - 1:,}, column {error.colno:,}"
        raise DataError(f"{where}: this is not valid JSON ({error.msg}). Mend it.") from error
    except (RecursionError, ValueError):
        raise DataError(
            f"{name}, line {first_line:,}: the JSON is nested too deeply, or holds a number with "
            "thousands of digits. Flatten it."
        ) from None


def _line_records(blocks: Iterable[str], name: str) -> Iterator[Numbered]:
    first_line = 1
    for block in map(unix_lines, blocks):
        count = block.count("\n") + (not block.endswith("\n"))
        try:
            records = _decoder.decode_lines(block)
        except (ValueError, RecursionError):
            records = []
        if len(records) == count:
            yield records, range(first_line, first_line + count)
        else:
            lines = [each for each in enumerate(block.split("\n"), first_line) if each[1].strip()]
            yield [_parse(line, name, number) for number, line in lines], [n for n, _ in lines]
        first_line += count


def _pages(
    groups: Iterable[Numbered], name: str, request: Request, row_word: str
) -> Iterator[Page]:
    keys: dict[str, None] = {}
    for given, numbers in groups:
        if not given:
            continue
        records = given
        if set(map(type, given)) != {dict}:
            column = request.text[0] if request.text else "text"
            records = [each if isinstance(each, dict) else {column: each} for each in given]
        keys.update(dict.fromkeys(itertools.chain.from_iterable(records)))
        spellings: dict[str, list[str]] = {}
        for key in keys:
            spellings.setdefault(plain_name(key), []).append(key)
        choice = request.choose(list(keys), name)
        columns = {key: _column(records, key, spellings[plain_name(key)]) for key in choice.names}
        yield Page(choice, columns, numbers, row_word)


def _column(records: Sequence[dict[str, Any]], key: str, spellings: list[str]) -> list[Any]:
    if len(spellings) == 1:
        return [record.get(key) for record in records]
    return [next((r[each] for each in [key, *spellings] if each in r), None) for r in records]


def read_json_lines(source: Source, request: Request, summary: Summary) -> Iterator[Page]:
    blocks = line_blocks(source, request.encoding, summary)
    first = next(blocks, "")
    if re.match(r"\s*\[\s*\{", first):  # one list of records, whatever the file's name says
        return read_json(source, request, summary)
    return _pages(
        _line_records(itertools.chain([first], blocks), source.name), source.name, request, "line"
    )


def _records_in(value: Any, request: Request) -> list[Any]:
    """The rows of a list, of a list wrapped in an object, or of an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if request.is_header(list(value)):
        if all(isinstance(column, dict) for column in value.values()):
            rows = dict.fromkeys(itertools.chain.from_iterable(value.values()))
            return [{key: column.get(row) for key, column in value.items()} for row in rows]
        sizes = {len(column) if isinstance(column, list) else -1 for column in value.values()}
        if len(sizes) == 1 and sizes != {-1}:
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
        return [value]
    lists = [each for each in value.values() if isinstance(each, list)]
    return lists[0] if len(lists) == 1 else [value]


def read_json(source: Source, request: Request, summary: Summary) -> Iterator[Page]:
    text = whole_text(source, request.encoding, summary)
    try:
        records = _records_in(_parse(text, source.name, 1), request) if text.strip() else []
    except DataError as error:
        if getattr(error.__cause__, "msg", "") != "Extra data":
            raise
        return _pages(_line_records([text], source.name), source.name, request, "line")
    return _pages([(records, range(1, len(records) + 1))], source.name, request, "record")
