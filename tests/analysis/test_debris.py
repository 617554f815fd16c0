import random
import re

import pytest

import termbag
from termbag.analysis.letters import DropLoneLetters
from termbag.strings.batches import Texts


def terms(text, language, **settings):
    found = termbag.keywords([text, "zebra"], top=100, language=language, **settings)
    return {row["term"] for row in found if row["id"] == 0}


@pytest.mark.parametrize(
    ("language", "answers"),
    [
        ("de", "k.A.|k. A.|KA|n/a|Keine Angabe.|weiß nicht|WEISS NICHT|-|<p>Keine Ahnung!</p>"),
        ("en", "N/A|n.a.|None.| no comment |I don’t know|Dont know…"),
        ("fr", "R.A.S.|Je ne sais pas|Rien à signaler"),
        ("ru", "Не знаю|Затрудняюсь ответить."),
        ("ja", "特になし。|わからない"),
    ],
)
def test_a_text_that_is_only_a_non_answer_has_no_term(language, answers):
    found = termbag.keywords([*answers.split("|"), "zebra"], language=language)
    assert found["term"] == ["zebra"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Die Wand ist weiß", {"wand", "weiß"}),
        ("de", "Per E-Mail, z.B. heute, d. h. bzw. ca. morgen usw.", {"mail", "heute", "morgen"}),
        ("en", "An X-ray, a USB-C plug, etc. Price n/a", {"ray", "usb", "plug", "price"}),
        ("en", "Vitamin C. Vitamin E, R and C/C++", {"vitamin", "c", "e", "r", "c++"}),
        ("en", "The U.S. team", {"u.s", "team"}),
        ("nl", "Bijv. een e-bike, o.a. snel", {"bike", "snel"}),
        ("sv", "T.ex. snabb, bl.a. billig", {"snabb", "billig"}),
    ],
)
def test_pieces_and_abbreviations_go_and_real_words_stay(language, text, expected):
    assert terms(text, language) == expected


def test_only_a_fuller_stop_list_drops_them():
    assert terms("E-Mail", "de", stop_words="de") == {"e", "mail"}
    assert terms("k. A.", "de", stop_words=None) == {"k", "a"}
    assert termbag.kwic(["Weiß nicht"], "weiß", language="de")["match"] == ["Weiß"]
    assert termbag.Index(["None", "tea"]).search("none")["id"] == [0]
    counter = termbag.Vectorizer(language="en", dictionary={"silent": ["no comment"]})
    assert counter.fit_transform(["No comment"]).matrix.nnz == 1
    assert terms("X-ray imaging", "en", ngrams=(1, 3)) == {"x ray imaging"}


def test_nothing_but_non_answers_is_said():
    with pytest.raises(termbag.DataError, match="Answers such as n/a were dropped"):
        termbag.keywords(["n/a", "none"])


def test_generated_text_loses_the_letters_that_a_regex_finds():
    first = r"(?<!\w)(?<!\w['.])[a-z]"
    last = r"[a-z](?!\.?\w|['+#])"
    pieces = re.compile(
        rf"{first}\.( [a-z]\.(?!\w))+|{first}[-/]{last}|{first}-(?=\w)|(?<=\w-){last}"
    )
    rng = random.Random(0)
    parts = ["a", "b", "cd", "é", "ж", "1", " ", " ", "-", "/", ".", " z.", "'", "+", " " * 70]
    texts = ["".join(rng.choices(parts, k=rng.randrange(12))) for _ in range(5000)]
    texts = [text for text in texts if not re.search("[-/][a-z][-/.]", text)]  # rules overlap there
    assert list(DropLoneLetters()(Texts.of(texts)).to_list()) == [
        pieces.sub("", text) for text in texts
    ]
