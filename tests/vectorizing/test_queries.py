import pickle

import numpy as np
import pytest
import scipy.io

import termbag
from termbag.errors import NotFittedError

TEXTS = [
    "Der Ölpreis steigt, und der Preis für Tee steigt auch",
    "Tee und Kuchen",
    "Die Preise für Öl fallen",
    "Regen und Tee, Regen und Wind",
    "",
]
QUERIES = ["Ölpreise", "Tee Tee Regen", "steigt der Preis", "xyzzy", ""]
# Ölpreise and Preise share too little for a search to find the one by the other.
SHARES_ONLY_SCRAPS = 0, 2
SETTINGS = [
    {},
    {"loose": False},
    {"weighting": "tfidf"},
    {"weighting": "textbook"},
    {"weighting": "count"},
    {"weighting": "smart:Lfu"},
    {"weighting": "smart:ltc", "pivot": 2.0},
    {"min_df": 2},
    {"ngrams": (1, 2)},
    {"hashing": 64},
    {"stop_words": ["tee"]},
    {"vocabulary": ["tee", "regen"], "stem": None},
]


WITHOUT_GRAMS = [
    {"loose": False},
    {"ngrams": (1, 2)},
    {"hashing": 64},
    {"vocabulary": ["tee", "regen"], "stem": None},
]


def products(queries, documents):
    return (queries.matrix @ documents.matrix.T).toarray()


@pytest.mark.parametrize("settings", SETTINGS, ids=repr)
def test_the_dot_product_is_the_score_of_a_search(settings, folder):
    index = termbag.Index(["Kuchen mit Sahne", *TEXTS[:3]], language="de", **settings)
    index.add(TEXTS[3:]).remove(0)
    expected = np.array([index.scores(query) for query in QUERIES])
    assert expected.any()
    index.save("index")
    index.to_vectorizer().save("vectorizer")
    for vectorizer in (
        termbag.Vectorizer(**vars(index.settings)).fit(TEXTS),
        index.to_vectorizer(),
        termbag.load("index").to_vectorizer(),
        termbag.load("vectorizer"),
    ):
        found = products(vectorizer.transform_queries(QUERIES), vectorizer.transform(TEXTS))
        if settings not in WITHOUT_GRAMS:
            assert found[SHARES_ONLY_SCRAPS] > 0
            found[SHARES_ONLY_SCRAPS] = 0
        np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_an_empty_index_gives_a_vectorizer_that_is_yet_to_be_fitted():
    vectorizer = termbag.Index(language="en").to_vectorizer()
    with pytest.raises(NotFittedError):
        vectorizer.transform_queries("oil")
    assert vectorizer.fit(["the prices"]).terms == ["price"]


@pytest.mark.parametrize(("first", "second"), [("bm25", "tfidf"), ("tfidf", "bm25")])
def test_rows_stay_queries(first, second):
    vectorizer = termbag.Vectorizer(weighting=first).fit(TEXTS)
    queries = vectorizer.transform_queries(QUERIES)
    other = termbag.Vectorizer(weighting=second).fit(TEXTS)
    pairs = [
        (queries[1:3], vectorizer.transform_queries(QUERIES[1:3])),
        (queries[1], vectorizer.transform_queries(QUERIES[1])),
        (queries.reweight(second), other.transform_queries(QUERIES)),
        (queries.sum_by(["all"] * 5), vectorizer.transform_queries(" ".join(QUERIES))),
        (pickle.loads(pickle.dumps(queries))[:], queries),
    ]
    for found, expected in pairs:
        np.testing.assert_allclose(found.matrix.toarray(), expected.matrix.toarray())


def test_a_query_is_explained_and_written_with_its_own_weights(folder):
    queries = (
        termbag.Index(TEXTS, language="de").to_vectorizer().transform_queries({"q": "Tee Tee"})
    )
    weights = {"tee": 2, "~ tee": 2 / 3, "~tee ": 2 / 3}
    assert {row["term"]: row["weight"] for row in queries.explain("q")} == weights
    queries.write("queries.mtx")
    np.testing.assert_allclose(scipy.io.mmread("queries.mtx").data, list(weights.values()))
    assert repr(queries).endswith("bm25, as queries.")
