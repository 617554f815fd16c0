"""Signature words: of each document by TF-IDF, or of each group by contrast with the others."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np

from termbag.base.arrays import Int64s
from termbag.base.checks import checked, whole
from termbag.base.wording import plural
from termbag.documents.labels import encode_labels
from termbag.documents.memory import TextInput, as_documents
from termbag.errors import DataError
from termbag.settings import SettingArguments, Settings, shows_settings
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical
from termbag.tables.table import Table
from termbag.tasks.defaults import describe, task_settings
from termbag.tasks.ranking import positive_part, ranked_terms
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.vectorizing.bag import Bag, membership


def readable_settings(given: Mapping[str, Any], language: str | None, **defaults: Any) -> Settings:
    return task_settings(given, language, drop_numbers=True, phrases=True, **defaults)


def contrast(bag: Bag, codes: Int64s, groups: int) -> Any:
    """Chi-squared of each term's presence in each group, where it is commoner than elsewhere."""
    present = bag.rows.matrix(np.ones(len(bag.rows.counts)))
    scores = (membership(codes, groups) @ present).sorted_indices()
    total = float(len(bag))
    members = np.bincount(codes, minlength=groups).repeat(np.diff(scores.indptr)).astype(float)
    holders = bag.document_frequencies[scores.indices].astype(float)
    excess = scores.data * total - members * holders
    spread = members * (total - members) * holders * (total - holders)
    scores.data = total * excess * np.abs(excess) / spread.clip(1)
    return positive_part(scores)


@shows_settings
def keywords(
    texts: TextInput,
    by: str | Iterable[Any] | None = None,
    top: int = 10,
    *,
    ids: Iterable[Any] | None = None,
    language: str | None = "en",
    **settings: Unpack[SettingArguments],
) -> Table:
    """`id, rank, term, score`: the words that set each document, or each group, apart.

    By default stop words and bare numbers are dropped, inflections count as their commonest
    spelling, and no n-gram crosses punctuation or a dropped word.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        by: A column's name, or a group for each text. `id` is then the group.
        top: The most terms to give for each.
        ids: The documents' ids, if they have none.
        language: Sets both `stop_words` and `stem`.
        **settings: Those of a Vectorizer.

    >>> keywords(["I love dogs", "I hate dogs and knitting", "I knit"], top=1)["term"]
    ['love', 'hate', 'knit']
    """
    top, used = checked("top", top, whole()), readable_settings(settings, language)
    bag, note = SurfaceCounts(as_documents(texts, ids, by), used).bag(), describe(used)
    if by is None:
        scores, names = bag.matrix, bag.metadata.ids()
    else:
        groups, codes = encode_labels(bag.labels, bag.metadata)
        if len(groups) < 2:
            raise DataError(
                f"Every text is in the group {groups[0]!r}. A contrast needs two groups."
            )
        scores, names = contrast(bag, codes, len(groups)), Strings.of(groups)
        note += " Scores are chi-squared on presence."
    if len(without := np.flatnonzero(np.diff(scores.indptr) == 0)):
        noun = "document" if by is None else "group"
        note += f" No keywords for {plural(len(without), noun)}, such as {names[without[0]]!r}."
    rows, columns = ranked_terms(scores, bag.weighting_model.corpus.terms, top, used.threads)
    return Table({"id": Categorical(names, rows), **columns}, note)
