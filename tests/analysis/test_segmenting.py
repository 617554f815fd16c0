import itertools
import random
import subprocess
import sys

import pyarrow as pa
import pytest
from icu4py.breakers import WordBreaker
from support.twins import ROUNDS

import termbag


def tokens(texts, **settings):
    return termbag.Vectorizer(segment=True, **settings).tokens(texts)["tokens"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我喜欢iPhone手机2019年", "我 喜欢 iphone 手机 2019 年"),
        ("トランプ大\ufe00統領は\ud800コーヒー", "トランプ 大統領 は コーヒー"),
        ("ภาษาไทย ພາສາລາວ", "ภาษา ไทย ພາສາ ລາວ"),
        ("ភាសាខ្មែរងាយស្រួល မြန်မာဘာသာစကား", "ភាសាខ្មែរ ងាយស្រួល မြန်မာဘာသာ စကား"),
        ("ꆈꌠꉙ", "ꆈꌠ ꌠꉙ"),
    ],
)
def test_scripts_with_a_dictionary_give_its_words(text, words):
    assert tokens([text]) == [words.split()]


def test_stop_words_and_punctuation_end_phrases():
    found = tokens(["トランプ大統領は喜欢喝茶。手机"], stop_words=["は"], ngrams=2, phrases=True)
    assert found == [["トランプ 大統領", "喜欢 喝茶"]]


def test_english_does_not_import_icu():
    program = "import sys, termbag; termbag.Vectorizer(segment=True).fit(['a “b”'])\n"
    subprocess.run(
        [sys.executable, "-c", program + "assert 'icu4py' not in sys.modules"], check=True
    )


def twin(text):
    words = []
    for is_cut, characters in itertools.groupby(text, lambda each: each >= "ก"):
        run = "".join(characters)
        words += WordBreaker(run, "und") if is_cut else run.split()
    return [word for word in words if word != "。"]


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_generated_text_is_cut_as_by_the_twin(seed):
    draw = random.Random(seed)
    pieces = [*"我 喜欢 茶 𠮷 トランプ は ภาษา ง่าย 。 tea é я 7".split(), " ", "\n", "word " * 13]
    texts = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(500)]
    assert tokens(texts) == tokens(pa.array(texts)) == list(map(twin, texts))
