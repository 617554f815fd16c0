"""Signature words: of each document by TF-IDF, or of each group by contrast with the others."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from termbag.base.checks import checked, whole
from termbag.base.wording import plural, sentences
from termbag.documents.conditions import Where
from termbag.documents.groups import By, grouped_documents
from termbag.documents.ids import id_at
from termbag.documents.joining import column_of
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.memory import TextInput
from termbag.errors import DataError, SettingError
from termbag.settings import SettingArguments, shows_settings
from termbag.tables.columns import pick
from termbag.tables.table import Table
from termbag.tasks.defaults import describe, readable_settings
from termbag.tasks.given_bags import bag_settings, refitted, selected_rows
from termbag.tasks.keywords.keyness import keyness
from termbag.tasks.ranking import ranked_terms
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.vectorizing.bag import Bag, contents_of


@shows_settings
def keywords(
    texts: TextInput | Bag,
    by: By = None,
    top: int = 10,
    *,
    ids: Iterable[Any] | None = None,
    keep: Keep = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Table:
    """`id, rank, term, score`: the words that set each document, or each group, apart.

    By default stop words and bare numbers are dropped, inflections count as their commonest
    form, and no n-gram crosses punctuation or a dropped word.

    Args:
        texts: The documents, in any form that a Vectorizer takes, or a Bag. A Bag's own terms
            are used, so it takes no analysis settings.
        by: Columns, such as "region" or ["region", "date:month"], or a group for each text. `id`
            is then the group. A Bag has "label", and the columns that it kept.
        top: The most terms to give for each.
        ids: The documents' ids, if they have none.
        keep: Columns of the input to add to the result, or "all".
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer.

    >>> keywords(["I love dogs", "I hate dogs and knitting", "I knit"], top=1)["term"]
    ['love', 'hate', 'knit']
    """
    top = checked("top", top, whole())
    kept = wanted_by(keep)
    if kept and by is not None:
        raise SettingError("keep=COLUMN is for documents, and by=COLUMN gives groups. Drop one.")
    if isinstance(texts, Bag):
        asked = bag_settings(texts, settings)
        contents, grouping = selected_rows(texts, ids, by, where)
        bag = refitted(contents, asked)
    else:
        asked = readable_settings(settings)
        documents, grouping = grouped_documents(texts, ids, by, where)
        bag = SurfaceCounts(documents, asked, kept or grouping.wanted).bag()
    contents = contents_of(bag)
    used = contents.settings
    note = describe(used, weighted=by is None)
    if by is None:
        scores = bag.matrix
        names = contents.metadata.ids()
        note = sentences(note, contents.metadata.about_repeated_ids())
    else:
        groups = grouping.groups(contents.metadata)
        if len(groups.names) < 2:
            raise DataError(
                f"Every text is in the group {groups.names[0]!r}. A contrast needs two groups."
            )
        scores, counts = keyness(contents.rows, groups.codes, len(groups.names))
        names = column_of(groups.names)
        note += " Scores are log-likelihood ratios of counts."
    if len(without := np.flatnonzero(np.diff(scores.indptr) == 0)):
        noun = "document" if by is None else "group"
        example = id_at(names, without[0])
        note += f" No keywords for {plural(len(without), noun)}, such as {example!r}."
    rows, columns = ranked_terms(scores, contents.terms, top, used.threads)
    if by is not None:
        terms = columns["term"].numbers
        columns["count"] = np.asarray(counts[rows, terms], np.int64).ravel()
        columns["count_elsewhere"] = bag.term_counts[terms] - columns["count"]
    more = kept_columns(contents.metadata, kept, rows) if by is None else groups.part_columns(rows)
    return Table(beside({"id": pick(names, rows), **columns}, more), note)
