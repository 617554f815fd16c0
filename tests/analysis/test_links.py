import random

import pyarrow as pa
import pytest
from support.markup_twins import is_link
from support.twins import ROUNDS

import termbag
from termbag.analysis.links import DropLinks
from termbag.strings.batches import Texts


def dropped(texts):
    results = [
        list(DropLinks(b"_")(batch).to_list())
        for batch in (Texts.of(texts), Texts.from_arrow(pa.array(texts)))
    ]
    assert results[0] == results[1]
    return results[0]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("See https://example.com/a?b=c&d#e, or WWW.example.org.", "See _, or _."),
        ("t.co/az3kq9x and...bit.ly/x", "_ and..._"),
        ("(http://example.com/Tea_(drink))more [x](git+ssh://host/y)z", "(_)more [x](_)z"),
        ("<ann.lee+tea@mail.example.com>, mailto:josé@example.es.", "<_>, _."),
        ("请看https://t.co/abc了解，写给me@example.cn吧", "请看_了解，写给_吧"),
        ("https://example.org/wiki/Москва тут", "_ тут"),
    ],
)
def test_links_are_dropped(text, left):
    assert dropped([text]) == [left]


def test_what_only_looks_like_a_link_stays():
    texts = "and/or 3.5/5 @name @first.last node.js/react ASP.NET/C# awww.cute 2@3.50 a@b".split()
    assert dropped(texts) == texts


def test_a_link_ends_a_phrase():
    vectorizer = termbag.Vectorizer(drop_links=True, ngrams=2, phrases=True)
    assert vectorizer.tokens(["a b t.co/x c d"])["tokens"] == [["a b", "c d"]]


def test_keywords_of_cells_with_markup_and_links_are_words_of_the_prose(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text(
        "text\n<p>Tea &amp; cake</p><br /><br />https://t.co/az3kq9x\n"
        "<p>Soup &amp; bread<br />bit.ly/x7q</p>\n"
    )
    found = termbag.keywords(termbag.read(path))
    assert set(found["term"]) == {"tea", "cake", "soup", "bread"}


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_generated_links_are_dropped_as_by_the_twin(seed):
    draw = random.Random(seed)
    starts = ["http://", "www.", "ann@", "a.b-c@", "mailto:é@", "@", "", ""]
    hosts = ["t.co", "bit.ly", "пример.com", "a.b.com", "node.js", "3.5", "and"]
    between = [" ", ". ", ") (", "> <", "猫", "，", " 😀", "\n" * 70]
    texts = []
    expected = []
    for _ in range(1000):
        text = left = ""
        for _ in range(draw.randrange(6)):
            start = draw.choice(starts)
            path = "" if "@" in start else draw.choice(["", "/x", "/a_(b)", "/é?q=1&r"])
            piece = start + draw.choice(hosts) + path
            after = draw.choice(between)
            text += piece + after
            left += ("_" if is_link(piece) else piece) + after
        texts.append(text)
        expected.append(left)
    assert dropped(texts) == expected
