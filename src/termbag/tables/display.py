"""Tables for people to read, in a terminal or a notebook."""

import html
import shutil
import textwrap
from typing import Any, NamedTuple

from termbag.base.wording import plural, printable
from termbag.tables.values import is_number, value_text

PREVIEW_ROWS = 20
_GAP = "  "
_NARROWEST = 8


class Preview(NamedTuple):
    """The part of a table that is shown, as Python values, and the size of the whole."""

    header: list[str]
    columns: list[list[Any]]
    rows_in_all: int
    note: str = ""

    def footer(self) -> str:
        shown = len(self.columns[0])
        rest = f"The first {shown:,} of {plural(self.rows_in_all, 'row')}."
        return " ".join(filter(None, [rest if shown < self.rows_in_all else "", self.note]))


def format_value(value: Any) -> str:
    if isinstance(value, float):
        if value == 0:
            return "0"
        return f"{value:.4f}" if abs(value) >= 0.001 else f"{value:.1e}"
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        separator = " | " if any(" " in token for token in value) else " "
        value = separator.join(value)
    return printable(value_text(value))


def width_of(text: str) -> int:
    """How many cells of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fitted(text: str, width: int, right: bool) -> str:
    """The text cut or padded to a width, and flush right or left."""
    if width_of(text) > width:
        from rich.cells import set_cell_size

        text = set_cell_size(text, width - 1) + "…"
    padding = " " * (width - width_of(text))
    return padding + text if right else text + padding


def _is_numeric(column: list[Any]) -> bool:
    return any(map(is_number, column)) and not any(isinstance(value, str) for value in column)


def terminal_width() -> int:
    """The terminal's columns, or 100 if there is none."""
    return shutil.get_terminal_size((100, 24)).columns


def as_text(preview: Preview, width: int | None = None) -> str:
    """Aligned columns. The widest text is cut until the table fits."""
    width = width or terminal_width()
    cells = [
        [format_value(value) for value in (name, *column)]
        for name, column in zip(preview.header, preview.columns, strict=True)
    ]
    numeric = [_is_numeric(column) for column in preview.columns]
    widths = [min(max(map(width_of, column)), width) for column in cells]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > width:
        widest = max(range(len(widths)), key=lambda at: 0 if numeric[at] else widths[at])
        if numeric[widest] or widths[widest] <= _NARROWEST:
            break
        widths[widest] -= 1
    lines = [
        _GAP.join(map(fitted, row, widths, numeric)).rstrip() for row in zip(*cells, strict=True)
    ]
    footer = textwrap.wrap(printable(preview.footer()), width)
    return "\n".join([*lines, *footer])


def as_html(preview: Preview) -> str:
    """An HTML table in which every value is escaped."""

    def row(tag: str, values: Any) -> str:
        cells = (f"<{tag}>{html.escape(format_value(value))}</{tag}>" for value in values)
        return "<tr>" + "".join(cells) + "</tr>"

    body = "".join(row("td", values) for values in zip(*preview.columns, strict=True))
    table = f"<table><thead>{row('th', preview.header)}</thead><tbody>{body}</tbody></table>"
    # The classes keep a notebook from typesetting what lies between two dollar signs.
    note = f"<p>{html.escape(printable(preview.footer()))}</p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{note}</div>'
