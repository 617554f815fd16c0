import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from support.reviews import reviews

import termbag
from termbag.sklearn import TextVectorizer

TEXTS, LABELS = reviews(good=20, bad=20)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"language": "en"},
        {"language": "en", "stem": None},
        {"language": "en", "stop_words": None, "weighting": "bm25", "k1": 1.2},
        {"language": "en", "unit": "char", "ngrams": (2, 3)},
        {"hashing": 32, "weighting": "count"},
        {"dictionary": {"fault": ["leak*", "broken"]}},
    ],
)
def test_the_matrix_is_the_vectorizers(settings):
    bag = termbag.Vectorizer(**settings).fit_transform(TEXTS)
    fitted = TextVectorizer(**settings).fit(TEXTS)
    assert fitted.get_feature_names_out().tolist() == bag.terms
    for matrix in (fitted.transform(TEXTS), TextVectorizer(**settings).fit_transform(TEXTS)):
        np.testing.assert_array_equal(matrix.toarray(), bag.matrix.toarray())


def test_names_need_a_fit():
    with pytest.raises(NotFittedError):
        TextVectorizer().get_feature_names_out()


@pytest.mark.filterwarnings("ignore:The model knows no term")
def test_a_grid_search_finds_that_stems_and_pairs_are_needed():
    learned = ["dogs chased cats", "cats chased dogs"]
    tested = ["dog chases cat", "cat chases dog"]
    grid = {
        "textvectorizer__stem": [None, "en"],
        "textvectorizer__ngrams": [1, (1, 2)],
        "textvectorizer__weighting": ["bm25", "sublinear"],
    }
    pipeline = make_pipeline(TextVectorizer(), LinearSVC())
    search = GridSearchCV(pipeline, grid, cv=PredefinedSplit([-1, -1, 0, 0]), error_score="raise")
    results = search.fit(learned + tested, [0, 1, 0, 1]).cv_results_
    for given, score in zip(results["params"], results["mean_test_score"], strict=True):
        has_both = given["textvectorizer__stem"] and given["textvectorizer__ngrams"] != 1
        assert score == (1 if has_both else 0.5)


@pytest.mark.parametrize("column", ["body", ["body"]])
def test_a_column_transformer(column):
    frame = pd.DataFrame({"body": TEXTS, "stars": range(40)}, index=[3, 1] * 20)
    ours, theirs = (
        make_column_transformer(step, remainder="passthrough", verbose_feature_names_out=False)
        for step in [(TextVectorizer(), column), (TfidfVectorizer(token_pattern=r"\w+"), "body")]
    )
    expected = scipy.sparse.csr_matrix(theirs.fit_transform(frame)).toarray()
    for found in (ours.fit_transform(frame), ours.transform(frame)):
        np.testing.assert_allclose(scipy.sparse.csr_matrix(found).toarray(), expected)
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()


def test_a_union_names_its_columns():
    union = make_union(TextVectorizer(), TextVectorizer(unit="char")).fit(["ab"])
    names = ["textvectorizer-1__ab", "textvectorizer-2__a", "textvectorizer-2__b"]
    assert union.get_feature_names_out().tolist() == names


@pytest.mark.skipif("sparse_interface" not in sklearn.get_config(), reason="added in 1.9")
def test_the_kind_of_matrix_follows_scikit_learns_setting():
    with sklearn.config_context(sparse_interface="sparray"):
        assert type(TextVectorizer().fit_transform(TEXTS)) is scipy.sparse.csr_array
