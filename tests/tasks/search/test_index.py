import pickle
import random
from pathlib import Path

import bm25s
import numpy as np
import pytest
from support import generated, twins
from support.saved import corrupted_copies

import termbag

TEXTS = generated.prose(1500, words=800) + generated.prose(20, words=800) * 3
QUERIES = generated.prose(1600, words=800, longest=9)[-150:]
LITERAL = {"fold": False, "loose": False}


def hits_by_query(table, count):
    hits = [[] for _ in range(count)]
    for row in table:
        hits[row["query_id"]].append((row["id"], row["score"]))
    return hits


@pytest.mark.parametrize("top", [1, 10, 50, 100_000])
@pytest.mark.parametrize("weighting", ["bm25", "tfidf", "count"])
def test_generated_queries_give_what_brute_force_gives(small_shares, weighting, top):
    vectorizer = termbag.Vectorizer(weighting=weighting)
    documents, asked = vectorizer.fit_transform(TEXTS), vectorizer.transform(QUERIES)
    scores = (
        (asked.matrix if weighting == "tfidf" else asked.counts) @ documents.matrix.T
    ).toarray()
    found = termbag.Index(TEXTS, language=None, weighting=weighting, **LITERAL).search(QUERIES, top)
    for hits, expected in zip(hits_by_query(found, len(QUERIES)), scores, strict=True):
        twins.assert_best(hits, expected, top)


def test_scores_are_those_of_bm25s():
    reference = bm25s.BM25(dtype="float64")
    reference.index([text.split() for text in TEXTS], show_progress=False)
    index = termbag.Index(TEXTS, stop_words="none", stem="none", **LITERAL)
    for query in filter(None, QUERIES[:40]):
        hits = index.search(query)
        expected = reference.get_scores(query.split())
        np.testing.assert_allclose(hits["score"], np.sort(expected)[::-1][: len(hits)], rtol=1e-6)


@pytest.mark.parametrize(
    "settings", [{}, {"weighting": "tfidf", "min_df": 2, "ngrams": (1, 2)}, {"hashing": 99}]
)
def test_adding_removing_and_saving_equal_a_rebuild(folder, settings):
    index = termbag.Index(**settings).add(TEXTS[:100]).add(TEXTS[100:200]).remove(range(1, 151, 2))
    index.save("saved")
    index = pickle.loads(pickle.dumps(termbag.load("saved"))).add(TEXTS[200:300]).remove(2)
    rebuilt = termbag.Index({name: TEXTS[name] for name in index.ids}, **settings)
    assert len(index) == 224
    assert list(index.search(QUERIES)) == list(rebuilt.search(QUERIES)) != []


def test_what_is_removed_leaves_the_file(folder):
    termbag.Index({"keep": "public", "gone": "confidenti"}).remove("gone").save("saved")
    assert b"confidenti" not in Path("saved").read_bytes()


def test_defaults_suit_search_in_any_script():
    index = termbag.Index(["The dog runs", "the cat", "我喜欢喝茶", "Les chevaux"])
    assert [index.search(query)["id"] for query in ("running dogs", "the", "喝茶")] == [
        [0],
        [1, 0],
        [2],
    ]
    assert termbag.Index(["Les chevaux", "les chats"], language="fr").search("les cheval")[
        "id"
    ] == [0]


def test_a_query_with_no_known_word_says_so():
    hits = termbag.Index(["tea"]).search("coffee")
    assert (len(hits), "No match" in repr(hits)) == (0, True)
    assert len(termbag.Index().search("tea")) == 0


def test_ids_must_be_distinct_and_known():
    with pytest.raises(termbag.DataError, match="id 'x'"):
        termbag.Index(["a", "b"], ids=["x", "x"])
    index = termbag.Index({"x": "tea"})
    with pytest.raises(termbag.DataError, match="id 'x'"):
        index.add({"y": "tea", "x": "cake"})
    with pytest.raises(termbag.DataError, match="id 'y'"):
        index.remove(["x", "y"])
    assert index.add({"y": "tea"}).search("tea")["id"] == ["x", "y"]


def test_an_explanation_adds_up_to_the_score():
    index = termbag.Index(["oil prices rose on oil", "tea prices", "rain"])
    parts = index.explain("rain oil prices", 0)
    assert parts["term"] == ["oil", "price", "rain"]
    assert sum(parts["score"]) == pytest.approx(index.search("rain oil prices")["score"][0])
    assert (sum(parts["share"]), parts["share"][2]) == (pytest.approx(1), 0)


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        (
            "run dog",
            "x " * 200 + "dog " + "y " * 200 + "The Dogs, running. " + "z " * 200,
            ["Dogs", "running"],
        ),
        ("喝茶", "我喜欢喝茶。", ["喝茶"]),
    ],
)
def test_a_snippet_marks_the_best_place(query, text, marked):
    pieces = termbag.Index([text]).snippet(query, text, 60)
    assert [piece for piece, is_marked in pieces if is_marked] == marked
    assert len("".join(piece for piece, _ in pieces)) <= 62


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
def test_a_version_1_index_still_opens():
    index = termbag.load(Path(__file__).parents[2] / "fixtures" / "index-v1.termbag")
    assert index.add(["dog"]).search("dogs")["text"] == [
        "dog",
        "I love dogs",
        "I hate dogs and knitting",
    ]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weighting", ["bm25", "tfidf"])
def test_generated_damage_is_refused_or_harmless(write, weighting):
    termbag.Index(TEXTS[:6], language=None, weighting=weighting).save("saved")
    refused = 0
    for each in corrupted_copies(Path("saved").read_bytes(), random.Random(0), 400 * twins.ROUNDS):
        try:
            index = termbag.load(write("bad", each))
            assert len(index.search(TEXTS[:6], 2)) <= 12
            assert len(index.add({"new": TEXTS[7]}).search(TEXTS[:6], 2)) <= 12
        except termbag.DataError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("words", [3000, 40_000])
def test_a_query_may_be_as_long_as_a_book(words):
    rng = random.Random(0)
    lexicon = [f"w{number}" for number in range(words)]
    texts = [" ".join(rng.choices(lexicon, k=rng.randrange(1000))) for _ in range(300)]
    index = termbag.Index(texts, language=None).remove(7)
    for query in (" ".join(lexicon), "w1 w2"):
        hits = [(index.ids.index(hit["id"]), hit["score"]) for hit in index.search(query, 5)]
        twins.assert_best(hits, index.scores(query), 5)


@pytest.mark.parametrize("top", [1, 10, 200])
def test_generated_queries_stay_exact_while_the_mean_length_moves(top):
    index = termbag.Index(generated.prose(6000, words=800), language=None)
    for length in (3, 500, 3000, 30_000):
        index.add([" ".join(["filler"] * length)])
        for query, hits in zip(
            QUERIES, hits_by_query(index.search(QUERIES, top), 150), strict=True
        ):
            twins.assert_best(hits, index.scores(query), top)
