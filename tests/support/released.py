"""The jobs whose models are in tests/fixtures. Those of format 1 were made by release 0.1.0."""

import datetime
import decimal
import uuid
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"

TEXTS = [
    "I love dogs",
    "I hate dogs and knitting",
    "Knitting is my hobby and my passion",
    "Café crème, 我喜欢喝茶, and dogs",
]
NEW_TEXTS = ["my dogs love knitting", "café 喝茶 and passion", "", "unheard"]

# The ids of each index of format 2, one for each of TEXTS, and the classes of its classifier.
IDS = {
    "numbered-index-v2.termbag": [0, 1, 2, 3],
    "text-index-v2.termbag": ["1", "2", "3", "4"],
    "typed-index-v2.termbag": [
        (True, 2.5, float("inf"), None, b"\xff"),
        datetime.datetime(2026, 3, 1, 12, 30, tzinfo=datetime.UTC),
        (datetime.time(12, 30), datetime.timedelta(days=1), decimal.Decimal("1.10")),
        uuid.UUID(int=7),
    ],
}
CLASSES = [datetime.date(2026, 2, 1), datetime.date(2026, 10, 1)]

_WAYS_TO_FIT = {
    "fitted": {"ngram_range": (1, 2)},
    "vocabulary-read": {"stop_words": "english"},
    "fixed-vocabulary": {"vocabulary": ["dogs", "café", "absent"]},
    "fallen-back": {"dtype": "int8"},
}
# The name of each pickle, with its class and parameters.
PICKLES = {
    **{f"count-{way}": ("CountVectorizer", given) for way, given in _WAYS_TO_FIT.items()},
    **{f"tfidf-{way}": ("TfidfVectorizer", given) for way, given in _WAYS_TO_FIT.items()},
    "hashing-fitted": ("HashingVectorizer", {"n_features": 64}),
    "hashing-fallen-back": ("HashingVectorizer", {"n_features": 64, "dtype": "int8"}),
    "transformer-fitted": ("TfidfTransformer", {"sublinear_tf": True}),
}


def input_for(kind, texts):
    """A transformer takes counts, and the other classes take texts."""
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer().fit(TEXTS).transform(texts) if kind == "TfidfTransformer" else texts


def answers_of(model):
    """All that a loaded vectorizer, index or classifier says about NEW_TEXTS, as plain values."""
    texts = {str(number): text for number, text in enumerate(NEW_TEXTS, 1)}
    if hasattr(model, "search"):
        before = list(model.search(texts))
        model.add(["dogs and tea"]).remove(model.ids[0])
        return {"hits": before, "ids": model.ids, "changed": list(model.search(texts))}
    if hasattr(model, "predict"):
        return {"classes": model.classes, "rows": list(model.predict(texts, explain=True))}
    return {"terms": model.terms, "cells": list(model.transform(texts).to_table())}
