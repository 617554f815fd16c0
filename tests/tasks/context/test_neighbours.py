import itertools
import pickle
import random
import re
from pathlib import Path

import numpy as np
import pytest
import scipy

import termbag
from termbag.cli.main import run
from termbag.counting import neighbours
from termbag.tables.matrices import MATRIX_SUFFIXES

PLAIN = {"language": None, "stop_words": ["the"]}
TEXTS = ["cats chase mice", "dogs chase cats", "mice eat cheese"]


def generated(count, terms):
    rng = random.Random(count)
    words = [f"w{number}" for number in range(terms)] + ["the", "the", "."]
    return [" ".join(rng.choices(words, k=rng.randrange(25))) for _ in range(count)]


def slow_counts(texts, terms, window):
    columns = {term: column for column, term in enumerate(terms)}
    counts = np.zeros((len(terms), len(terms)), int)
    for text in texts:
        words = re.findall(r"\w+", text)
        placed = enumerate(set(words) if window == "document" else words)
        for (at, word), (other_at, other) in itertools.permutations(placed, 2):
            is_near = window == "document" or abs(at - other_at) <= window
            if is_near and word in columns and other in columns:
                counts[columns[word], columns[other]] += 1
    return counts


@pytest.mark.parametrize("window", [1, 5, 100, "document"])
@pytest.mark.parametrize(
    ("count", "terms", "limits"),
    [(20, 9, {}), (50, 60, {"max_terms": 20}), (50, 60, {"min_df": 9}), (3000, 1500, {})],
)
def test_generated_counts_agree_with_a_slow_twin(window, count, terms, limits):
    texts = generated(count, terms)
    bag = termbag.cooccurrences(texts, window, threads=3, **PLAIN, **limits)
    assert bag.ids == bag.terms == termbag.Vectorizer(**PLAIN, **limits).fit(texts).terms
    expected = scipy.sparse.csr_matrix(slow_counts(texts, bag.terms, window))
    for part in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(bag.matrix, part), getattr(expected, part))


def test_ppmi_follows_its_formula():
    texts = generated(30, 12)
    bag = termbag.cooccurrences(texts, 2, **PLAIN)
    counts = slow_counts(texts, bag.terms, 2)
    totals = counts.sum(axis=0)
    expected = np.log(np.maximum(counts * counts.sum() / np.outer(totals, totals), 1))
    asked = termbag.cooccurrences(texts, 2, weighting="ppmi", **PLAIN)
    for ppmi in (bag.reweight("ppmi"), asked, pickle.loads(pickle.dumps(asked))):
        assert np.allclose(ppmi.matrix.toarray(), expected)
        assert ppmi.matrix.nnz == np.count_nonzero(expected)
        assert np.allclose(ppmi[3:5].matrix.toarray(), expected[3:5])
    assert np.allclose(asked.reweight(log_base=2).matrix.toarray(), expected / np.log(2))
    unit = expected / np.linalg.norm(expected, axis=1, keepdims=True)
    assert np.allclose(asked.reweight(norm="l2").matrix.toarray(), unit)
    assert asked.explain(0)["weight"][0] == pytest.approx(expected[0].max())
    assert np.array_equal(asked.reweight("count").matrix.toarray(), counts)
    assert "12 terms x 12 terms, ppmi" in " ".join(repr(asked).split())


def test_ppmi_is_refused_for_documents():
    bag = termbag.Vectorizer().fit_transform(TEXTS)
    for attempt in (
        lambda: termbag.Vectorizer(weighting="ppmi"),
        lambda: bag.reweight("ppmi"),
        lambda: termbag.keywords(bag, weighting="ppmi"),
        lambda: termbag.Index(TEXTS, weighting="ppmi"),
    ):
        with pytest.raises(termbag.SettingError, match="pairs of terms"):
            attempt()


def test_a_vocabulary_takes_its_words_inflections():
    bag = termbag.cooccurrences(TEXTS, vocabulary=["dog", "cat", "emu"], language="en")
    assert bag.matrix.toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize("window", [2, "document"])
def test_too_many_cells_are_refused(window, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_COOCCURRENCE_CELLS", 10)
    with pytest.raises(termbag.DataError, match="more than 10 co-occurrences.*max_terms"):
        termbag.cooccurrences(TEXTS, window)


@pytest.mark.parametrize("options", [{"window": 0}, {"window": "page"}, {"hashing": 8}])
def test_unfit_arguments_are_named(options):
    with pytest.raises(termbag.SettingError, match=next(iter(options))):
        termbag.cooccurrences(TEXTS, **options)


@pytest.mark.parametrize("texts", [[], [""], ["the"]])
def test_texts_without_terms_are_refused(texts):
    with pytest.raises(termbag.DataError, match="[Nn]o (documents|terms)"):
        termbag.cooccurrences(texts)


@pytest.mark.parametrize("suffix", MATRIX_SUFFIXES)
def test_the_command_writes_every_format(suffix, folder, capsys):
    Path("in.txt").write_text("\n".join(TEXTS))
    flags = ["--window", "document", "--weighting", "ppmi", "--split", "line"]
    assert run(["cooccurrences", "in.txt", *flags, "-o", f"out.{suffix}"]) == 0
    assert "6 terms x 6 terms, ppmi" in capsys.readouterr().err
    assert Path(f"out.{suffix}").stat().st_size
    if suffix == "npz":
        expected = termbag.cooccurrences(TEXTS, "document", weighting="ppmi").matrix
        assert (scipy.sparse.load_npz("out.npz") != expected).nnz == 0
