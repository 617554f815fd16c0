"""A page: some rows of a table, in a file or in memory, and the texts in them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from termbag.documents.arrow import holds_strings, is_arrow, packed_strings
from termbag.documents.choosing import Choice
from termbag.documents.chunks import Values, values_as_list
from termbag.documents.values import batch_of, is_missing
from termbag.strings.batches import Batch, Texts


class Page(NamedTuple):
    """Some rows of a table. A column is a list, `Texts`, or a NumPy or Arrow array."""

    choice: Choice
    columns: dict[str, Any]
    row_numbers: Sequence[int]
    row_word: str = "row"


def with_null_blanks(values: Values) -> Values:
    """An empty string is a blank, as is the NaN that Python writes in JSON."""
    if isinstance(values, list):
        return [None if _is_blank(value) else value for value in values]
    if not is_arrow(values) or not holds_strings(values):
        return values
    import pyarrow.compute as pc

    strings = packed_strings(values)
    return pc.if_else(pc.equal(strings, ""), None, strings)


def _is_blank(value: Any) -> bool:
    return not value if isinstance(value, str) else is_missing(value)


def page_batch(page: Page, name: str) -> Batch:
    """The texts of the chosen columns, joined row by row. `name` is the table's, for messages."""

    def batch(column: str) -> Batch:
        values = page.columns[column]
        if isinstance(values, Texts):
            return values
        if is_arrow(values) and holds_strings(values):
            return Texts.from_arrow(packed_strings(values))
        return batch_of(
            values_as_list(values),
            lambda row: f"{name}, {page.row_word} {page.row_numbers[row]:,}, {column!r}",
        )

    first, *others = map(batch, page.choice.texts)
    if not others:
        return first
    rows = zip(first.to_list(), *(other.to_list() for other in others), strict=True)
    return Texts.of("\n\n".join(filter(None, row)) for row in rows)
