"""Opening a saved file, whichever kind it is."""

import os
from typing import Any, TypeAlias

from termbag.base.wording import listing, plural
from termbag.documents.stored import from_json
from termbag.storage import Saved, opened
from termbag.strings.packed import Strings
from termbag.tables.table import Table
from termbag.tasks.classification.classifier import Classifier, restore_classifier
from termbag.tasks.search.index import Index, restore_index
from termbag.tasks.topics.model import TopicModel, restore_topics
from termbag.vectorizing.model import Model, load_file
from termbag.vectorizing.vectorizer import Vectorizer, restore_vectorizer

Loaded: TypeAlias = Vectorizer | Index | Classifier | TopicModel


def load(path: str | os.PathLike[str], *, threads: int | None = None) -> Loaded:
    """Open a saved Vectorizer, Index, Classifier or topic model. Nothing in the file is run.

    Each of the three classes has a `load` too, which refuses a file of another kind.
    """
    return load_file(path, None, threads, _restore)


def _restore(saved: Saved, model: Model) -> Loaded:
    if saved.kind == "index":
        return restore_index(saved, model)
    if saved.kind == "classifier":
        return restore_classifier(saved, model)
    if saved.kind == "topics":
        return restore_topics(saved, model)
    return restore_vectorizer(saved, model)


def describe(path: str | os.PathLike[str]) -> Table:
    """`name, value`: what a saved file holds."""
    with opened(path) as saved:
        model = Model.load(saved, None)
        facts: dict[str, Any] = {
            "kind": saved.kind,
            "format_version": saved.version,
            "analyzer_version": saved.facts["analyzer_version"],
            "bytes": os.path.getsize(path),
            "documents": model.corpus.documents,
            "terms": model.vocabulary.width,
            "stop_list": len(model.pipeline.analyzer.stop_words),
            "weighting": model.pipeline.settings.weighting,
            **model.pipeline.settings.changed(),
        }
        if "dictionary" in facts:
            facts["dictionary"] = listing(model.corpus.terms.to_list())
        if kept := saved.facts.get("columns") or saved.facts.get("keep"):
            facts["kept_columns"] = kept if kept == "all" else ", ".join(kept)
        if saved.kind == "classifier":
            facts["classifier"] = saved.facts["classifier"]
            facts["classes"] = from_json(saved.facts["classes"])
        if saved.kind == "topics":
            for row in restore_topics(saved, model).summary:
                size = plural(row["documents"], "document")
                facts[f"topic_{row['topic']}"] = f"{size}: {', '.join(row['words'])}"
    return Table({"name": Strings.of(facts), "value": Strings.of(map(str, facts.values()))})
