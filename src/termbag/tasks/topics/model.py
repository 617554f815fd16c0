"""Topics as a model that assigns new texts, and how it is saved."""

import dataclasses
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import scipy

from termbag import storage
from termbag.base.arrays import Floats, Int64s
from termbag.base.limits import MOST_TOPICS
from termbag.base.wording import plural, sentences, shortened
from termbag.counting.rows import Rows
from termbag.documents.chunks import Wanted
from termbag.documents.conditions import Where
from termbag.documents.counting import read_and_count
from termbag.documents.keeping import Keep, beside, kept_columns, wanted_by
from termbag.documents.memory import TextInput
from termbag.documents.metadata import Metadata
from termbag.errors import DataError, InputTypeError
from termbag.settings import Settings
from termbag.strings.packed import Strings
from termbag.tables import display
from termbag.tables.columns import Column, columns_of, pick
from termbag.tables.table import Table, preview_of
from termbag.tasks.defaults import describe
from termbag.tasks.given_bags import selected_rows
from termbag.tasks.ranking import ranked_terms, term_lists
from termbag.tasks.surface_forms import count_forms
from termbag.tasks.topics.assigning import Assigner, main_topics
from termbag.vectorizing.bag import Bag
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.weighting import FittedWeighting

_LISTED_TOPICS = 50
_WORD_SEPARATOR = ", "


class Learned(NamedTuple):
    """What was learned from the documents. It has none of their texts or ids."""

    weighting: FittedWeighting  # which has the terms and the settings
    model: Model | None  # None if the rows were no documents
    is_from_bag: bool
    assigner: Assigner
    words: Any  # a CSR matrix of topics by terms, with just the words that are shown
    sizes: Int64s


class Assignments(Table):
    """`id, topic, score, words`: each document's main topic, its share, and the topic's words.

    Attributes:
        mix: Each document's share of each topic. A row sums to 1, or to 0 if it fits no topic.
    """

    mix: Floats


class TopicModel(Table):
    """`topic, rank, term, score`: each topic's words. Topics are numbered from 1, largest first.

    Attributes:
        summary: `topic, documents, words`: a row for each topic, which is how it is shown.
    """

    def __init__(self, learned: Learned) -> None:
        self._learned = learned
        terms = learned.weighting.corpus.terms
        threads = self.settings.threads
        topics, columns = ranked_terms(learned.words, terms, len(terms), threads)
        super().__init__({"topic": topics + 1, **columns}, describe(self.settings))
        word_lists = term_lists(learned.words, terms, len(terms), threads)
        self._word_lists = dataclasses.replace(word_lists, separator=_WORD_SEPARATOR)
        listed: dict[str, Column] = {
            "topic": np.arange(len(learned.sizes)) + 1,
            "documents": learned.sizes,
            "words": self._word_lists,
        }
        misfits = learned.weighting.corpus.documents - int(learned.sizes.sum())
        self.summary = Table(listed, sentences(self.note, _about_misfits(misfits)))

    @property
    def settings(self) -> Settings:
        """The settings that were used."""
        return self._learned.weighting.settings

    def __repr__(self) -> str:
        table = for_screen(self.summary, display.terminal_width())
        return display.as_text(preview_of(table, _LISTED_TOPICS))

    def _further_sheets(self) -> dict[str, Table]:
        return {"summary": self.summary}

    def _repr_html_(self) -> str:
        return display.as_html(preview_of(self.summary, _LISTED_TOPICS))

    def assign(
        self,
        texts: TextInput | Bag,
        *,
        ids: Iterable[Any] | None = None,
        keep: Keep = None,
        where: Where = None,
    ) -> Assignments:
        """`id, topic, score, words`: each text's main topic, or blanks if it fits none.

        Topics that were found in a Bag take a Bag from the same Vectorizer. `keep` adds columns of
        the input, and `where` leaves out other rows.
        """
        model = self._required()
        kept = wanted_by(keep)
        if isinstance(texts, Bag) != self._learned.is_from_bag:
            raise InputTypeError(
                "These topics were found in a Bag, so they know its terms but not how to count "
                "them. Give a Bag from the same Vectorizer, or find the topics in the texts."
                if self._learned.is_from_bag
                else "These topics were found in texts. Give the texts, and not a Bag."
            )
        if isinstance(texts, Bag):
            contents, _ = selected_rows(texts, ids, None, where)
            rows = model.narrowed(contents.rows, model.vocabulary.find(contents.terms))
            metadata = contents.metadata
        else:
            rows, metadata = read_and_count(
                texts, lambda batches: count_forms(model, batches), ids, None, kept, where
            )
        matrix = weighted(rows, model.weighting)
        mix = self._learned.assigner.mix(rows, matrix, self.settings.threads)
        return self._assignments(mix, metadata, kept)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the topics, with no document's text or id. `termbag.load` reads them."""
        facts, arrays = self._required().stored()
        _, _, is_from_bag, assigner, words, sizes = self._learned
        facts |= {"topics": len(sizes), "from_bag": is_from_bag}
        arrays |= {
            "topics.weights": assigner.weights,
            "topics.cores": assigner.cores.view(np.uint8),
            "topics.coverages": assigner.coverages,
            "topics.sizes": sizes,
            "words.offsets": words.indptr.astype(np.int64),
            "words.terms": words.indices.astype(np.int32),
            "words.scores": words.data,
        }
        storage.save(path, "topics", facts, arrays)

    def _required(self) -> Model:
        if self._learned.model is None:
            raise DataError(
                "These topics were found in co-occurrences or queries, so they cannot be saved or "
                "assign documents. Find them in the documents."
            )
        return self._learned.model

    def _assignments(self, mix: Floats, metadata: Metadata, kept: Wanted) -> Assignments:
        main = main_topics(mix)
        is_misfit = main < 0
        columns: dict[str, Column] = {
            "id": metadata.ids(),
            "topic": np.ma.masked_array(main + 1, is_misfit),
            "score": np.where(is_misfit, np.nan, mix.max(1)),
            "words": pick(self._word_lists, main),
        }
        misfits = _about_misfits(int(np.count_nonzero(is_misfit)))
        note = sentences(self.note, metadata.about_repeated_ids(), misfits)
        table = Assignments(beside(columns, kept_columns(metadata, kept)), note)
        table.mix = mix
        return table


def _about_misfits(count: int) -> str:
    if not count:
        return ""
    return f"No topic for {plural(count, 'document')} with too few words of any topic."


def weighted(rows: Rows, weighting: FittedWeighting) -> Any:
    """The rows' weights as float32, which is precise enough for topics, and quicker."""
    return weighting.matrix_of(rows, weighting.weights(rows).astype(np.float32))


def for_screen(summary: Table, width: int) -> Table:
    """A summary whose words get most of the width. A typical text stands in for its id."""
    columns = dict(columns_of(summary))
    lines = [_WORD_SEPARATOR.join(words) for words in summary["words"]]
    columns["words"] = Strings.of(lines)
    if "example" in columns:
        del columns["id"]
        spare = width - len("topic  documents    ") - max(map(display.width_of, lines))
        room = max(spare, width // 3)
        columns["example"] = Strings.of(shortened(text or "", room) for text in summary["example"])
    return Table(columns, summary.note)


def load_topics(path: str | os.PathLike[str], *, threads: int | None = None) -> TopicModel:
    """Open saved topics, and no other kind of file."""
    return load_file(path, "topics", threads, restore_topics)


def restore_topics(saved: storage.Saved, model: Model) -> TopicModel:
    """The topics of a saved file, around its model."""
    count = saved.whole_number("topics")
    saved.require(1 <= count <= MOST_TOPICS, "topics")
    is_from_bag = saved.facts["from_bag"]
    saved.require(type(is_from_bag) is bool, "from_bag")
    width = model.vocabulary.width
    weights = saved.within("topics.weights", np.float32, width * count, 0, 1)
    cores = saved.within("topics.cores", np.uint8, width * count, 0, 1).view(bool)
    coverages = saved.within("topics.coverages", np.float64, count, 0, 1 << 62)
    assigner = Assigner(weights.reshape(width, count), cores.reshape(width, count), coverages)
    documents = model.corpus.documents
    sizes = saved.within("topics.sizes", np.int64, count, 0, documents)
    saved.require(sum(sizes.tolist()) <= documents, "topics.sizes")
    terms = saved.within("words.terms", np.int32, None, 0, width - 1)
    scores = saved.within("words.scores", np.float64, len(terms), 0, 1)
    offsets = saved.offsets("words.offsets", count, len(terms))
    words = scipy.sparse.csr_matrix((scores, terms, offsets), (count, width), copy=True)
    saved.require(words.has_canonical_format, "words.terms")
    return TopicModel(Learned(model.weighting, model, is_from_bag, assigner, words, sizes))
