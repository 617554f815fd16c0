"""One HTML file that shows a corpus."""

import base64
import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from importlib import resources
from typing import Any, Unpack

import jinja2
import numpy as np

from termbag.analysis.term_maps import TermMap
from termbag.base.atomic import replacing
from termbag.base.checks import checked, optional, whole
from termbag.base.limits import MOST_TOPICS
from termbag.base.wording import shortened
from termbag.documents.chunks import Role
from termbag.documents.conditions import Where
from termbag.documents.groups import By, grouped_documents
from termbag.documents.held import HeldDocuments
from termbag.documents.ids import id_at
from termbag.documents.labels import encode_labels
from termbag.documents.memory import TextInput
from termbag.documents.references import BLANK
from termbag.settings import SettingArguments, shows_settings
from termbag.tables.charts.corpus import commonest_terms, heat_map, rank_frequency
from termbag.tables.charts.figures import render
from termbag.tables.columns import to_list
from termbag.tables.table import take_rows
from termbag.tables.writers import format_of
from termbag.tasks.defaults import describe, readable_settings
from termbag.tasks.keywords.keyness import keyness
from termbag.tasks.keywords.pieces import without_pieces
from termbag.tasks.near_duplicates import group_leaders
from termbag.tasks.ranking import term_lists
from termbag.tasks.surface_forms import SurfaceCounts
from termbag.tasks.topics.finding import Topics, most_topics, topic_bag, topics_of
from termbag.vectorizing.bag import Bag, contents_of, labelled_matrix
from termbag.vectorizing.vectorizer import Vectorizer

_LISTED_DOCUMENTS = 5000
_LISTED_GROUPS = 40
_GROUP_WORDS = 12
_EXCERPT = 160
_LONGEST_NAME = 80
_NEAR_DUPLICATE = 0.9
_USUAL_TOPICS = 8
_FILES = resources.files("termbag.tasks.report")


def _excerpt(documents: HeldDocuments, row: int) -> str:
    return _cut(" ".join(documents.text(row)[: 4 * _EXCERPT].split()), _EXCERPT)


def _cut(text: str, longest: int = _LONGEST_NAME) -> str:
    return shortened(text, longest)


def _word_lists(matrix: Any, bag: Bag, top: int) -> list[list[str]]:
    contents = contents_of(bag)
    lists = to_list(term_lists(matrix, contents.terms, top, contents.settings.threads))
    return [[_cut(word, 30) for word in words] for words in lists]


def _figures(words: Bag) -> dict[str, int]:
    return {
        "documents": len(words),
        "words": int(words.lengths.sum()),
        "distinct words": words.shape[1],
        "words used once": int(np.count_nonzero(words.term_counts == 1)),
        "median words in a document": int(np.median(words.lengths)),
        "empty documents": int(np.count_nonzero(words.lengths == 0)),
    }


def _signatures(bag: Bag, stem: TermMap | None) -> list[dict[str, Any]]:
    labels = [BLANK if each is None else each for each in bag.labels or [None] * len(bag)]
    groups, codes = encode_labels(labels, contents_of(bag).metadata)
    if len(groups) < 2:
        return []
    contents = contents_of(bag)
    found = keyness(contents.rows, codes, len(groups))
    scores = without_pieces(found, contents.terms, stem, contents.settings, _GROUP_WORDS)
    words = _word_lists(scores, bag, _GROUP_WORDS)
    largest = Counter(codes.tolist()).most_common(_LISTED_GROUPS)
    return [
        {"name": _cut(str(groups[code])), "size": size, "words": words[code]}
        for code, size in largest
    ]


def _topic_list(found: Topics) -> list[dict[str, Any]]:
    return [
        {
            "name": f"Topic {row['topic']}",
            "size": row["documents"],
            "words": [_cut(word, 30) for word in row["words"]],
        }
        for row in found.summary
    ]


def _duplicates(bag: Bag, documents: HeldDocuments) -> dict[str, Any]:
    unit_rows = bag.reweight("tfidf").matrix
    contents = contents_of(bag)
    leaders = group_leaders(unit_rows, _NEAR_DUPLICATE, contents.settings.threads)
    sizes = np.bincount(leaders)
    ids = contents.metadata.ids()
    listed = min(_LISTED_GROUPS // 2, np.count_nonzero(sizes > 1))
    largest = np.argsort(-sizes, kind="stable")[:listed]
    groups = [
        {
            "size": int(sizes[leader]),
            "ids": [_cut(str(id_at(ids, row))) for row in np.flatnonzero(leaders == leader)[:6]],
            "text": _excerpt(documents, leader),
        }
        for leader in largest
    ]
    totals = {"groups": int(np.count_nonzero(sizes > 1)), "documents": int(sizes[sizes > 1].sum())}
    return {**totals, "cosine": _NEAR_DUPLICATE, "largest": groups}


def _document_list(bag: Bag, documents: HeldDocuments, found: Topics) -> list[dict[str, Any]]:
    rows = np.unique(np.linspace(0, len(bag) - 1, _LISTED_DOCUMENTS).round().astype(np.int64))
    listed = bag[rows]
    topics = take_rows(found.assignments, rows)["topic"]
    columns = (
        rows,
        listed.ids,
        listed.labels or [None] * len(rows),
        topics,
        _word_lists(listed.matrix, bag, 4),
    )
    return [
        {
            "id": _cut(str(name)),
            "label": "" if label is None else _cut(str(label)),
            "topic": topic,
            "words": words,
            "text": _excerpt(documents, row),
        }
        for row, name, label, topic, words in zip(*columns, strict=True)
    ]


def _picture(figure: Any) -> str:
    """As an image, in which a browser runs nothing."""
    return "data:image/svg+xml;base64," + base64.b64encode(render(figure, "svg")).decode()


@shows_settings
def report(
    texts: TextInput,
    path: str | os.PathLike[str],
    by: By = None,
    *,
    topics: int | None = None,
    title: str = "Corpus report",
    ids: Iterable[Any] | None = None,
    where: Where = None,
    **settings: Unpack[SettingArguments],
) -> str:
    """Write one HTML file, which opens offline, that shows the corpus. Return the settings used.

    Args:
        texts: The documents, in any form that a Vectorizer takes.
        path: The file to write.
        by: Columns, such as "date:month", or a group for each text. By default the labels.
        topics: How many topics to find. By default up to 8.
        title: The page's heading.
        ids: The documents' ids, if they have none.
        where: Only the rows that meet this condition, such as "rating<=2", or all of several.
        **settings: Those of a Vectorizer.
    """
    format_of(path, ("html", "htm"))
    count = checked("topics", topics, optional(whole(1, MOST_TOPICS)))
    used = readable_settings(settings)
    selected, grouping = grouped_documents(texts, ids, by, where)
    documents = HeldDocuments(selected, grouping.wanted)
    plain = {
        name: getattr(used, name)
        for name in ("strip_markup", "keep_case", "strip_accents", "token_pattern", "threads")
    }
    words = Vectorizer(weighting="count", **plain).fit_transform(documents)
    counts = SurfaceCounts(documents, used)
    used = counts.settings
    if by is not None:
        groups = grouping.groups(counts.metadata)
        labels = [groups.names[code] for code in groups.codes]
        counts.metadata = counts.metadata.with_column(Role.LABEL, labels)
    bag = counts.bag()
    for_topics = topic_bag(counts, settings)
    count = count or max(1, min(_USUAL_TOPICS, most_topics(for_topics) // 2))
    found = topics_of(for_topics, count, 10)
    script = (_FILES / "page.js").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    page = environment.from_string((_FILES / "page.html").read_text("utf-8")).render(
        title=_cut(title, 200),
        settings=describe(used),
        figures=_figures(words),
        commonest=_picture(commonest_terms(bag.term_table())),
        rank_frequency=_picture(rank_frequency(words.term_table())),
        heat_map=_picture(heat_map(labelled_matrix(bag))),
        signatures=_signatures(bag, counts.stem),
        topics=_topic_list(found),
        without_topic=int(np.count_nonzero(~found.mix.any(1))),
        duplicates=_duplicates(bag, documents),
        documents=_document_list(bag, documents, found),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as draft:
        draft.write_bytes(page.encode(errors="replace"))
    return describe(used)
