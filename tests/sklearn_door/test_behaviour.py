import copy
import io
import pickle
import pydoc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import text as theirs
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from support import generated

from termbag import sklearn as ours

TEXTS = generated.prose(40)
KINDS = ["CountVectorizer", "TfidfVectorizer", "HashingVectorizer"]


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert abs(found - expected).max() < 1e-12


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "wrap",
    [
        iter,
        np.array,
        pd.Series,
        lambda t: pd.Series(t, dtype=object),
        pl.Series,
        lambda t: [x.encode() for x in t],
    ],
)
def test_kinds_of_input(kind, wrap):
    expected = getattr(theirs, kind)().fit_transform(TEXTS)
    assert_close(getattr(ours, kind)().fit_transform(wrap(TEXTS)), expected)


def test_files_by_name_and_open_files(write):
    texts = ["\ufeffcafé\r\nx", "b\r\n"]
    names = [write(f"{at}.txt", text.encode("utf-16-le")) for at, text in enumerate(texts)]
    settings = {"analyzer": "char", "encoding": "utf-16-le"}
    expected = theirs.CountVectorizer(**settings).fit_transform(texts)
    assert_close(ours.CountVectorizer(input="filename", **settings).fit_transform(names), expected)
    opened = map(io.StringIO, texts)
    assert_close(ours.CountVectorizer(input="file", **settings).fit_transform(opened), expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("texts", "error"),
    [
        ("bare string", ValueError),
        (["aa", np.nan], ValueError),
        (pd.Series(["aa", np.nan]), ValueError),
        (["aa", None], AttributeError),
        (["aa", 3], AttributeError),
        ([b"\xff"], UnicodeDecodeError),
    ],
)
def test_bad_documents_raise_what_scikit_learn_raises(kind, texts, error):
    for module in (theirs, ours):
        with pytest.raises(error):
            getattr(module, kind)().fit_transform(texts)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_whole_table_is_refused(table):
    with pytest.raises(ValueError, match="Give one column"):
        ours.TfidfVectorizer().fit(table({"text": TEXTS}))


@pytest.mark.filterwarnings("ignore:The parameter")
@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ({"tokenizer": lambda text: text.split("a"), "ngram_range": (1, 2)}, "tokens"),
        ({"preprocessor": str.upper, "stop_words": ["AB"]}, "tokens"),
        ({"analyzer": lambda text: iter(text.split())}, "tokens"),
        ({"strip_accents": lambda text: text[::-1], "analyzer": "char"}, "tokens"),
        ({"analyzer": lambda text: map(len, text.split())}, "scikit-learn"),
        ({"dtype": np.int8}, "scikit-learn"),
    ],
)
@pytest.mark.parametrize("kind", ["CountVectorizer", "TfidfVectorizer"])
@pytest.mark.filterwarnings("ignore:Only")
def test_custom_code_gives_the_same_answer_even_from_a_generator(kind, settings, path):
    mine, reference = getattr(ours, kind)(**settings), getattr(theirs, kind)(**settings)
    assert_close(mine.fit_transform(iter(TEXTS)), reference.fit_transform(TEXTS))
    assert_close(mine.transform(iter(TEXTS[:5])), reference.transform(TEXTS[:5]))
    assert mine.explain_path().name == path


@pytest.mark.parametrize(
    ("hook", "replacement"),
    [
        ("build_tokenizer", lambda self: lambda text: text.split("b")),
        ("build_preprocessor", lambda self: str.upper),
        ("build_analyzer", lambda self: list),
        ("decode", lambda self, text: text[:9]),
        ("get_stop_words", lambda self: set(TEXTS[0].split())),
    ],
)
def test_overridden_methods_are_honoured(hook, replacement):
    mine, reference = (
        type("Own", (m.TfidfVectorizer,), {hook: replacement})() for m in (ours, theirs)
    )
    assert_close(mine.fit_transform(TEXTS), reference.fit_transform(TEXTS))
    assert hook == "decode" or hook in mine.explain_path().reason


def test_edits_to_the_vocabulary_and_settings_change_later_transforms():
    results = []
    for module in (ours, theirs):
        vectorizer = module.CountVectorizer().fit(["aa bb", "cc"])
        vectorizer.vocabulary_["DD"] = vectorizer.vocabulary_.pop("aa")
        vectorizer.lowercase = False
        edited = vectorizer.transform(["DD aa BB cc"]).toarray().tolist()
        results.append((edited, vectorizer.fit(["zz"]).vocabulary_, type(vectorizer.vocabulary_)))
    assert results[0] == results[1] == ([[1, 0, 1]], {"zz": 0}, dict)


def test_weighting_is_frozen_at_fit_but_idf_can_be_set():
    results = []
    for module in (ours, theirs):
        vectorizer = module.TfidfVectorizer().fit(TEXTS)
        vectorizer.norm, vectorizer.idf_ = None, vectorizer.idf_[::-1]
        results.append(vectorizer.transform(TEXTS))
    assert_close(*results)


@pytest.mark.parametrize("kind", ["CountVectorizer", "TfidfVectorizer"])
def test_an_unfitted_vectorizer_says_so(kind):
    vectorizer = getattr(ours, kind)()
    assert not hasattr(vectorizer, "vocabulary_")
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)


@pytest.mark.parametrize("kind", KINDS)
def test_clone_copy_and_pickle(kind):
    fitted = getattr(ours, kind)(ngram_range=(1, 2)).fit(TEXTS)
    assert isinstance(fitted, getattr(theirs, kind))
    for twin in (
        pickle.loads(pickle.dumps(fitted)),
        copy.deepcopy(fitted),
        clone(fitted).fit(TEXTS),
    ):
        assert_close(twin.transform(TEXTS), fitted.transform(TEXTS))


@pytest.mark.skipif("sparse_interface" not in sklearn.get_config(), reason="needs scikit-learn 1.9")
def test_the_sparse_array_interface():
    with sklearn.config_context(sparse_interface="sparray"):
        found, expected = (m.TfidfVectorizer().fit_transform(TEXTS) for m in (ours, theirs))
    assert type(found) is type(expected)


def test_a_grid_search_over_a_column_transformer_in_two_processes():
    table, labels = pd.DataFrame({"text": TEXTS}), [0, 1] * 20

    def scores(module):
        columns = ColumnTransformer([("words", module.TfidfVectorizer(), "text")])
        grid = {"columntransformer__words__ngram_range": [(1, 1), (1, 2)]}
        pipeline = make_pipeline(columns, MultinomialNB())
        search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, scoring="neg_log_loss").fit(
            table, labels
        )
        return search.cv_results_["mean_test_score"], search.best_estimator_[
            0
        ].get_feature_names_out()

    (found, names), (expected, their_names) = scores(ours), scores(theirs)
    np.testing.assert_allclose(found, expected)
    assert list(names) == list(their_names)


@pytest.mark.parametrize("kind", [*KINDS, "TfidfTransformer"])
def test_help_describes_every_parameter(kind):
    shown = pydoc.render_doc(getattr(ours, kind), renderer=pydoc.plaintext)
    assert [
        name for name in getattr(theirs, kind)().get_params() if f" {name} : " not in shown
    ] == []
