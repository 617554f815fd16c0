import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import HashingVectorizer
from support import generated, twins
from support.processes import needs_posix, run_python

import termbag
from termbag.documents import memory

TEXTS = ["Ünï b", None, "b c c", ""]
LARGE = generated.prose(4000, words=5000)


def vectorize(texts, **settings):
    return termbag.Vectorizer(**settings).fit_transform(texts)


@pytest.mark.parametrize(
    "wrap",
    [
        *(list, tuple, iter, pd.Series, pl.Series, pa.array),
        lambda texts: np.array(texts, object),
        lambda texts: np.array([text or "" for text in texts]),
        lambda texts: np.array(texts, object).reshape(-1, 1),
        lambda texts: [np.nan if text is None else text for text in texts],
        lambda texts: pd.Series(texts, dtype="string[python]"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        lambda texts: pa.array(["skip", *texts], pa.large_string())[1:],
        lambda texts: pa.array(texts, pa.string_view()),
        lambda texts: pa.chunked_array([texts[:1], [], texts[1:]], pa.string()),
        lambda _: [["ünï", "b"], None, ("b", "c", "c"), []],
        lambda _: pl.Series([["ünï", "b"], None, ["b", "c", "c"], []]),
    ],
)
def test_every_kind_of_input_gives_the_same_rows(wrap):
    bag = vectorize(wrap(TEXTS), weighting="count")
    assert (bag.terms, bag.ids) == (["b", "c", "ünï"], [0, 1, 2, 3])
    assert bag.matrix.toarray().tolist() == [[1, 0, 1], [0, 0, 0], [1, 2, 0], [0, 0, 0]]


def test_ids_come_from_a_dict_or_are_given():
    assert vectorize({"007": "a", 7: "b"}).ids == ["007", 7]
    assert termbag.Vectorizer().fit_transform(["a", "b"], ids=["x", None]).ids == ["x", 1]
    with pytest.raises(termbag.DataError, match="2 texts and 1 ids"):
        termbag.Vectorizer().fit_transform(["a", "b"], ids=["x"])


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", r"Write \[text\]"),
        (Path("a.txt"), "termbag.read"),
        (["a", None, 3], r"Row 3 \(index 2\) holds 3"),
        (pd.Series([1.5]), "holds 1.5"),
        ([b"a"], "Decode it"),
        ([["a"], ["b", 4]], "Row 2.*holds 4"),
        ([["a"], "b"], "not both"),
        (7, "Expected a list"),
        ([], "no documents"),
    ],
)
def test_bad_input_is_named(texts, message):
    with pytest.raises(termbag.DataError, match=message):
        vectorize(texts)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weighting": "tf"}, "weighting='tf'.*bm25"),
        ({"min_df": 1.5}, "min_df=1.5.*share"),
        ({"ngrams": (3, 2)}, "ngrams"),
        ({"ngrams": 33}, "from 1 to 32"),
        ({"token_pattern": "("}, "regular expression"),
        ({"max_features": 5}, "Use max_terms"),
        ({"vocabulary": ["a", "a"]}, "'a' twice"),
        ({"hashing": 8, "min_df": 2}, "cannot be used together"),
        ({"threads": 0}, "threads=0"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(termbag.SettingError, match=message):
        termbag.Vectorizer(**settings)


@pytest.mark.parametrize(
    "settings",
    [{}, {"ngrams": (1, 3), "min_df": 2}, {"unit": "char_wb", "ngrams": 3}, {"stem": "fr"}],
)
def test_the_matrix_does_not_depend_on_threads_or_batches(settings, monkeypatch):
    expected = vectorize(LARGE, threads=1, **settings)
    for threads in (2, 7):
        twins.assert_same_bag(vectorize(LARGE, threads=threads, **settings), expected)
    monkeypatch.setattr(memory, "BATCH_CHARACTERS", 20_000)
    twins.assert_same_bag(vectorize(iter(LARGE), **settings), expected)
    fitted = termbag.Vectorizer(threads=7, **settings).fit(iter(LARGE))
    twins.assert_same_bag(fitted.transform(LARGE), expected)
    monkeypatch.setattr("termbag.strings.batches._LARGEST_BATCH", 100_000)
    twins.assert_same_bag(fitted.fit(LARGE).transform(LARGE), expected)
    twins.assert_same_bag(pickle.loads(pickle.dumps(fitted)).transform(iter(LARGE)), expected)


def test_counts_and_statistics_are_those_of_a_counter():
    terms, expected = twins.count_matrix([text.split() for text in LARGE[:300]])
    vectorizer = termbag.Vectorizer()
    bag = vectorizer.fit_transform(LARGE[:300])
    assert bag.terms == terms
    np.testing.assert_array_equal(bag.counts.toarray(), expected)
    for holder in (bag, vectorizer):
        np.testing.assert_array_equal(holder.term_counts, expected.sum(0))
        np.testing.assert_array_equal(holder.document_frequencies, (expected > 0).sum(0))


def test_hashing_uses_scikit_learns_columns_and_needs_no_fit():
    reference = HashingVectorizer(
        n_features=64, alternate_sign=False, norm=None, ngram_range=(1, 2)
    )
    vectorizer = termbag.Vectorizer(hashing=64, weighting="count", ngrams=(1, 2))
    expected = reference.transform(LARGE[:50]).toarray()
    np.testing.assert_array_equal(vectorizer.transform(LARGE[:50]).matrix.toarray(), expected)
    np.testing.assert_array_equal(
        vectorizer.fit(LARGE[:50]).document_frequencies, (expected > 0).sum(0)
    )


def test_transform_needs_a_fit():
    with pytest.raises(termbag.TermbagError, match="not been fitted"):
        termbag.Vectorizer(vocabulary=["a"]).transform(["a"])


def checksum(_=None):
    return vectorize(LARGE, threads=2).matrix.data.sum()


@needs_posix("fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_after_a_fork():
    expected = checksum()
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(checksum()))
    child.start()
    assert results.get(timeout=60) == expected
    child.join()


def test_from_many_threads_and_under_joblib():
    expected = checksum()
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(checksum, range(12))) == {expected}
    jobs = [joblib.delayed(termbag.Vectorizer(threads=2).fit_transform)(LARGE)] * 2
    assert {bag.matrix.data.sum() for bag in joblib.Parallel(2)(jobs)} == {expected}


def test_importing_and_help_load_nothing_slow():
    code = """
import sys, termbag
from termbag.cli.main import run
run(["matrix", "--help"])
print(sorted({"numpy", "numba", "scipy", "pyarrow", "sklearn", "rich"} & set(sys.modules)))
"""
    assert run_python(code).endswith("[]")
