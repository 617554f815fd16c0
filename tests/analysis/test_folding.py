import pickle
import random
import re
import unicodedata

import pyarrow as pa
import pytest
from support.twins import ROUNDS

import termbag

PIECES = [
    *"aeiIİıSsß ẞ.ΣσςάΆΐΰᾳёЁеЕйéÉＵｓ１ﬁﬃĳ₂²™ｶｺﾊｰﾞﾟカ猫⼈أإآاىیيکكﻻﺑـ۱٢שำ",
    *"\u0301\u0308\u0307\u064e\u0651\u0654\u05b8\u00ad",
]
AS_WRITTEN = "²™ำ"


def tokens(texts, **settings):
    return termbag.Vectorizer(**settings).tokens(texts)["tokens"]


def slowly_folded(text, turkish):
    text = "".join(
        each if each in AS_WRITTEN else unicodedata.normalize("NFKD", each) for each in text
    )
    text = unicodedata.normalize("NFC", re.sub("[ـ\u064e\u0651\u05b8\u00ad]", "", text))
    text = text.replace("İ", "i").replace("I", "ı" if turkish else "i")
    folded = ""
    for character in text:
        small = character.casefold()
        if "GREEK" in unicodedata.name(character):
            small = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", small))
        folded += small
    for variant, letter in zip("ёأإآیک۱٢", "еااايك12", strict=True):
        folded = folded.replace(variant, letter)
    return unicodedata.normalize("NFC", folded)


@pytest.mark.parametrize("language", [None, "tr"])
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_generated_texts_fold_as_the_twin_does(seed, language):
    choose = random.Random(seed)
    texts = ["".join(choose.choices(PIECES, k=choose.randrange(12))) for _ in range(3000)]
    folded = [slowly_folded(text, language == "tr") for text in texts]
    for shape in ({}, {"token_pattern": r"\S+"}, {"token_pattern": r"\w+|\."}):
        expected = tokens(folded, keep_case=True, **shape)
        for given in (texts, pa.array(texts)):
            found = tokens(given, fold=True, language=language, stop_words=None, stem=None, **shape)
            assert found == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ｶﾞｽ ＵＳＢ ofﬁce CO₂", ["ガス", "usb", "office", "co2"]),
        ("10² Java™ ㅋㅋ", ["10²", "java", "ㅋㅋ"]),
        ("café мой año", ["café", "мой", "año"]),
    ],
)
def test_only_typography_is_folded(text, expected):
    assert tokens([text], fold=True) == [expected]


def test_keep_case_keeps_it():
    assert tokens(["Straße ＵＳＢ Ёж"], fold=True, keep_case=True) == [["Straße", "USB", "Еж"]]


def test_characters_are_folded_too():
    assert tokens(["Fuß"], fold=True, unit="char", ngrams=3) == [["fus", "uss"]]


def test_turkish_capitals_in_plain_ascii_and_in_a_long_text():
    found = tokens(["KIRMIZI " * 5000], language="tr", stem=None)
    assert found == [["kırmızı"] * 5000]


def test_stop_words_and_stems_work_on_folded_text():
    found = tokens(["DASS daß Straßen STRASSE"], fold=True, language="de")
    assert found == [["strass", "strass"]]


def test_lemmas_are_looked_up_as_spelled():
    pytest.importorskip("simplemma")
    assert tokens(["Größen Größe"], fold=True, lemmatize="de") == [["grösse", "grösse"]]


def test_keywords_are_shown_in_their_commonest_spelling():
    texts = ["Straße Straße STRASSE ofﬁce", "δρόμος δρόμος ΔΡΟΜΟΣ café"]
    found = termbag.keywords(texts, language=None)["term"]
    assert found == ["straße", "office", "δρόμος", "café"]
    assert "große straße" in termbag.keywords(["Große Straße", "Weg"], ngrams=2)["term"]


def test_keywords_drop_every_spelling_of_a_stop_word():
    found = termbag.keywords(["ещё ЕЩЕ ёлка"], language=None, stop_words=["еще"])["term"]
    assert found == ["ёлка"]


def test_a_classifier_explains_in_real_spellings():
    classifier = termbag.Classifier().fit(["Straße", "δρόμος"] * 5, ["de", "el"] * 5)
    found = classifier.predict(["Straße", "δρόμος"], explain=True)
    assert found["words"] == [["straße"], ["δρόμος"]]


def test_an_analyzer_travels():
    fitted = termbag.Vectorizer(fold=True, loose=True, language="de").fit(["Straße", "Café"])
    copy = pickle.loads(pickle.dumps(fitted))
    assert copy.tokens(["STRASSE cafe"])["tokens"] == fitted.tokens(["Straße Café"])["tokens"]
