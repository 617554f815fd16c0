"""How good the classifier's defaults are, and what they cost."""

import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, duration, process_time, run, timed

SCRIPT = """
import pickle, sys
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
rows = pd.read_json(sys.argv[1], lines=True)
model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
with open(sys.argv[2], "wb") as file:
    pickle.dump(model.fit(rows["text"], rows["label"]), file)
"""


def _labelled(path):
    records = corpora.records(path)
    return tuple(
        np.array([str(each[field]) for each in records], object) for field in ("text", "label")
    )


def _word_pairs():
    return make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())


def _accuracies(path):
    texts, labels = _labelled(path)
    held = np.arange(len(texts)) % 5 == 4
    answers = [_word_pairs().fit(texts[~held], labels[~held]).predict(texts[held])]
    for kind in ("linear", "neural"):
        model = termbag.Classifier(kind).fit(texts[~held], labels[~held])
        answers.append(model.predict(texts[held])["label"])
    return [np.mean(labels[held] == each) for each in answers]


def _training_row(path, scratch):
    texts, labels = _labelled(path)
    train = [*TERMBAG, "train", path, "--label", "label", "-o", scratch / "model"]
    run(train)
    times = [
        process_time([sys.executable, "-c", SCRIPT, path, scratch / "pickle"]),
        process_time(train),
        timed(lambda: _word_pairs().fit(texts, labels))[0],
        timed(lambda: termbag.Classifier().fit(texts, labels))[0],
    ]
    return [corpora.name(path), *map(duration, times)]


def reports(inputs):
    if inputs.labelled:
        scores = {corpora.name(path): _accuracies(path) for path in inputs.labelled}
        scores["mean"] = np.mean(list(scores.values()), axis=0)
        rows = [[name, *(f"{each:.2%}" for each in row)] for name, row in scores.items()]
        yield Report("accuracy", ["corpus", "word pairs and LinearSVC", "linear", "neural"], rows)
        header = ["corpus", "script", "`termbag train`", "the script's `fit`", "`Classifier.fit`"]
        yield Report(
            "training", header, [_training_row(path, inputs.scratch) for path in inputs.labelled]
        )
