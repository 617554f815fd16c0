"""A text, a pattern or a name where another of them belongs."""

import warnings

import pytest

import termbag


def test_a_text_in_place_of_a_file_is_shown_the_pipe(command):
    termbag.Classifier().fit(["love pizza", "hate soup"] * 5, ["good", "bad"] * 5).save("model")
    assert "pipe it in" in command("predict", "model", "I love pizza.").err
    assert command("predict", "model", "-", stdin=b"I love pizza.").column("label") == ["good"]
    assert command("predict", "model", "my texts.csv").err.endswith("Check the path.\n")


def test_a_pattern_is_said_not_to_be_expanded(write):
    write("pages/a.html", "<p>tea</p>")
    with pytest.raises(termbag.TermbagError, match="Patterns are not expanded"):
        termbag.read("pages/*.html")


def test_names_of_files_as_texts_are_pointed_to_read(write):
    names = [write("train.csv", "text\ntea\n"), write("test.csv", "text\ncake\n")]
    with pytest.warns(termbag.TermbagWarning, match=r"termbag\.read") as caught:
        termbag.keywords(names)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        termbag.keywords([*names, "other.csv"])
        termbag.Index(names).search(names)
        termbag.Vectorizer().fit(names).transform(names)
