"""Which of a table's columns hold the texts, the ids and the labels, in a file or in memory."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeAlias

from termbag.base.wording import listing, sentences
from termbag.documents.chunks import Wanted, resolved
from termbag.documents.text_columns import TextColumns, text_columns
from termbag.errors import DataError
from termbag.notation.columns import CONVENTIONS
from termbag.notation.dates import PERIODS

# Gives the first values of the named column. It is called only if no name tells which is the text.
Sample: TypeAlias = Callable[[str], Iterable[Any]]

_MOST_LISTED = 30


class RepeatedColumnError(DataError):
    """Several columns have the name of one that is to be read."""


class Choice(NamedTuple):
    """The columns to take, by their names in the table."""

    texts: list[str]
    id: str | None
    label: str | None
    others: tuple[tuple[str, str], ...] = ()  # each as it was asked for, and as the table names it
    is_by_prose: bool = False  # the text column was found by what it holds
    passed_over: tuple[str, ...] = ()  # for it, though they hold phrases too

    @property
    def names(self) -> list[str]:
        names = [*self.texts, self.id, self.label, *(name for _, name in self.others)]
        return list(dict.fromkeys(name for name in names if name is not None))


class OtherNames(NamedTuple):
    """What can be asked for besides the names in a table's header."""

    aliases: Sequence[tuple[str, str]] = ()  # such as a question, each with its column's own name
    fields: Sequence[str] = ()  # inside columns of objects, each as a dotted path
    constants: Sequence[str] = ()  # the same for every row, such as the sheet
    advice: str = ""  # for when a name is not found


def plain_name(name: str) -> str:
    """A name as it is compared: case and spacing do not count."""
    return " ".join(name.split()).casefold()


def about_suffix(name: str, is_column: Callable[[str], object]) -> str:
    """Advice for a name that is a column's with an unknown word after a colon, or else ""."""
    column, colon, _ = name.partition(":")
    if not colon or not is_column(column):
        return ""
    return (
        f"To group or compare, a colon may be followed by a period ({', '.join(PERIODS)}) or by "
        f"how the cells are written ({', '.join(CONVENTIONS)})."
    )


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

    def choose(
        self,
        header: Sequence[str],
        source: str,
        sample: Sample = lambda _: (),
        other_names: OtherNames | None = None,
    ) -> Choice:
        """The columns of `header` that hold the texts, the ids and the labels."""
        table = _Table(header, source, sample, other_names or OtherNames())
        asked_texts = self.text or table.evident_text()
        is_by_prose = not asked_texts
        passed_over: list[str] = []
        if is_by_prose:
            asked_texts, passed_over = self._prose_column(table)
        texts = [table.text_column(name) for name in asked_texts]

        def optional(given: str | None, usual: str | None) -> str | None:
            if given:
                return table.needed(given)
            found = table.find(usual) if usual else None
            return None if found in texts else found

        asked = header if self.wanted == "all" else resolved(self.wanted, table.find)
        others = tuple((name, table.needed(name)) for name in asked)
        id_column = optional(self.id, self.usual_id)
        label_column = optional(self.label, "label")
        return Choice(texts, id_column, label_column, others, is_by_prose, tuple(passed_over))

    def _prose_column(self, table: "_Table") -> TextColumns:
        taken = {plain_name(self.id or "id"), plain_name(self.label or "label")}
        free = [name for name in table.header if plain_name(name) not in taken]
        for names in (free, table.header, table.other_names.fields):
            found = text_columns({name: table.sample(name) for name in names})
            if len(found.candidates) == 1:
                return found
            if found.candidates:
                raise table.error(
                    "has no column named 'text', and several hold free text: "
                    f"{table.listing(found.candidates)}. Choose one with text=NAME. To join them, "
                    "repeat the flag, or in Python give termbag.read a list."
                )
        raise table.error(
            f"has no column named 'text'. Its columns are {table.listing()}, and none holds prose. "
            "Choose one with text=NAME."
        )


class _Table(NamedTuple):
    """Looks for columns by name, and says what there is when one is not found."""

    header: Sequence[str]
    source: str
    sample: Sample
    other_names: OtherNames

    def _leaves(self) -> list[str]:
        """The columns, with fields in place of the objects that hold them."""
        fields = self.other_names.fields
        objects = {field.partition(".")[0] for field in fields}
        return [*(name for name in self.header if name not in objects), *fields]

    def listing(self, names: Sequence[str] | None = None) -> str:
        """These columns, or else all, each with its first alias."""
        aliases = {name: alias for alias, name in reversed(self.other_names.aliases)}
        names = self._leaves() if names is None else names
        shown = []
        for name in names[:_MOST_LISTED]:
            alias = aliases.get(name, name)
            shown.append(listing([name]) + ("" if alias in name else f" ({listing([alias])})"))
        more = len(names) - len(shown)
        return ", ".join(shown) + (f" and {more:,} more" if more else "")

    def error(self, problem: str) -> DataError:
        return DataError(sentences(self.source, problem, self.other_names.advice))

    def evident_text(self) -> Sequence[str]:
        """The column named text, or else the only one, or else none."""
        if self.find("text"):
            return ["text"]
        leaves = self._leaves()
        return leaves if len(leaves) == 1 else []

    def find(self, wanted: str) -> str | None:
        """A column's own name wins over any other, and the exact spelling over a loose one."""
        aliases, fields, constants, _ = self.other_names
        own, nested, added = (
            [(name, name) for name in names] for names in (self.header, fields, constants)
        )
        plain = plain_name(wanted)
        for pairs in (own, aliases, nested, added):
            found = [column for name, column in pairs if name == wanted]
            found = found or [column for name, column in pairs if plain_name(name) == plain]
            if len(found) > 1 or (found and self.header.count(found[0]) > 1):
                raise self._repeated(wanted, found)
            if found:
                return found[0]
        return None

    def _repeated(self, wanted: str, found: list[str]) -> RepeatedColumnError:
        advice = f"Use one of {listing(found)}." if len(set(found)) > 1 else "Rename one."
        count = max(len(found), self.header.count(found[0]))
        return RepeatedColumnError(f"{self.source} has {count} columns named {wanted!r}. {advice}")

    def needed(self, wanted: str, advice: str = "Use one of those.") -> str:
        found = self.find(wanted)
        if found is None:
            advice = about_suffix(wanted, self.find) or advice
            raise self.error(
                f"has no column named {wanted!r}. Its columns are {self.listing()}. {advice}"
            )
        return found

    def text_column(self, wanted: str) -> str:
        name = self.needed(wanted, "Choose one with text=NAME.")
        inside = [field for field in self.other_names.fields if field.startswith(f"{name}.")]
        if inside and not any(isinstance(value, str) for value in self.sample(name)):
            raise self.error(
                f"has objects in {name!r}, with the fields {self.listing(inside)}. Choose one with "
                "text=NAME."
            )
        return name
