"""An index in a saved file: one segment, with nothing of what was deleted."""

import os
from typing import Any

import numpy as np

from termbag import storage
from termbag.counting.columns import Vocabulary
from termbag.counting.rows import Rows
from termbag.documents.chunks import Wanted
from termbag.documents.ids import Numbering
from termbag.documents.keeping import wanted_by
from termbag.documents.stored import load_column, stored_column
from termbag.errors import DataError
from termbag.kernels.postings import SparseRows
from termbag.kernels.scan import Stream
from termbag.storage import Saved
from termbag.strings.batches import Texts
from termbag.tasks.search.kept_columns import KeptColumns
from termbag.tasks.search.positions import WordPositions
from termbag.tasks.search.segments import Content, Segment
from termbag.tasks.search.snapshot import Snapshot
from termbag.tasks.search.term_counts import TermCounts
from termbag.vectorizing.model import Model
from termbag.vectorizing.pipeline import Pipeline

_LARGEST_COUNT = (1 << 31) - 1


def save(snapshot: Snapshot, path: str | os.PathLike[str]) -> None:
    pipeline = snapshot.pipeline
    if snapshot.segments:
        segment = Segment.join(snapshot.segments, pipeline.settings)
        facts, arrays = _stored(segment, pipeline)
    else:
        facts, arrays = Model.untaught(pipeline, 0).stored()
    facts["keep"] = snapshot.kept
    facts["ever_added"] = snapshot.numbering.earlier
    facts["numbers_as_text"] = snapshot.numbering.as_text
    storage.save(path, "index", facts, arrays, pipeline.settings.threads)


def _stored(segment: Segment, pipeline: Pipeline) -> tuple[dict[str, Any], dict[str, Any]]:
    texts, counts, positions = segment.content
    try:
        model, columns = Model.fit(pipeline, counts.shard())
        has_all_terms = columns is None
    except DataError:
        model = Model.untaught(pipeline, segment.documents)
        has_all_terms = False
    facts, arrays = model.stored()
    column_facts, column_arrays = segment.columns.stored()
    arrays |= {
        **stored_column("ids", segment.ids, "id"),
        **column_arrays,
        "texts": texts,
        "lengths": counts.lengths,
        "postings.offsets": counts.by_term.offsets,
        "postings.gaps": np.diff(counts.by_term.members, prepend=np.int32(0)),  # they compress
        "postings.counts": counts.by_term.weights.astype(np.int32),
        "words": positions.words,
        "stream.offsets": positions.stream.offsets,
        "stream.words": positions.stream.ids,
    }
    if not has_all_terms:
        arrays["all_terms"] = counts.vocabulary.terms
    return facts | column_facts, arrays


def load(saved: Saved, model: Model) -> Snapshot:
    """Read and check what `save` wrote, around its model."""
    as_text = saved.version == 1 or saved.facts["numbers_as_text"] is True
    numbering = Numbering(as_text, saved.whole_number("ever_added"))
    kept: Wanted = wanted_by(saved.facts.get("keep"))
    if not (documents := model.corpus.documents):
        return Snapshot(model.pipeline, kept, (), numbering)
    content = (_migrated if saved.has("rows.terms") else _content)(saved, model)
    ids = load_column(saved, "ids", documents)
    segment = Segment.of(ids, content, KeptColumns.load(saved, documents))
    saved.require(not len(segment.id_table.repeats()), "ids")
    return Snapshot(model.pipeline, kept, (segment,), numbering)


def _vocabulary(saved: Saved, model: Model) -> Vocabulary:
    if not saved.has("all_terms.offsets"):
        return model.vocabulary
    vocabulary = Vocabulary(saved.strings("all_terms"))
    saved.require(not vocabulary.has_repeats(), "all_terms")
    return vocabulary


def _content(saved: Saved, model: Model) -> Content:
    documents = model.corpus.documents
    settings = model.pipeline.settings
    vocabulary = _vocabulary(saved, model)
    gaps = saved.array("postings.gaps", np.int32)
    members = gaps.cumsum(dtype=np.int32)
    saved.require(members.view(np.uint32).max(initial=0) < documents, "postings.gaps")
    offsets = saved.offsets("postings.offsets", vocabulary.width, len(members))
    saved.require(np.diff(offsets).all(), "postings.offsets")
    is_in_order = gaps > 0
    is_in_order[offsets[:-1]] = True  # each term's documents start afresh
    saved.require(is_in_order.all(), "postings.gaps")
    counts = saved.within("postings.counts", np.int32, len(members), 1, _LARGEST_COUNT)
    lengths = saved.within("lengths", np.int32, documents, 0, _LARGEST_COUNT)
    words = saved.strings("words")
    ids = saved.within("stream.words", np.int32, None, 0, len(words) - 1)
    stream = Stream(ids, saved.offsets("stream.offsets", documents, len(ids)))
    return Content(
        saved.strings("texts", documents, check_utf8=False),  # no kernel reads them
        TermCounts(vocabulary, SparseRows(offsets, members, counts * 1.0), lengths, settings),
        WordPositions(words, stream, settings.threads),
    )


def _migrated(saved: Saved, model: Model) -> Content:
    """A file with counts by document and no words. The words are found in its texts again."""
    documents = model.corpus.documents
    terms = _vocabulary(saved, model).terms
    indices = saved.within("rows.terms", np.int32, None, 0, len(terms) - 1)
    indptr = saved.offsets("rows.offsets", documents, len(indices))
    counts = saved.within("rows.counts", np.int32, len(indices), 1, _LARGEST_COUNT)
    lengths = saved.within("rows.lengths", np.int64, documents, 0, _LARGEST_COUNT)
    rows = Rows(indptr, indices.astype(np.int64), counts, lengths, len(terms))
    saved.require(rows.document_frequencies().all(), "all_terms")
    texts = saved.strings("texts", documents)
    read = Content.read([Texts.packed(texts.data, texts.offsets)], model.pipeline)
    return read._replace(counts=TermCounts.of_rows(terms, rows, model.pipeline.settings))
