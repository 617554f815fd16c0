import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer
from support.labelled import tagged
from support.released import FIXTURES

import termbag

TEXTS, LISTS = tagged(400, 0)


@pytest.mark.parametrize("kind", ["linear", "neural", "neural in batches"])
def test_it_learns_explains_and_survives_saving(folder, monkeypatch, kind):
    if kind == "neural in batches":
        monkeypatch.setattr("termbag.tasks.classification.neural._SOLVER_CELLS", 1)
    model = termbag.Classifier(kind.split()[0]).fit(TEXTS, LISTS)
    texts, lists = tagged(16, 1)
    found = model.predict(texts, explain=True)
    assert model.classes == ["a", "b", "c"]
    assert list(map(sorted, found["labels"])) == lists
    assert "clueb" in found["words"][2]
    for row, shares in zip(found, model.probabilities(texts), strict=True):
        assert row["scores"] == sorted(shares[shares >= 0.5].round(4), reverse=True)
    assert all("b" in lists[row] for row in model.predict(texts, label="b")["id"][:8])
    assert all(len(labels) == 3 for labels in model.predict(texts, min_score=0)["labels"])
    model.save("model")
    loaded = termbag.load("model")
    assert list(loaded.predict(texts, explain=True)) == list(found)
    assert repr(loaded.evaluation) == repr(model.evaluation)


def test_every_form_of_lists_gives_the_same_model(folder):
    frame = pd.DataFrame({"text": TEXTS, "tags": LISTS})
    frame.to_json("rows.jsonl", orient="records", lines=True)
    frame.to_parquet("rows.parquet")
    expected = termbag.Classifier().fit(TEXTS, LISTS).probabilities(TEXTS)
    for texts, labels, separator in [
        (TEXTS, list(map(set, LISTS)), None),
        (TEXTS, [tags[0] if len(tags) == 1 else tags * 2 for tags in LISTS], None),
        (TEXTS, [" ; ".join(tags) + ";" for tags in LISTS], ";"),
        (frame, "tags", None),
        (pd.read_parquet("rows.parquet"), "tags", None),
        (termbag.read("rows.jsonl"), "tags", None),
        (termbag.read("rows.parquet"), "tags", None),
    ]:
        model = termbag.Classifier().fit(texts, labels, separator=separator)
        np.testing.assert_array_equal(model.probabilities(TEXTS), expected)


def test_the_figures_are_those_of_scikit_learn():
    model = termbag.Classifier().fit(TEXTS, LISTS)
    texts, lists = tagged(60, 1)
    lists[::3] = [["a"]] * 20
    figures = model.evaluate(texts, lists)
    binarizer = MultiLabelBinarizer().fit(lists)
    true, given = map(binarizer.transform, (lists, model.predict(texts)["labels"]))
    assert figures.accuracy == metrics.accuracy_score(true, given)
    assert figures.macro_f1 == pytest.approx(metrics.f1_score(true, given, average="macro"))
    assert figures.micro_f1 == pytest.approx(metrics.f1_score(true, given, average="micro"))
    assert figures.majority == lists.count(["a"]) / 60


@pytest.mark.parametrize(
    ("labels", "message"),
    [(np.eye(3, dtype=int), "a flag for each class"), ([[], [], []], "Every list .* is empty")],
)
def test_bad_lists(labels, message):
    with pytest.raises(termbag.DataError, match=message):
        termbag.Classifier().fit(["x", "y", "z"], labels)


def test_lists_are_not_taken_for_groups():
    with pytest.raises(termbag.DataError, match="list of labels"):
        termbag.keywords(TEXTS, LISTS)


def test_the_commands_remember_the_separator(command, write):
    lines = [f"{text},{'|'.join(tags)}|" for text, tags in zip(TEXTS, LISTS, strict=True)]
    rows = write("rows.csv", "\n".join(["text,label", *lines]))
    assert command("train", rows, "--separator", "|", "-o", "model").column("label") == [*"abc"]
    assert command("evaluate", "model", rows).column("missed") == ["0"] * 3
    assert sorted(json.loads(command("predict", "model", rows).column("labels")[3])) == ["a", "b"]
    assert command("train", rows, "--separator", "", "-o", "model").status == 2


def test_a_stored_file_gives_its_answers():
    model = termbag.load(FIXTURES / "multilabel-v2.termbag")
    found = model.predict(["cluea cluec", "clueb"])
    assert list(map(sorted, found["labels"])) == [["a", "c"], ["b"]]
    assert found["scores"] == [pytest.approx(scores, abs=2e-4) for scores in [[1.0, 0.9999], [1.0]]]
    assert (model.evaluation.rows, model.evaluation.accuracy) == (9, 1.0)
