"""A corpus that is read for a report, and all that is found in it."""

import contextlib
import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from termbag.base import limits
from termbag.base.arrays import Int64s
from termbag.base.checks import checked, optional, whole
from termbag.base.wording import sentences, shortened
from termbag.documents.choosing import RepeatedColumnError
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.documents import Documents, batches_of, may_have_columns
from termbag.documents.groups import By, Grouping, grouped_documents
from termbag.documents.held import HeldDocuments
from termbag.documents.keeping import Keep, kept_columns, repeats, wanted_by
from termbag.documents.memory import TextInput
from termbag.documents.metadata import Metadata
from termbag.documents.references import Reference, wanted_with
from termbag.errors import SettingError
from termbag.strings.packed import Strings
from termbag.tables.columns import as_text
from termbag.tasks.defaults import describe, readable_settings
from termbag.tasks.report.dates import NO_DATES, timeline
from termbag.tasks.report.dictionary import Dictionary, query_rules
from termbag.tasks.report.findings import find_duplicates, find_groups, find_topics
from termbag.tasks.report.holding import Holder
from termbag.tasks.report.payload import Payload
from termbag.tasks.report.privacy import Anonymity, private_folders, without_folders
from termbag.tasks.report.sampling import fitting
from termbag.tasks.report.summary import Json, Summarizer, about_dates, about_duplicates
from termbag.tasks.report.words import Words
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.vectorizing.bag import contents_of

_LONGEST_TITLE = 200
_STRENGTHS = 250  # the steps in which the page knows how well a document fits its topic
_OF_CHARACTERS = {"unit", "ngrams", "vocabulary"}
_NO_ROWS = np.zeros(0, np.int64)


@dataclasses.dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """The arguments of `report`."""

    by: By
    topics: int | None
    title: str
    date: str | None
    keep: Keep
    with_texts: bool
    ids: Iterable[Any] | None = None
    where: Where = None

    def __post_init__(self) -> None:
        checked("topics", self.topics, optional(whole(1, limits.MOST_TOPICS)))
        if not isinstance(self.date, str | None):
            raise SettingError(f"date={self.date!r:.60} names no column. Give a name, or 'none'.")
        if wanted_by(self.keep) and not self.with_texts:
            raise SettingError(
                "keep=COLUMN shows a column with each document, and a page with no texts has no "
                "documents. Drop one of the two."
            )


class Study:
    """A corpus, and all that is found in it."""

    def __init__(self, texts: TextInput, options: ReportOptions, given: Mapping[str, Any]) -> None:
        self._options = options
        self._folders = private_folders(texts)
        asked = readable_settings(given)
        # Only a word leads to its documents, so n-grams of characters just find near-duplicates.
        of_characters = set() if asked.unit == "word" else _OF_CHARACTERS
        by_words = {name: given[name] for name in given.keys() - of_characters}
        selected, self._grouping = grouped_documents(texts, options.ids, options.by, options.where)
        self._documents = _held(selected, self._grouping, options)
        counts = SurfaceCounts(self._documents, readable_settings(by_words))
        self._bag = counts.bag()
        self._metadata = counts.metadata
        self._kept = _kept_cells(self._documents, counts.metadata, wanted_by(options.keep))
        self.timeline = timeline(counts.metadata, options.date)
        self._groups = find_groups(counts, self._bag, self._grouping)
        self._topics, self._strengths = find_topics(counts, by_words, options.topics)
        compared = SurfaceCounts(self._documents, asked).bag() if of_characters else self._bag
        self._duplicates = find_duplicates(compared)
        self.settings = sentences(describe(contents_of(compared).settings), counts.language_doubt)
        self._words = Words(self._documents, counts)
        self._anonymity = None
        if not options.with_texts:
            self._anonymity = Anonymity(self._words, self._duplicates.leaders)

    def summary(self) -> Json:
        summarizer = Summarizer(self._words, self._anonymity)
        topics = self._topics
        names_columns = self._groups.names and not self._grouping.lists_groups(self._metadata)
        return {
            "title": shortened(self._options.title, _LONGEST_TITLE),
            "settings": self.settings,
            "facts": summarizer.facts(),
            "words": summarizer.commonest_words(self._bag),
            "phrases": summarizer.commonest_phrases(),
            "topics": summarizer.topics(topics),
            "unassigned": int(np.count_nonzero(topics.codes < 0)) if topics.names else 0,
            "groupedBy": ", ".join(self._grouping.columns) if names_columns else "",
            "groups": summarizer.groups(self._groups),
            "duplicates": about_duplicates(self._duplicates),
            "dates": self.timeline and about_dates(self.timeline, topics),
            "columns": list(self._kept),
        }

    def rules(self) -> Json:
        return query_rules(self._words)

    def documents(self, room: int) -> tuple[int, Payload]:
        """How many documents the page holds, and the elements in which they are searched."""
        words = self._words
        if self._anonymity is None:
            return fitting(Holder(self._documents, words, self._facets(), self._cells()), room)
        dictionary = Dictionary(words, self._anonymity.allows_word)
        no_documents = Holder(self._documents, words, self._facets(), []).pack(_NO_ROWS, dictionary)
        return 0, {"dictionary": dictionary.element(words.documents_by_word()), **no_documents}

    def _facets(self) -> list[Int64s]:
        """In the order in which script/engine/documents.js reads them, as are the cells."""
        count = self._metadata.count
        return [
            self._topics.codes,
            self._groups.codes,
            self.timeline.codes if self.timeline else np.full(count, -1),
            self._duplicates.codes,
            (self._strengths * _STRENGTHS).astype(np.int64),
        ]

    def _cells(self) -> list[Strings]:
        count = self._metadata.count
        return [
            without_folders(as_text(self._metadata.ids()), self._folders),
            self.timeline.days if self.timeline else Strings.of([""] * count),
            *self._kept.values(),
        ]


def _held(documents: Documents, grouping: Grouping, options: ReportOptions) -> HeldDocuments:
    """The documents with the columns that were named, or with all if dates are to be found."""
    named = list(grouping.wanted)
    if options.date not in (None, NO_DATES):
        named.append(Reference.parse(options.date or "").column)
    if options.date is None and may_have_columns(documents):
        with contextlib.suppress(RepeatedColumnError):  # nobody asked for those columns
            return HeldDocuments(documents, "all")
    return HeldDocuments(documents, wanted_with(wanted_by(options.keep), named))


def _kept_cells(documents: Documents, metadata: Metadata, kept: Wanted) -> dict[str, Strings]:
    cells = {name: as_text(column) for name, column in kept_columns(metadata, kept).items()}
    if kept != "all" or not cells:
        return cells
    texts = Strings.concatenate([batch.to_strings() for batch in batches_of(documents)])
    return {name: column for name, column in cells.items() if not repeats(column, texts)}
