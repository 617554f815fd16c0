"""JSON and JSON Lines."""

import dataclasses
import functools
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from termbag.base.arrays import Bytes
from termbag.documents.choosing import Choice, OtherNames, plain_name
from termbag.documents.nested import field, field_names
from termbag.documents.pages import Page
from termbag.documents.prose import PROSE_SAMPLE_ROWS
from termbag.errors import DataError
from termbag.kernels.json_lines import Keys, parse_json_lines
from termbag.kernels.parsing import DOUBTFUL
from termbag.reading.decoding import text_of, unix_lines, utf8_blocks, whole_text
from termbag.reading.formats import packed_pages
from termbag.reading.formats.packed_pages import PackedRows
from termbag.reading.options import ReadOptions
from termbag.reading.pieces import Piece, whole_only_error
from termbag.reading.source import Source
from termbag.reading.summary import Summary
from termbag.strings.packed import Strings

_ANY_RECORD = msgspec.json.Decoder()
_LIST_OF_RECORDS = re.compile(rb"\s*\[\s*\{")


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


def _parse_lines(block: str, name: str, first_line: int) -> tuple[list[Any], list[int]]:
    """The strict parser: the records, and the number of each one's line."""
    numbered = enumerate(block.split("\n"), first_line)
    lines = {number: line for number, line in numbered if line.strip()}
    try:
        records = list(map(_ANY_RECORD.decode, lines.values()))
    except (msgspec.DecodeError, ValueError, RecursionError):
        records = [_parse(line, name, number) for number, line in lines.items()]
    return records, list(lines)


def _records_ahead(first: bytes, source: Source, options: ReadOptions) -> Iterator[list[Any]]:
    """Each block's records, to look for keys. Past the first, that takes a reading of its own."""
    later = itertools.islice(utf8_blocks(source, options.encoding, Summary()), 1, None)
    first_line = 1
    for block in itertools.chain([first], later):
        yield _parse_lines(text_of(block), source.name, first_line)[0]
        first_line += packed_pages.line_count(block)


class _Pager:
    """Turns records into pages. The columns are every key that has been seen so far."""

    def __init__(
        self, name: str, options: ReadOptions, row_word: str, ahead: Iterable[list[Any]] = ()
    ) -> None:
        self._name = name
        self._options = options
        self._row_word = row_word
        self._ahead = iter(ahead)
        self._keys: dict[str, None] = {}
        self._fields: dict[str, None] = {}  # nested ones, which are looked for only as needed
        # The chosen columns and the kernel's table of keys, which hold until a new key turns up.
        self._known: tuple[Choice, Keys] | None = None

    def of_records(self, records: Sequence[Any], numbers: Sequence[int]) -> Page:
        is_first = not self._keys
        records = self._note_keys(records)
        if is_first:
            self._note_fields(records[:PROSE_SAMPLE_ROWS])
        if is_first and not self._options.is_header(list(self._keys)):
            upcoming = next(self._ahead, [])  # the opening is too little to guess from
            self._note_keys(upcoming)
            self._ahead = itertools.chain([upcoming], self._ahead)
        choice = self._choose(records)
        if choice.is_by_prose or self._is_nested(choice.texts[0]):  # later pages keep to it
            self._options = dataclasses.replace(self._options, text=tuple(choice.texts))
        columns = {name: self._values(records, name) for name in choice.names}
        has_variants = len(set(map(plain_name, self._keys))) < len(self._keys)
        if has_variants or any(map(self._is_nested, choice.names)):
            self._known = None
        else:
            self._known = (choice, _key_table(list(self._keys), choice))
        return Page(choice, columns, numbers, self._row_word)

    def _note_keys(self, records: Sequence[Any]) -> Sequence[dict[str, Any]]:
        """Return the records, with each bare value as a record of one text."""
        if set(map(type, records)) != {dict}:
            column = self._options.text[0] if self._options.text else "text"
            records = [each if isinstance(each, dict) else {column: each} for each in records]
        self._keys.update(dict.fromkeys(itertools.chain.from_iterable(records)))
        return records

    def _note_fields(self, records: Sequence[dict[str, Any]]) -> None:
        self._fields.update(dict.fromkeys(field_names(records)))

    def _choose(self, records: Sequence[dict[str, Any]]) -> Choice:
        """A key is missing only if no record of the whole file has it."""
        sample = functools.partial(self._values, records[:PROSE_SAMPLE_ROWS])
        unsearched = itertools.chain([records], self._ahead)
        while True:
            other_names = OtherNames(fields=list(self._fields))
            try:
                return self._options.choose(list(self._keys), self._name, sample, other_names)
            except DataError:
                more = next(unsearched, None)
                if more is None:
                    raise
            self._note_fields(self._note_keys(more))

    def _is_nested(self, name: str) -> bool:
        """Whether the name may lead into an object, in some record."""
        if "." not in name:
            return False
        plain = plain_name(name)
        return name in self._fields or any(
            plain.startswith(f"{plain_name(key)}.") for key in self._keys
        )

    def _values(self, records: Sequence[dict[str, Any]], name: str) -> list[Any]:
        if self._is_nested(name):
            return [field(record, name) for record in records]
        return _column(records, self._keys_for(name))

    def _keys_for(self, name: str) -> list[str]:
        """The name, then the keys that differ from it only in case or spacing."""
        variants = (key for key in self._keys if plain_name(key) == plain_name(name))
        return [name, *(key for key in variants if key != name)]

    def of_lines(self, block: str, first_line: int = 1) -> Iterator[Page]:
        records, numbers = _parse_lines(block, self._name, first_line)
        if records:
            yield self.of_records(records, numbers)

    def of_blocks(self, opening: bytes, rest: Iterable[bytes]) -> Iterator[Page | PackedRows]:
        yield from self.of_lines(text_of(opening))
        first_line = 1 + packed_pages.line_count(opening)
        for block in packed_pages.parsed_ahead(rest, self._parse_packed):
            if block.rows and self._known and block.rows.choice == self._known[0]:
                yield block.rows
            else:
                yield from self.of_lines(text_of(block.content), first_line)
            first_line += block.lines

    def _parse_packed(self, data: Bytes, lines: int) -> PackedRows | None:
        if (known := self._known) is None:  # read once, since this runs on another thread
            return None
        choice, keys = known
        cells = packed_pages.empty_cells(len(data), lines, len(choice.names))
        count = parse_json_lines(data, keys, cells)
        if count == DOUBTFUL:
            return None
        rows = packed_pages.packed_rows(cells, count, choice)
        for name in choice.names[keys.texts :]:
            written = [value or "null" for value in rows.columns[name].to_list()]
            rows.columns[name] = json.loads(f"[{','.join(written)}]")
        return rows


class _PiecePager(_Pager):
    """Pages a piece of a file, by the columns that the file's opening leads to."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        head = dataclasses.replace(source, piece=Piece(0, 1))
        first = next(utf8_blocks(head, options.encoding, Summary()), b"")
        opening = text_of(packed_pages.cut_opening(first)[0])
        records, numbers = _parse_lines(opening, source.name, 1)
        if not records or _LIST_OF_RECORDS.match(first):
            raise whole_only_error(source.name)
        ahead = itertools.islice(_records_ahead(first, head, options), 1)
        super().__init__(source.name, options, "line", ahead)
        self.choice = super().of_records(records, numbers).choice
        self._first_keys = set(self._keys)
        self._is_text_named = bool(self._options.text) or options.is_header(list(self._keys))

    def of_records(self, records: Sequence[Any], numbers: Sequence[int]) -> Page:
        """A new key that sways the choice would do so for later pieces, which cannot know."""
        page = super().of_records(records, numbers)
        chosen = set(map(plain_name, page.choice.names))
        for key in self._keys.keys() - self._first_keys:
            is_rival = plain_name(key) in chosen and key not in ("id", "label")
            if is_rival or not self._is_text_named:
                raise whole_only_error(self._name)
        return page


def _key_table(keys: list[str], choice: Choice) -> Keys:
    packed = Strings.of(keys)
    slots = packed_pages.slots_of(keys, choice.names)
    return Keys(packed.data, packed.offsets, slots, len(set(choice.texts)))


def _column(records: Sequence[dict[str, Any]], keys: list[str]) -> list[Any]:
    if len(keys) == 1:
        return list(map(dict.get, records, itertools.repeat(keys[0])))
    return [next((record[key] for key in keys if key in record), None) for record in records]


def read_json_lines(source: Source, options: ReadOptions, summary: Summary) -> Iterator[Page]:
    blocks = utf8_blocks(source, options.encoding, summary)
    if source.piece:
        piece_pager = _PiecePager(source, options)
        summary.note_choice(piece_pager.choice)
        return packed_pages.joined_pages(piece_pager.of_blocks(b"", blocks))
    first = next(blocks, b"")
    if _LIST_OF_RECORDS.match(first):  # whatever the file's name says
        return read_json(source, options, summary)
    opening, *rest = packed_pages.cut_opening(first)
    pager = _Pager(source.name, options, "line", _records_ahead(first, source, options))
    return packed_pages.joined_pages(pager.of_blocks(opening, itertools.chain(rest, blocks)))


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
    if options.text and "." in options.text[0]:
        if field(value, options.text[0]) is not None:
            return [value]
        is_column = plain_name(options.text[0].partition(".")[0]) in map(plain_name, value)
        if is_column and (rows := _rows_of_columns(value)):
            return rows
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
        return _Pager(source.name, options, "line").of_lines(unix_lines(text))
    pager = _Pager(source.name, options, "record")
    pages = [pager.of_records(records, range(1, len(records) + 1))] if records else []
    return iter(pages)
