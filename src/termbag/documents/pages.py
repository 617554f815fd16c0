"""A page: some rows of a table, in a file or in memory, and the texts in them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from termbag.documents.arrow import holds_strings, is_arrow, packed_strings
from termbag.documents.choosing import Choice
from termbag.documents.chunks import values_as_list
from termbag.documents.values import batch_of
from termbag.strings.batches import Batch, Texts


class Page(NamedTuple):
    """Some rows of a table. A column is a list or an Arrow array."""

    choice: Choice
    columns: dict[str, Any]
    row_numbers: Sequence[int]
    row_word: str = "row"


def page_batch(page: Page, name: str) -> Batch:
    def batch(column: str) -> Batch:
        values = page.columns[column]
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
