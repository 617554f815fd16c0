"""What to read from the input, and which of a table's columns that means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from termbag.base.wording import listing
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Condition
from termbag.errors import DataError

SPLITS = ("file", "paragraph", "line", "sentence")


class Choice(NamedTuple):
    """The columns to take, by their names in the file."""

    texts: list[str]
    id: str | None
    label: str | None
    others: tuple[tuple[str, str], ...] = ()  # each as it was asked for, and as the file names it

    @property
    def names(self) -> list[str]:
        names = [*self.texts, self.id, self.label, *(name for _, name in self.others)]
        return list(dict.fromkeys(name for name in names if name is not None))


class Page(NamedTuple):
    """Some rows of a table. A column is a list, `Texts` or an Arrow array."""

    choice: Choice
    columns: dict[str, Any]
    row_numbers: Sequence[int]
    row_word: str = "row"


def plain_name(name: str) -> str:
    """A name as it is compared: case and spacing do not count."""
    return " ".join(name.split()).casefold()


@dataclass(frozen=True)
class ReadOptions:
    """The arguments of `read`, other than the inputs."""

    text: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None
    split: str | None = None
    select: str | None = None
    encoding: str | None = None
    input_format: str | None = None
    sheet: tuple[str, ...] = ()
    wanted: Wanted = ()
    where: tuple[Condition, ...] = ()

    def is_header(self, cells: Sequence[str]) -> bool:
        """Whether these cells name the text column."""
        return plain_name(self.text[0] if self.text else "text") in map(plain_name, cells)

    def choose(self, header: Sequence[str], source: str) -> Choice:
        """The columns of `header` that hold the texts, the ids and the labels."""
        usual_texts = header if len(header) == 1 else ["text"]
        texts = [
            _needed_column(header, name, source, "Choose one with text=NAME.")
            for name in self.text or usual_texts
        ]

        def optional(given: str | None, usual: str) -> str | None:
            if given:
                return _needed_column(header, given, source, "Use one of those.")
            found = _find_column(header, usual, source)
            return None if found in texts else found

        asked = header if self.wanted == "all" else self.wanted
        others = tuple(
            (name, _needed_column(header, name, source, "Use one of those.")) for name in asked
        )
        return Choice(texts, optional(self.id, "id"), optional(self.label, "label"), others)


def _find_column(header: Sequence[str], wanted: str, source: str) -> str | None:
    found = [name for name in header if name == wanted]
    if not found:
        found = [name for name in header if plain_name(name) == plain_name(wanted)]
    if len(found) > 1:
        raise DataError(f"{source} has {len(found)} columns named {wanted!r}. Rename one.")
    return found[0] if found else None


def _needed_column(header: Sequence[str], wanted: str, source: str, advice: str) -> str:
    found = _find_column(header, wanted, source)
    if found is None:
        raise DataError(
            f"{source} has no column named {wanted!r}. Its columns are "
            f"{listing(header, 30)}. {advice}"
        )
    return found
