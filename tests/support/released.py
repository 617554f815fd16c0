"""The jobs whose models, made by release 0.1.0, are in tests/fixtures."""

from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"

TEXTS = [
    "I love dogs",
    "I hate dogs and knitting",
    "Knitting is my hobby and my passion",
    "Café crème, 我喜欢喝茶, and dogs",
]
NEW_TEXTS = ["my dogs love knitting", "café 喝茶 and passion", "", "unheard"]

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
    if hasattr(model, "search"):
        before = list(model.search(NEW_TEXTS))
        model.add(["dogs and tea"]).remove(model.ids[0])
        return {"hits": before, "ids": model.ids, "changed": list(model.search(NEW_TEXTS))}
    if hasattr(model, "predict"):
        return {"classes": model.classes, "rows": list(model.predict(NEW_TEXTS, explain=True))}
    return {"terms": model.terms, "cells": list(model.transform(NEW_TEXTS).to_table())}
