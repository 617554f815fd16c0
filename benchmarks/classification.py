"""How good the classifier's defaults are, and what they cost."""

import sys
import warnings

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, Report, check, duration, process_time, run, speedup, timed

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
RARE_SHARE = 0.03


def _labelled(path):
    """The texts, their labels, and which to test on: the `test` split, or every fifth."""
    records = corpora.records(path)
    texts, labels = (
        np.array([str(each[field]) for each in records], object) for field in ("text", "label")
    )
    is_test = np.array([each.get("split") == "test" for each in records])
    return texts, labels, is_test if is_test.any() else np.arange(len(texts)) % 5 == 4


def _word_pairs(learner):
    return make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), learner)


def _calibration_error(model, texts, labels):
    """The mean gap between a label's score and how often it is right, over ten bands of score."""
    found = model.predict(texts)
    scores = np.array([score or 0 for score in found["score"]])
    gaps = scores - (labels == np.array(found["label"], object))
    return np.abs(np.bincount((scores * 10).astype(int), gaps)).sum() / len(texts)


def _quality(path):
    """Accuracy and macro-F1 of the peer and of both kinds, then the linear one's calibration."""
    texts, labels, held = _labelled(path)
    given = _word_pairs(LinearSVC()).fit(texts[~held], labels[~held]).predict(texts[held])
    figures = [np.mean(given == labels[held]), f1_score(labels[held], given, average="macro")]
    models = [
        termbag.Classifier(kind).fit(texts[~held], labels[~held]) for kind in ("linear", "neural")
    ]
    for model in models:
        evaluation = model.evaluate(texts[held], labels[held])
        accuracy = np.mean(labels[held] == model.predict(texts[held])["label"])
        check(evaluation.accuracy == accuracy, "evaluate")
        figures += [accuracy, evaluation.macro_f1]
    return [*figures, _calibration_error(models[0], texts[held], labels[held])]


def _quality_row(name, figures):
    pairs = zip(figures[0:6:2], figures[1:6:2], strict=True)
    return [name, *(f"{accuracy:.2%}; {f1:.1%}" for accuracy, f1 in pairs), f"{figures[6]:.3f}"]


def _thinned(rows, is_rare):
    """The rows, with so few of the rare class that it is 3% of them."""
    others = rows[~is_rare[rows]]
    count = round(len(others) * RARE_SHARE / (1 - RARE_SHARE))
    return np.sort([*others, *np.random.default_rng(0).permutation(rows[is_rare[rows]])[:count]])


def _rare_rows(path):
    texts, labels, held = _labelled(path)
    for label in sorted(set(labels)):
        is_rare = labels == label
        rows = _thinned(np.flatnonzero(~held), is_rare)
        peer = _word_pairs(LogisticRegression(class_weight="balanced"))
        peer.fit(texts[rows], is_rare[rows])
        scores = [f1_score(is_rare[held], peer.predict(texts[held]))]
        models = [
            termbag.Classifier(kind).fit(texts[rows], is_rare[rows])
            for kind in ("linear", "neural")
        ]
        scores += [
            model.evaluate(texts[held], is_rare[held]).per_class["f1"][1] for model in models
        ]
        alike = _thinned(np.flatnonzero(held), is_rare)
        scores.append(_calibration_error(models[0], texts[alike], is_rare[alike]))
        yield [f"{corpora.name(path)}: {label}", *(f"{score:.3f}" for score in scores)]


def _training_row(path, scratch):
    texts, labels, _ = _labelled(path)
    train = [*TERMBAG, "train", path, "--label", "label", "-o", scratch / "model"]
    run(train)
    script = process_time([sys.executable, "-c", SCRIPT, path, scratch / "pickle"])
    theirs, peer = timed(lambda: _word_pairs(LinearSVC()).fit(texts, labels))
    ours, model = timed(lambda: termbag.Classifier().fit(texts, labels))
    sample = texts[::10]
    check(np.mean(peer.predict(sample) == model.predict(sample)["label"]) > 0.9, "training")
    times = map(duration, [script, process_time(train), theirs, ours])
    return [corpora.name(path), *times, speedup(theirs, ours)]


def reports(inputs):
    if not inputs.labelled:
        return
    warnings.simplefilter("ignore", termbag.TermbagWarning)  # of classes with one row
    scores = {corpora.name(path): _quality(path) for path in inputs.labelled}
    scores["mean"] = np.mean(list(scores.values()), axis=0)
    scores |= {corpora.name(path): _quality(path) for path in inputs.more_labelled}
    header = ["corpus", "word pairs and LinearSVC", "linear", "neural", "calibration error"]
    yield Report("accuracy", header, [_quality_row(*each) for each in scores.items()])
    header = ["rare class", "balanced logistic regression", "linear", "neural", "calibration error"]
    yield Report("rare", header, [row for path in inputs.labelled[1:2] for row in _rare_rows(path)])
    header = [
        "corpus",
        "script",
        "`termbag train`",
        "the script's `fit`",
        "`Classifier.fit`",
        "speed-up",
    ]
    paths = [*inputs.labelled, *inputs.more_labelled]
    yield Report("training", header, [_training_row(path, inputs.scratch) for path in paths])
