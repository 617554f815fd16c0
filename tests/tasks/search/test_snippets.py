import random
import re

import numpy as np
import pytest

import termbag
from termbag.strings.packed import Strings
from termbag.tables.columns import Categorical
from termbag.tasks.search import snippets
from termbag.tasks.search.index import snapshot_of

FILLER = "lorem ipsum " * 40


def marks(query, text, width=160, operators=True, **settings):
    index = termbag.Index([text, "other words"], **{"language": "en"} | settings)
    pieces = index.snippet(query, text, width, operators=operators)
    return [piece for piece, is_marked in pieces if is_marked]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ('"price of oil"', "Oil: the Price of  oil, not the price", ["Price of oil"]),
        ('"price of oil" tea', f"oil price tea {FILLER} a price of oil {FILLER}", ["price of oil"]),
        ('"price * oil"', "The price for oil", ["price for oil"]),
        ('"price of o*"', "The price of olives", ["price of olives"]),
        ('"cafe au lait"', "Thé, or Café au lait", ["Café au lait"]),
        ("infla*", "Inflation inflates flats", ["Inflation", "inflates"]),
        ("+prices +the", "The price", ["The", "price"]),
        ("tea -oil", "Tea and oil", ["Tea"]),
        ("oi* -oil", "oil, oils and ointment", ["ointment"]),
        ('oil -"olive oil"', "olive oil or Oil", ["Oil"]),
        ("WHO", "Ask the WHO", ["WHO"]),
        ("WHO -tea", "Ask the WHO about tea", ["WHO"]),
        ("the tea", "The tea", ["tea"]),
        ("to be or not to be", f"Not to {FILLER} To be, or not to be: to", ["To be, or not to be"]),
        ("to be or not to be", "It is not to last", ["not", "to"]),
        ('"', "A quote", []),
        ("", "Nothing", []),
    ],
)
def test_marks_follow_the_operators(query, text, marked):
    assert marks(query, text) == marked


def test_operators_are_off_unless_asked_for():
    assert marks('"price of" -oil', "price of oil", operators=False) == ["price", "oil"]
    assert marks("WHO", "Ask the WHO", operators=False) == ["WHO"]


@pytest.mark.parametrize(
    ("query", "text", "settings", "marked"),
    [
        ('"喜欢喝茶"', "我喜欢喝茶。茶", {"language": "zh"}, ["喜欢喝茶"]),
        ("+猫", "我的猫很可爱", {"language": "zh"}, ["猫"]),
        ("oil", "It boils", {"unit": "char", "ngrams": 3}, ["oil"]),
        ('"it boils"', "So it boils", {"unit": "char_wb", "ngrams": 3}, ["it boils"]),
        ("oil prices", "Oil prices", {"ngrams": (1, 2)}, ["Oil", "prices"]),
        ("a1", "b2 a1", {"token_pattern": r"\w\d"}, ["a1"]),
        ("tea", "http://a.example/tea or Tea", {"drop_links": True}, ["Tea"]),
    ],
)
def test_marks_follow_the_settings(query, text, settings, marked):
    assert marks(query, text, **settings) == marked


def test_markup_is_left_out_if_the_index_leaves_it_out():
    text = '<p class="tea">Hot <b>tea</b> &amp; cake</p>'
    assert termbag.Index([text]).snippet("tea", text) == [
        ("Hot ", False),
        ("tea", True),
        (" & cake", False),
    ]
    pieces = termbag.Index([text], strip_markup=False).snippet("cake", text)
    assert "".join(piece for piece, _ in pieces) == text


def test_a_phrase_does_not_run_on_into_the_next_text():
    analyzer = snapshot_of(termbag.Index(["green tea"])).pipeline.analyzer
    made = snippets.Snippets(analyzer, ['"green tea"'], 50, True).marked(["so green", "", "tea"])
    assert made == [[("so green", False)], [], [("tea", False)]]


@pytest.mark.parametrize("batch_bytes", [500, 1 << 22])
def test_many_at_once_are_as_each_alone_and_show_the_match(batch_bytes, monkeypatch):
    monkeypatch.setattr(snippets, "_BATCH_BYTES", batch_bytes)
    choose = random.Random(1)
    words = [first + last for first in ("ba", "ké", "do", "жу", "mi") for last in "bcdfghklmn"]
    texts = [" ".join(choose.choices(words, k=choose.randrange(80))) for _ in range(30)]
    queries = [" ".join(choose.sample(words, 3)) for _ in range(10)]
    queries += ['"{} {}"'.format(*text.split()[-2:]) for text in texts[:10] if " " in text]
    index = termbag.Index(texts, language="none")
    hits = index.search(queries, 5, operators=True)
    maker = snippets.Snippets(snapshot_of(index).pipeline.analyzer, queries, 40, True)
    column = Categorical(Strings.of(texts), np.array(hits["id"]))
    shown = maker.shortened(column, np.array(hits["query_id"])).to_list()
    assert len(shown) > 50
    for hit, snippet in zip(hits, shown, strict=True):
        if len(hit["text"]) <= 42:
            assert snippet == hit["text"]
            continue
        query = queries[hit["query_id"]]
        pieces = index.snippet(query, hit["text"], 40, operators=True)
        assert snippet == "".join(piece for piece, _ in pieces)
        assert snippet.strip("…") in hit["text"]
        assert len(snippet.strip("…")) <= 40
        pattern = query.strip('"') if '"' in query else query.replace(" ", "|")
        marked = [piece for piece, is_marked in pieces if is_marked]
        assert marked == re.findall(pattern, snippet) != []
