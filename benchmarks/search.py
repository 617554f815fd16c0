"""Search and similar documents, beside bm25s, tantivy and sp-matmul-rs."""

import re

import bm25s
import numpy as np
import Stemmer
import tantivy
from sklearn.feature_extraction.text import TfidfVectorizer
from sp_matmul_rs import sp_matmul_topn

import termbag
from benchmarks import corpora
from benchmarks.measure import Report, check, duration, per_call, speedup, timed, timed_warm
from termbag.base.threads import available_threads

QUERIES = 10_000


class Bm25s:
    def __init__(self, texts):
        self.stemmer, self.index = Stemmer.Stemmer("english"), bm25s.BM25(backend="numba")
        self.index.index(self.split(texts), show_progress=False)

    def split(self, texts):
        return bm25s.tokenize(texts, stopwords="en", stemmer=self.stemmer, show_progress=False)

    def search(self, queries):
        threads = available_threads() if len(queries) > 1 else 1
        return self.index.retrieve(
            self.split(queries), k=10, n_threads=threads, show_progress=False
        )


class Tantivy:
    def __init__(self, texts):
        schema = tantivy.SchemaBuilder().add_text_field(
            "text", tokenizer_name="en_stem", index_option="freq"
        )
        self.index = tantivy.Index(schema.build())
        writer = self.index.writer()
        for text in texts:
            writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    def search(self, queries):
        parsed = (self.index.parse_query(query, ["text"]) for query in queries)
        return [self.searcher.search(query, 10, count=False).hits for query in parsed]


def _headlines(texts):
    """Each text's first line, cut to eight plain words."""
    words = (re.findall("[a-z]+", text.partition("\n")[0].lower())[:8] for text in texts)
    return [" ".join(each) for each in words if each][:QUERIES]


def _check_search(index, texts, queries):
    vectorizer = termbag.Vectorizer(**index.settings.changed())
    scores = (
        vectorizer.fit_transform(texts).matrix @ vectorizer.transform(queries).counts.T
    ).tocsc()
    for at, query in enumerate(queries):
        expected = np.sort(scores[:, at].data)[::-1][:10]
        check(np.allclose(index.search(query)["score"], expected), f"search for {query!r}")


def _speed_rows(inputs):
    texts, queries = corpora.texts(inputs.long[-1]), _headlines(corpora.texts(inputs.long[0]))
    for name, engine in [("bm25s", Bm25s), ("tantivy", Tantivy), ("termbag", termbag.Index)]:
        engine(texts[:100]).search(queries[:2])
        building, index = timed(engine, texts)
        batch = timed_warm(index.search, queries)[0]
        single = per_call(index.search, [[query] for query in queries[:1000]])
        yield [name, duration(building), f"{len(queries) / batch:,.0f}", duration(single)]
    _check_search(index, texts, queries[:200])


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
    rows = np.array(found["id"], int)
    others = np.array(found["other"], int)
    scores = np.split(np.array(found["score"]), rows.searchsorted(np.arange(1, len(texts))))
    for row, mine in enumerate(scores):
        best = expected.data[expected.indptr[row] : expected.indptr[row + 1]][1:]
        check(len(best) == len(mine) and np.allclose(best, mine), f"{what}, row {row}")
    matrix = TfidfVectorizer(**theirs).fit_transform(texts)
    check(np.allclose(matrix[rows].multiply(matrix[others]).sum(1).A1, found["score"]), what)
    return [what, f"{len(found):,}", duration(slow), duration(fast), speedup(slow, fast)]


def _similar_rows(inputs):
    for path in inputs.names:
        names = [name for name in dict.fromkeys(corpora.texts(path)) if name.isascii()]
        what = f"{len(names):,} names, char_wb 3-grams, 0.8 or above"
        grams = {"analyzer": "char_wb", "ngram_range": (3, 3)}
        yield _similar_row(what, names, 0.8, {"unit": "char_wb", "ngrams": 3}, grams)
    words, texts = {"token_pattern": r"\w\w+"}, corpora.texts(inputs.long[0])
    yield _similar_row(f"{len(texts):,} articles, words, no threshold", texts, None, words, words)


def _index_of(records):
    return termbag.Index({record["id"]: record["text"] for record in records})


def _quality_rows(inputs):
    for documents, queries in zip(inputs.judged[::2], inputs.judged[1::2], strict=True):
        index, gains, discounts = (
            _index_of(corpora.records(documents)),
            [],
            1 / np.log2(np.arange(2, 12)),
        )
        for query in corpora.records(queries):
            relevant = set(map(str, query["relevant"]))
            hits = [str(name) in relevant for name in index.search(query["text"])["id"]]
            gains.append(discounts[: len(hits)] @ hits / discounts[: len(relevant)].sum())
        yield [corpora.name(documents), "nDCG@10", f"{np.mean(gains):.3f}"]
    for path in inputs.questions:
        shares = {}
        for label, records in corpora.by_label(path).items():
            index = _index_of(records)
            right = [index.search(q, 1)["id"] == [r["id"]] for r in records for q in r["questions"]]
            shares[label] = np.mean(right)
        shares["mean"] = np.mean(list(shares.values()))
        for label, share in shares.items():
            yield [f"{corpora.name(path)} {label}", "first hit is right", f"{share:.1%}"]


def reports(inputs):
    header = [
        "engine",
        f"indexing {corpora.name(inputs.long[-1])}",
        "queries a second, in a batch",
        "one query",
    ]
    yield Report("search", header, list(_speed_rows(inputs)))
    header = ["top 5 of", "pairs", "scikit-learn and sp-matmul-rs", "termbag", "speed-up"]
    yield Report("similar", header, list(_similar_rows(inputs)))
    if quality := list(_quality_rows(inputs)):
        yield Report("search-quality", ["collection", "measure", "termbag"], quality)
