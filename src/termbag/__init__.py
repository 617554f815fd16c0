"""Bag-of-words and TF-IDF matrices, fast, and the questions that they answer.

Names are loaded on first use, so importing termbag costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from termbag.bag import Bag as Bag
    from termbag.errors import DataError as DataError
    from termbag.errors import SettingError as SettingError
    from termbag.errors import TermbagError as TermbagError
    from termbag.errors import TermbagWarning as TermbagWarning
    from termbag.loading import load as load
    from termbag.sources.documents import Documents as Documents
    from termbag.sources.reading import read as read
    from termbag.tables.table import Table as Table
    from termbag.tasks.classifier import Classifier as Classifier
    from termbag.tasks.index import Index as Index
    from termbag.tasks.keywords import keywords as keywords
    from termbag.tasks.report import report as report
    from termbag.tasks.similarity import similar as similar
    from termbag.tasks.topics import topics as topics
    from termbag.vectorizer import Vectorizer as Vectorizer

__version__ = "0.1.0"

_HOMES = {
    "Bag": "bag",
    "Classifier": "tasks.classifier",
    "DataError": "errors",
    "Documents": "sources.documents",
    "Index": "tasks.index",
    "SettingError": "errors",
    "Table": "tables.table",
    "TermbagError": "errors",
    "TermbagWarning": "errors",
    "Vectorizer": "vectorizer",
    "keywords": "tasks.keywords",
    "load": "loading",
    "read": "sources.reading",
    "report": "tasks.report",
    "similar": "tasks.similarity",
    "topics": "tasks.topics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'termbag' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f"termbag.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
