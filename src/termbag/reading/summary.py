"""The account of what a reading found."""

import contextlib
import warnings
from dataclasses import dataclass, field

from termbag.base.wording import listing, plural
from termbag.documents.choosing import Choice
from termbag.documents.filters import Tally
from termbag.errors import TermbagWarning
from termbag.reading.source import Source

_NOT_SUMMED = {"numbered", "source", "hard_wrapped", "tally"}


@dataclass
class Summary:
    """What one reading found. Only that reading updates it, as it goes on."""

    documents: int = 0
    empty: int = 0
    blank_rows: int = 0
    files: int = 0
    numbered: int = 0  # the rows or lines of a piece, from which the next one's ids count on
    bytes_done: int = 0
    bytes_in_all: int = 0
    columns: dict[str, None] = field(default_factory=dict)
    is_by_prose: bool = False  # a text column was found by what it holds
    passed_over: dict[str, None] = field(default_factory=dict)  # columns, for that one
    is_in_memory: bool = False
    late_headers: dict[str, None] = field(default_factory=dict)
    table_doubts: dict[str, str] = field(default_factory=dict)  # how each was read, if a guess
    sheets: dict[str, None] = field(default_factory=dict)  # of workbooks that have several
    unread_sheets: dict[str, None] = field(default_factory=dict)
    encodings: dict[str, None] = field(default_factory=dict)
    unsure_encodings: dict[str, str] = field(default_factory=dict)  # by file
    with_bad_bytes: dict[str, None] = field(default_factory=dict)  # messages of mail
    skipped: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # why, for some of the skipped
    hard_wrapped: str | None = None  # a file whose lines were taken for documents
    tally: Tally = field(default_factory=Tally)  # of `where`
    source: Source | None = None  # the one being read

    def note_choice(self, choice: Choice) -> None:
        self.columns.update(dict.fromkeys(choice.texts))
        self.is_by_prose |= choice.is_by_prose
        self.passed_over.update(dict.fromkeys(choice.passed_over))

    def note_unreadable(self, name: str, reason: str) -> None:
        self.skipped.append(name)
        self.unreadable[name] = reason

    @property
    def kept(self) -> int:
        """How many of the documents met the conditions of `where`."""
        return self.tally.kept if self.tally.seen else self.documents

    def add(self, other: "Summary") -> None:
        """Take in what another part of the input held. A field's type says how it adds up."""
        for name in vars(other).keys() - _NOT_SUMMED:
            theirs = getattr(other, name)
            if isinstance(theirs, bool | dict):
                vars(self)[name] |= theirs
            else:
                vars(self)[name] += theirs
        self.hard_wrapped = self.hard_wrapped or other.hard_wrapped
        self.tally.add(other.tally)

    def progress(self) -> float:
        """The share of the input that has been read. Another thread may ask."""
        source = self.source
        stream = source and source.stream
        position = 0
        with contextlib.suppress(ValueError, OSError):  # it may just have been closed
            position = stream.tell() if stream else 0
        return min(1.0, (self.bytes_done + position) / max(self.bytes_in_all, 1))

    def warn(self) -> None:
        """Say what a user must hear even without looking at the summary."""
        for doubt in self._reasons_for_skipping() + self._doubts():
            warnings.warn(doubt, TermbagWarning, stacklevel=1)  # one place, so each is shown once

    def _reasons_for_skipping(self) -> list[str]:
        """One message for each reason, so that a thousand pictures do not hide a locked PDF."""
        alike: dict[str, list[str]] = {}
        for name, reason in self.unreadable.items():
            alike.setdefault(reason.replace(name, "", 1), []).append(name)
        messages = []
        for first, *others in alike.values():
            count = plural(1 + len(others), "file")
            likewise = f" The same goes for {listing(others)}." if others else ""
            messages.append(f"Skipped {count}: {self.unreadable[first]}{likewise}")
        return messages

    def _doubts(self) -> list[str]:
        tables_by_doubt: dict[str, list[str]] = {}
        for name, doubt in self.table_doubts.items():
            tables_by_doubt.setdefault(doubt, []).append(name)
        doubts = [f"In {listing(names)}, {doubt}." for doubt, names in tables_by_doubt.items()]
        if self.unsure_encodings:
            guesses = listing(dict.fromkeys(self.unsure_encodings.values()))
            doubts.append(
                f"The encoding of {listing(self.unsure_encodings)} is hard to tell, and was taken "
                f"to be {guesses}. If letters look wrong, name it with encoding=NAME."
            )
        if self.with_bad_bytes:
            doubts.append(
                f"Bytes in {listing(self.with_bad_bytes)} are not valid in the declared encoding, "
                "and were left out of words. If it is the wrong one, give encoding=NAME."
            )
        if self.hard_wrapped:
            doubts.append(
                f"{self.hard_wrapped} looks like prose wrapped at a margin, but each line was read "
                "as a document, so phrases across line ends are missed. Use split=paragraph to "
                "keep sentences whole, or split=line if lines are meant."
            )
        return doubts

    def _reason_for_columns(self) -> str:
        if self.passed_over:
            return f", as it has longer texts than {listing(self.passed_over)}"
        return ", as no other holds prose" if self.is_by_prose else ""

    def __str__(self) -> str:
        origin = "a table" if self.is_in_memory else plural(self.files, "file")
        notes = [f"Read {plural(self.documents, 'document')} from {origin}"]
        if self.tally.seen:
            notes.append(str(self.tally))
        if self.sheets:
            notes.append(f"sheet {listing(self.sheets)}")
        if self.unread_sheets:
            notes.append(f"sheet {listing(self.unread_sheets)} not read")
        if self.columns:
            notes.append(f"column {listing(self.columns)}{self._reason_for_columns()}")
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
