import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import text as theirs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support.released import NEW_TEXTS, PICKLES, TEXTS, input_for
from support.reviews import reviews

import termbag
from termbag import sklearn as ours

pytestmark = pytest.mark.filterwarnings("ignore:Only")
REVIEWS, LABELS = reviews(good=30, bad=30, mixed=30)


def fitted(library, name):
    kind, parameters = PICKLES[name]
    return getattr(library, kind)(**parameters).fit(input_for(kind, TEXTS))


def assert_alike(found, expected):
    new = input_for(type(expected).__name__, NEW_TEXTS)
    np.testing.assert_allclose(found.transform(new).toarray(), expected.transform(new).toarray())
    assert found.get_params() == expected.get_params()
    assert getattr(found, "vocabulary_", None) == getattr(expected, "vocabulary_", None)


@pytest.mark.parametrize("name", PICKLES)
def test_to_sklearn_gives_what_scikit_learn_would_have_fitted(name):
    model = fitted(ours, name)
    converted = model.to_sklearn()
    expected = fitted(theirs, name)
    assert type(converted) is type(expected)
    assert vars(converted).keys() - {"_stop_words_id"} == vars(expected).keys() - {"_stop_words_id"}
    assert b"termbag" not in pickle.dumps(converted)
    assert_alike(converted, expected)
    assert_alike(model, expected)


@pytest.mark.parametrize("name", PICKLES)
def test_from_sklearn_and_back(name):
    original = fitted(theirs, name)
    kind = getattr(ours, type(original).__name__)
    converted = kind.from_sklearn(original)
    assert type(converted) is kind
    for each in (converted.to_sklearn(), pickle.loads(pickle.dumps(converted)), converted):
        assert_alike(each, original)


@pytest.mark.parametrize("vocabulary", [{"dogs": 1, "love": 0}, {"dogs": 0, "love": 0}, {7: 0}])
def test_an_edited_vocabulary_crosses_as_it_is(vocabulary):
    original = theirs.CountVectorizer().fit(TEXTS)
    original.vocabulary_ = vocabulary
    assert_alike(ours.CountVectorizer.from_sklearn(original), original)


@pytest.mark.parametrize(
    ("library", "convert"), [(ours, ours.to_sklearn), (theirs, ours.TfidfVectorizer.from_sklearn)]
)
def test_the_copy_shares_nothing(library, convert):
    original = library.TfidfVectorizer(stop_words=["and"]).fit(TEXTS)
    assert "dogs" in original.vocabulary_
    converted = convert(original)
    converted.stop_words.append("dogs")
    converted.idf_[:] = 0
    converted.vocabulary_.clear()
    assert_alike(original, theirs.TfidfVectorizer(stop_words=["and"]).fit(TEXTS))


def test_one_that_is_not_fitted_stays_so():
    there = ours.TfidfVectorizer(tokenizer=lambda text: [text], min_df=2).to_sklearn()
    for model in (there, ours.TfidfVectorizer.from_sklearn(there)):
        assert (model.min_df, model.tokenizer("a b")) == (2, ["a b"])
        with pytest.raises(NotFittedError):
            model.transform(TEXTS)


def test_what_would_give_other_results_is_refused():
    def splits(self):
        return str.split

    with pytest.raises(termbag.DataError, match="Mine is a subclass"):
        type("Mine", (ours.CountVectorizer,), {"build_analyzer": splits})().to_sklearn()
    subclass = type("Mine", (theirs.CountVectorizer,), {"build_analyzer": splits})
    for other in (subclass(), theirs.TfidfVectorizer(), ours.CountVectorizer(), None):
        with pytest.raises(termbag.DataError, match="takes scikit-learn's own CountVectorizer"):
            ours.CountVectorizer.from_sklearn(other)
    with pytest.raises(termbag.DataError, match="work of termbag's TextVectorizer"):
        ours.to_sklearn(make_pipeline(ours.TextVectorizer()).fit(TEXTS))


def test_skops_trusts_every_type_in_a_whole_pipeline():
    import skops.io

    frame = pd.DataFrame({"body": REVIEWS})
    columns = make_column_transformer(
        (ours.TfidfVectorizer(stop_words="english"), "body"),
        (make_pipeline(ours.CountVectorizer(), ours.TfidfTransformer()), "body"),
        (ours.HashingVectorizer(n_features=32), "body"),
    )
    model = make_pipeline(columns, LogisticRegression()).fit(frame, LABELS)
    assert any(
        "termbag" in name for name in skops.io.get_untrusted_types(data=skops.io.dumps(model))
    )
    stored = skops.io.dumps(ours.to_sklearn(model))
    assert skops.io.get_untrusted_types(data=stored) == []
    loaded = skops.io.loads(stored)
    np.testing.assert_allclose(loaded.predict_proba(frame), model.predict_proba(frame))


def test_a_search_is_converted_with_its_grid():
    pipeline = make_pipeline(ours.CountVectorizer(), LogisticRegression())
    grid = {"countvectorizer": [ours.CountVectorizer(), ours.TfidfVectorizer()]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(REVIEWS, LABELS)
    converted = ours.to_sklearn(search)
    assert b"termbag" not in pickle.dumps(converted)
    np.testing.assert_allclose(converted.predict_proba(REVIEWS), search.predict_proba(REVIEWS))


@pytest.mark.parametrize(
    "steps",
    [
        [ours.TfidfVectorizer(ngram_range=(1, 2), min_df=2)],
        [ours.CountVectorizer(), ours.TfidfTransformer()],
    ],
)
def test_onnxruntime_gives_the_same_predictions(steps):
    import onnxruntime
    import skl2onnx

    texts = [text.replace("kettle", "théière").capitalize() for text in REVIEWS]
    model = make_pipeline(*steps, LogisticRegression()).fit(texts, LABELS)
    converted = ours.to_sklearn(model)
    # The default locale is one that a machine may lack. Every machine has "C".
    words = {"locale": "C", "tokenexp": r"[\pL\pN_]{2,}"}
    options = {id(converted[0]): words, id(converted[-1]): {"zipmap": False}}
    rows = np.array([*texts, "Unheard of, LOVELY!"])
    exported = skl2onnx.to_onnx(converted, rows[:1], options=options)
    session = onnxruntime.InferenceSession(exported.SerializeToString())
    labels, shares = session.run(None, {"X": rows})
    assert labels.tolist() == model.predict(rows).tolist()
    np.testing.assert_allclose(shares, model.predict_proba(rows), atol=1e-5)
