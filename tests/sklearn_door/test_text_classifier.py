import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import scipy.special
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import DataConversionWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from support.reviews import reviews

import termbag
from termbag.sklearn import TextClassifier, TextVectorizer
from termbag.tasks.classification import training

TEXTS, LABELS = reviews(good=45, bad=45)
IS_GOOD = np.array(LABELS) == "good"
UNEVEN = reviews(good=120, bad=60, mixed=9)
ODD_TEXTS = ["", None, "qqq", "lovelyy", "!!!", "middling lovely", "passable awful rude"]
TAGS = ["awful", "lovely", "kettle"]
FLAGS = np.array([[tag in text for tag in TAGS] for text in TEXTS], int)


@pytest.mark.parametrize(
    "settings", [{}, {"stem": None}, {"unit": "char"}, {"hashing": 256}, {"classifier": "neural"}]
)
def test_the_model_is_the_classifiers(settings):
    ours = TextClassifier(**settings).fit(*UNEVEN)
    classifier = termbag.Classifier(**settings).fit(*UNEVEN)
    np.testing.assert_array_equal(ours.predict_proba(TEXTS), classifier.probabilities(TEXTS))


def test_without_calibration_it_trains_once_and_gives_the_classifiers_labels(monkeypatch):
    texts = [f"{text} middling passable" for text in TEXTS]
    expected = termbag.Classifier().fit(*UNEVEN).predict(texts)["label"]
    assert TextClassifier().fit(*UNEVEN).predict(texts).tolist() != expected
    monkeypatch.delattr(training, "held_out")
    assert TextClassifier(calibrate=False).fit(*UNEVEN).predict(texts).tolist() == expected


@pytest.mark.parametrize("calibrate", [True, False])
@pytest.mark.parametrize("kind", ["linear", "neural"])
@pytest.mark.parametrize("examples", [UNEVEN, reviews(good=90, mixed=9)])
def test_every_text_gets_its_likeliest_class(examples, kind, calibrate):
    model = TextClassifier(kind, calibrate=calibrate).fit(*examples)
    texts = [*ODD_TEXTS, *(f"{text} middling" for text in TEXTS)]
    shares = model.predict_proba(texts)
    np.testing.assert_allclose(shares.sum(1), 1)
    assert model.predict(texts).tolist() == model.classes_[shares.argmax(1)].tolist()
    logits = model.decision_function(texts)
    if len(model.classes_) == 2:
        logits = np.column_stack([np.zeros(len(texts)), logits])
    np.testing.assert_allclose(scipy.special.softmax(logits, 1), shares)


def test_a_text_of_which_nothing_is_known_gets_the_classes_shares():
    model = TextClassifier().fit(*UNEVEN)
    shares = np.array([60, 120, 9]) / 189
    np.testing.assert_allclose(model.predict_proba(["", None, "qqq"]), [shares] * 3)
    assert model.predict(["", "awfull"]).tolist() == ["good", "bad"]
    tagger = TextClassifier().fit(TEXTS, FLAGS)
    np.testing.assert_allclose(tagger.predict_proba([""])[0], FLAGS.mean(0), atol=0.01)


def test_no_texts_give_no_rows():
    model = TextClassifier().fit(*UNEVEN)
    assert (model.predict([]).shape, model.predict_proba([]).shape) == ((0,), (0, 3))


@pytest.mark.parametrize(
    "labels",
    [
        IS_GOOD,
        IS_GOOD.tolist(),
        np.where(IS_GOOD, -3, 7).astype(np.int8),
        np.where(IS_GOOD, 2.0, 1.0),
        np.where(IS_GOOD, "10", "9"),
        np.where(IS_GOOD, "a", "B").astype(object),
        np.where(IS_GOOD, "", " "),
        np.where(IS_GOOD, "2026-02-01", "2025-01-01").astype("datetime64[ns]"),
        pd.Series(LABELS, index=range(90, 0, -1)),
        pd.Series(pd.Categorical(LABELS, ["good", "unused", "bad"])),
        pd.Series(IS_GOOD, dtype="Int64"),
        pd.Series(IS_GOOD, dtype="boolean"),
        pl.Series(LABELS),
    ],
)
def test_labels_keep_their_type_and_scikit_learns_order(labels):
    model = pickle.loads(pickle.dumps(TextClassifier().fit(TEXTS, labels)))
    theirs = DummyClassifier().fit(TEXTS, labels).classes_
    assert (model.classes_.tolist(), model.classes_.dtype) == (theirs.tolist(), theirs.dtype)
    found = model.predict(TEXTS)
    assert found.dtype == theirs.dtype
    assert np.mean(found == np.asarray(labels)) > 0.95


def test_a_column_of_labels_is_taken_with_scikit_learns_warning():
    with pytest.warns(DataConversionWarning):
        model = TextClassifier().fit(TEXTS, pd.DataFrame({"label": LABELS}))
    assert model.classes_.tolist() == ["bad", "good"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "y is None"),
        ("label", "y is 'label'"),
        ([], "y is empty"),
        (["a", "a", "a", "a"], "only label is 'a'"),
        (["a", "b"] * 3, "4 texts and 6 labels"),
        (["a", "b", None, "b"], "no label at position 2"),
        (["a", float("nan"), "a", "b"], "no label at position 1"),
        (pd.Series([1, 0, 1, None], dtype="Int64"), "no label at position 3"),
        ([0.0, 0.5, 1.0, 1.0], "continuous"),
        (np.array([1, "a", 1, "a"], object), "one type"),
        ([["a"], ["a", "b"], [], ["b"]], "MultiLabelBinarizer"),
        ([["a", "b"]] * 4, "MultiLabelBinarizer"),
        ([[1, 2], [2, 1]] * 2, "MultiLabelBinarizer"),
    ],
)
def test_what_is_not_a_class_for_each_text_is_refused(labels, message):
    with pytest.raises(termbag.DataError, match=message):
        TextClassifier().fit(TEXTS[:4], labels)


@pytest.mark.parametrize(
    "form", [np.array, np.ndarray.tolist, scipy.sparse.csr_array, lambda y: pd.DataFrame(y > 0)]
)
def test_a_matrix_gives_each_text_several_labels(form):
    model = TextClassifier().fit(TEXTS, form(FLAGS))
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.predict(["the awful kettle today", "a shop"]).tolist() == [[1, 0, 1], [0, 0, 0]]
    shares = model.predict_proba(TEXTS + ODD_TEXTS)
    np.testing.assert_array_equal(model.predict(TEXTS + ODD_TEXTS), shares > 0.5)
    logits = model.decision_function(TEXTS + ODD_TEXTS)
    np.testing.assert_allclose(scipy.special.expit(logits), shares, atol=1e-12)


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_a_fold_may_have_a_label_on_no_text_or_on_all(kind):
    flags = np.column_stack([FLAGS, np.zeros(90, int), np.ones(90, int)])
    model = TextClassifier(kind).fit(TEXTS, flags)
    assert np.isfinite(model.predict_proba(TEXTS)).all()
    np.testing.assert_array_equal(model.predict(TEXTS)[:, 3:], flags[:, 3:])


def test_cross_validation_with_each_kind_of_score():
    scoring = ["accuracy", "f1", "roc_auc", "neg_log_loss"]
    scores = cross_validate(TextClassifier(), TEXTS, IS_GOOD, scoring=scoring, error_score="raise")
    assert min(scores[f"test_{name}"].mean() for name in scoring[:3]) > 0.9
    assert -0.3 < scores["test_neg_log_loss"].mean() < 0
    assert cross_val_score(TextClassifier(), *UNEVEN, scoring="roc_auc_ovr").mean() > 0.9
    assert cross_val_score(TextClassifier(), TEXTS, FLAGS, scoring="f1_macro").mean() > 0.9


def test_workers_give_the_scores_and_models_of_one_process():
    for model in (TextClassifier(), make_pipeline(TextVectorizer(stem="en"), LogisticRegression())):
        expected = cross_val_score(model, TEXTS, LABELS, scoring="neg_log_loss")
        found = cross_validate(
            model, TEXTS, LABELS, scoring="neg_log_loss", n_jobs=2, return_estimator=True
        )
        np.testing.assert_allclose(found["test_score"], expected)
        assert found["estimator"][0].score(TEXTS, LABELS) > 0.9


def test_a_grid_search_over_settings():
    grid = {"max_terms": [1, "default"], "stem": ["en"], "weighting": ["bm25", "binary"]}
    search = GridSearchCV(TextClassifier(), grid, cv=3, error_score="raise").fit(TEXTS, LABELS)
    assert search.best_params_["max_terms"] == "default"
    assert search.best_estimator_.classifier_.settings.stem == "en"


@pytest.mark.parametrize("examples", [(TEXTS, LABELS), UNEVEN])
def test_inside_other_classifiers(examples):
    members = [
        ("ours", TextClassifier()),
        ("other", make_pipeline(TextVectorizer(), LogisticRegression())),
    ]
    for model in (
        CalibratedClassifierCV(TextClassifier(calibrate=False), cv=3),
        VotingClassifier(members, voting="hard"),
        VotingClassifier(members, voting="soft"),
    ):
        found = model.fit(*examples).predict(["lovely friendly shop", "awful broken kettle"])
        assert found.tolist() == ["good", "bad"]
