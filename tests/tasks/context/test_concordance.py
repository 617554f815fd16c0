import random
import re

import pytest

import termbag

WORDS = ["the", "The", "cat", "cats", "CAT", "scatter", "sat", "on", "a", "été", "Кот"]
GAPS = [" ", " ", " ", "\n", ", ", "; ", " (", ") ", "—", "  ", "\xa0"]


def generated(seed):
    choose = random.Random(seed).choice
    return [
        "".join(choose(WORDS) + choose(GAPS) for _ in range(choose([0, 1, 3, 40, 300])))
        for _ in range(300)
    ]


@pytest.mark.parametrize("pattern", ["cat", "cat*", "*at*", "the cat", "on * cat*", "кот", "ÉTÉ"])
@pytest.mark.parametrize("window", [0, 3])
def test_hits_agree_with_a_regular_expression(pattern, window):
    texts = generated(pattern)
    words = r"\s+".join(r"(?=\w)" + word.replace("*", r"\w*") for word in pattern.split())
    expected = []
    for row, text in enumerate(texts):
        spans = [word.span() for word in re.finditer(r"\w+", text)]
        starts = [start for start, _ in spans]
        for hit in re.finditer(rf"\b(?=({words})\b)", text, re.IGNORECASE):
            first = starts.index(hit.start())
            last = min(first + len(pattern.split()) - 1 + window, len(spans) - 1)
            left = text[starts[max(first - window, 0)] : hit.start()]
            expected.append((row, first, left, hit[1], text[hit.end(1) : spans[last][1]]))
    found = termbag.kwic(texts, pattern, window)
    assert expected
    assert [tuple(hit.values()) for hit in found] == expected


SPELLINGS = [
    ("Straße", ["Straße"]),
    ("cafe\u0301", ["cafe\u0301"]),
    ("ﬁne", ["ﬁne"]),
    ("co\xadop", ["co\xadop"]),
    ("ΟΔΟΣ.", ["ΟΔΟΣ"]),
    ("“C++”,", ["C++"]),
    ("(1,000)", ["1,000"]),
    ("don’t!", ["don’t"]),
    ("dog's.", ["dog's"]),
    ("ｶﾞ,", ["ｶﾞ"]),
    ("3.2.1.", ["3.2.1"]),
    ("l'eau", ["l", "eau"]),
    ("a/a/a", ["a", "a", "a"]),
    ("good😍👍🏽", ["good", "😍", "👍🏽"]),
    ("किताब,", ["किताब"]),
    ("\u1112\u1161\u11ab,", ["\u1112\u1161\u11ab"]),
    ("x\ud800y", ["x", "y"]),
    ('<a title="a b">a</a>', ["a"]),
    ("<b>W</b>ord", ["W</b>ord"]),
    ("&eacute;t&eacute;", ["&eacute;t&eacute;"]),
    ("&quot;quot&quot;", ["quot"]),
    ("&lt;b&gt;b&lt;/b&gt;", ["b"]),
    ("<!-- a cat --><p>cat<br>p", ["cat", "p"]),
    ("<script>var a = 1</script>", []),
    ("https://example.org/a", []),
]


@pytest.mark.parametrize(
    ("segment", "chinese"),
    [
        (False, ("哈哈哈，喝茶x", ["哈哈", "哈哈", "喝茶", "x"])),
        (True, ("我喜欢猫。", ["我", "喜欢", "猫"])),
    ],
)
def test_every_word_is_given_as_it_was_written(segment, chinese):
    generator = random.Random(0)
    chosen = [generator.choices([*SPELLINGS, chinese], k=size % 30) for size in range(200)]
    texts = [" ".join(text for text, _ in each) for each in chosen]
    found = termbag.kwic(texts, "*", 2, drop_links=True, segment=segment)
    assert found["match"] == [word for each in chosen for _, words in each for word in words]
    assert all(hit["left"] + hit["match"] + hit["right"] in texts[hit["id"]] for hit in found)


@pytest.mark.parametrize(
    ("text", "pattern", "settings", "matches"),
    [
        ("Well, then. Well then", "well then", {}, ["Well then"]),
        ("Well, then. Well then", "well, then", {}, ["Well, then", "Well then"]),
        ("E-mails, mails", "e-mail*", {}, ["E-mails"]),
        ("Bill's bill", "bill*", {"keep_case": True}, ["bill"]),
        ("dogs dog", "dog", {"language": "en"}, ["dog"]),
        ("dogs dog", "dog", {"language": "auto"}, ["dog"]),
        ("IŞIK, ışık", "ışık", {"language": "tr"}, ["IŞIK", "ışık"]),
        ("a an, ant", "a*", {"token_pattern": r"\w\w+"}, ["an", "ant"]),
        ("in New York, now", "new york", {"token_pattern": r"new york|\w+"}, ["New York"]),
        ("x #Tag tag", "tag", {"token_pattern": r"(?<=#)\w+"}, ["Tag"]),
        (["New York", "is", "big"], "big", {}, ["big"]),
    ],
)
def test_a_pattern_is_read_as_the_texts_are(text, pattern, settings, matches):
    assert termbag.kwic([text], pattern, **settings)["match"] == matches


@pytest.mark.parametrize(
    ("texts", "pattern", "reason"),
    [
        (["dogs bark"], "dog", "*dog* finds longer"),
        (["dogs bark"], "bark dogs", "never in a row"),
        ([""], "dog*", "no word of the 1 document is 'dog*'"),
        ([], "dog", "no documents"),
    ],
)
def test_no_hits_says_why(texts, pattern, reason):
    found = termbag.kwic(texts, pattern)
    assert len(found) == 0
    assert reason in found.note


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pattern": "?!"}, "has no word"),
        ({"pattern": ["dog"]}, "has no word"),
        ({"pattern": "dog", "window": -1}, "window=-1"),
        ({"pattern": "dog", "stem": "en"}, "stem=VALUE cannot apply"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(termbag.SettingError, match=message):
        termbag.kwic(["dog"], **arguments)


def test_keep_and_where(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("text,stars\ncold tea,5\nfine,1\ncold and cold,2\n")
    found = termbag.kwic(termbag.read(path, text="text"), "cold", keep="stars", where="stars<3")
    assert [(hit["id"], hit["position"], int(hit["stars"])) for hit in found] == [
        ("3", 0, 2),
        ("3", 2, 2),
    ]


def test_a_snippet_shows_a_match_deep_in_a_book():
    book = "Café and more. " * 20_000 + "The Whale rose. " + "The end. " * 100
    index = termbag.Index([book], language="en")
    assert [piece for piece, is_hit in index.snippet("whales", book) if is_hit] == ["Whale"]
    assert index.snippet("absent", "") == []
    assert index.snippet("absent", "Café") == [("Café", False)]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Emma", ["Emma's", "Emma", "EMMA’S", "Emma&#39;s"]),
        ("Emma's", ["Emma's", "EMMA’S", "Emma&#39;s"]),
        ("emma’s hat", ["Emma's hat"]),
        ("*'s", ["Emma's", "EMMA’S", "Emma&#39;s", "it's"]),
        ("and Emm*'s", []),
        ("o'clock", ["o'clock"]),
    ],
)
def test_a_pattern_with_a_possessive_finds_only_that(pattern, expected):
    texts = ["Emma's hat and Emma hat", "EMMA’S, Emma&#39;s; it's one o'clock, it is"]
    assert termbag.kwic(texts, pattern)["match"] == expected


def test_a_turkish_suffix_that_is_typed_must_be_there():
    texts = ["Ankara'da, Ankara'ya, Ankara"]
    assert termbag.kwic(texts, "Ankara'da", language="tr")["match"] == ["Ankara'da"]
    assert "never written with 'dan" in termbag.kwic(texts, "Ankara'dan", language="tr").note
