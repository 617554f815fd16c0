import pickle
import random

import pyarrow as pa
import pytest
from support.markup_twins import without_markup
from support.twins import ROUNDS

import termbag
from termbag.analysis.markup import StripMarkup
from termbag.strings.batches import Texts

REVIEW = "Slow service.<br />The caf&eacute; wasn&#39;t clean"


def tokens(text, **settings):
    return termbag.Vectorizer(strip_markup=True, **settings).tokens([text])["tokens"][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (REVIEW, "slow service the café wasn t clean"),
        ("un<b>believ</B>able<p>next", "unbelievable next"),
        ("<!DOCTYPE html><a href=\"x>y\" title='z'>link</a><!-- <p> note -->s", "links"),
        ("a<script>if (x<y) go()</script>b<style type=text/css>p {}</STYLE>c", "a b c"),
        ("the <script> tag <!-- open", "the tag open"),
        ("a < b, a<b and c>d", "a b a b and c d"),
        ("List<String> List<Object> <file>", "list string list object file"),
        ("R&amp;amp;D AT&T &nosuch; caf&amp;#xE9; &#138;a", "r d at t nosuch café ša"),
        ("x&#0;y&#xD800;z&#99999999999999999999999;", "x y z"),
        ("&lt;b&gt;bold&lt;/b&gt; 1 &lt; 2", "bold 1 2"),
    ],
)
def test_markup_is_no_word_and_what_only_looks_like_it_stays(text, words):
    assert tokens(text) == words.split()


def test_only_a_block_tag_ends_a_phrase():
    assert tokens("a <i>b</i><br>c d", ngrams=2, phrases=True) == ["a b", "c d"]


@pytest.mark.parametrize(
    "settings",
    [
        {"unit": "char", "ngrams": 3},
        {"unit": "char_wb", "ngrams": 3},
        {"token_pattern": r"\S+"},
        {"token_pattern": r"(\w)\1*"},
    ],
)
def test_other_units_and_patterns_see_a_blank_for_a_tag_or_link(settings):
    plain = termbag.Vectorizer(**settings).tokens(["café is good"])["tokens"][0]
    assert tokens("caf&eacute;<br>is t.co/x good", drop_links=True, **settings) == plain


def test_token_lists_are_left_alone():
    given = ["<br>", "&amp;", "t.co/x", "我喜欢喝茶"]
    assert tokens(given, drop_links=True, segment=True) == given


def test_search_finds_and_shows_the_text_as_given():
    hit = termbag.Index(["Good tea", REVIEW]).search("café")
    assert hit["id"] == [1]
    assert hit["text"] == [REVIEW]


def test_a_saved_or_pickled_model_treats_one_short_text_alike(tmp_path):
    text = f"{REVIEW} bit.ly/x 我喜欢喝茶"
    fitted = termbag.Vectorizer(strip_markup=True, drop_links=True, segment=True)
    expected = fitted.fit_transform([text, "br x"]).counts[0].toarray().tolist()
    fitted.save(tmp_path / "model")
    for each in (termbag.load(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))):
        assert each.transform([text]).counts.toarray().tolist() == expected


@pytest.mark.parametrize(
    "piece", ["<", "<!--", "<script>", '<a x="', "<a x='\"", "&amp;", "&#1", "a.", "a@", "a/"]
)
def test_endless_openings_are_read_through(piece):
    assert tokens(piece * 300_000 + " end", drop_links=True)[-1] == "end"


PIECES = [
    *"< > </ /> <b <a <p <BR <div <Object <b> </b> <p> </p> <script> </script> <style>".split(),
    *"</style> <!-- --> = \" ' & &amp; amp; &lt; &gt; &eacute; &#233; &#x1F600; &#150; ;".split(),
    *[" ", " ", " x=", " nowrap", " and", "é", "м", "㰼", "😀", "word " * 13],
]


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_generated_markup_is_stripped_as_by_the_twin(seed):
    draw = random.Random(seed)
    texts = ["".join(draw.choices(PIECES, k=draw.randrange(25))) for _ in range(2000)]
    expected = list(map(without_markup, texts))
    for batch in (Texts.of(texts), Texts.from_arrow(pa.array(texts))):
        assert list(StripMarkup(b" ; ")(batch).to_list()) == expected
