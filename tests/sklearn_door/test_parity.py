"""Generated text and settings, compared with the installed scikit-learn."""

import random
import warnings

import numpy as np
import pytest
from sklearn.feature_extraction import text as theirs
from support import generated, twins

from termbag import sklearn as ours

SCANNED_PATTERNS = [
    *(r"(?u)\b\w\w+\b", r"\w+", r"\S+", r"(?u)\b\w+\b", r"[a-z]{2,}", r"\b[a-zA-Z]{3,}\b"),
    *(r"[^\W\d_]+", r"\b[^\W\d_]{2,4}\b", r"(\w{2,})", r"[\w']+", r"\b[a-cé]+\b"),
    *(r"[^,]+", r"\b\w{2}\b", r"\d+", r"[a-z][a-z]*"),
    *(r"\w+(?:'\w+)?", r"(\w)\w", r"\b\S+\b", r"\b[\w’]+\b", r"\w{2,3}", r"\b\w+", r"\w"),
    *(r"(?u)\b[a-zA-Z_][a-zA-Z0-9_]+\b", r"(?u)[#@]*\b\w\w+\b", r"\b\d+[a-z]?\b"),
]
OTHER_PATTERNS = [r"\w*", r"(\w)\1", r"\w+('\w+)?", r"(?<=a )\w+"]


def random_settings(rng, kind):
    settings = {
        "lowercase": rng.random() < 0.7,
        "strip_accents": rng.choice([None, None, "ascii", "unicode"]),
        "analyzer": rng.choice(["word", "word", "word", "char", "char_wb"]),
        "ngram_range": rng.choice(
            [(1, 1), (1, 1), (1, 2), (2, 2), (1, 3), (3, 5), (2, 12), (0, 2)]
        ),
        "binary": rng.random() < 0.2,
        "dtype": rng.choice([np.float64, np.float32, np.int64, np.int32]),
    }
    if settings["analyzer"] == "word":
        settings["token_pattern"] = rng.choice(SCANNED_PATTERNS * 2 + OTHER_PATTERNS)
        settings["stop_words"] = rng.choice([None, None, "english", ["a", "aa", "é", "The"]])
    if kind != "CountVectorizer":
        settings["norm"] = rng.choice(["l2", "l1", None])
    if kind == "HashingVectorizer":
        return settings | {
            "n_features": rng.choice([1, 7, 2**20]),
            "alternate_sign": rng.random() < 0.7,
        }
    if kind == "TfidfVectorizer":
        settings |= {name: rng.random() < 0.6 for name in ("use_idf", "smooth_idf", "sublinear_tf")}
    limits = {"min_df": [2, 0.07, 0.5], "max_df": [3, 0.6], "max_features": [1, 5, 40]}
    limits["vocabulary"] = [["b", "aa", "a b", "a", " a", "é"], {"the": 1, "aa": 0}]
    return settings | {
        name: rng.choice(values) for name, values in limits.items() if rng.random() < 0.2
    }


def outcome(work):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return work()
        except (ValueError, TypeError) as error:
            return type(error)


def assert_same_matrix(found, expected):
    if isinstance(expected, type):
        assert found is expected
        return
    expected = expected.sorted_indices()
    assert (type(found), found.shape, found.dtype) == (
        type(expected),
        expected.shape,
        expected.dtype,
    )
    assert found.indices.dtype == expected.indices.dtype
    np.testing.assert_array_equal(found.indptr, expected.indptr)
    np.testing.assert_array_equal(found.indices, expected.indices)
    np.testing.assert_allclose(
        found.data, expected.data, 1e-5 if found.dtype == np.float32 else 1e-12
    )


def never(*_, **__):
    raise AssertionError("scikit-learn did the work")


@pytest.mark.parametrize("kind", ["CountVectorizer", "TfidfVectorizer", "HashingVectorizer"])
@pytest.mark.parametrize("seed", range(4))
def test_generated_text_and_settings(kind, seed, monkeypatch, request):
    if seed % 2:
        request.getfixturevalue("small_shares")
    rng = random.Random(seed)
    for _ in range(150 * twins.ROUNDS):
        settings = random_settings(rng, kind)
        texts, new = (generated.awkward_corpus(rng, surrogates=True) for _ in range(2))
        mine, reference = getattr(ours, kind)(**settings), getattr(theirs, kind)(**settings)
        expected = outcome(lambda: reference.fit_transform(texts))  # noqa: B023
        expected_new = outcome(lambda: reference.transform(new))  # noqa: B023
        scans = settings.get("token_pattern") not in OTHER_PATTERNS and settings["ngram_range"][0]
        assert outcome(mine.explain_path).name == ("scanner" if scans else "tokens"), settings
        with monkeypatch.context() as patch:
            patch.setattr(theirs.CountVectorizer, "_count_vocab", never)
            patch.setattr(theirs.FeatureHasher, "transform", never)
            if scans:
                patch.setattr(theirs, "_analyze", never)
            assert_same_matrix(outcome(lambda: mine.fit_transform(texts)), expected)  # noqa: B023
            if isinstance(expected, type):
                continue
            assert_same_matrix(outcome(lambda: mine.transform(new)), expected_new)  # noqa: B023
        if kind != "HashingVectorizer":
            assert list(mine.get_feature_names_out()) == list(reference.get_feature_names_out())
            assert mine.vocabulary_ == reference.vocabulary_
            assert_same_matrix(outcome(lambda: mine.transform(new)), expected_new)  # noqa: B023


@pytest.mark.parametrize("dtype", [np.int64, np.float32, np.float64])
@pytest.mark.parametrize("settings", [{}, {"sublinear_tf": True, "norm": "l1"}, {"use_idf": False}])
def test_the_transformer(dtype, settings):
    counts = theirs.CountVectorizer(dtype=dtype).fit_transform(generated.prose(40)).sorted_indices()
    counts = counts * dtype(1.5)
    before = counts.copy()
    expected = theirs.TfidfTransformer(**settings).fit_transform(counts)
    assert_same_matrix(ours.TfidfTransformer(**settings).fit_transform(counts), expected)
    assert (counts != before).nnz == 0
