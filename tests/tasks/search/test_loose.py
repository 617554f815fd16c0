import random

import pytest
from support.twins import ROUNDS

import termbag

WIDTHS = ["ｺｰﾋｰを飲む", "ＵＳＢケーブル", "The ﬁnal ofﬁce report"]
CASES = ["Die Straße ist gesperrt", "Зелёная ёлка", "ο δρόμος", "Café crème"]
ARABIC = ["کیک تازه", "مرحـــبا بكم", "أخبار اليوم"]


@pytest.mark.parametrize(
    ("texts", "queries", "settings"),
    [
        (["我的猫很可爱", "狗在公园里跑"], ["猫", "狗"], {}),
        (["부산은 바다가 아름답다", "커피를 좋아한다"], ["부산", "커피"], {}),
        (["집에서는 쉰다", "USB를 샀다", "집중한다"], ["집", "usb"], {}),
        (WIDTHS, ["コーヒー", "USB", "office"], {}),
        (
            ["KIRMIZI ARABA", "Işık çok parlak", "IBM"],
            ["kırmızı", "ışık", "ibm"],
            {"language": "tr"},
        ),
        (CASES, ["STRASSE", "елка", "ΔΡΟΜΟΣ", "cafe"], {}),
        (ARABIC, ["كيك", "مرحبا", "اخبار"], {}),
        (["my résumé", "Łódź"], ["resume", "lodz"], {"language": "en"}),
        (["une université", "un café"], ["universite", "cafe"], {"language": "fr"}),
        (["un té verde", "te quiero"], ["té"], {"language": "es"}),
        (["Die Haustür klemmt", "Der Garten blüht"], ["Haus"], {"language": "de"}),
        (["我的猫很可爱", "a café"], ["猫", "cafe"], {"ngrams": (1, 2), "weighting": "tfidf"}),
    ],
)
def test_each_query_puts_its_document_first(texts, queries, settings, tmp_path):
    index = termbag.Index(texts, **settings)
    index.save(tmp_path / "index")
    for each in (index, termbag.load(tmp_path / "index")):
        assert each.search(queries, 1)["id"] == list(range(len(queries)))
        assert [each.search(query, 1)["id"][0] for query in queries] == list(range(len(queries)))


@pytest.mark.parametrize(
    ("language", "word", "other"),
    [("sv", "får", "far"), ("es", "año", "ano"), ("ru", "бой", "бои"), ("vi", "má", "ma")],
)
def test_a_languages_own_letters_stay_apart(language, word, other):
    index = termbag.Index([other, word], language=language, stop_words=None, stem=None)
    assert index.search(word)["id"] == [1]


def slow_terms(word):
    terms = [word.replace("é", "e")]
    if all("\u4e00" <= each <= "\u9fff" for each in word):
        terms += ["~" + each for each in word]
    if all("가" <= each <= "힣" for each in word):
        terms += ["~" + word[at : at + 2] for at in range(len(word) - 1)]
        if len(word) <= 4 and set(word[1:]) <= {"은"}:
            terms.append("~" + word[0])
    padded = f" {terms[0]} "
    return terms + ["~" + padded[at : at + 4] for at in range(max(len(padded) - 3, 1))]


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_generated_words_have_the_parts_that_the_twin_finds(seed):
    choose = random.Random(seed)

    def word():
        letters, most = choose.choice([("abeéñ", 30), ("猫狗人", 2), ("부산은", 5)])
        return "".join(choose.choices(letters, k=choose.randint(1, most)))

    lists = [[word() for _ in range(choose.randrange(6))] for _ in range(500)]
    vectorizer = termbag.Vectorizer(loose=True, language="es", stop_words=None, stem=None)
    found = vectorizer.tokens([" ".join(words) for words in lists])["tokens"]
    assert found == [[term for each in words for term in slow_terms(each)] for words in lists]


@pytest.mark.parametrize(
    ("query", "text", "language", "marked"),
    [
        ("猫", "我的猫很可爱", "zh", ["猫"]),
        ("부산", "부산은 바다가 아름답다", "ko", ["부산"]),
        ("cafe STRASSE", "Café an der Straße", "en", ["Café", "Straße"]),
        ("Haus", "Häuser und Mausefallen", "de", ["Häuser"]),
        ("Haus", "Die Haustür", "de", ["Haus"]),
    ],
)
def test_snippets_mark_loose_hits(query, text, language, marked):
    pieces = termbag.Index([text], language=language).snippet(query, text)
    assert [piece for piece, is_hit in pieces if is_hit] == marked


def test_explain_spells_as_the_query_does_and_adds_up():
    index = termbag.Index(["Die Straße", "Der Weg"], language="de")
    explained = index.explain("Straße", 0)
    assert explained["term"][0] == "straße"
    assert sum(explained["score"]) == pytest.approx(index.search("Straße")["score"][0])


def test_it_can_be_turned_off():
    assert not len(termbag.Index(["我的猫", "café"], loose=False).search(["猫", "cafe"]))
