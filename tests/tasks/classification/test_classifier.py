import copy
import pickle
import random
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pytest
from support import generated, twins
from support.changes import assert_all_or_nothing, side_by_side
from support.labelled import examples, tagged
from support.saved import corrupted_copies

import termbag
from termbag.tasks.classification import network, neural, training

REVIEWS = Path(__file__).parents[3] / "examples" / "reviews.csv"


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
        ([None] * 4, "missing for 4 documents, the first with id 0"),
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
    assert "not a saved vectorizer" in command("matrix", new, "--model", "model").err


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_a_version_1_classifier_still_opens(kind):
    model = termbag.load(Path(__file__).parents[2] / "fixtures" / f"{kind}-v1.termbag")
    assert model.predict(["lovely and fresh", "rude and cold"])["label"] == ["positive", "negative"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("corpus", [examples, tagged])
def test_generated_damage_is_refused_or_harmless(write, corpus):
    texts, labels = corpus(6, 0)
    termbag.Classifier().fit(texts, labels).save("saved")
    refused = 0
    for each in corrupted_copies(Path("saved").read_bytes(), random.Random(0), 200 * twins.ROUNDS):
        try:
            model = termbag.load(write("bad", each))
            assert len(model.predict(texts, explain=True)) == 6
            assert "macro-F1" in repr(model.evaluation) or not model.evaluation.rows
        except termbag.DataError:
            refused += 1
    assert refused > 40


def observed(model):
    return model.classes, model.evaluation.rows, model.probabilities(["cluea cluex"]).tolist()


def test_an_interrupted_fit_has_not_happened():
    fitted = termbag.Classifier(ngrams=1).fit(
        ["cluea", "cluea a", "clueb", "clueb b"], list("aabb")
    )
    texts = ["cluex", "cluex", "cluey", "cluey"]  # with no row to hold out, a fit has fewer lines
    assert_all_or_nothing(
        lambda: copy.copy(fitted), lambda model: model.fit(texts, list("xxyy")), observed
    )


def test_an_interrupt_that_scikit_learn_swallows_still_stops_the_fit(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    model = termbag.Classifier("neural").fit(*examples(30, 0))
    before = observed(model)
    monkeypatch.setattr("sklearn.neural_network.MLPClassifier._backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*examples(40, 0, "xy"))
    assert observed(model) == before


def test_fits_beside_readers_are_as_if_one_by_one():
    corpora = [examples(60, 0), examples(90, 1, "xy"), examples(120, 2, "abxy")]

    def answer(model):
        return repr(list(model.predict(["cluea", "cluex"], explain=True)))

    alone = {answer(termbag.Classifier().fit(*corpus)) for corpus in corpora}
    model, filters = termbag.Classifier().fit(*corpora[0]), list(warnings.filters)
    writers = [lambda corpus=corpus: model.fit(*corpus) for corpus in corpora * 2]
    writers += [lambda: termbag.topics(corpora[0][0], 2)] * 2
    assert {*side_by_side(writers, lambda: answer(model)), answer(model)} <= alone
    assert warnings.filters == filters


def test_a_copy_changes_on_its_own():
    model = termbag.Classifier().fit(*examples(30, 0))
    before = observed(model)
    assert copy.copy(model).fit(*examples(40, 0, "xy")).classes == ["x", "y"]
    assert observed(model) == observed(pickle.loads(pickle.dumps(model))) == before


def test_the_default_max_terms_falls_as_classes_rise(monkeypatch):
    monkeypatch.setattr(training, "MOST_WEIGHTS", 120)
    model = termbag.Classifier()
    assert model.fit(*examples(60, 0, "abcd")).settings.max_terms == 30
    assert model._required().network.output.weights.shape == (30, 4)
    assert model.fit(*examples(60, 0, "ab")).settings.max_terms == 60
    assert termbag.Classifier(max_terms=99).fit(*examples(60, 0)).settings.max_terms == 99


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_many_classes_are_learned_in_parts(monkeypatch, kind):
    corpus = examples(1200, 0, [f"c{at}" for at in range(40)])
    texts, labels = corpus
    whole = termbag.Classifier(kind, max_terms=200).fit(*corpus)
    monkeypatch.setattr(neural, "_SOLVER_CELLS", 13 * 200)
    monkeypatch.setattr(network, "CELLS_AT_ONCE", 40 * 70)
    parts = termbag.Classifier(kind, max_terms=200).fit(*corpus)
    assert parts.evaluation.accuracy > max(whole.evaluation.accuracy - 0.1, 0.5)
    assert np.mean(np.array(parts.predict(texts)["label"]) == labels) > 0.8


def test_predicting_never_holds_all_rows_by_all_classes(monkeypatch):
    classes = [f"c{at}" for at in range(200)]
    model = termbag.Classifier().fit(*examples(400, 0, classes))
    texts = [f"clue{name}" for name in classes] * 50
    at_once = list(model.predict(texts, explain=True))
    monkeypatch.setattr(network, "CELLS_AT_ONCE", 30_000)
    tracemalloc.start()
    try:
        in_blocks = model.predict(texts, explain=True)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert list(in_blocks) == at_once
    assert peak < 4 * len(texts) * len(classes)


@pytest.mark.parametrize("classes", ["ab", [f"c{at}" for at in range(40)]])
def test_any_number_of_threads_gives_the_same_file(folder, classes):
    for threads in (1, 2, 5):
        termbag.Classifier(threads=threads).fit(*examples(1500, 0, classes)).save(f"by{threads}")
    assert Path("by1").read_bytes() == Path("by2").read_bytes() == Path("by5").read_bytes()


SPELLED = ["the film was wonderful", "wonderful film", "the film was dreadful", "dreadful film"]


def test_character_grams_know_a_misspelled_word_and_are_never_shown():
    model = termbag.Classifier().fit(SPELLED, list("++--"))
    found = model.predict(["film wonderfull", "film dreadfull", "wonderful"], explain=True)
    assert found["label"] == ["+", "-", "+"]
    assert {word for words in found["words"] for word in words} <= {"film", "wonderful"}


@pytest.mark.parametrize(
    "settings",
    [{"ngrams": (1, 2)}, {"stop_words": ["was"]}, {"vocabulary": ["film"]}, {"hashing": 9999}],
)
def test_a_setting_that_picks_the_terms_is_not_got_round(settings):
    model = termbag.Classifier(**settings).fit(SPELLED, list("++--"))
    one, other = model.probabilities(["film wonderfull", "film dreadfull"]).tolist()
    assert one == other


def test_token_lists_are_not_cut_up():
    model = termbag.Classifier().fit([text.split() for text in SPELLED], list("++--"))
    one, other = model.probabilities([["film", "wonderfull"], ["film", "dreadfull"]]).tolist()
    assert one == other


def test_nothing_of_a_row_with_a_blank_label_is_saved(folder):
    with pytest.warns(termbag.TermbagWarning, match="Left out 2 rows"):
        model = termbag.Classifier().fit([*SPELLED, "qxz", "qxz"], [*"++--", None, " "])
    model.save("model")
    assert b"qx" not in Path("model").read_bytes()


def test_min_score_withholds_the_label_and_keeps_the_score():
    model = termbag.Classifier().fit(*examples(300, 0))
    texts = ["cluea", "cluea clueb cluec"]
    found = model.predict(texts, min_score=0.9)
    assert found["label"] == ["a", None]
    assert found["score"] == model.predict(texts)["score"]
    assert "1 text with a lower score" in found.note
    with pytest.raises(termbag.SettingError, match="min_score=90"):
        model.predict(texts, min_score=90)


def test_texts_are_predicted_alike_in_any_pieces(monkeypatch):
    model = termbag.Classifier().fit(*examples(60, 0))
    texts, _ = examples(200, 1)
    whole = list(model.predict(texts, explain=True))
    monkeypatch.setattr("termbag.tasks.classification.predicting._TEXT_AT_ONCE", 1000)
    assert list(model.predict(texts, explain=True)) == whole
    assert model.probabilities([]).shape == (0, 3)
    assert len(model.predict([], explain=True)) == 0
