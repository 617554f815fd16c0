"""The LangChain retriever, beside LangChain's own BM25Retriever."""

import functools

import numpy as np
from langchain_community.retrievers import BM25Retriever
from langchain_core.documents import Document
from langsmith import tracing_context

import termbag
from benchmarks import corpora
from benchmarks.measure import Report, check, duration, per_call, speedup, timed, timed_warm
from benchmarks.search import headlines
from termbag.langchain import TermbagRetriever

SMALL = 1000
QUERIES = 20  # BM25Retriever scores every document in Python
FILES = 50


def _documents(texts):
    return [
        Document(text, id=str(row), metadata={"source": f"{row % FILES}.pdf", "page": row // FILES})
        for row, text in enumerate(texts)
    ]


def _check_ours(retriever, documents, queries, sources=None):
    """Against the product of two matrices, which involves no index."""
    vectorizer = termbag.Vectorizer(**retriever.index.settings.changed())
    matrix = vectorizer.fit_transform([each.page_content for each in documents]).matrix
    is_allowed = [sources is None or each.metadata["source"] in sources for each in documents]
    for query in queries:
        scores = (matrix @ vectorizer.transform_queries([query]).matrix.T).toarray().ravel()
        scores *= is_allowed
        best = np.sort(scores[scores > 0])[::-1][: retriever.k]
        found = retriever.invoke(query, filter=sources and {"source": sources})
        rows = [int(each.id) for each in found]
        check(found == [documents[row] for row in rows], f"the documents for {query!r}")
        check(len(rows) == len(best) and np.allclose(scores[rows], best), f"the best for {query!r}")


def _check_theirs(retriever, query):
    scores = retriever.vectorizer.get_scores(query.split())
    rows = [int(each.id) for each in retriever.invoke(query)]
    check(np.allclose(scores[rows], np.sort(scores)[::-1][: retriever.k]), "BM25Retriever")


def _row(documents, work, theirs, ours):
    compared = ["-", duration(ours), "-"]
    if theirs is not None:
        compared = [duration(theirs), duration(ours), speedup(theirs, ours)]
    return [f"{len(documents):,}", work, *compared]


def _rows(documents, queries):
    def first_answer(kind, given):
        retriever = kind.from_documents(given)
        retriever.invoke(queries[0])
        return retriever

    ours, retriever = timed_warm(functools.partial(first_answer, TermbagRetriever), documents)
    theirs, peer = timed(functools.partial(first_answer, BM25Retriever), documents)
    yield _row(documents, "`from_documents`, and the first query", theirs, ours)
    _check_ours(retriever, documents, queries)
    _check_theirs(peer, queries[0])
    theirs, ours = (per_call(each.invoke, queries) for each in (peer, retriever))
    yield _row(documents, "`invoke`", theirs, ours)
    sources = ["3.pdf", "7.pdf"]
    filtered = functools.partial(retriever.invoke, filter={"source": sources})
    first, _ = timed(lambda: filtered(queries[0]), most_runs=1)
    yield _row(documents, "the first `invoke` that filters on a key", None, first)
    yield _row(documents, "later ones", None, per_call(filtered, queries))
    _check_ours(retriever, documents, queries, sources)


def reports(inputs):
    texts = corpora.texts(inputs.long[0])
    documents = _documents(texts)
    queries = headlines(texts)[:QUERIES]
    with tracing_context(enabled=False):
        rows = [row for some in (documents[:SMALL], documents) for row in _rows(some, queries)]
    size = f"documents of {corpora.name(inputs.long[0])}"
    yield Report("retriever", [size, "work", "BM25Retriever", "termbag", "ratio"], rows)
