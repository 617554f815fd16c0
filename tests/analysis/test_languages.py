import random

import pytest
import Stemmer
from support import generated

import termbag
from termbag.analysis import stemming


def tokens(texts, **settings):
    return termbag.Vectorizer(**settings).tokens(texts)["tokens"]


def test_stop_words_go_then_stems_then_ngrams():
    assert tokens(["the running dogs"], stop_words="en", stem="en", ngrams=(1, 2)) == [
        ["run", "dog", "run dog"]
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [("fr", "Les thé ils"), ("German", "Über thé"), ("ru", "Что thé"), ("pt-BR", "não thé")],
)
def test_stop_lists(language, text):
    assert tokens([text], stop_words=language) == [["thé"]]


def test_a_stop_list_passes_through_the_analyzer(write):
    name = write("stop.txt", "Don't\r\n\r\n CAFÉ \r\n".encode("utf-16"))
    settings = {"stop_words_file": name, "stop_words": "de", "strip_accents": True}
    assert tokens(["I don't like cafe fur you"], **settings) == [["i", "like", "you"]]


@pytest.mark.parametrize("through_python", [False, True])
def test_every_stemmer_agrees_with_pystemmer(monkeypatch, through_python):
    if through_python:
        monkeypatch.setattr(stemming, "_snowball_library", lambda: None)
    rng = random.Random(0)
    words = [
        generated.awkward_text(rng, 4)[:20] + ending for ending in ["", "ing", "ami", "ами"] * 50
    ]
    for language in Stemmer.algorithms():
        stems = Stemmer.Stemmer(language).stemWords(words)
        expected = [stem or word for stem, word in zip(stems, words, strict=True)]
        assert tokens([words], stem=language) == [expected], language


def test_a_word_too_long_to_stem_stays_whole():
    assert tokens(["x" * 300 + "ing dogs"], stem="en") == [["x" * 300 + "ing", "dog"]]


def test_lemmas():
    assert tokens(["The mice were running"], lemmatize="english", stop_words="en") == [
        ["mouse", "run"]
    ]


@pytest.mark.parametrize("setting", ["stop_words", "stem", "lemmatize"])
def test_an_unknown_language_is_named(setting):
    with pytest.raises(termbag.SettingError, match=f"{setting}='klingon' is not a language"):
        termbag.Vectorizer(**{setting: "klingon"})


def test_entries_of_a_vocabulary_that_can_never_match_are_named():
    vocabulary = ["Dog", "the", "running", "big dog", "absent", "univers"]
    vectorizer = termbag.Vectorizer(vocabulary=vocabulary, stop_words="en", stem="en")
    with pytest.warns(termbag.TermbagWarning, match="match: 'Dog', 'the', 'running', 'big dog'. "):
        vectorizer.fit(["the universal dog"])
