"""Topics, by non-negative matrix factorization."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
import scipy.sparse

from termbag.base.arrays import Floats
from termbag.base.checks import checked, whole
from termbag.base.limits import MOST_TOPICS
from termbag.base.wording import plural, sentences
from termbag.documents.memory import TextInput, as_documents
from termbag.errors import DataError
from termbag.settings import SettingArguments, shows_settings
from termbag.tables.table import Table
from termbag.tasks.defaults import ENGLISH, describe
from termbag.tasks.given_bags import bag_metadata, bag_settings, refitted
from termbag.tasks.keywords import readable_settings
from termbag.tasks.ranking import ranked_terms
from termbag.tasks.solvers import solve
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.vectorizing.bag import Bag, contents_of

_FEWEST_TO_PRUNE = 100  # in a smaller corpus, a word in one document or in most can make a topic
_MOST_TO_LEARN_FROM = 30_000
_WEIGHTS: dict[str, Any] = {"weighting": "bm25", "norm": "l2"}


class Topics(Table):
    """`topic, rank, term, score`: each topic's words. Topics are numbered from 1, largest first.

    Attributes:
        mix: Each document's share of each topic. A row sums to 1, or to 0 if no word is known.
        assignments: `id, topic, score`: each document's main topic and its share.
    """

    mix: Floats
    assignments: Table


def topic_bag(counts: SurfaceCounts, given: Mapping[str, Any], language: str | None) -> Bag:
    """The counts under the limits and weights that suit topics."""
    if counts.metadata.count >= _FEWEST_TO_PRUNE:
        with contextlib.suppress(DataError):  # limits that nobody asked for must not end the job
            return counts.bag(readable_settings(given, language, min_df=2, max_df=0.5, **_WEIGHTS))
    return counts.bag(readable_settings(given, language, **_WEIGHTS))


def _factorize(matrix: Any, count: int) -> tuple[Floats, Floats]:
    """Each document's amount of each topic, and each topic's terms, at length 1."""
    from sklearn.decomposition import NMF

    model = NMF(count, init="nndsvda", random_state=0)

    def learn() -> Any:
        if matrix.shape[0] <= _MOST_TO_LEARN_FROM:
            return model.fit_transform(matrix)
        rng = np.random.default_rng(0)
        sample = rng.choice(matrix.shape[0], _MOST_TO_LEARN_FROM, replace=False)
        return model.fit(matrix[np.sort(sample)]).transform(matrix)

    with np.errstate(all="ignore"):
        amounts = solve(learn)
    lengths = np.linalg.norm(model.components_, axis=1)
    amounts *= lengths * (np.diff(matrix.indptr) > 0)[:, None]
    order = np.argsort(-amounts.sum(0), kind="stable")
    return amounts[:, order], (model.components_ / lengths.clip(1e-300)[:, None])[order]


def most_topics(bag: Bag) -> int:
    """How many topics the Bag can give."""
    return min(int(np.count_nonzero(np.diff(bag.matrix.indptr))), bag.shape[1])


def topics_of(bag: Bag, count: int, top: int) -> Topics:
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
    amounts, words = _factorize(bag.matrix.astype(np.float64, copy=False), count)
    contents = contents_of(bag)
    settings = contents.settings
    totals = amounts.sum(1)
    rows, columns = ranked_terms(
        scipy.sparse.csr_matrix(words), contents.terms, top, settings.threads
    )
    found = Topics({"topic": rows + 1, **columns}, describe(settings))
    found.mix = amounts / totals.clip(1e-300)[:, None]
    main = np.ma.masked_array(amounts.argmax(1) + 1, totals == 0)
    shares = np.where(totals > 0, found.mix.max(1), np.nan)
    note = sentences(found.note, contents.metadata.about_repeated_ids())
    if unassigned := int(np.count_nonzero(totals == 0)):
        note += f" No topic for {plural(unassigned, 'document')} with no word of any topic."
    found.assignments = Table({"id": contents.metadata.ids(), "topic": main, "score": shares}, note)
    return found


@shows_settings
def topics(
    texts: TextInput | Bag,
    topics: int,
    top: int = 10,
    *,
    ids: Iterable[Any] | None = None,
    language: str | None = ENGLISH,
    **settings: Unpack[SettingArguments],
) -> Topics:
    """Find topics, each topic's words, and each document's mix. A run always gives the same result.

    Args:
        texts: The documents, in any form that a Vectorizer takes, or a Bag. A Bag's own terms
            are used, so it takes no `language` and no analysis settings.
        topics: How many to find.
        top: The most words to give for each.
        ids: The documents' ids, if they have none.
        language: Sets both `stop_words` and `stem`.
        **settings: Those of a Vectorizer.
    """
    count = checked("topics", topics, whole(1, MOST_TOPICS))
    top = checked("top", top, whole())
    if isinstance(texts, Bag):
        used = bag_settings(texts, settings, language, **_WEIGHTS)
        bag = refitted(texts, bag_metadata(texts, ids), used)
    else:
        counts = SurfaceCounts(as_documents(texts, ids), readable_settings(settings, language))
        bag = topic_bag(counts, settings, language)
    return topics_of(bag, count, top)
