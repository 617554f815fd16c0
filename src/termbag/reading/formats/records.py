"""JSON and JSON Lines."""

import contextlib
import dataclasses
import itertools
import json
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from termbag.documents.choosing import Choice, plain_name
from termbag.documents.pages import Page
from termbag.documents.prose import PROSE_SAMPLE_ROWS
from termbag.errors import DataError
from termbag.reading.decoding import line_blocks, unix_lines, whole_text
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_ANY_RECORD = msgspec.json.Decoder()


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


class _Pager:
    """Turns records into pages. The columns are every key that has been seen so far."""

    def __init__(self, name: str, options: ReadOptions, row_word: str) -> None:
        self._name = name
        self._options = options
        self._row_word = row_word
        self._keys: dict[str, None] = {}
        # The chosen columns and a quick decoder of them, which hold until a new key turns up.
        self._known: tuple[Choice, msgspec.json.Decoder[Any]] | None = None

    def of_records(self, records: Sequence[Any], numbers: Sequence[int]) -> Page:
        if set(map(type, records)) != {dict}:
            column = self._options.text[0] if self._options.text else "text"
            records = [each if isinstance(each, dict) else {column: each} for each in records]
        self._keys.update(dict.fromkeys(itertools.chain.from_iterable(records)))
        head = records[:PROSE_SAMPLE_ROWS]
        choice = self._options.choose(
            list(self._keys), self._name, lambda key: _column(head, [key])
        )
        if choice.is_by_prose:  # later pages keep to it
            self._options = dataclasses.replace(self._options, text=tuple(choice.texts))
        columns = {name: _column(records, self._keys_for(name)) for name in choice.names}
        self._known = None
        if len(set(map(plain_name, self._keys))) == len(self._keys):
            with contextlib.suppress(ValueError):  # msgspec refuses a key with a quote in it
                self._known = choice, _decoder_for(choice.names, self._keys)
        return Page(choice, columns, numbers, self._row_word)

    def _keys_for(self, name: str) -> list[str]:
        """The name, then the keys that differ from it only in case or spacing."""
        variants = (key for key in self._keys if plain_name(key) == plain_name(name))
        return [name, *(key for key in variants if key != name)]

    def of_lines(self, blocks: Iterable[str]) -> Iterator[Page]:
        first = 1
        for block in map(unix_lines, blocks):
            line_count = block.count("\n") + (not block.endswith("\n"))
            numbers = range(first, first + line_count)
            first += line_count
            page = self._of_known_keys(block, numbers) or self._of_any_lines(block, numbers)
            if page:
                yield page

    def _of_known_keys(self, block: str, numbers: range) -> Page | None:
        if self._known is None:
            return None
        choice, decoder = self._known
        records = _one_a_line(decoder, block, len(numbers))
        if not records:
            return None
        columns = {
            name: list(map(operator.attrgetter(f"f{index}"), records))
            for index, name in enumerate(choice.names)
        }
        return Page(choice, columns, numbers, "line")

    def _of_any_lines(self, block: str, numbers: range) -> Page | None:
        records = _one_a_line(_ANY_RECORD, block, len(numbers))
        if records:
            return self.of_records(records, numbers)
        numbered = enumerate(block.split("\n"), numbers[0])
        lines = {number: line for number, line in numbered if line.strip()}
        records = [_parse(line, self._name, number) for number, line in lines.items()]
        return self.of_records(records, list(lines)) if records else None


def _decoder_for(wanted: list[str], keys: Iterable[str]) -> "msgspec.json.Decoder[Any]":
    """Builds only the wanted values, which is twice as fast. It fails on a key that is new."""
    names = {f"f{index}": key for index, key in enumerate(dict.fromkeys([*wanted, *keys]))}
    fields: Any = [
        (field, Any if key in wanted else msgspec.Raw, None) for field, key in names.items()
    ]
    return msgspec.json.Decoder(
        msgspec.defstruct("Record", fields, rename=names, forbid_unknown_fields=True, gc=False)
    )


def _one_a_line(decoder: "msgspec.json.Decoder[Any]", block: str, lines: int) -> list[Any] | None:
    try:
        records = decoder.decode_lines(block)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    return records if len(records) == lines else None


def _column(records: Sequence[dict[str, Any]], keys: list[str]) -> list[Any]:
    if len(keys) == 1:
        return list(map(dict.get, records, itertools.repeat(keys[0])))
    return [next((record[key] for key in keys if key in record), None) for record in records]


def read_json_lines(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    blocks = line_blocks(source, options.encoding, summary)
    first = next(blocks, "")
    if re.match(r"\s*\[\s*\{", first):  # one list of records, whatever the file's name says
        return read_json(source, options, summary)
    return _Pager(source.name, options, "line").of_lines(itertools.chain([first], blocks))


def _rows_of_columns(columns: dict[str, Any]) -> list[Any] | None:
    """None unless every value is an object, or every value a list of one length."""
    if all(isinstance(column, dict) for column in columns.values()):
        rows = dict.fromkeys(itertools.chain.from_iterable(columns.values()))
        return [{key: column.get(row) for key, column in columns.items()} for row in rows]
    sizes = {len(column) if isinstance(column, list) else -1 for column in columns.values()}
    if len(sizes) == 1 and sizes != {-1}:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return None


def _records_in(value: Any, options: ReadOptions) -> list[Any]:
    """The rows of a list, of a list wrapped in an object, or of an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if options.is_header(list(value)):
        rows = _rows_of_columns(value)
        return [value] if rows is None else rows
    if not options.text and len(value) > 1 and (rows := _rows_of_columns(value)):
        return rows
    lists = [each for each in value.values() if isinstance(each, list)]
    return lists[0] if len(lists) == 1 else [value]


def read_json(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    text = whole_text(source, options.encoding, summary)
    try:
        records = _records_in(_parse(text, source.name, 1), options) if text.strip() else []
    except DataError as error:
        if getattr(error.__cause__, "msg", "") != "Extra data":
            raise
        return _Pager(source.name, options, "line").of_lines([text])
    pager = _Pager(source.name, options, "record")
    pages = [pager.of_records(records, range(1, len(records) + 1))] if records else []
    return iter(pages)
