"""scikit-learn's text vectorizers on termbag's engine. Change the import, keep the answer."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from termbag.sklearn.counting import CountVectorizer
from termbag.sklearn.hashing import HashingVectorizer
from termbag.sklearn.paths import Path
from termbag.sklearn.tfidf import TfidfTransformer, TfidfVectorizer

__all__ = [
    "ENGLISH_STOP_WORDS",
    "CountVectorizer",
    "HashingVectorizer",
    "Path",
    "TfidfTransformer",
    "TfidfVectorizer",
]
