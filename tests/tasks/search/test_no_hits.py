import functools
import random
from collections import Counter

import pytest
from support import generated

import termbag
from termbag.tasks.search.visible import VisibleWords

TEXTS = [
    "Oil prices rose in London",
    "The price of tea is high",
    "Tea and oil at the café",
    "Pieces of cake, pieces of pie, 2019",
    "Secret merger",
]


@pytest.fixture(scope="module", params=["bm25", "tfidf"])
def index(request):
    return termbag.Index(TEXTS, language="en", weighting=request.param)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "the query has no word."),
        ('?! "" *', "the query has no word."),
        ("the Zebra yak", "no document has 'Zebra' or 'yak'."),
        ("whom", "no document has 'whom'."),
        ("q r u v w x", "no document has 'q', 'r', 'u', 'v' or others."),
        ("oil +zebra", "no document has 'zebra'."),
        ('"oil zebra"', "no document has 'zebra'."),
        ('"prices oil"', "the words of 'prices oil' occur, but no document has them in a row."),
        ("zeb*", "no document has a word that begins with 'zeb'."),
        ('"oil zeb*"', "no document has a word that begins with 'zeb'."),
        ('+cakes "oil prices"', "no document has 'cakes' and 'oil prices' together."),
        ("price -oil -tea", "excluding 'oil' and 'tea' removed all 2 hits."),
        ("+london tea -oil", "excluding 'oil' removed the only hit."),
        ("zebra -oil", "no document has 'zebra'."),
        ("-oil", "the query only excludes. Add a word to look for."),
        ("oli pirces", "no document has 'oli' or 'pirces'. Did you mean 'oil pieces'?"),
    ],
)
def test_the_note_names_the_cause(index, query, cause):
    assert index.search(query, operators=True).note == f"No match: {cause}"


@pytest.mark.parametrize(
    ("settings", "query", "cause"),
    [
        ({"min_df": 2}, "cakes", "'cakes' was pruned or has no weight"),
        ({"min_df": 2}, "yak pie", "no document has 'yak'; 'pie' was pruned or has no weight"),
        ({"max_df": 1}, "tea green", "'tea' and 'green' were pruned or have no weight"),
        ({"weighting": "textbook"}, "tea", "'tea' was pruned or has no weight"),
        ({"negation": True}, "not pie", "no document has a term of the query that has any weight"),
    ],
)
def test_a_word_that_occurs_is_not_called_absent(settings, query, cause):
    index = termbag.Index(["green tea cake", "green tea pie", "tea"], language="en", **settings)
    assert index.search(query).note == f"No match: {cause}."


def test_a_batch_tells_of_its_first_query_with_no_hit(index):
    assert index.search({"a": "tea", "b": "caek", "c": ""}).note == (
        "No match for 2 of the queries. The first is 'b': no document has 'caek'. "
        "Did you mean 'cake'?"
    )
    assert index.search([["tea"], ["yak"]]).note.endswith("The first is 1: no document has 'yak'.")
    assert not index.search(["tea", "oil"]).note


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Lodnon, OIL!", "London, OIL!"),
        ("lnodno", "london"),
        ("caffe", "café"),
        ('"oil pirces" -caek ros*', '"oil prices" -caek ros*'),  # though pieces is commoner
        ("+taa zebra", "+tea zebra"),
        ('"oil pricey"', '"oil prices"'),
        ("priced", None),  # its stem is known
        ("+caek +oil", None),
        ("oil", None),
        ("2018", None),
        ("ti", None),
        ("caek " * 200, None),
        ("a" * 100_000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_suggestion_changes_only_the_unknown_words(index, query, expected):
    assert index.suggest(query, operators=True) == expected


@pytest.mark.parametrize(
    ("language", "text", "query", "expected"),
    [
        ("de", "Die Straße ist lang", "Strase", "Straße"),
        ("ru", "Зелёная ёлка стоит", "зелнеая", "зелёная"),
        ("el", "Ο δρόμος είναι μακρύς", "δρμοος", "δρόμος"),
        ("tr", "İstanbul çok güzel", "İstanbol güzl", "istanbul güzel"),
        ("hi", "भारत सरकार", "सरकरा", "सरकार"),
    ],
)
def test_a_suggestion_is_spelled_as_the_documents_do(language, text, query, expected):
    assert termbag.Index([text], language=language).suggest(query) == expected


def test_suggest_takes_one_query():
    assert termbag.Index().suggest("tea") is None
    with pytest.raises(TypeError, match="one query"):
        termbag.Index(TEXTS).suggest(["tea"])


def test_nothing_is_told_of_a_hidden_document(index):
    assert index.suggest("mergre") == "merger"
    assert index.suggest("mergre", among=[0, 1]) is None
    for word in ("merger", "mergre", "zebra"):
        note = index.search(word, among=[0, 1]).note
        assert note == f"No match: no document within the filter has {word!r}."
    assert index.search("tea", among=[]).note == "No match: the filter passes no document."


@functools.cache
def distance(one, other):
    if not one or not other:
        return len(one + other)
    ways = [
        distance(one[1:], other) + 1,
        distance(one, other[1:]) + 1,
        distance(one[1:], other[1:]) + (one[0] != other[0]),
    ]
    if len(one) > 1 and one[:2] == other[:2][::-1]:
        ways.append(distance(one[2:], other[2:]) + 1)
    return min(ways)


def random_word(rng, letters):
    return "".join(rng.choices(letters, k=rng.randint(1, 7)))


@pytest.mark.parametrize("letters", ["ab", "abcde", "aбвक𐐨"])
def test_generated_close_words_are_those_of_a_plain_edit_distance(letters):
    rng = random.Random(letters)
    words = [random_word(rng, letters) for _ in range(400)]
    index = termbag.Index(words[:300], language="none").add(words[300:])
    visible = VisibleWords(index._state.ranker.collection, None)
    counts = Counter(words)
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    for _ in range(40):
        typo = random_word(rng, letters)
        assert visible.close_to(typo, 1) == [word for word in ranked if distance(typo, word) == 1]
        alike = [word for word in ranked if word[0] == typo[0]]
        assert visible.close_to(typo, 2) == [word for word in alike if distance(typo, word) == 2]
    distance.cache_clear()


def test_the_commonest_of_very_many_close_words_is_found():
    words = [f"ab{chr(0xAC00 + number)}" for number in range(600)]
    assert termbag.Index([*words, words[-1]], language="none").suggest("abc") == words[-1]


@pytest.mark.parametrize("weighting", ["bm25", "tfidf"])
def test_generated_notes_are_those_of_an_index_without_the_hidden_documents(weighting):
    rng = random.Random(weighting)
    texts = dict(enumerate(generated.prose(60, words=80, longest=8)))
    words = " ".join(texts.values()).split()
    settings = {"language": "en", "weighting": weighting}
    whole = termbag.Index(dict(list(texts.items())[:45]), **settings)
    whole.add(dict(list(texts.items())[45:]))
    removed = rng.sample(list(texts), 15)
    whole.remove(removed)
    for among in (None, rng.sample(list(texts), 20), rng.sample(list(texts), 8)):
        seen = sorted(set(among or texts) - set(removed))
        alone = termbag.Index({each: texts[each] for each in seen}, **settings)
        for _ in range(100):
            forms = rng.choices(["{}", "{}a", "+{}", "+b{}", "-{}", "{}*", '"{} {}"'], k=2)
            query = " ".join(form.format(*rng.sample(words, 2)) for form in forms)
            note = whole.search(query, among=among, operators=True).note
            assert (
                note.replace(" within the filter", "") == alone.search(query, operators=True).note
            )
            suggested = whole.suggest(query, among=among, operators=True)
            assert suggested == alone.suggest(query, operators=True)
            assert suggested is None or len(alone.search(suggested, operators=True))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"language": "de"},
        {"ngrams": (2, 2)},
        {"hashing": 12},
        {"unit": "char", "ngrams": 3, "stem": "none", "stop_words": "none"},
        {"token_pattern": r"(?>\w+)"},
    ],
)
def test_generated_awkward_queries_have_a_hit_or_a_note(settings):
    rng = random.Random(0)
    index = termbag.Index([generated.awkward_text(rng) for _ in range(20)], **settings)
    for _ in range(100):
        pieces = [generated.awkward_text(rng, 9, True), generated.awkward_text(rng, 9), *'"+-* ']
        query = "".join(rng.choices(pieces, k=rng.randrange(6)))
        hits = index.search(query, operators=True)
        assert bool(len(hits)) != hits.note.startswith("No match: ")
        suggested = index.suggest(query, operators=True)
        assert suggested is None or len(index.search(suggested, operators=True))
