"""Collocations beside gensim's Phrases, and co-occurrences beside a plain matrix."""

import re

import numpy as np
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

import termbag
from benchmarks import corpora
from benchmarks.measure import added_peak, check, duration, speedup, timed, timed_warm

WINDOW = 5
TERMS = 20_000
_CHECKED_DOCUMENTS = 300
_LITERAL = {"language": None, "drop_numbers": False}


def _gensim_phrases(texts):
    sentences = (re.findall(r"\w+", text.lower()) for text in texts)
    return Phrases(sentences, min_count=3, connector_words=ENGLISH_CONNECTOR_WORDS).export_phrases()


def collocations(inputs):
    path = inputs.long[-1]
    texts = corpora.texts(path)
    theirs, _ = timed(_gensim_phrases, texts, most_runs=1)
    ours, table = timed_warm(termbag.collocations, texts)
    for phrase in table["phrase"][:3]:
        pattern = re.compile(r"\W+".join(map(re.escape, phrase.split())), re.IGNORECASE)
        check(any(map(pattern.search, texts)), f"{phrase!r} is in the texts")
    check(len(table) == 50, "50 collocations")
    job = f"collocations, {corpora.name(path)}"
    yield [job, "gensim Phrases", duration(theirs), duration(ours), speedup(theirs, ours)]


def _check_cooccurrences(texts):
    """Against every pair, on a few texts of plain words."""
    documents = [re.findall("[a-z]{2,}", text.lower()) for text in texts[:_CHECKED_DOCUMENTS]]
    bag = termbag.cooccurrences(map(" ".join, documents), WINDOW, max_terms=1000, **_LITERAL)
    columns = {term: column for column, term in enumerate(bag.terms)}
    expected = np.zeros(bag.shape, int)
    for words in documents:
        for at, word in enumerate(words):
            for other in words[at + 1 : at + 1 + WINDOW]:
                if word in columns and other in columns:
                    expected[columns[word], columns[other]] += 1
    check(np.array_equal(bag.matrix.toarray(), expected + expected.T), "co-occurrences")


def cooccurrences(inputs):
    path = inputs.long[-1]
    texts = corpora.texts(path)
    _check_cooccurrences(texts)

    def count(texts):
        return termbag.cooccurrences(texts, WINDOW, max_terms=TERMS)

    plain, _ = timed_warm(termbag.Vectorizer().fit_transform, texts)
    ours, bag = timed_warm(count, texts)
    check((bag.matrix != bag.matrix.T).nnz == 0, "co-occurrences are symmetric")
    memory = f"{bag.matrix.nnz:,} cells, {added_peak(lambda: count(texts)):.0f} MB at most"
    job = f"cooccurrences of {len(bag):,} terms, {corpora.name(path)} ({memory})"
    yield [job, "fit_transform", duration(plain), duration(ours), f"{ours / plain:.1f}x the time"]
