"""scikit-learn's text vectorizers on termbag's engine, and termbag's own models as estimators."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from termbag.sklearn.converting import to_sklearn
from termbag.sklearn.counting import CountVectorizer
from termbag.sklearn.hashing import HashingVectorizer
from termbag.sklearn.paths import Path
from termbag.sklearn.text_classifier import TextClassifier
from termbag.sklearn.text_vectorizer import TextVectorizer
from termbag.sklearn.tfidf import TfidfTransformer, TfidfVectorizer

__all__ = [
    "ENGLISH_STOP_WORDS",
    "CountVectorizer",
    "HashingVectorizer",
    "Path",
    "TextClassifier",
    "TextVectorizer",
    "TfidfTransformer",
    "TfidfVectorizer",
    "to_sklearn",
]
