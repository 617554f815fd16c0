"""Opening a saved file, whichever kind it is."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from termbag.base.checks import checked, optional, whole
from termbag.errors import MissingExtraError, SavedFileError
from termbag.storage import Saved
from termbag.strings.packed import Strings
from termbag.tables.table import Table
from termbag.tasks.classification.classifier import Classifier
from termbag.tasks.search.index import Index
from termbag.vectorizing.model import Model
from termbag.vectorizing.vectorizer import Vectorizer


@contextlib.contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[Saved]:
    saved = Saved(path)
    try:
        with saved.known_settings():
            yield saved
    except (SavedFileError, MissingExtraError):
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise saved.damaged(f"it does not hold what it should ({error!r:.100})") from error


def load(path: str | os.PathLike[str], *, threads: int | None = None) -> Any:
    """Open a saved Vectorizer, Index or Classifier. Nothing in the file is run."""
    threads = checked("threads", threads, optional(whole()))
    with _opened(path) as saved:
        model = Model.load(saved, threads)
        if saved.kind == "vectorizer":
            return Vectorizer.of(model)
        if saved.kind == "index":
            return Index.load(saved, model)
        if saved.kind == "classifier":
            return Classifier.load(saved, model)
        raise saved.too_new(f"it holds a {saved.kind!r:.30}")


def describe(path: str | os.PathLike[str]) -> Table:
    """`name, value`: what a saved file holds."""
    with _opened(path) as saved:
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
            **{
                name: saved.facts[name] for name in ("classifier", "classes") if name in saved.facts
            },
        }
    return Table({"name": Strings.of(facts), "value": Strings.of(map(str, facts.values()))})
