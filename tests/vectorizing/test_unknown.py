import subprocess
import sys

import pytest

import termbag


@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({}, 2 / 5),
        ({"ngrams": (1, 3)}, 2 / 5),
        ({"stop_words": ["a", "x"]}, 1 / 3),
        ({"hashing": 8, "ngrams": (1, 2)}, 0),
        ({"unit": "char"}, 2 / 8),
        ({"ngrams": 2}, None),
    ],
)
def test_a_bag_knows_its_share_of_unknown_words(settings, share):
    bag = termbag.Vectorizer(**settings).fit(["a b c"]).transform(["a b x y", "c"])
    assert bag.unknown_share == share


def test_a_negated_word_is_one_known_word():
    vectorizer = termbag.Vectorizer(negation=True, ngrams=(1, 2)).fit(["not good tea"])
    assert vectorizer.transform(["not good tea", "tea cake"]).unknown_share == 1 / 4


def test_the_parts_of_a_word_are_no_words():
    vectorizer = termbag.Vectorizer(loose=True).fit(["黑猫"])
    assert vectorizer.transform(["黑猫 白猫"]).unknown_share == 1 / 2


def test_text_with_no_known_word_is_warned_of(recwarn):
    vectorizer = termbag.Vectorizer().fit(["a b"])
    assert vectorizer.transform([""]).unknown_share is None
    assert not recwarn
    with pytest.warns(termbag.TermbagWarning, match="knows no term"):
        assert vectorizer.transform(["x y"]).unknown_share == 1


@pytest.mark.parametrize("output", [[], ["-o", "out.parquet"]])
def test_matrix_says_what_share_a_model_does_not_know(output, tmp_path):
    termbag.Vectorizer().fit(["a b c"]).save(tmp_path / "model")
    (tmp_path / "new.txt").write_text("a b x\nc\n")
    command = [sys.executable, "-m", "termbag", "matrix", "new.txt", "--model", "model", *output]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "does not know 25.0% of the words" in done.stderr
