"""A Bag given to a task in place of texts. Its counts are weighted anew, and nothing is read."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import scipy

from termbag.counting.prune import columns_of, prune_by
from termbag.counting.rows import Rows
from termbag.documents.chunks import Role
from termbag.documents.conditions import Where
from termbag.documents.filters import rows_meeting
from termbag.documents.groups import By, Grouping, grouped_metadata
from termbag.errors import DataError, SettingError
from termbag.settings import Settings, names_in
from termbag.strings.interner import number_distinct
from termbag.strings.packed import Strings
from termbag.vectorizing.bag import Bag, contents_of
from termbag.vectorizing.contents import BagContents
from termbag.vectorizing.weighting import FittedWeighting


def bag_settings(bag: Bag, given: Mapping[str, Any], **defaults: Any) -> Settings:
    """The Bag's own analysis and threads, under the task's defaults, under the user's settings."""
    deciding_terms = (*names_in("analysis"), "vocabulary", "dictionary", "hashing")
    refused = [name for name in deciding_terms if name in given]
    if given.get("language") is None and "language" in refused:
        refused.remove("language")
    if refused:
        raise SettingError(
            f"A Bag's terms are already counted, so {refused[0]} cannot apply. Drop it and set up "
            "the Vectorizer that makes the Bag, or give the texts."
        )
    own = contents_of(bag).settings
    kept = {name: getattr(own, name) for name in names_in("analysis", "running")}
    return Settings.of({**kept, **defaults, **given, "language": own.language})


def selected_rows(
    bag: Bag, ids: Iterable[Any] | None, by: By, where: Where
) -> tuple[BagContents, Grouping]:
    """The Bag's rows that meet `where`, with any ids and groups given in place of its own."""
    contents = contents_of(bag)
    if isinstance(by, Mapping):  # its keys are the ids that the results have
        metadata, grouping = grouped_metadata(contents.metadata.with_given(Role.ID, ids), by)
    else:
        metadata, grouping = grouped_metadata(contents.metadata, by)
        metadata = metadata.with_given(Role.ID, ids)
    contents = contents._replace(metadata=metadata)
    return contents if where is None else contents.take(rows_meeting(where, metadata)), grouping


def weighted_anew(
    terms: Strings, rows: Rows, settings: Settings, kind: type[FittedWeighting]
) -> tuple[FittedWeighting, Rows]:
    """Apply the limits on terms, and fit the weighting, as if these rows were the whole corpus.

    `kind` is that of the Bag's own weighting, which tells co-occurrences from documents.
    """
    if not len(rows.lengths):
        raise DataError("The Bag has no rows. Give one that has some.")
    corpus = rows.shard(terms)
    if (kept := prune_by(corpus, settings)) is not None:
        corpus = corpus.take(kept)
        rows = rows.moved(columns_of(kept, len(terms)), len(kept))
    return kind(settings, corpus), rows


def refitted(contents: BagContents, settings: Settings) -> Bag:
    """The Bag for a task that shows its terms to people."""
    refuse_hashing(contents.settings)
    weighting, rows = weighted_anew(
        contents.terms, contents.rows, settings, type(contents.weighting)
    )
    return Bag(BagContents(rows, contents.metadata, weighting))


def refuse_hashing(settings: Settings) -> None:
    if settings.hashing:
        raise SettingError("Hashed columns have no words to show. Drop hashing.")


def stacked(first: BagContents, second: BagContents) -> tuple[Strings, Rows]:
    """The rows of both, over the terms of both."""
    if first.settings.hashing != second.settings.hashing:
        raise SettingError("These Bags differ in hashing. Make both with the same settings.")
    terms, columns = number_distinct(Strings.concatenate([first.terms, second.terms]))
    upper = first.rows.moved(columns[: first.rows.width], len(terms))
    lower = second.rows.moved(columns[first.rows.width :], len(terms))
    counts = scipy.sparse.vstack([upper.matrix(upper.counts), lower.matrix(lower.counts)], "csr")
    return terms, Rows.of(counts, np.append(upper.lengths, lower.lengths))
