"""A pytest plug-in that points scikit-learn's own tests at termbag's classes."""

from sklearn.feature_extraction import text

import termbag.sklearn

NAMES = ("CountVectorizer", "HashingVectorizer", "TfidfTransformer", "TfidfVectorizer")


def pytest_collectstart():
    for name in NAMES:
        setattr(text, name, getattr(termbag.sklearn, name))


def pytest_collection_finish(session):
    assert session.items[0].module.TfidfVectorizer is termbag.sklearn.TfidfVectorizer
