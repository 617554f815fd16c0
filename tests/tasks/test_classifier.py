import random
from pathlib import Path

import numpy as np
import pytest
from support import generated, twins
from support.saved import corrupted_copies

import termbag
from termbag.tasks import learners

REVIEWS = Path(__file__).parents[2] / "examples" / "reviews.csv"


def examples(count, seed, classes="abc"):
    """Texts that each hold one word that tells their class."""
    labels = [classes[at % len(classes)] for at in range(count)]
    filler = generated.prose(count, seed=seed, words=30, longest=8)
    return [f"{text} clue{label}" for text, label in zip(filler, labels, strict=True)], labels


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize(
    ("kind", "settings"), [("linear", {}), ("neural", {}), ("neural", {"weighting": "frequency"})]
)
def test_it_learns_explains_and_survives_saving(folder, kind, settings, classes):
    model = termbag.Classifier(kind, **settings).fit(*examples(300, 0, classes))
    texts, labels = examples(30, 1, classes)
    found = model.predict(texts, explain=True)
    assert model.evaluation.accuracy > 0.95
    assert found["label"] == labels
    assert [words[0] for words in found["words"]] == [f"clue{label}" for label in labels]
    np.testing.assert_allclose(model.probabilities(texts).max(1), found["score"])
    model.save("first")
    assert list(termbag.load("first").predict(texts, explain=True)) == list(found)
    termbag.Classifier(kind, **settings).fit(*examples(300, 0, classes)).save("second")
    assert Path("first").read_bytes() == Path("second").read_bytes()


def test_calibration_recovers_the_true_odds():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=(20_000, 3))
    codes = (2.5 * margins + rng.gumbel(size=margins.shape)).argmax(1)
    assert learners.calibrate(margins, codes) == pytest.approx(2.5, rel=0.03)


def test_labels_that_cannot_be_learned_get_no_confident_scores():
    texts = generated.prose(1100, words=3000)
    model = termbag.Classifier().fit(texts[:1000], random.Random(0).choices("ab", k=1000))
    assert np.nanmax(model.probabilities(texts[1000:])) < 0.65


def test_copies_do_not_leak_into_the_held_out_rows():
    texts = [f"word{at} common" for at in range(200)]
    labels = random.Random(0).choices("ab", k=200)
    evaluation = (
        termbag.Classifier().fit(texts + [text.upper() for text in texts], labels * 2).evaluation
    )
    assert evaluation.accuracy < 0.75
    assert evaluation.rows == sum(evaluation.per_class["rows"]) > 60


def test_a_text_with_no_known_word_gets_no_guess():
    found = termbag.Classifier().fit(*examples(30, 0)).predict(["", "zzz", "clueb"])
    assert (found["label"], found["score"][:2]) == ([None, None, "b"], [None, None])
    assert "No label for 2 texts" in found.note


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (list("aaaa"), "at least two classes"),
        (["a", "b", "", "a"], "missing for 1 document, the first with id '3'"),
        (None, "no labels"),
        (["a"], "4 texts and 1 labels"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(termbag.DataError, match=message):
        termbag.Classifier().fit(["w", "x", "y", "z"], labels)


def test_a_class_with_one_row_is_named_and_never_held_out():
    with pytest.warns(termbag.TermbagWarning, match="one row labelled 'bad', 'good'"):
        model = termbag.Classifier().fit(["fine", "dull"], ["good", "bad"])
    assert "unknown" in model.evaluation.headline()
    assert 0.5 < model.predict(["fine"])["score"][0] < 0.9


def test_train_and_predict_on_the_command_line(command, write):
    trained = command("train", REVIEWS, "--label", "label", "-o", "model")
    assert [trained.rows[0][name] for name in ("label", "rows", "accuracy", "as negative")] == [
        "negative",
        "3",
        "1.0",
        "3",
    ]
    new = write("new.txt", "lovely and fresh\nzzz\nrude and cold\n")
    assert command("predict", "model", new).column("label") == ["positive", "", "negative"]
    assert command("predict", "model", new, "--label", "negative").column("id") == ["3", "1", "2"]
    assert command("predict", "model", new, "--label", "other").status == 2
    assert "needs a saved vectorizer" in command("matrix", new, "--model", "model").err


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_a_version_1_classifier_still_opens(kind):
    model = termbag.load(Path(__file__).parents[1] / "fixtures" / f"{kind}-v1.termbag")
    assert model.predict(["lovely and fresh", "rude and cold"])["label"] == ["positive", "negative"]


@pytest.mark.filterwarnings("ignore")
def test_generated_damage_is_refused_or_harmless(write):
    texts, labels = examples(6, 0)
    termbag.Classifier().fit(texts, labels).save("saved")
    refused = 0
    for each in corrupted_copies(Path("saved").read_bytes(), random.Random(0), 200 * twins.ROUNDS):
        try:
            assert len(termbag.load(write("bad", each)).predict(texts, explain=True)) == 6
        except termbag.DataError:
            refused += 1
    assert refused > 40
