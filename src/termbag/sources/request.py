"""What to read from the input, and the account of what was read."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from termbag.errors import DataError
from termbag.sources.files import Source
from termbag.wording import listing, plural

SPLITS = ("file", "paragraph", "line", "sentence")
FORMATS = ("text", "csv", "tsv", "json", "jsonl", "parquet", "xlsx", "html", "pdf", "docx")


@dataclass
class Summary:
    """What one reading found. Only that reading updates it, as it goes on."""

    documents: int = 0
    empty: int = 0
    blank_rows: int = 0
    files: int = 0
    bytes_done: int = 0
    bytes_in_all: int = 0
    columns: dict[str, None] = field(default_factory=dict)
    late_headers: dict[str, None] = field(default_factory=dict)
    encodings: dict[str, None] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    source: Source | None = None  # the one being read

    def add(self, other: "Summary") -> None:
        self.documents += other.documents
        self.empty += other.empty
        self.blank_rows += other.blank_rows
        self.files += other.files
        self.bytes_done += other.bytes_done
        self.bytes_in_all += other.bytes_in_all
        self.columns |= other.columns
        self.late_headers |= other.late_headers
        self.encodings |= other.encodings
        self.skipped += other.skipped

    def progress(self) -> float:
        """The share of the input that has been read. Another thread may ask."""
        source = self.source
        stream = source and source.stream
        position = 0
        with contextlib.suppress(ValueError, OSError):  # it may just have been closed
            position = stream.tell() if stream else 0
        return min(1.0, (self.bytes_done + position) / max(self.bytes_in_all, 1))

    def __str__(self) -> str:
        notes = [f"Read {plural(self.documents, 'document')} from {plural(self.files, 'file')}"]
        if self.columns:
            notes.append(f"column {listing(self.columns)}")
        if self.late_headers:
            notes.append(f"header on {', '.join(self.late_headers)}")
        if self.empty:
            notes.append(f"{self.empty:,} empty")
        if self.blank_rows:
            notes.append(f"{plural(self.blank_rows, 'blank row')} passed over")
        if self.encodings:
            notes.append(f"encoding {', '.join(self.encodings)}")
        if self.skipped:
            notes.append(f"skipped {plural(len(self.skipped), 'file')}: {listing(self.skipped)}")
        return "; ".join(notes) + "."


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
class Request:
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
