"""Whatever a user sets gives scikit-learn's answer or its error, and never reaches a kernel raw."""

import collections
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
from sklearn.feature_extraction import text as theirs
from support import generated

from termbag import sklearn as ours
from termbag.sklearn import counting, tfidf

pytestmark = pytest.mark.filterwarnings("ignore")

TEXTS = ["aa bb cat", "cat cat dd", "bb ee ff gg hh ii jj kk ll mm nn oo pp qq rr"]
FITTED = ["CountVectorizer", "TfidfVectorizer"]


def outcome(work, *arguments):
    try:
        return work(*arguments)
    except Exception as error:
        return error


def assert_agree(work):
    """`work(module)` gives the same for both. For a damaged matrix of theirs, we raise."""
    found, expected = outcome(work, ours), outcome(work, theirs)
    if isinstance(expected, Exception):
        assert isinstance(found, type(expected)), (found, expected)
    elif outcome(expected.check_format) is not None:
        assert isinstance(found, IndexError)
    else:
        assert not isinstance(found, Exception), found
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_allclose(found.toarray(), expected.toarray(), 1e-5)


@pytest.mark.parametrize("kind", FITTED)
@pytest.mark.parametrize("texts", [["aa cat"], ["dd"], TEXTS], ids=["few", "unused", "many"])
def test_any_value_in_the_vocabulary(kind, texts):
    columns = [2_000_000_000, 2**31, 2**70, 17, 18, -1, -2, -(2**40), 0, np.int64(2**32 + 1)]
    columns += [True, 2.0, 2.5, np.nan, np.inf, None, "2", "x", [1]]
    for column in columns:
        for term in ("cat", "new"):
            for dtype in (np.float64, np.int8):

                def work(module, column=column, term=term, dtype=dtype):
                    vectorizer = getattr(module, kind)(dtype=dtype).fit(TEXTS)
                    vectorizer.vocabulary_[term] = column
                    return vectorizer.transform(iter(texts))

                assert_agree(work)


@pytest.mark.parametrize("kind", FITTED)
@pytest.mark.parametrize(
    "replace",
    [
        lambda terms: {term: column for term, column in terms.items() if term != "bb"},
        lambda terms: collections.defaultdict(int, terms),
        lambda terms: dict.fromkeys(terms, 3),
        lambda terms: terms | {7: 0},
        lambda terms: {},
        lambda terms: None,
        list,
    ],
)
def test_a_replaced_vocabulary(kind, replace):
    def work(module):
        vectorizer = getattr(module, kind)().fit(TEXTS)
        vectorizer.vocabulary_ = replace(vectorizer.vocabulary_)
        return vectorizer.transform([*TEXTS, "unknown"])

    assert_agree(work)


@pytest.mark.parametrize("kind", FITTED)
@pytest.mark.parametrize("edit", [{"new": 17}, {"cat": 10**9}])
def test_a_vocabulary_that_is_edited_during_a_transform(kind, edit):
    def work(module):
        vectorizer = getattr(module, kind)().fit(TEXTS)
        vocabulary = vectorizer.vocabulary_

        def texts():
            yield "aa"
            vocabulary.update(edit)
            yield "new cat"

        return vectorizer.transform(texts())

    assert_agree(work)


@pytest.mark.parametrize("norm", ["l1", "l2", None])
@pytest.mark.parametrize(
    "change",
    [
        *(lambda idf, odd=odd: np.r_[odd, idf[1:]] for odd in (np.nan, np.inf, -np.inf, 0, -1)),
        *(lambda idf, kind=kind: idf.astype(kind) for kind in (int, ">f8", "f2", object, str)),
        lambda idf: np.r_[idf[1:], np.nan],
        lambda idf: idf[:2],
        lambda idf: idf[:0],
        lambda idf: np.tile(idf, 2),
        lambda idf: idf[:, None],
        lambda idf: idf + 1j,
        lambda idf: None,
        list,
    ],
)
def test_any_idf(norm, change):
    counts = theirs.CountVectorizer().fit_transform(TEXTS)
    for kind, data in [("TfidfVectorizer", TEXTS), ("TfidfTransformer", counts)]:

        def work(module, kind=kind, data=data):
            model = getattr(module, kind)(norm=norm).fit(data)
            model.idf_ = change(model.idf_)
            return model.transform(data[:2])

        assert_agree(work)


ODD_SETTINGS = {
    "ngram_range": [
        *((1, 2), (1.0, 2.0), (2, 1), (-1, 1), (1, 2**31 - 1), (2**30, 2**30), (1, 2**40)),
        *((1,), (1, 2, 3), [1, 2], np.array([1, 2]), None, 2, "ab"),
    ],
    "dtype": [None, bool, np.uint8, np.float16, complex, object, ">f8", "float32", "x", int],
    "norm": ["max", "l3", "", 0, ["l2"]],
    "n_features": [1, -1, 2**31 - 1, 2**31, 2**70, 8.0, 8.5, True, "8", None, np.uint8(200)],
    "analyzer": ["char", "char_wb", "line", None],
    "token_pattern": [None, "", "(", "(a)(b)", b"a"],
}


@pytest.mark.parametrize("kind", [*FITTED, "HashingVectorizer"])
@pytest.mark.parametrize("name", ODD_SETTINGS)
def test_any_setting_that_is_changed_after_fitting(kind, name):
    for value in ODD_SETTINGS[name]:

        def work(module, value=value):
            vectorizer = getattr(module, kind)(ngram_range=(1, 2)).fit(TEXTS)
            setattr(vectorizer, name, value)
            matrix = vectorizer.transform(TEXTS)
            return scipy.sparse.csr_matrix([[*matrix.shape, *matrix.indices, *matrix.data]])

        assert_agree(work)


@pytest.mark.parametrize("width", [0, 0.5, False])
def test_hashing_into_no_columns_is_refused(width):
    with pytest.raises(ValueError, match="n_features"):
        ours.HashingVectorizer(n_features=width).transform(TEXTS)


def test_an_ngram_range_that_is_changed_in_place():
    def work(module):
        vectorizer = module.HashingVectorizer(ngram_range=[1, 1], n_features=64)
        vectorizer.transform(TEXTS)
        vectorizer.ngram_range[1] = 2
        return vectorizer.transform(TEXTS)

    assert_agree(work)


@pytest.mark.parametrize("seed", range(3))
def test_negative_zero_repeated_and_unsorted_counts(seed):
    rng = random.Random(seed)
    for _ in range(40):
        values = rng.choices(rng.choice([[1, 2, 300], [0, 1], [-2, 1, 3]]), k=8)
        arrays = np.array(values, rng.choice(["i8", "f4", "f8"])), rng.choices(range(5), k=8)
        counts = scipy.sparse.csr_matrix((*arrays, [0, 3, 3, 8]), (3, 5))
        counts = counts.asformat(rng.choice(["csr", "csr", "csc", "coo", "bsr", "lil"]))
        settings = {name: rng.random() < 0.5 for name in ("use_idf", "smooth_idf", "sublinear_tf")}
        settings["norm"] = rng.choice(["l1", "l2", None])
        copy = rng.random() < 0.5

        def work(module, counts=counts, settings=settings, copy=copy):
            transformer = module.TfidfTransformer(**settings).fit(counts.copy())
            return transformer.transform(counts.copy(), copy)

        assert_agree(work)


def test_signed_hashes_have_no_logarithm():
    hashes = ours.HashingVectorizer(norm=None).transform(["aa cc"])
    with pytest.raises(ValueError, match="NaN"):
        ours.TfidfTransformer(sublinear_tf=True).fit_transform(hashes)


@pytest.mark.parametrize("dtype", [int, float])
@pytest.mark.parametrize("layout", ["csr", "csc", "bsr", "coo"])
def test_a_matrix_with_bad_indices_is_refused(layout, dtype):
    sound = scipy.sparse.csr_matrix(np.eye(3, dtype=dtype)).asformat(layout)
    damages = [[0, 1, 2_000_000_000], [0, 1, 3], [0, -1, 2], [0]]
    damages = [("col" if layout == "coo" else "indices", each) for each in damages]
    if layout != "coo":
        pointers = [[0, 10**9, 2, 3], [0, 10**9, 0, 0], [0, 1, 2, 9], [-5, 1, 2, 3], [0, 3]]
        damages += [("indptr", each) for each in pointers]
    transformer = ours.TfidfTransformer().fit(sound)
    for name, numbers in damages:
        matrix = sound.copy()
        setattr(matrix, name, np.array(numbers, np.int32))
        for method in (transformer.transform, ours.TfidfTransformer().fit):
            with pytest.raises(IndexError, match="damaged"):
                method(matrix)


@pytest.mark.parametrize("method", ["transform", "fit_transform", "fit"])
def test_the_class_above_tfidf_counts(method):
    def work(module):
        class Own(module.TfidfVectorizer):
            def above(self, texts):
                result = getattr(super(module.TfidfVectorizer, self), method)(texts)
                return self.transform(texts) if result is self else result

        return Own().fit(TEXTS).above(TEXTS[:2])

    assert_agree(work)


@pytest.mark.parametrize("kind", [*FITTED, "HashingVectorizer"])
@pytest.mark.parametrize("settings", [{}, {"tokenizer": str.split}, {"dtype": np.int8}])
def test_our_classes_assigned_over_scikit_learns(kind, settings, monkeypatch):
    expected = getattr(theirs, kind)(**settings).fit(TEXTS).transform(TEXTS)
    for name in [*FITTED, "HashingVectorizer", "TfidfTransformer"]:
        monkeypatch.setattr(theirs, name, getattr(ours, name))
    found = getattr(theirs, kind)(**settings).fit(TEXTS).transform(TEXTS)
    assert abs(found - expected).max() < 1e-12


@pytest.mark.parametrize("kind", FITTED)
def test_threads_share_one_fitted_vectorizer(kind):
    texts = generated.prose(200)
    settings = {"ngram_range": (1, 2), "stop_words": "english"}
    expected = getattr(theirs, kind)(**settings).fit_transform(texts)
    vectorizer = getattr(ours, kind)(**settings).fit(texts)

    def difference(start):
        if start > 100:
            assert len(vectorizer.vocabulary_) == expected.shape[1]
        return abs(vectorizer.transform(texts[start:]) - expected[start:]).max()

    with ThreadPoolExecutor(6) as pool:
        assert max(pool.map(difference, range(0, 200, 3))) < 1e-12


@pytest.mark.parametrize(
    ("owner", "step"),
    [(counting, "prune"), (counting.Counted, "rows"), (tfidf, "inverse_frequencies")],
)
def test_after_an_interrupted_fit_there_is_an_error_and_no_mixture(owner, step, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    vectorizer = ours.TfidfVectorizer().fit(["aa"])
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, interrupt)
        with pytest.raises(KeyboardInterrupt):
            vectorizer.fit(TEXTS)
    with pytest.raises(ValueError, match="not fitted"):
        vectorizer.transform(TEXTS)
