"""The textbook's numbers, through the library and through the command."""

import numpy as np
import pytest

import termbag
from termbag.sklearn import TfidfVectorizer

SPORT = ["I like to play football", "Did you go outside to play tennis", "John and I play tennis"]
STRESS = [
    "Aman and Anil are stressed.",
    "Aman went to a therapist.",
    "Anil went to download a health chatbot.",
]
HOBBIES = ["I love dogs", "I hate dogs and knitting", "Knitting is my hobby and my passion"]
WALK = ["the man went out for a walk", "the children sat around the fire"]


@pytest.fixture(params=["library", "command"])
def vectorize(request, command, write):
    """Returns a dict from term to weight for each text."""

    def by_library(texts, **settings):
        bag = termbag.Vectorizer(**settings).fit_transform(texts)
        return [dict(zip(bag.terms, row, strict=True)) for row in bag.matrix.toarray().tolist()]

    def by_command(texts, **settings):
        if "vocabulary" in settings:
            settings["vocabulary"] = write("terms.txt", "\n".join(settings["vocabulary"]))
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        rows = command("matrix", write("texts.txt", "\n".join(texts)), *flags).rows
        return [{term: float(cell) for term, cell in row.items() if term != "_id"} for row in rows]

    return by_library if request.param == "library" else by_command


def test_presence_over_chosen_words(vectorize):
    chosen = ["play", "tennis", "to", "i", "football", "did", "you", "go"]
    rows = vectorize(SPORT, weighting="binary", vocabulary=chosen)
    assert list(rows[0]) == chosen
    expected = [[1, 0, 1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 1, 1, 1], [1, 1, 0, 1, 0, 0, 0, 0]]
    assert [list(row.values()) for row in rows] == expected


def test_the_commonest_terms_and_the_tie_rule(vectorize, command, write):
    kept = ["and", "did", "football", "go", "i", "play", "tennis", "to"]
    assert list(vectorize(SPORT, max_terms=8)[0]) == kept
    listed = command("terms", write("sport.txt", "\n".join(SPORT)))
    assert listed.column("term")[:4] == ["play", "i", "tennis", "to"]
    assert list(map(int, listed.column("count"))) == [3, 2, 2, 2] + [1] * 8


def test_counts(vectorize):
    rows = vectorize(STRESS, weighting="count")
    assert (len(rows[0]), rows[1]["a"]) == (12, 1)
    assert [sum(row.values()) for row in rows] == [5, 5, 7]


def test_signature_words(vectorize):
    ranked = [
        sorted(row, key=row.get, reverse=True) for row in vectorize(HOBBIES, weighting="textbook")
    ]
    assert (ranked[0][0], ranked[1][0]) == ("love", "hate")
    assert ranked[2][:4] == ["my", "hobby", "is", "passion"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"weighting": "frequency"}, [1 / 7, 1 / 7, 1 / 3, 1 / 6]),
        ({"weighting": "textbook"}, [0, 0.099021, 0, 0.115525]),
        ({"weighting": "textbook", "norm": "l1"}, [0, 1 / 6, 0, 1 / 4]),
    ],
)
def test_tf_idf(vectorize, settings, expected):
    first, second = vectorize(WALK, **settings)
    found = [first["the"], first["man"], second["the"], second["fire"]]
    np.testing.assert_allclose(found, expected, atol=5e-7)


def test_tf_idf_in_base_ten(vectorize):
    texts = ["this is a a sample", "this is another another example example example"]
    _, second = vectorize(texts, weighting="textbook", log_base=10)
    assert round(second["example"], 3) == 0.129


def test_mannings_lnc_ltc():
    """His million documents, with "auto" in 5,000 and so on, scaled down to a thousand."""
    others = 4 * ["auto"] + 50 * ["best"] + 9 * ["car"] + 936 * ["x"]
    vectorizer = termbag.Vectorizer(weighting="smart:lnc", log_base=10)
    document = vectorizer.fit_transform(["car insurance auto insurance", *others]).matrix[0]
    query = vectorizer.transform(["best car insurance"]).reweight("smart:lfc").matrix
    assert document.toarray()[0].round(2).tolist() == [0.52, 0, 0.52, 0.68, 0]
    assert query.toarray()[0].round(2).tolist() == [0, 0.34, 0.52, 0.78, 0]
    assert round((query @ document.T)[0, 0], 2) == 0.8


def test_a_rows_length_counts_the_words_outside_the_vocabulary(vectorize):
    first, _ = vectorize(WALK, weighting="textbook", vocabulary=["man", "went", "walk"])
    assert first["man"] == pytest.approx(0.099021, abs=5e-7)


def test_tf_idf_through_the_scikit_learn_door():
    vectorizer = TfidfVectorizer()
    matrix, column = vectorizer.fit_transform(WALK), vectorizer.vocabulary_
    found = [
        matrix[row, column[term]] for row, term in [(0, "the"), (0, "man"), (1, "the"), (1, "sat")]
    ]
    np.testing.assert_allclose(found, [0.303216, 0.426160, 0.579739, 0.407401], atol=5e-7)
