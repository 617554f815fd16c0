"""Topics, by non-negative matrix factorization."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
import scipy

from termbag.base.arrays import Floats
from termbag.base.checks import checked, whole
from termbag.base.limits import MOST_TOPICS
from termbag.base.wording import plural, sentences
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.groups import By, Groups, grouped_documents
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.memory import TextInput
from termbag.documents.references import wanted_with
from termbag.errors import DataError
from termbag.settings import SettingArguments, shows_settings
from termbag.tables.columns import Column, pick
from termbag.tables.table import Table
from termbag.tasks.defaults import describe, readable_settings
from termbag.tasks.given_bags import bag_settings, refitted, selected_rows
from termbag.tasks.ranking import ranked_terms, term_lists
from termbag.tasks.solvers import solve
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.vectorizing.bag import Bag, contents_of
from termbag.vectorizing.contents import membership

_FEWEST_TO_PRUNE = 100  # in a smaller corpus, a word in one document or in most can make a topic
_MOST_TO_LEARN_FROM = 30_000
_WEIGHTS: dict[str, Any] = {"weighting": "bm25", "norm": "l2"}


class Topics(Table):
    """`topic, rank, term, score`: each topic's words. Topics are numbered from 1, largest first.

    Attributes:
        mix: Each document's share of each topic. A row sums to 1, or to 0 if no word is known.
        assignments: `id, topic, score, words`: each document's main topic, its share, its words.
        shares: With `by`, `group, topic, share, documents, words`: the topic's mean share of the
            group's documents that have a topic, and how many have it as their main one.
    """

    mix: Floats
    assignments: Table
    shares: Table | None = None


def topic_bag(counts: SurfaceCounts, given: Mapping[str, Any]) -> Bag:
    """The counts under the limits and weights that suit topics."""
    given = {**given, "language": counts.settings.language}
    if counts.metadata.count >= _FEWEST_TO_PRUNE:
        with contextlib.suppress(DataError):  # limits that nobody asked for must not end the job
            return counts.bag(readable_settings(given, min_df=2, max_df=0.5, **_WEIGHTS))
    return counts.bag(readable_settings(given, **_WEIGHTS))


def _factorize(matrix: Any, count: int) -> tuple[Floats, Floats]:
    """Each document's amount of each topic, and each topic's terms, at length 1."""
    from sklearn.decomposition import NMF

    model = NMF(count, init="nndsvda", random_state=0)
    matrix = matrix.astype(np.float32)  # precise enough to find topics, and quicker

    def learn() -> Any:
        if matrix.shape[0] <= _MOST_TO_LEARN_FROM:
            return model.fit_transform(matrix)
        rng = np.random.default_rng(0)
        sample = rng.choice(matrix.shape[0], _MOST_TO_LEARN_FROM, replace=False)
        return model.fit(matrix[np.sort(sample)]).transform(matrix)

    with np.errstate(all="ignore"):
        amounts = solve(learn).astype(np.float64)
    words = model.components_.astype(np.float64)
    lengths = np.linalg.norm(words, axis=1)
    amounts *= lengths * (np.diff(matrix.indptr) > 0)[:, None]
    order = np.argsort(-amounts.sum(0), kind="stable")
    return amounts[:, order], (words / lengths.clip(1e-300)[:, None])[order]


def most_topics(bag: Bag) -> int:
    """How many topics the Bag can give."""
    return min(int(np.count_nonzero(np.diff(bag.matrix.indptr))), bag.shape[1])


def _shares_in(groups: Groups, mix: Floats, words: Column, note: str) -> Table:
    group_count = len(groups.names)
    topic_count = mix.shape[1]
    has_topic = mix.any(1)
    members = np.bincount(groups.codes[has_topic], minlength=group_count)
    with np.errstate(invalid="ignore"):  # a group may have no document with a topic
        shares = membership(groups.codes, group_count) @ mix / members[:, None]
    main_cells = (groups.codes * topic_count + mix.argmax(1))[has_topic]
    codes, topics = np.divmod(np.arange(shares.size), topic_count)
    columns = {
        "group": groups.column(codes),
        "topic": topics + 1,
        "share": shares.ravel(),
        "documents": np.bincount(main_cells, minlength=shares.size),
        "words": pick(words, topics),
    }
    return Table(beside(columns, groups.part_columns(codes)), note)


def topics_of(
    bag: Bag, count: int, top: int, kept: Wanted = (), groups: Groups | None = None
) -> Topics:
    """Find `count` topics in the Bag's weights as they are."""
    if not (most := most_topics(bag)):
        raise DataError(
            "No document holds any of the terms. Check the vocabulary and the settings."
        )
    if count > most:
        raise DataError(
            f"topics={count} is more than the text can give: there are "
            f"{plural(len(bag), 'document')} and {plural(bag.shape[1], 'term')}. Use {most} or "
            "fewer."
        )
    amounts, words = _factorize(bag.matrix, count)
    contents = contents_of(bag)
    settings = contents.settings
    totals = amounts.sum(1)
    weights = scipy.sparse.csr_matrix(words)
    rows, columns = ranked_terms(weights, contents.terms, top, settings.threads)
    found = Topics({"topic": rows + 1, **columns}, describe(settings))
    found.mix = amounts / totals.clip(1e-300)[:, None]
    main = np.ma.masked_array(amounts.argmax(1) + 1, totals == 0)
    shares = np.where(totals > 0, found.mix.max(1), np.nan)
    note = sentences(found.note, contents.metadata.about_repeated_ids())
    if unassigned := int(np.count_nonzero(totals == 0)):
        note += f" No topic for {plural(unassigned, 'document')} with no word of any topic."
    word_lists = term_lists(weights, contents.terms, top, settings.threads)
    assigned = {
        "id": contents.metadata.ids(),
        "topic": main,
        "score": shares,
        "words": pick(word_lists, main.filled(0) - 1),
    }
    found.assignments = Table(beside(assigned, kept_columns(contents.metadata, kept)), note)
    if groups is not None:
        found.shares = _shares_in(groups, found.mix, word_lists, note)
    return found


@shows_settings
def topics(
    texts: TextInput | Bag,
    topics: int,
    top: int = 10,
    *,
    ids: Iterable[Any] | None = None,
    by: By = None,
    keep: Keep = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> Topics:
    """Find topics, each topic's words, and each document's mix. A run always gives the same result.

    Args:
        texts: The documents, in any form that a Vectorizer takes, or a Bag. A Bag's own terms
            are used, so it takes no analysis settings.
        topics: How many to find.
        top: The most words to give for each.
        ids: The documents' ids, if they have none.
        by: Columns, such as "date:month", or a group for each text. It gives `shares`.
        keep: Columns of the input to add to `assignments`, or "all".
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer.
    """
    count = checked("topics", topics, whole(1, MOST_TOPICS))
    top = checked("top", top, whole())
    kept = wanted_by(keep)
    if isinstance(texts, Bag):
        used = bag_settings(texts, settings, **_WEIGHTS)
        contents, grouping = selected_rows(texts, ids, by, where)
        bag = refitted(contents, used)
    else:
        documents, grouping = grouped_documents(texts, ids, by, where)
        wanted = wanted_with(kept, grouping.wanted)
        counts = SurfaceCounts(documents, readable_settings(settings), wanted)
        bag = topic_bag(counts, settings)
    groups = None if by is None else grouping.groups(contents_of(bag).metadata)
    return topics_of(bag, count, top, kept, groups)
