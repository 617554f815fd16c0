"""Similar documents, beside sp-matmul-rs."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sp_matmul_rs import sp_matmul_topn

import termbag
from benchmarks import corpora
from benchmarks.measure import Report, check, duration, speedup, timed, timed_warm
from termbag.base.threads import available_threads

_LONG = 2000  # characters


def _check_matches(what, found, expected, matrix):
    rows = np.array(found["id"], int)
    others = np.array(found["other"], int)
    scores = np.split(np.array(found["score"]), rows.searchsorted(np.arange(1, matrix.shape[0])))
    for row, mine in enumerate(scores):
        best = expected.data[expected.indptr[row] : expected.indptr[row + 1]][1:]
        check(len(best) == len(mine) and np.allclose(best, mine), f"{what}, row {row}")
    check(np.allclose(matrix[rows].multiply(matrix[others]).sum(1).A1, found["score"]), what)


def _similar_row(what, texts, min_score, ours, theirs):
    def by_peer(given):
        matrix = TfidfVectorizer(**theirs).fit_transform(given)
        # Its threshold is strict, and each row finds itself.
        options = {"threshold": min_score and min_score - 1e-12, "n_threads": available_threads()}
        return sp_matmul_topn(matrix, matrix.T.tocsr(), 6, sort=True, **options)

    def by_termbag(given):
        # The peer counts `&amp;` as it is written, so both must.
        return termbag.similar(given, 5, min_score, strip_markup=False, fold=False, **ours)

    slow, expected = timed(by_peer, texts)
    fast, found = timed_warm(by_termbag, texts)
    _check_matches(what, found, expected, TfidfVectorizer(**theirs).fit_transform(texts))
    return [what, f"{len(found):,}", duration(slow), duration(fast), speedup(slow, fast)]


def _similar_rows(inputs):
    for path in inputs.names:
        names = [name for name in dict.fromkeys(corpora.texts(path)) if name.isascii()]
        what = f"{len(names):,} names, char_wb 3-grams, 0.8 or above"
        grams = {"analyzer": "char_wb", "ngram_range": (3, 3)}
        yield _similar_row(what, names, 0.8, {"unit": "char_wb", "ngrams": 3}, grams)
    words, texts = {"token_pattern": r"\w\w+"}, corpora.texts(inputs.long[0])
    yield _similar_row(f"{len(texts):,} articles, words, no threshold", texts, None, words, words)


def _same_matrix_row(what, texts):
    bag = termbag.Vectorizer().fit_transform(texts)
    matrix = bag.matrix
    transposed = matrix.T.tocsr()
    threads = available_threads()
    slow, expected = timed(
        lambda: sp_matmul_topn(matrix, transposed, 6, sort=True, n_threads=threads)
    )
    fast, found = timed_warm(lambda: termbag.similar(bag, 5))
    _check_matches(what, found, expected, matrix)
    return [what, f"{len(found):,}", duration(slow), duration(fast), speedup(slow, fast)]


def _same_matrix_rows(inputs):
    articles = corpora.texts(inputs.long[0])
    yield _same_matrix_row(f"{len(articles):,} articles", articles)
    if long := [text for text in corpora.texts(inputs.long[-1]) if len(text) > _LONG]:
        yield _same_matrix_row(f"{len(long):,} documents of over {_LONG:,} characters", long)


def reports(inputs):
    header = ["top 5 of", "pairs", "scikit-learn and sp-matmul-rs", "termbag", "speed-up"]
    yield Report("similar", header, list(_similar_rows(inputs)))
    header = ["top 5 of", "pairs", "sp-matmul-rs", "termbag", "speed-up"]
    yield Report("similar-matrix", header, list(_same_matrix_rows(inputs)))
