"""Which of a table's columns hold the texts, the ids and the labels, in a file or in memory."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeAlias

from termbag.base.wording import listing
from termbag.documents.chunks import Wanted
from termbag.documents.prose import holds_prose
from termbag.errors import DataError

# Gives the first values of the named column. It is called only if no name tells which is the text.
Sample: TypeAlias = Callable[[str], Iterable[Any]]


class RepeatedColumnError(DataError):
    """Several columns have the name of one that is to be read."""


class Choice(NamedTuple):
    """The columns to take, by their names in the table."""

    texts: list[str]
    id: str | None
    label: str | None
    others: tuple[tuple[str, str], ...] = ()  # each as it was asked for, and as the table names it
    is_by_prose: bool = False  # the text column was found by what it holds

    @property
    def names(self) -> list[str]:
        names = [*self.texts, self.id, self.label, *(name for _, name in self.others)]
        return list(dict.fromkeys(name for name in names if name is not None))


def plain_name(name: str) -> str:
    """A name as it is compared: case and spacing do not count."""
    return " ".join(name.split()).casefold()


@dataclass(frozen=True)
class ColumnOptions:
    """The columns that were asked for."""

    # In memory an id is what subscripts the table, so there no column gives the ids unasked.
    usual_id: ClassVar[str | None] = None

    text: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None
    wanted: Wanted = ()

    def is_header(self, cells: Sequence[str]) -> bool:
        """Whether these cells name the text column."""
        return plain_name(self.text[0] if self.text else "text") in map(plain_name, cells)

    def choose(self, header: Sequence[str], source: str, sample: Sample = lambda _: ()) -> Choice:
        """The columns of `header` that hold the texts, the ids and the labels."""
        is_by_prose = not self.text and len(header) != 1 and not self.is_header(header)
        if is_by_prose:
            asked_texts: Sequence[str] = [self._prose_column(header, source, sample)]
        else:
            asked_texts = self.text or (header if len(header) == 1 else ["text"])
        texts = [
            _needed_column(header, name, source, "Choose one with text=NAME.")
            for name in asked_texts
        ]

        def optional(given: str | None, usual: str | None) -> str | None:
            if given:
                return _needed_column(header, given, source, "Use one of those.")
            found = _find_column(header, usual, source) if usual else None
            return None if found in texts else found

        asked = header if self.wanted == "all" else self.wanted
        others = tuple(
            (name, _needed_column(header, name, source, "Use one of those.")) for name in asked
        )
        id_column = optional(self.id, self.usual_id)
        return Choice(texts, id_column, optional(self.label, "label"), others, is_by_prose)

    def _prose_column(self, header: Sequence[str], source: str, sample: Sample) -> str:
        found = [name for name in header if holds_prose(sample(name))]
        if len(found) > 1:
            taken = {plain_name(self.id or "id"), plain_name(self.label or "label")}
            found = [name for name in found if plain_name(name) not in taken] or found
        if len(found) == 1:
            return found[0]
        problem = f"Its columns are {listing(header, 30)}, and none holds prose."
        if found:
            problem = f"Several hold prose: {listing(found, 30)}."
        raise DataError(
            f"{source} has no column named 'text'. {problem} Choose one with text=NAME."
        )


def _find_column(header: Sequence[str], wanted: str, source: str) -> str | None:
    found = [name for name in header if name == wanted]
    if not found:
        found = [name for name in header if plain_name(name) == plain_name(wanted)]
    if len(found) > 1:
        raise RepeatedColumnError(
            f"{source} has {len(found)} columns named {wanted!r}. Rename one."
        )
    return found[0] if found else None


def _needed_column(header: Sequence[str], wanted: str, source: str, advice: str) -> str:
    found = _find_column(header, wanted, source)
    if found is None:
        raise DataError(
            f"{source} has no column named {wanted!r}. Its columns are "
            f"{listing(header, 30)}. {advice}"
        )
    return found
