import random
import sys
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from support import generated, twins

import termbag
from termbag.strings.batches import Texts
from termbag.vectorizing.vectorizer import pipeline_of


def tokens(texts, **settings):
    return termbag.Vectorizer(**settings).tokens(texts)["tokens"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("किताब पानी", ["किताब", "पानी"]),
        ("İstanbul I\u0307stanbul", ["istanbul", "istanbul"]),
        ("كَتَبَ الوَلَدُ", ["كَتَبَ", "الوَلَدُ"]),
        ("我喜欢喝茶", ["我喜", "喜欢", "欢喝", "喝茶"]),
        ("iPhone是好的, 茶 2024年", ["iphone", "是好", "好的", "茶", "2024", "年"]),
        ("한국어 문장", ["한국어", "문장"]),
        ("vitamin C", ["vitamin", "c"]),
        ("❤️", []),
        ("cafe\u0301 café", ["café", "café"]),
        ("co\xadoperate a\u200db snake_case", ["cooperate", "ab", "snake", "case"]),
        ("ΟΔΟΣ.ΑΒ ΣΟΦΟΣ", ["οδος", "αβ", "σοφος"]),
        ("\u0301a \ud800b", ["a", "b"]),
    ],
)
def test_words_in_every_script(text, expected):
    assert tokens([text]) == [expected]


def test_stripping_accents_leaves_the_marks_that_spell():
    text = "Café Ångström كَتَبَ किताब़् が"
    expected = ["cafe", "angstrom", "كتب", unicodedata.normalize("NFC", "किताब़्"), "が"]
    assert tokens([text], strip_accents=True) == [expected]


@pytest.mark.parametrize("keep_case", [False, True])
@pytest.mark.parametrize("strip_accents", [False, True])
def test_generated_text_gives_the_words_of_the_slow_twin(keep_case, strip_accents):
    rng = random.Random(0)
    texts = [generated.awkward_text(rng) for _ in range(3000 * twins.ROUNDS)]
    vectorizer = termbag.Vectorizer(keep_case=keep_case, strip_accents=strip_accents)
    expected = [twins.words(text, pipeline_of(vectorizer).analyzer.normalizing) for text in texts]
    for given in (texts, pa.array(texts), [unicodedata.normalize("NFD", text) for text in texts]):
        found = vectorizer.tokens(given)["tokens"]
        assert [text for text, a, b in zip(texts, found, expected, strict=True) if a != b] == []


def test_every_assigned_character_agrees_with_the_slow_twin():
    assigned = (chr(point) for point in range(sys.maxunicode + 1))
    kept = [each for each in assigned if unicodedata.category(each) not in ("Cn", "Co")]
    texts = [f"a{each}\u0323Σ {each}" for each in kept]
    rule = pipeline_of(termbag.Vectorizer()).analyzer.normalizing
    assert tokens(texts) == [twins.words(text, rule) for text in texts]


@pytest.mark.parametrize("unit", ["word", "char", "char_wb"])
def test_generated_bytes_that_are_not_utf8_never_lead_out_of_bounds(unit):
    rng = np.random.default_rng(0)
    analyzer = pipeline_of(termbag.Vectorizer(unit=unit, ngrams=(1, 3))).analyzer
    for _ in range(60 * twins.ROUNDS):
        data = rng.choice(np.array(list(b"a \x80\xbf\xc3\xce\xa3\xe0\xf0\xf7\xff"), np.uint8), 200)
        try:
            terms, (ids, offsets) = analyzer(Texts.packed(data, np.array([0, 3, 70, 200]))).tokens
        except UnicodeDecodeError:
            continue
        assert ids[: offsets[-1]].max() < len(terms)


def test_a_long_decomposed_text_is_composed_throughout():
    text = "Việt 한글 がぎ é " * 2000
    assert tokens([unicodedata.normalize("NFD", text)]) == [text.lower().split()]


def test_texts_and_tokens_far_larger_than_the_buffers():
    token = "x" * 300_000
    found = tokens([f"{token} {'我' * 50_000} a " * 2, "", "b" * 64], ngrams=(1, 2))
    assert [len(each) for each in found] == [2 * 100_002 - 1, 0, 1]
    assert found[0][0] == token


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"ngrams": 2}, ["new york", "york big", "big apple", "apple of", "of mine"]),
        ({"ngrams": 2, "stop_words": "en"}, ["new york", "york big", "big apple", "apple mine"]),
        ({"ngrams": 2, "stop_words": "en", "phrases": True}, ["new york", "big apple"]),
        ({"token_pattern": r"\S+", "keep_case": True}, "New York, big apple of mine".split()),
        ({"token_pattern": r"(\w)\w*,|mine"}, ["y", ""]),
    ],
)
def test_analysis_settings(settings, expected):
    assert tokens(["New York, big apple of mine"], **settings) == [expected]


def test_numbers_in_any_script_can_be_dropped():
    assert tokens(["12 b2b ١٢ ½ 三"], drop_numbers=True) == [["b2b", "三"]]
