import itertools
import random
import re

import pytest
import Stemmer
from support import twins

import termbag


def tokens(texts, **settings):
    settings = {"negation": True, "symbols": True, "stop_words": "en", **settings}
    return termbag.Vectorizer(**settings).tokens(texts)["tokens"]


@pytest.mark.parametrize("symbols", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Not a very good kettle", ["not good", "kettle"]),
        ("It doesn’t work, can't pour and dont boil", ["not work", "not pour", "not boil"]),
        ("No. Good", ["good"]),
        ("not only cheap but good", ["cheap", "good"]),
        ("not really good", ["really", "not good"]),
        ("never again, no problems", ["never", "no problems"]),
    ],
)
def test_a_negator_joins_the_next_content_word(text, expected, symbols):
    assert tokens([text, "not", "good"], symbols=symbols) == [expected, [], ["good"]]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Nicht sehr gut, nicht nur billig", ["nicht gut", "billig"]),
        ("fr", "Ce n'est pas bon", ["pas bon"]),
        ("ru", "Не рекомендую", ["не рекомендую"]),
        ("it", "no problema", ["no", "problema"]),
        ("tr", "not defteri", ["not", "defteri"]),
    ],
)
def test_negators_are_those_of_the_language(language, text, expected):
    stop_words = ["sehr", "nicht", "nur", "ce", "n", "est"]
    assert tokens([text], language=language, stop_words=stop_words, stem=None) == [expected]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Das Gerät funktioniert nicht", ["gerät", "nicht funktioniert"]),
        ("de", "Es hat nicht funktioniert", ["nicht funktioniert"]),
        ("de", "Passt leider nicht mehr und kratzt", ["nicht passt", "leider", "kratzt"]),
        ("de", "Passt nicht\n\nLieferung gut", ["nicht passt", "lieferung", "gut"]),
        ("de", "Es passt nicht nur gut", ["passt", "gut"]),
        ("de", "Gut, oder nicht? Schön. Nicht", ["gut", "schön"]),
        ("de", "Kein Problem nicht", ["kein problem"]),
        ("de", "Probleme gab es keine", ["probleme", "gab"]),
        ("nl", "De app werkt niet meer", ["app", "niet werkt"]),
        ("da", "Den virker ikke", ["ikke virker"]),
        ("no", "Pakken ankom aldri", ["pakken", "aldri ankom"]),
        ("sv", "Den fungerar inte och luktar", ["inte fungerar", "luktar"]),
        ("fr", "Ça marche pas", ["pas marche"]),
        ("fr", "Je ne le recommande pas aux amis", ["pas recommande", "amis"]),
        ("fr", "Il ne marche plus, n'est plus vendu", ["pas marche", "pas vendu"]),
        ("fr", "Il ne pose pas de problème", ["pose", "pas problème"]),
        ("fr", "Il marche plus vite", ["marche", "vite"]),
        ("en", "Like it or not. It works not", ["like", "works"]),
        ("de,en", "Es passt nicht. I hope not", ["nicht passt", "hope"]),
    ],
)
def test_a_negator_that_follows_its_verb_negates_it(language, text, expected):
    vectorizer = termbag.Vectorizer(negation=True, symbols=True, language=language, stem=None)
    assert vectorizer.tokens([text, "nicht"])["tokens"][0] == expected


def test_a_verb_before_its_negator_keeps_its_place_in_phrases():
    settings = {"language": "de", "stop_words": "de", "stem": None, "ngrams": 2, "phrases": True}
    texts = ["Größe passt nicht", "Schön. Passt nicht"]
    assert tokens(texts, **settings) == [["größe nicht passt"], []]


def test_one_star_reviews_do_not_recommend():
    bad = [
        "I would not recommend this kettle.",
        "Would not recommend. Not good.",
        "It is not good and not reliable.",
    ]
    good = ["A lovely kettle.", "Boils fast.", "Lovely and quiet."]
    found = termbag.keywords(bad + good, ["1"] * 3 + ["5"] * 3)
    terms = [row["term"] for row in found if row["id"] == "1"]
    assert set(terms[:2]) == {"not good", "not recommend"}
    assert not {"good", "recommend", "reliable"} & set(terms)


def test_a_word_that_is_always_negated_is_no_term(tmp_path):
    vectorizer = termbag.Vectorizer(negation=True)
    assert list(vectorizer.fit_transform(["not good", "fine"]).terms) == ["fine", "not good"]
    vectorizer.save(tmp_path / "model")
    loaded = termbag.load(tmp_path / "model")
    assert loaded.transform(["Not good"]).matrix.toarray().tolist() == [[0, 1]]


def test_negation_needs_words():
    with pytest.raises(termbag.SettingError, match="negation works on words"):
        termbag.Vectorizer(negation=True, unit="char")


STOP_WORDS = ["the", "a", "not", "only", "isn't"]
NEGATORS = {"not": "not", "isn't": "not", "never": "never"}


def slow_terms(text, phrases):
    """Stemmed words and pairs of them. None stands wherever a phrase ends."""
    stem = Stemmer.Stemmer("english").stemWord
    words = []
    for clause in re.split("[,!]", text):
        waiting = None
        for word in clause.split():
            if word in NEGATORS:
                waiting = len(words), NEGATORS[word]
            elif word in ("only", "but"):
                waiting = None
            elif waiting and word not in (*STOP_WORDS, "really"):
                words[waiting[0]] = None
                words.append(f"{waiting[1]} {stem(word)}")
                waiting = None
                continue
            words.append(None if word in STOP_WORDS else stem(word))
        words.append(None)
    kept = [word for word in words if word]
    joined = words if phrases else kept
    return kept + [f"{a} {b}" for a, b in itertools.pairwise(joined) if a and b]


@pytest.mark.parametrize("phrases", [False, True])
def test_generated_text_gives_the_terms_of_the_slow_twin(phrases):
    rng = random.Random(0)
    words = [*STOP_WORDS, *NEGATORS, "but", "really", "dying", "news", "generous", "use", ",", "!"]
    texts = [" ".join(rng.choices(words, k=rng.randrange(15))) for _ in range(2000 * twins.ROUNDS)]
    found = tokens(texts, stop_words=STOP_WORDS, stem="en", ngrams=(1, 2), phrases=phrases)
    for text, terms in zip(texts, found, strict=True):
        assert sorted(terms) == sorted(slow_terms(text, phrases)), text
