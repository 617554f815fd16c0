"""What to read from the input, and the account of what was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from termbag.base.wording import listing
from termbag.errors import DataError

SPLITS = ("file", "paragraph", "line", "sentence")
FORMATS = ("text", "csv", "tsv", "json", "jsonl", "parquet", "xlsx", "html", "pdf", "docx")


class Choice(NamedTuple):
    """The columns to take, by their names in the file."""

    texts: list[str]
    id: str | None
    label: str | None

    @property
    def names(self) -> list[str]:
        return list(
            dict.fromkeys([*self.texts, *(n for n in (self.id, self.label) if n is not None)])
        )


class Page(NamedTuple):
    """Some rows of a table. A column is a list or an Arrow array."""

    choice: Choice
    columns: dict[str, Any]
    row_numbers: Sequence[int]
    row_word: str = "row"


def plain_name(name: str) -> str:
    return " ".join(name.split()).casefold()


@dataclass(frozen=True)
class ReadOptions:
    text: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None
    split: str | None = None
    select: str | None = None
    encoding: str | None = None
    input_format: str | None = None
    sheet: str | None = None

    def is_header(self, cells: Sequence[str]) -> bool:
        return plain_name(self.text[0] if self.text else "text") in map(plain_name, cells)

    def choose(self, header: Sequence[str], source: str) -> Choice:
        def find(wanted: str, setting: str, needed: bool) -> str | None:
            found = [name for name in header if name == wanted] or [
                name for name in header if plain_name(name) == plain_name(wanted)
            ]
            if len(found) > 1:
                raise DataError(f"{source} has {len(found)} columns named {wanted!r}. Rename one.")
            if needed and not found:
                advice = "Choose one with text=NAME." if setting == "text" else "Use one of those."
                raise DataError(
                    f"{source} has no column named {wanted!r}. Its columns are "
                    f"{listing(header, 30)}. {advice}"
                )
            return found[0] if found else None

        wanted = self.text or (header if len(header) == 1 else ["text"])
        texts = [find(name, "text", True) or "" for name in wanted]

        def optional(given: str | None, usual: str) -> str | None:
            found = find(given or usual, usual, needed=bool(given))
            return found if given or found not in texts else None

        return Choice(texts, optional(self.id, "id"), optional(self.label, "label"))
