import math
import random
from collections import Counter

import numpy as np
import pytest
from support import search_twin, twins

import termbag
from termbag.tasks.search import feedback

WORDS = [f"w{number}" for number in range(300)]
PLAIN = {"language": None, "loose": False}
SETTINGS = [
    {},
    {"min_df": 3, "max_df": 0.5},
    {"weighting": "tfidf"},
    {"weighting": "smart:lfu"},
    {"weighting": "smart:lpc", "pivot": 5.0},
    {"ngrams": (1, 2)},
    {"unit": "char", "ngrams": 3},
    {"hashing": 128},
]
PETS = {
    "both": "A feline purrs: the kitten has whiskers",
    "near": "Kitten whiskers",
    "dog": "A kitten chased the puppy",
    "far": "Oil prices rose",
}


def text(rng, sizes=(0, 5, 20, 60, 600)):
    weights = [1 / rank for rank in range(3, len(WORDS) + 3)]
    return " ".join(rng.choices(WORDS, weights, k=rng.choice(sizes)))


def heaviest(weights, top):
    ranked = sorted(weights.items(), key=lambda pair: (-round(pair[1], 12), pair[0]))
    return {key: weight for key, weight in ranked[:top] if weight > 0}


class Twin:
    """Feedback with dictionaries, over the matrix of a Vectorizer."""

    def __init__(self, texts, settings):
        self.vectorizer = termbag.Vectorizer(**vars(settings))
        bag = self.vectorizer.fit_transform(texts)
        self.terms = bag.terms
        self.matrix = bag.matrix.toarray()
        self.counts = [Counter(each) for each in self.vectorizer.tokens(texts)["tokens"]]
        holders = dict(zip(bag.terms, bag.document_frequencies, strict=True))
        self.idf = {
            term: math.log(1 + (len(texts) - df + 0.5) / (df + 0.5)) for term, df in holders.items()
        }
        self.is_cosine = settings.weighting == "tfidf"
        self.query_idf = np.ones(len(bag.terms))
        if self.is_cosine:
            self.query_idf += np.log((1 + len(texts)) / (1 + bag.document_frequencies))
        elif settings.pivot:
            odds = len(texts) / bag.document_frequencies - 1
            self.query_idf = np.log2(np.maximum(odds, 1))

    def vector(self, document):
        counts = self.counts[document].items()
        weights = {term: (1 + math.log(count)) * self.idf.get(term, 0) for term, count in counts}
        norm = math.hypot(*weights.values())
        return {term: weight / norm for term, weight in heaviest(weights, 100).items()}

    def scores(self, query, passes):
        weights = self.vectorizer.transform_queries([query]).matrix.toarray()[0]
        first = self.matrix @ weights * passes
        sums = Counter()
        for document, score in heaviest(dict(enumerate(first)), 10).items():
            for term, weight in self.vector(document).items():
                sums[term] += weight * (score / first.max()) ** 5
        added = heaviest(sums, 25)
        occurrences = (weights[weights > 0] / self.query_idf[weights > 0]).sum()
        for term, weight in added.items():
            column = self.terms.index(term)
            weights[column] += occurrences * weight / sum(added.values()) * self.query_idf[column]
        if self.is_cosine:
            weights /= np.linalg.norm(weights) or 1
        return self.matrix @ weights * passes


@pytest.mark.parametrize("settings", SETTINGS, ids=repr)
def test_generated_feedback_agrees_with_a_slow_twin(settings, monkeypatch, small_shares):
    monkeypatch.setattr(feedback, "_QUERIES_AT_ONCE", 3)
    rng = random.Random(repr(settings))
    texts = [text(rng) for _ in range(80)]
    index = termbag.Index(texts, **PLAIN, **settings)
    twin = Twin(texts, index.settings)
    queries = ["", "zzz", *(text(rng, (1, 2, 6)) for _ in range(8))]
    for among in (None, rng.sample(range(80), 30)):
        passes = np.isin(range(80), among or range(80))
        together = list(index.search(queries, 20, among=among, expand=True))
        for number, query in enumerate(queries):
            scores = index.scores(query, among=among, expand=True)
            np.testing.assert_allclose(scores, twin.scores(query, passes), rtol=1e-9)
            hits = list(index.search(query, 20, among=among, expand=True))
            twins.assert_best([(hit["id"], hit["score"]) for hit in hits], scores, 20)
            assert [hit | {"query_id": 0} for hit in together if hit["query_id"] == number] == hits
            for hit in hits[:1]:
                parts = index.explain(query, hit["id"], among=among, expand=True)
                assert sum(parts["score"]) == pytest.approx(hit["score"])


@pytest.mark.parametrize("settings", [{}, {"weighting": "tfidf"}, {"language": "de"}], ids=repr)
def test_generated_changes_give_the_feedback_of_a_rebuild(settings, folder):
    rng = random.Random(repr(settings))
    settings = {"language": "en"} | settings
    texts = {each: text(rng) for each in range(60)}
    index = termbag.Index(texts, **settings)
    queries = [text(rng, (1, 3)) for _ in range(20)]
    for _ in range(8):
        new = {each: text(rng) for each in rng.sample(range(90), 4)}
        gone = rng.sample(sorted(texts.keys() - new.keys()), 2)
        index.upsert(new).remove(gone)
        texts = {each: texts[each] for each in texts if each not in [*new, *gone]} | new
        expected = list(termbag.Index(texts, **settings).search(queries, expand=True))
        assert list(index.search(queries, expand=True)) == expected != []
    index.save("saved")
    assert list(termbag.load("saved").search(queries, expand=True)) == expected


def test_it_finds_documents_without_the_querys_words_and_shows_why():
    index = termbag.Index(PETS)
    assert index.search("feline")["id"] == ["both"]
    assert index.search("feline", expand=True)["id"] == ["both", "near", "dog"]
    parts = index.explain("feline", "near", expand=True)
    added = {part["term"]: part["added"] for part in parts}
    assert added == {"whisker": True, "kitten": True, "felin": False, "purr": True}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("feline -puppy", ["both", "near"]),
        ("feline +whiskers", ["both", "near"]),
        ('"feline purrs"', ["both"]),
        ("kitten -kitten", []),
        ("feli*", ["both"]),
        ("the", ["dog", "both"]),
    ],
)
def test_operators_hold_for_the_expanded_query(query, expected):
    index = termbag.Index(PETS)
    for queries in (query, [query]):
        assert index.search(queries, operators=True, expand=True)["id"] == expected


def test_generated_operators_admit_the_same_documents_with_feedback():
    rng = random.Random(0)
    texts = [search_twin.text(rng) for _ in range(80)]
    index = termbag.Index(texts, **search_twin.SETTINGS)
    twin = search_twin.Twin(texts)
    anything = ("", "prefix", [""])
    queries = [search_twin.query(rng) for _ in range(60)]
    options = {"top": 80, "operators": True}
    together = list(index.search([typed for _, typed in queries], expand=True, **options))
    for number, (clauses, typed) in enumerate(queries):
        hits = index.search(typed, expand=True, **options)
        admitted = np.flatnonzero(twin.scores([*clauses, anything]))
        assert set(index.search(typed, **options)["id"]) <= set(hits["id"]) <= set(admitted)
        assert [hit["id"] for hit in together if hit["query_id"] == number] == hits["id"]


def test_feedback_comes_only_from_documents_that_pass():
    texts = ["jaguar engine", "jaguar jungle", "engine", "jungle"]
    years = [1, 2, 2, 2]
    rows = [{"text": each, "year": year} for each, year in zip(texts, years, strict=True)]
    index = termbag.Index(rows, keep="year")
    assert index.search("jaguar", expand=True)["id"] == [0, 1, 2, 3]
    assert index.search("jaguar", where="year=2", expand=True)["id"] == [1, 3]
    assert index.search('jaguar -"jaguar engine"', operators=True, expand=True)["id"] == [1, 3]
    assert index.explain("jaguar", 3, where="year=2", expand=True)["term"] == ["jungl", "jaguar"]


def test_the_tokens_of_token_lists_stay_whole():
    documents = [["pizza", "new york", "c++"], ["new york"], ["c++"], ["new", "york", "c"]]
    index = termbag.Index(documents, **PLAIN)
    assert index.search([["pizza"]], expand=True)["id"] == [0, 1, 2]


@pytest.mark.parametrize("weighting", ["bm25", "tfidf"])
def test_hits_without_terms_add_none(weighting):
    index = termbag.Index(["to be or not to be", "oil"], language="en", weighting=weighting)
    assert list(index.search("to be", expand=True)) == list(index.search("to be")) != []
    assert index.search(["to be", "oil"], expand=True)[0] == index.search("to be")[0]
    assert not index.search([], expand=True)
    assert not termbag.Index().search("oil", expand=True)
