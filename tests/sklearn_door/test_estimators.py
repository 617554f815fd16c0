"""What TextVectorizer and TextClassifier share: parameters, input and pickles."""

import dataclasses
import inspect
import pickle
import pydoc

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks, estimator_html_repr
from support.released import FIXTURES, NEW_TEXTS
from support.released import TEXTS as RELEASED_TEXTS
from support.reviews import reviews

import termbag
from termbag import storage
from termbag.settings import Settings
from termbag.sklearn import TextClassifier, TextVectorizer

TEXTS, LABELS = reviews(good=20, bad=20)
both = pytest.mark.parametrize("kind", [TextVectorizer, TextClassifier])


def answer(model, texts):
    found = getattr(model, "predict_proba", None) or model.transform
    cells = found(texts)
    return (cells.toarray() if scipy.sparse.issparse(cells) else cells).tolist()


@both
def test_every_setting_is_a_parameter_with_its_help(kind):
    shown = pydoc.render_doc(kind, renderer=pydoc.plaintext)
    for setting in dataclasses.fields(Settings):
        assert kind().get_params()[setting.name] == (
            inspect.signature(kind).parameters[setting.name].default
        )
        assert setting.metadata["about"] in shown


@both
def test_repr_shows_what_was_given(kind):
    assert repr(kind()) == f"{kind.__name__}()"
    assert repr(kind(stem=None, min_df=2)) == f"{kind.__name__}(min_df=2, stem=None)"
    assert "bm25" in estimator_html_repr(kind(weighting="bm25").fit(TEXTS, LABELS))


@both
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
        "check_valid_tag_types",
    ],
)
def test_scikit_learns_checks_that_need_no_numbers(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind())


@both
def test_a_clone_has_the_parameters_and_not_the_fit(kind):
    model = kind(stop_words=["the"]).set_params(ngrams="1-2").fit(TEXTS, LABELS)
    twin = clone(model)
    assert twin.get_params() == {**kind().get_params(), "stop_words": ["the"], "ngrams": "1-2"}
    with pytest.raises(NotFittedError):
        answer(twin, TEXTS)
    assert answer(twin.fit(TEXTS, LABELS), TEXTS) == answer(model, TEXTS)
    assert answer(twin.set_params(ngrams=1).fit(TEXTS, LABELS), TEXTS) != answer(model, TEXTS)


@both
def test_a_wrong_name_is_refused_at_once_and_a_wrong_value_by_fit(kind):
    with pytest.raises(TypeError, match="Use ngrams"):
        kind(ngram_range=(1, 2))
    model = kind(weighting="bm26")
    with pytest.raises(termbag.SettingError, match="bm26"):
        model.fit(TEXTS, LABELS)
    with pytest.raises(NotFittedError):
        answer(model, TEXTS)


@both
@pytest.mark.parametrize(
    "form",
    [
        tuple,
        iter,
        np.array,
        lambda texts: np.array(texts, object)[:, None],
        lambda texts: pd.Series(texts, index=[7] * len(texts)),
        lambda texts: pd.Series(texts, index=[texts, [None] * len(texts)], dtype=object),
        lambda texts: pd.Series(texts, index=range(len(texts), 0, -1), dtype="category"),
        lambda texts: pd.DataFrame({"label": texts}),
        lambda texts: pl.DataFrame({"id": texts}),
        pl.Series,
        pa.array,
        lambda texts: pa.table({"body": texts}),
    ],
)
def test_texts_and_labels_go_by_position(kind, form):
    model = kind().fit(form(TEXTS), pd.Series(LABELS))
    assert answer(model, form(TEXTS)) == answer(kind().fit(TEXTS, LABELS), TEXTS)


@both
@pytest.mark.parametrize(
    ("texts", "message"),
    [(pd.DataFrame({"text": TEXTS, "title": TEXTS}), "one column"), ("a text", "single string")],
)
def test_what_is_not_one_column_of_texts_is_refused(kind, texts, message):
    with pytest.raises(termbag.DataError, match=message):
        kind().fit(texts, LABELS)
    with pytest.raises(termbag.DataError, match=message):
        answer(kind().fit(TEXTS, LABELS), texts)


@both
@pytest.mark.parametrize(
    "limit",
    [
        {"min_df": 2},
        {"min_count": 2},
        {"max_terms": 9},
        {"vocabulary": ["awful", "lovely"]},
        {"hashing": 64},
        {"min_df": 2, "stem": "en", "ngrams": (1, 2)},
    ],
)
def test_a_pickle_holds_no_pruned_word(kind, limit):
    texts = [f"{TEXTS[0]} zyxwv", *TEXTS[1:]]
    assert b"zyxwv" in pickle.dumps(kind().fit(texts, LABELS))
    model = kind(**limit).fit(texts, LABELS)
    stored = pickle.dumps(model)
    assert b"zyxwv" not in stored
    assert answer(pickle.loads(stored), texts) == answer(model, texts)


@both
def test_a_pickle_needs_no_file_that_a_setting_named(kind, write, folder):
    model = kind(stop_words_file=write("stop.txt", "the\n"), threads=1).fit(TEXTS, LABELS)
    joblib.dump(model, "model")
    (folder / "stop.txt").unlink()
    mapped = joblib.load("model", "r")
    assert answer(mapped, TEXTS) == answer(model, TEXTS)
    assert mapped.get_params() == model.get_params()
    assert getattr(mapped, kind._FITTED).settings.threads == 1


@both
def test_a_pickle_from_before_a_setting_takes_its_default(kind):
    state = kind().fit(TEXTS, LABELS).__getstate__()
    del state["negation"]
    model = kind.__new__(kind)
    model.__setstate__(state)
    assert model.get_params() == kind().get_params()


@both
def test_a_damaged_or_newer_pickle_is_refused(kind, monkeypatch):
    stored = pickle.dumps(kind().fit(TEXTS, LABELS))
    with pytest.raises(termbag.DataError, match="This pickle is truncated or altered"):
        pickle.loads(stored.replace(b"lovely", b"lively"))
    monkeypatch.setattr(storage, "FORMAT_VERSION", 1)
    with pytest.raises(termbag.DataError, match="newer termbag"):
        pickle.loads(stored)


@pytest.mark.filterwarnings("error", "ignore:.*PyStemmer")
def test_stored_pickles_give_the_answers_that_they_gave():
    stored = (FIXTURES / "estimators-v2.pickle").read_bytes()
    models = pickle.loads(stored)
    assert [type(model) for model, _ in models] == [TextVectorizer, TextClassifier, TextClassifier]
    for model, answers in models:
        np.testing.assert_allclose(answer(model, NEW_TEXTS), answers, rtol=1e-5)
    assert models[1][0].predict(RELEASED_TEXTS).tolist() == ["10", "9", "9", "10"]
    assert repr(models[0][0]) == "TextVectorizer(language='en', weighting='bm25')"
