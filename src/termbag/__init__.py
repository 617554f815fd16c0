"""Bag-of-words and TF-IDF matrices, fast, and the questions that they answer.

Names are loaded on first use, so importing termbag costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from termbag.documents.documents import Documents as Documents
    from termbag.errors import DataError as DataError
    from termbag.errors import SettingError as SettingError
    from termbag.errors import TermbagError as TermbagError
    from termbag.errors import TermbagWarning as TermbagWarning
    from termbag.loading import load as load
    from termbag.reading.file_documents import read as read
    from termbag.tables.table import Table as Table
    from termbag.tasks.classification.classifier import Classifier as Classifier
    from termbag.tasks.context.concordance import kwic as kwic
    from termbag.tasks.context.neighbours import cooccurrences as cooccurrences
    from termbag.tasks.context.phrases import collocations as collocations
    from termbag.tasks.keywords.finding import keywords as keywords
    from termbag.tasks.report.page import report as report
    from termbag.tasks.search.index import Index as Index
    from termbag.tasks.similarity import similar as similar
    from termbag.tasks.topics.finding import topics as topics
    from termbag.vectorizing.bag import Bag as Bag
    from termbag.vectorizing.vectorizer import Vectorizer as Vectorizer

__version__ = "0.1.0"

_HOMES = {
    "Bag": "vectorizing.bag",
    "Classifier": "tasks.classification.classifier",
    "DataError": "errors",
    "Documents": "documents.documents",
    "Index": "tasks.search.index",
    "SettingError": "errors",
    "Table": "tables.table",
    "TermbagError": "errors",
    "TermbagWarning": "errors",
    "Vectorizer": "vectorizing.vectorizer",
    "collocations": "tasks.context.phrases",
    "cooccurrences": "tasks.context.neighbours",
    "keywords": "tasks.keywords.finding",
    "kwic": "tasks.context.concordance",
    "load": "loading",
    "read": "reading.file_documents",
    "report": "tasks.report.page",
    "similar": "tasks.similarity",
    "topics": "tasks.topics.finding",
}


def _load(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'termbag' has no attribute {name!r}")
    module = importlib.import_module(f"termbag.{_HOMES[name]}")
    globals()[name] = getattr(module, name)
    return globals()[name]


if not TYPE_CHECKING:  # type checkers read the imports above, and so reject any other name
    __getattr__ = _load
    __all__ = list(_HOMES)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
