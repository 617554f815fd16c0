"""Finding the topics of some documents."""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Unpack

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.base.checks import checked, whole
from termbag.base.limits import MOST_TOPICS
from termbag.base.wording import plural
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.groups import By, Groups, grouped_documents
from termbag.documents.held import HeldDocuments
from termbag.documents.keeping import Keep, beside, wanted_by
from termbag.documents.memory import TextInput
from termbag.documents.metadata import Metadata
from termbag.documents.references import wanted_with
from termbag.errors import DataError
from termbag.settings import SettingArguments, shows_settings
from termbag.strings.packed import Strings
from termbag.tables.columns import Column, columns_of, pick
from termbag.tables.table import Table
from termbag.tasks.defaults import readable_settings
from termbag.tasks.given_bags import bag_settings, refitted, selected_rows
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.tasks.topics.assigning import Assigner, main_topics, topic_sizes
from termbag.tasks.topics.describing import beginning_of, words_and_typical_rows
from termbag.tasks.topics.factors import typicality, with_unit_rows
from termbag.tasks.topics.model import Learned, TopicModel, weighted
from termbag.vectorizing.bag import Bag, contents_of
from termbag.vectorizing.contents import BagContents, membership
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline
from termbag.vectorizing.weighting import FittedWeighting

_FEWEST_TO_PRUNE = 100  # in a smaller corpus, a word in one document or in most can make a topic
_WEIGHTS: dict[str, Any] = {"weighting": "bm25", "norm": "l2"}


class Topics(TopicModel):
    """`topic, rank, term, score`: each topic's words. Topics are numbered from 1, largest first.

    Attributes:
        summary: `topic, documents, words, id, example`: a row for each topic, with the id and the
            start of a typical document. A Bag has no texts, and so no `example`.
        mix: Each document's share of each topic. A row sums to 1, or to 0 if it fits no topic.
        assignments: `id, topic, score, words`: each document's main topic, its share, its words.
        shares: With `by`, `group, topic, share, documents, words`: the topic's mean share of the
            group's documents that have a topic, and how many have it as their main one.
    """

    def __init__(
        self,
        learned: Learned,
        mix: Floats,
        metadata: Metadata,
        typical: dict[str, Column],
        kept: Wanted,
        groups: Groups | None,
    ) -> None:
        super().__init__(learned)
        self.summary = Table(columns_of(self.summary) | typical, self.summary.note)
        self.mix = mix
        self.assignments = self._assignments(mix, metadata, kept)
        self.shares: Table | None = None
        if groups is not None:
            self.shares = _shares_in(groups, mix, self._word_lists, self.assignments.note)


class Source(NamedTuple):
    """The texts that a Bag was counted from, and how."""

    documents: HeldDocuments
    pipeline: Pipeline

    def examples(self, rows: Int64s) -> Column:
        """The start of each of these documents, with a blank for -1."""
        settings = self.pipeline.settings
        texts = (beginning_of(self.documents.text(row), settings) for row in rows.clip(0))
        return pick(Strings.of(texts), np.where(rows < 0, -1, np.arange(len(rows))))


def topic_bag(counts: SurfaceCounts, given: Mapping[str, Any]) -> Bag:
    """The counts under the limits and weights that suit topics."""
    given = {**given, "language": counts.settings.language}
    if counts.metadata.count >= _FEWEST_TO_PRUNE:
        with contextlib.suppress(DataError):  # limits that nobody asked for must not end the job
            return counts.bag(readable_settings(given, min_df=2, max_df=0.5, **_WEIGHTS))
    return counts.bag(readable_settings(given, **_WEIGHTS))


def _model_of(contents: BagContents, source: Source | None) -> Model | None:
    if type(contents.weighting) is not FittedWeighting:  # the rows are terms or queries
        return None
    if source is None:
        pipeline = Pipeline.of(contents.settings, stop_words=())  # it will count nothing
    else:
        pipeline = source.pipeline._replace(settings=contents.settings)
    return Model(pipeline, contents.weighting.corpus)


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
    bag: Bag,
    count: int,
    top: int,
    source: Source | None = None,
    kept: Wanted = (),
    groups: Groups | None = None,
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
    contents = contents_of(bag)
    rows, metadata, weighting = contents
    threads = contents.settings.threads
    matrix = weighted(rows, weighting)
    assigner = Assigner.learn(rows, matrix, count, threads)
    mix = assigner.mix(rows, matrix, threads)
    words, typical_rows = words_and_typical_rows(matrix, assigner.weights, mix, top, threads)
    typical = {"id": pick(metadata.ids(), typical_rows)}
    if source is not None:
        typical["example"] = source.examples(typical_rows)
    model = _model_of(contents, source)
    learned = Learned(weighting, model, source is None, assigner, words, topic_sizes(mix))
    return Topics(learned, mix, metadata, typical, kept, groups)


def typicalities(found: Topics, bag: Bag) -> Floats:
    """How well each document stands for its main topic, from 0 to 1. The topics are the Bag's."""
    rows, _, weighting = contents_of(bag)
    unit_rows = with_unit_rows(weighted(rows, weighting))
    fits = typicality(unit_rows, found._learned.assigner.weights, found.mix)
    return fits[np.arange(len(fits)), main_topics(found.mix)]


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

    The result can `assign` new texts to its topics, and `save` them.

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
        source = None
    else:
        documents, grouping = grouped_documents(texts, ids, by, where)
        wanted = wanted_with(kept, grouping.wanted)
        used = readable_settings(settings)
        held = HeldDocuments(documents, wanted)
        counts = SurfaceCounts(held, used, wanted)
        bag = topic_bag(counts, settings)
        source = Source(held, counts.pipeline)
    groups = None if by is None else grouping.groups(contents_of(bag).metadata)
    return topics_of(bag, count, top, source, kept, groups)
