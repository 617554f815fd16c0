"""What the library's tasks find in a corpus: each document's topic, group and near-duplicates."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from termbag.base.arrays import Floats, Int64s
from termbag.documents.groups import Grouping, Groups
from termbag.documents.references import as_text
from termbag.tables.columns import to_list
from termbag.tasks.defaults import cosine_weighting
from termbag.tasks.duplicates.grouping import group_leaders
from termbag.tasks.keywords.keyness import Keyness, groups_within_chance, keyness
from termbag.tasks.keywords.pieces import without_pieces
from termbag.tasks.ranking import term_lists
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.tasks.topics.assigning import main_topics
from termbag.tasks.topics.finding import most_topics, topic_bag, topics_of, typicalities
from termbag.vectorizing.bag import Bag, contents_of

NEAR_DUPLICATE = 0.9
_USUAL_TOPICS = 8
_DOCUMENTS_IN_TOPIC = 5  # with fewer, a topic only repeats a document or two
_TOPIC_WORDS = 10
_GROUP_WORDS = 12
_GROUPS_WITH_WORDS = 1000  # the largest; more is usually a column of names or numbers


@dataclasses.dataclass(frozen=True)
class Division:
    """The documents in named parts, such as topics, and the words that describe each part."""

    names: list[str]
    words: list[list[str]]
    codes: Int64s  # each document's part, or -1
    within_chance: frozenset[int] = frozenset()  # the parts whose words may be there by chance

    @classmethod
    def none(cls, documents: int) -> "Division":
        return cls([], [], np.full(documents, -1))

    def sizes(self) -> list[int]:
        counts = np.bincount(self.codes + 1, minlength=len(self.names) + 1)
        return list(map(int, counts[1:]))


class Duplicates(NamedTuple):
    """Sets of near-duplicates, largest first."""

    sizes: Int64s
    codes: Int64s  # each document's set, or -1
    leaders: Int64s  # each document's first near-duplicate, or itself


def find_topics(
    counts: SurfaceCounts, given: Mapping[str, Any], asked: int | None
) -> tuple[Division, Floats]:
    """The topics, and how typical each document is of its main one. A tiny corpus has none."""
    bag = topic_bag(counts, given)
    count = asked or min(_USUAL_TOPICS, most_topics(bag) // _DOCUMENTS_IN_TOPIC)
    if count < 2 and not asked:
        return Division.none(len(bag)), np.zeros(len(bag))
    found = topics_of(bag, count, _TOPIC_WORDS)
    names = [f"Topic {number}" for number in found.summary["topic"]]
    topics = Division(names, found.summary["words"], main_topics(found.mix))
    return topics, typicalities(found, bag)


def find_groups(counts: SurfaceCounts, bag: Bag, grouping: Grouping) -> Division:
    """The groups that were asked for, or else the labels, if there are two or more."""
    if not grouping.columns and not counts.metadata.has_labels:
        return Division.none(len(bag))
    groups = grouping.groups(counts.metadata)
    if len(groups.names) < 2:
        return Division.none(len(bag))
    found = keyness(contents_of(bag).rows, groups.codes, len(groups.names))
    names = list(map(as_text, groups.names))
    within_chance = frozenset(groups_within_chance(found).tolist())
    return Division(names, _keywords(found, counts, bag, groups), groups.codes, within_chance)


def _keywords(found: Keyness, counts: SurfaceCounts, bag: Bag, groups: Groups) -> list[list[str]]:
    contents = contents_of(bag)
    settings = contents.settings
    scores = without_pieces(found, contents.terms, counts.stem, settings, _GROUP_WORDS)
    words = to_list(term_lists(scores, contents.terms, _GROUP_WORDS, settings.threads))
    for code in np.argsort(-np.bincount(groups.codes), kind="stable")[_GROUPS_WITH_WORDS:]:
        words[code] = []
    return words


def find_duplicates(bag: Bag) -> Duplicates:
    threads = contents_of(bag).settings.threads
    matrix = bag.reweight(cosine_weighting(bag.lengths)).matrix
    leaders = group_leaders(matrix, NEAR_DUPLICATE, threads)
    sizes = np.bincount(leaders)
    largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)]
    code_of_leader = np.full(len(sizes), -1)
    code_of_leader[largest] = np.arange(len(largest))
    return Duplicates(sizes[largest], code_of_leader[leaders], leaders)
