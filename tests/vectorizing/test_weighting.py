import itertools

import bm25s
import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from sklearn.feature_extraction.text import TfidfVectorizer
from support import generated

import termbag

TOKENS = [[*text.split(), "everywhere"] for text in generated.prose(25, words=60)]
BAG = termbag.Vectorizer(weighting="count").fit_transform


def by_gensim(terms, **settings):
    dictionary = Dictionary(TOKENS)
    model, dense = (
        TfidfModel(dictionary=dictionary, **settings),
        np.zeros((len(TOKENS), len(terms))),
    )
    for row, tokens in enumerate(TOKENS):
        for number, weight in model[dictionary.doc2bow(tokens)]:
            dense[row, terms.index(dictionary[number])] = weight
    return dense


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("tf", "nbldaL")
def test_smart_codes_mean_what_gensim_means(tf):
    counts = BAG(TOKENS)
    for code in map("".join, itertools.product(tf, "nftp", "ncub")):
        found = counts.reweight(f"smart:{code}").matrix.toarray()
        np.testing.assert_allclose(
            found, by_gensim(counts.terms, smartirs=code), atol=1e-12, err_msg=code
        )


@pytest.mark.parametrize("code", ["ltc", "ntn", "Lfu"])
def test_pivoted_length(code):
    bag = termbag.Vectorizer(weighting=f"smart:{code}", pivot=7, slope=0.4).fit_transform(TOKENS)
    expected = by_gensim(bag.terms, smartirs=code, pivot=7, slope=0.4)
    np.testing.assert_allclose(bag.matrix.toarray(), expected, atol=1e-12)


@pytest.mark.parametrize("settings", [{}, {"k1": 0.9, "b": 0.4}])
def test_bm25_is_that_of_bm25s(settings):
    bag = termbag.Vectorizer(weighting="bm25", **settings).fit_transform(TOKENS)
    reference = bm25s.BM25(method="lucene", dtype="float64", **settings)
    reference.index(TOKENS, show_progress=False)
    expected = np.column_stack([reference.get_scores([term]) for term in bag.terms])
    np.testing.assert_allclose(bag.matrix.toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("weighting", ["tfidf", "sublinear"])
def test_tfidf_is_that_of_scikit_learn(weighting):
    tokens = [*TOKENS, ["many"] * 1000 + ["few"]]
    expected = TfidfVectorizer(analyzer=list, sublinear_tf=weighting == "sublinear").fit_transform(
        tokens
    )
    assert (
        abs(termbag.Vectorizer(weighting=weighting).fit_transform(tokens).matrix - expected).max()
        < 1e-12
    )


@pytest.mark.parametrize("weighting", ["tfidf", "textbook", "bm25", "smart:Lpu"])
def test_an_unseen_term_weighs_nothing_and_a_row_of_zeros_stays_zeros(weighting):
    vectorizer = termbag.Vectorizer(weighting=weighting, vocabulary=["new", "a"]).fit(
        ["a", "b", "c"]
    )
    matrix = vectorizer.transform(["new", "", "new a"]).matrix
    assert matrix.indptr.tolist() == [0, 0, 0, 1]
    assert 0 < matrix[2, 1] < np.inf
