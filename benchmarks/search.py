"""Search, beside bm25q, bm25s and tantivy."""

import functools
import random
import re
import time

import numpy as np

import termbag
from benchmarks import corpora
from benchmarks.measure import (
    Report,
    added_peak,
    check,
    duration,
    in_new_process,
    per_call,
    speedup,
    timed,
    timed_warm,
)
from benchmarks.search_peers import Bm25q, Bm25s, Tantivy

QUERIES = 10_000
ADDED = 300
SIZES = (100_000, 1_000_000)
_CHECKED = 100


def headlines(texts):
    """Each text's first line, cut to eight plain words."""
    words = (re.findall("[a-z]+", text.partition("\n")[0].lower())[:8] for text in texts)
    return [" ".join(each) for each in words if each][:QUERIES]


def _phrases(texts):
    """Two neighbouring words of some documents, in quotes."""
    rng = random.Random(0)
    sample = rng.choices(texts, k=600)
    pairs = (re.findall(r"(?<!\S)(?=([a-z]{2,} [a-z]{2,}) )", text) for text in sample)
    return [f'"{rng.choice(each)}"' for each in pairs if each]


def _check_search(index, texts, queries, top=10):
    vectorizer = termbag.Vectorizer(**index.settings.changed())
    documents = vectorizer.fit_transform(texts).matrix
    scores = (documents @ vectorizer.transform_queries(queries).matrix.T).tocsc()
    for at, query in enumerate(queries):
        if len(expected := np.sort(scores[:, at].data)[::-1][:top]):
            check(np.allclose(index.search(query, top)["score"], expected), f"search for {query!r}")


def _check_phrases(index, texts, phrases):
    for phrase in phrases:
        words = phrase.strip('"')
        holders = {
            row for row, text in enumerate(texts) if f" {words} " in text and "<" not in text
        }
        hits = index.search(phrase, len(texts), operators=True)
        check(holders <= set(hits["id"]), f"every holder of {phrase}")
        in_a_row = re.compile(words.replace(" ", r"(?:[\W_]|<.*?>|&\w+;|'s)+"), re.IGNORECASE)
        check(all(map(in_a_row.search, hits[:10]["text"])), f"the hits of {phrase}")


def _row(work, peer, theirs, ours):
    return [work, peer, duration(theirs), duration(ours), speedup(theirs, ours)]


def _time_of_adding(engine, added, queries):
    """The mean, so that merges count."""
    start = time.perf_counter()
    for text, query in zip(added, queries, strict=False):
        engine.add([text])
        engine.search(query)
    return (time.perf_counter() - start) / len(added)


def _query_rows(index, texts, queries):
    peer = Bm25q(texts)
    for top in (10, 1000):
        theirs, _ = timed_warm(functools.partial(peer.search, top=top), queries)
        ours, _ = timed_warm(functools.partial(index.search, top=top), queries)
        _check_search(index, texts, queries[:_CHECKED], top)
        yield _row(f"{len(queries):,} queries, top {top:,}", "bm25q", theirs, ours)
    few = queries[:1000]
    theirs = per_call(lambda query: peer.search([query]), few)
    yield _row("one query", "bm25q", theirs, per_call(index.search, few))


def _phrase_rows(index, peer, texts):
    phrases = _phrases(texts)
    _check_phrases(index, texts, phrases[:20])
    plain = termbag.Vectorizer(stop_words="en").fit_transform(phrases).counts.sum(axis=1).A1 == 2
    without_stop_words = [
        phrase for phrase, is_plain in zip(phrases, plain, strict=True) if is_plain
    ]
    for work, some in [
        ("a two-word phrase", phrases),
        ("one with no stop word", without_stop_words),
    ]:
        ours = per_call(lambda phrase: index.search(phrase, operators=True)["text"], some)
        yield _row(f"{work}, with the hits' texts", "tantivy", per_call(peer.texts_of, some), ours)
        ours = per_call(functools.partial(index.search, operators=True), some)
        yield _row(f"{work}, texts not read", "tantivy", per_call(peer.search, some), ours)


def _size_row(index, texts, scratch):
    folder = scratch / "tantivy"
    folder.mkdir()
    Tantivy(texts, folder).writer.wait_merging_threads()
    index.save(scratch / "index")
    check(termbag.load(scratch / "index")[len(texts) - 1]["text"] == texts[-1], "the saved index")
    theirs = sum(file.stat().st_size for file in folder.iterdir())
    ours = (scratch / "index").stat().st_size
    size = sum(len(text.encode()) for text in texts)
    shares = [f"{each / size:.2f} of the text" for each in (theirs, ours)]
    return ["the saved file", "tantivy", *shares, speedup(theirs, ours)]


def _speed_rows(inputs):
    texts = corpora.texts(inputs.long[-1])
    added = corpora.texts(inputs.long[0])[:ADDED]
    queries = headlines(corpora.texts(inputs.long[0]))
    building, index = timed_warm(termbag.Index, texts)
    Bm25s(texts[:100])
    yield _row("building", "bm25s", timed(Bm25s, texts)[0], building)
    theirs, peer = timed(Tantivy, texts)
    yield _row("building", "tantivy", theirs, building)
    yield from _query_rows(index, texts, queries)
    yield from _phrase_rows(index, peer, texts)
    yield _size_row(index, texts, inputs.scratch)
    for earlier in (texts, texts[:1000]):
        index = termbag.Index(earlier)
        theirs, ours = (_time_of_adding(each, added, queries) for each in (Tantivy(earlier), index))
        _check_search(index, earlier + added, queries[:_CHECKED])
        yield _row(f"add one document to {len(earlier):,}, then search", "tantivy", theirs, ours)


def at_size(documents):
    """Seconds to build, its peak in MB, and seconds for a query and for an addition."""
    texts = corpora.generated(documents + ADDED, 60)
    added = texts[documents:]
    queries = [" ".join(text.split()[:8]) for text in added]
    termbag.Index(added, language="en")
    built = []
    peak = added_peak(lambda: built.append(termbag.Index(texts[:documents], language="en")))
    del built[:]
    building, index = timed(functools.partial(termbag.Index, language="en"), texts[:documents])
    searching = per_call(index.search, queries)
    adding = _time_of_adding(index, added, queries)
    _check_search(index, texts, queries[:10])
    return building, peak, searching, adding


def _scale_rows():
    for documents in SIZES:
        building, peak, searching, adding = in_new_process(at_size, documents)
        yield [
            f"{documents:,}",
            duration(building),
            f"{peak:,.0f} MB",
            duration(searching),
            duration(adding),
        ]


def _index_of(records):
    return termbag.Index({record["id"]: record["text"] for record in records})


def _ndcg(index, queries, expand):
    discounts = 1 / np.log2(np.arange(2, 12))
    gains = []
    for query in queries:
        relevant = set(map(str, query["relevant"]))
        hits = [str(name) in relevant for name in index.search(query["text"], expand=expand)["id"]]
        gains.append(discounts[: len(hits)] @ hits / discounts[: len(relevant)].sum())
    return f"{np.mean(gains):.3f}"


def _first_hits(records):
    """The share of questions whose first hit is right, without feedback and with it."""
    index = _index_of(records)
    pairs = [(question, record["id"]) for record in records for question in record["questions"]]
    return [
        np.mean([index.search(asked, 1, expand=expand)["id"] == [right] for asked, right in pairs])
        for expand in (False, True)
    ]


def _quality_rows(inputs):
    for documents, queries in zip(inputs.judged[::2], inputs.judged[1::2], strict=True):
        index = _index_of(corpora.records(documents))
        figures = [_ndcg(index, corpora.records(queries), expand) for expand in (False, True)]
        yield [corpora.name(documents), "nDCG@10", *figures]
    for path in inputs.questions:
        shares = {label: _first_hits(records) for label, records in corpora.by_label(path).items()}
        shares["mean"] = np.mean(list(shares.values()), axis=0)
        for label, both in shares.items():
            yield [
                f"{corpora.name(path)} {label}",
                "first hit is right",
                *map("{:.1%}".format, both),
            ]


def reports(inputs):
    header = [f"work, on {corpora.name(inputs.long[-1])}", "beside", "theirs", "termbag", "ratio"]
    yield Report("search", header, list(_speed_rows(inputs)))
    header = ["documents", "building", "its peak memory", "one query", "add one, then search"]
    yield Report("search-scale", header, list(_scale_rows()))
    if quality := list(_quality_rows(inputs)):
        yield Report("search-quality", ["collection", "measure", "plain", "with `expand`"], quality)
