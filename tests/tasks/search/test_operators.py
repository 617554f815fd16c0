import random

import pytest
from support import generated

import termbag

TEXTS = [
    "To be, or not to be: that is the question",
    "It is not to be or to become",
    "The WHO raised oil prices",
    "The price of oil is running high",
    "Café crème, and an e-mail about C++ and --verbose",
    'A 5" disk',
    "",
]


@pytest.fixture(scope="module", params=["bm25", "tfidf"])
def index(request):
    return termbag.Index(TEXTS, language="en", weighting=request.param)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"oil prices"', {2}),
        ("“OIL prices”", {2}),
        ("„price of oil“", {3}),
        ('"oil price"', set()),
        ('"price oil"', set()),
        ('"or not to be"', {0}),
        ('"be that"', {0}),
        ('"question it"', set()),
        ('"cafe creme"', {4}),
        ('"price * oil"', {3}),
        ('"oil pri*"', {2}),
        ('oil -"of oil"', {2}),
        ("oil -runs", {2}),
        ("oil -who", {3}),
        ("oil question +raise", {2}),
        ("+who question", {2}),
        ("runn*", {3}),
        ("pric*, -rais*", {3}),
        ("be*", {0, 1}),
        ("+e-mail", {4}),
        ("+mail-e", set()),
        ("e-mail", {4}),
        ("+C++", {4}),
        ("--verbose", {4}),
        ('5" disk', {5}),
        ('"oil', {2, 3}),
        ('oil - + * "" "*"', {2, 3}),
        ("-oil", set()),
    ],
)
def test_operators_mean_what_they_do_on_the_web(index, query, found):
    assert set(index.search(query, operators=True)["id"]) == found


def test_operators_are_plain_text_unless_asked_for(index):
    assert list(index.search('-oil "prices"')) == list(index.search("oil prices"))


@pytest.mark.parametrize(("query", "first"), [("WHO", 2), ("to be or not to be", 0)])
def test_a_query_of_stop_words_is_searched_as_it_stands(index, query, first):
    assert index.search(query)["id"][0] == first
    assert index.search(["oil", query, "disk"], 1)["id"][1:] == [first, 5]


def test_an_index_may_hold_nothing_but_stop_words():
    assert termbag.Index(["to be", "or not"]).search("not")["id"] == [1]


@pytest.mark.parametrize(
    ("texts", "query", "found"),
    [
        (["北京大学很好", "大学在北京"], '"北京大学"', [0]),
        (["我的猫很可爱", "我的狗很可爱"], "可爱 -猫", [1]),
        (["我的猫很可爱", "我的狗很可爱"], '"猫"', [0]),
        (["부산은 바다가 아름답다", "서울은 바다가 없다"], "바다 +부산", [0]),
        (["Das Haus ist für die Kinder", "Die Haustür ist für den Hund"], "+Haus", [0]),
        (["Das Haus ist für die Kinder", "Die Haustür ist für den Hund"], '"fur den"', [1]),
        (["Das Haus ist für die Kinder", "Die Haustür ist für den Hund"], "haustü*", [1]),
        (["Зелёная ёлка стоит", "Ёлка зелёная"], '"зеленая елка"', [0]),
    ],
)
def test_operators_work_in_other_languages(texts, query, found):
    assert termbag.Index(texts).search(query, operators=True)["id"] == found


@pytest.mark.parametrize(
    "settings",
    [
        {"min_df": 2},
        {"weighting": "textbook"},
        {"ngrams": 2},
        {"hashing": 4},
        {"unit": "char", "ngrams": 3, "stem": "none", "stop_words": "none"},
        {"token_pattern": r"(?>\w+)"},  # which only `re` can run
        {"negation": True},
    ],
)
def test_a_phrase_is_found_whatever_the_terms_are(settings):
    texts = ["not green tea leaves", "tea green tea leaves", "leaves tea green tea pot"]
    index = termbag.Index(texts, language="en", **settings)
    for query, found in [('"tea leaves"', {0, 1}), ('"pot"', {2}), ("+green -pot", {0, 1})]:
        assert set(index.search(query, operators=True)["id"]) == found


def test_generated_queries_are_never_a_syntax_error():
    rng = random.Random(0)
    index = termbag.Index([generated.awkward_text(rng) for _ in range(50)])
    for _ in range(300):
        pieces = [generated.awkward_text(rng, 4, True), *'"""+-** “”«»']
        query = "".join(rng.choices(pieces, k=rng.randrange(9)))
        best = sorted(filter(None, index.scores(query, operators=True)), reverse=True)[:10]
        assert index.search(query, operators=True)["score"] == pytest.approx(best)
