import random

import numpy as np
import pytest
from sklearn import metrics
from support.labelled import examples
from support.released import FIXTURES

import termbag


@pytest.fixture(scope="module")
def model():
    return termbag.Classifier().fit(*examples(150, 0))


@pytest.mark.parametrize("min_score", [None, 0.9])
def test_the_figures_are_those_of_scikit_learn(model, min_score):
    texts, labels = examples(90, 1)
    texts += ["zzz", "cluea clueb cluec"]
    labels = [
        random.Random(at).choice([label, label, "a", "new"]) for at, label in enumerate(labels)
    ]
    labels += ["a", "b"]
    with pytest.warns(termbag.TermbagWarning, match="never learned 'new'"):
        figures = model.evaluate(texts, labels, min_score=min_score)
    given = [label or "none" for label in model.predict(texts, min_score=min_score)["label"]]
    classes = [*"abc", "new"]
    assert figures.per_class["label"] == classes
    assert figures.accuracy == metrics.accuracy_score(labels, given)
    for average in ("macro", "micro"):
        expected = metrics.f1_score(labels, given, labels=classes, average=average)
        assert getattr(figures, f"{average}_f1") == pytest.approx(expected)
    assert figures.majority == labels.count("a") / len(labels)
    assert figures.coverage == pytest.approx(1 - given.count("none") / len(given))
    confusion = [list(row.values())[1:] for row in figures.confusion]
    expected = metrics.confusion_matrix(labels, given, labels=[*classes, "none"])[:-1]
    np.testing.assert_array_equal(confusion, expected)


def test_blank_labels_and_other_rows_are_left_out(model):
    rows = [
        {"text": "cluea", "kind": "a", "part": "test"},
        {"text": "clueb", "kind": None, "part": "test"},
        {"text": "cluec", "kind": "a", "part": "train"},
    ]
    with pytest.warns(termbag.TermbagWarning, match="1 row with a blank label"):
        figures = model.evaluate(rows, "kind", where="part=test")
    assert (figures.rows, figures.accuracy, figures.macro_f1) == (1, 1, 1)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [(["cluea"], None, "no labels"), ([], [], "no documents"), (["a"], [["a"]], "list of labels")],
)
def test_what_cannot_be_measured(model, texts, labels, message):
    with pytest.raises(termbag.DataError, match=message):
        model.evaluate(texts, labels)


def test_a_loaded_model_keeps_its_figures(model, folder):
    model.save("model")
    assert repr(termbag.load("model").evaluation) == repr(model.evaluation)
    assert termbag.load(FIXTURES / "linear-v1.termbag").evaluation is None


def test_the_command_matches_a_file_s_text_to_numbered_classes(command, write):
    termbag.Classifier().fit(*examples(60, 0, [1, 2])).save("model")
    test = write("test.csv", "text,kind\nclue1,1\nclue2,2\nclue2,1\nclue1,1\n")
    shown = command("evaluate", "model", test, "--label", "kind", "--format", "table").out
    assert shown.startswith("On 4 rows: macro-F1 73.3%, accuracy 75.0% (majority guess 75.0%).")
    strict = ["model", test, "--min-score", "1"]
    assert command("evaluate", *strict, "--label", "kind").column("no label") == ["3", "1"]
    assert command("predict", *strict).column("label") == [""] * 4
    assert command("evaluate", "model", test).status == 1
