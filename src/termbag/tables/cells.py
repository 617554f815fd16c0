"""Whole columns formatted as CSV or JSON and joined into lines, with no Python step per cell."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.packed import join_rows
from termbag.strings.packed import Strings
from termbag.strings.ragged import running_total
from termbag.tables.columns import (
    Categorical,
    Column,
    ListColumn,
    TextCells,
    as_text,
    is_numeric,
    is_text,
    missing_rows,
    to_list,
)
from termbag.tables.values import has_json_form, is_number, json_text, simplified, value_text

_FORMULA_STARTS = "=+-@\t\r"
_NEGATIVE_NUMBER = re.compile(r"-[0-9][0-9.,]*")


class Dialect(NamedTuple):
    """How a text format writes its cells."""

    separator: str
    special: str  # a string that holds one of these must be escaped
    special_starts: str
    escape: Callable[[str], str]
    quote: str  # what every other string is wrapped in
    missing: str

    @property
    def is_json(self) -> bool:
        return bool(self.quote)


def _delimited(separator: str) -> Dialect:
    special = separator + '"\r\n'

    def escape(text: str) -> str:
        if text[:1] in _FORMULA_STARTS:
            text = "'" + text  # or a spreadsheet would run it
        needs_quotes = text[:1] == " " or any(each in text for each in special + ";")
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    # A spreadsheet in many countries splits at semicolons, which would start a new, unguarded cell.
    return Dialect(separator, special + ";\t", _FORMULA_STARTS + " ", escape, "", "")


def _json_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


DIALECTS = {
    "csv": _delimited(","),
    "tsv": _delimited("\t"),
    "jsonl": Dialect(",", '"\\' + "".join(map(chr, range(32))), "", _json_string, '"', "null"),
}


def join_columns(parts: Sequence[Strings | str]) -> Strings:
    """Join columns row by row. A plain string stands in every row."""
    rows = next(len(part) for part in parts if isinstance(part, Strings))
    pieces = [part if isinstance(part, Strings) else Strings.of([part]) for part in parts]
    pool = Strings.concatenate(pieces)
    firsts = running_total(np.array(list(map(len, pieces))))[:-1]
    strides = np.array([isinstance(part, Strings) for part in parts], np.int64)
    size = sum(
        piece.size * (1 if own else rows) for piece, own in zip(pieces, strides, strict=True)
    )
    joined = Strings(np.empty(size + SLACK, np.uint8), np.empty(rows + 1, np.int64))
    join_rows(pool.data, pool.offsets, firsts, strides, joined.data, joined.offsets)
    return joined


def _replaced(strings: Strings, rows: NDArray[Any], replacements: list[str]) -> Strings:
    return strings.replaced(rows, Strings.of(replacements)) if len(rows) else strings


def _byte_test(characters: str) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(characters.encode()))


def format_strings(strings: Strings, dialect: Dialect) -> Strings:
    strings = strings.well_formed()
    offsets = strings.offsets
    content = strings.data[offsets[0] : offsets[-1]]
    hits = np.flatnonzero(_byte_test(dialect.special)[content])
    first_bytes = strings.data[offsets[:-1]]
    is_special = _byte_test(dialect.special_starts)[first_bytes] & (strings.sizes() > 0)
    is_special[offsets.searchsorted(hits + offsets[0], "right") - 1] = True
    rows = np.flatnonzero(is_special)
    plain = join_columns([dialect.quote, strings, dialect.quote]) if dialect.quote else strings
    return _replaced(plain, rows, list(map(dialect.escape, strings.take(rows).to_list())))


def format_numbers(numbers: NDArray[Any]) -> Strings:
    """The shortest text that reads back as the same number."""
    data = np.frombuffer(msgspec.json.encode(numbers.tolist()) + bytes(SLACK), np.uint8)
    ends = np.append(np.flatnonzero(data == ord(",")), len(data) - SLACK - 1)[: len(numbers)]
    starts = np.append(0, ends)[:-1] + 1
    return Strings.spans(data, starts, ends - starts)


def _joined(items: Strings, lists: ListColumn, separator: str) -> Strings:
    joined = Categorical(join_columns([separator, items]), lists.items.numbers).decoded()
    bounds = joined.offsets[lists.offsets]
    starts = np.minimum(bounds[:-1] + len(separator), bounds[1:])  # past the first one, if any
    return Strings.spans(joined.data, starts, bounds[1:] - starts)


def _lists_as_json(lists: ListColumn) -> Strings:
    items = format_strings(lists.items.strings, DIALECTS["jsonl"])
    return join_columns(["[", _joined(items, lists, ","), "]"])


def lists_as_text(lists: ListColumn) -> Strings:
    """Joined by their own separator, or by spaces, or where that is ambiguous, as a JSON list."""
    items = lists.items.strings
    if lists.separator is not None:
        return _joined(items, lists, lists.separator)
    return _lists_as_json(lists) if b" " in items.to_bytes() else _joined(items, lists, " ")


def _format_values(values: list[Any], dialect: Dialect) -> Strings:
    """Values of any types, so a step for each. A number is never quoted or guarded."""
    texts = list(map(value_text, values))
    is_bare = has_json_form if dialect.is_json else is_number
    rows = [row for row, value in enumerate(values) if is_bare(value)]
    bare = [json_text(values[row]) if dialect.is_json else texts[row] for row in rows]
    return _replaced(format_strings(Strings.of(texts), dialect), np.array(rows), bare)


def _sparing_numbers(dialect: Dialect) -> Dialect:
    """In one of the input's own columns -5 is a number, which needs no guard."""

    def escape(text: str) -> str:
        if not _NEGATIVE_NUMBER.fullmatch(text):
            return dialect.escape(text)
        return f'"{text}"' if "," in text else text

    return dialect._replace(escape=escape)


def format_column(column: Column, dialect: Dialect) -> Strings:
    if isinstance(column, TextCells) and not dialect.is_json:
        dialect = _sparing_numbers(dialect)
    if isinstance(column, ListColumn):
        if dialect.is_json:
            return _lists_as_json(column)
        column = lists_as_text(column)
    if isinstance(column, np.ndarray) and is_numeric(column):
        cells = format_numbers(column)
    elif isinstance(column, Categorical) and len(column.strings) < len(column):
        cells = Categorical(format_strings(column.strings, dialect), column.numbers).decoded()
    elif is_text(column):
        cells = format_strings(as_text(column), dialect)
    else:
        cells = _format_values(simplified(to_list(column)), dialect)
    missing = np.flatnonzero(missing_rows(column))
    return _replaced(cells, missing, [dialect.missing] * len(missing))


def header_line(names: Strings, dialect: Dialect) -> bytes:
    if dialect.is_json:
        return b""
    return join_columns([dialect.separator, format_strings(names, dialect)]).to_bytes()[1:] + b"\n"


def lead_ins(names: Strings, dialect: Dialect) -> Strings:
    """What stands before each column's value in a line."""
    first = "{" if dialect.is_json else ""
    marks = Strings.of([first, dialect.separator]).take(np.arange(len(names)).clip(max=1))
    return join_columns([marks, format_strings(names, dialect), ":"]) if dialect.is_json else marks


def line_end(dialect: Dialect) -> str:
    return "}\n" if dialect.is_json else "\n"


def json_list(strings: Strings) -> bytes:
    items = join_columns([",", format_strings(strings, DIALECTS["jsonl"])])
    return b"[" + items.to_bytes()[1:] + b"]"


def json_object(lists: dict[str, Strings]) -> bytes:
    members = (b'"%s":%s' % (key.encode(), json_list(strings)) for key, strings in lists.items())
    return b"{%s}" % b",".join(members)
