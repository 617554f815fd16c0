"""XML, as records or as prose."""

import pytest

import termbag
from termbag.errors import DataError, UnreadableError
from termbag.reading.formats.xml import trees

REVIEWS = """<reviews xmlns="urn:x">
<review id="a"><stars>5</stars><body>The apples were crisp and very sweet</body></review>
<review id="b"><stars>1</stars><body><![CDATA[The pears were soft & far too old]]></body></review>
</reviews>"""
BODIES = ["The apples were crisp and very sweet", "The pears were soft & far too old"]


def texts(name, **options):
    return list(termbag.read(name, **options))


def test_like_elements_are_rows(write, command):
    assert texts(write("a.xml", REVIEWS)) == BODIES
    assert command("matrix", "a.xml", "--where", "stars=1").column("_id") == ["b"]
    assert texts("a.xml", text="stars") == ["5", "1"]


def test_prose_is_paragraphs(write):
    xml = "<doc><head>Tea</head><p><hi>G</hi>reen<lb/>leaf</p><!-- no --><p>&#233;t&#233;</p></doc>"
    assert texts(write("a.xml", xml)) == ["Tea", "Green leaf", "été"]


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><item><description>{}</description></item></channel></rss>",
        '<feed><entry><content type="html">{}</content></entry></feed>',
    ],
)
def test_a_feed_holds_html(write, feed):
    assert texts(write("a.xml", feed.format("&lt;p>Caf&amp;eacute;&lt;/p>"))) == ["Café"]


def test_select(write):
    assert texts(write("a.xml", REVIEWS), select="review > body") == BODIES
    with pytest.raises(DataError, match="matches nothing.*'stars'"):
        texts("a.xml", select="title")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-2", "gb18030"])
def test_the_declared_encoding(write, encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><p>książka</p>'
    assert texts(write("a.xml", xml.encode(encoding))) == ["książka"]


@pytest.mark.parametrize("value", ['"tea"', 'SYSTEM "private.txt"'])
def test_no_entity_is_expanded(write, value):
    write("private.txt", "tea")
    with pytest.raises(UnreadableError, match="declares the XML entity 'a'"):
        texts(write("a.xml", f"<!DOCTYPE p [<!ENTITY a {value}>]><p>&a;</p>"))


def test_a_dtd_is_not_fetched(write):
    write("p.dtd", '<!ENTITY a "private">')
    name = write("a.xml", '<!DOCTYPE p SYSTEM "p.dtd"><p>caf&eacute; &a;</p>')
    assert texts(name) == ["café"]


def test_limits(write, monkeypatch):
    assert texts(write("a.xml", "<a>" * 200 + "tea" + "</a>" * 200)) == ["tea"]
    with pytest.raises(DataError, match="nests past the limit of 200 levels"):
        texts(write("b.xml", "<a>" * 201))
    monkeypatch.setattr(trees, "MOST_XML_ELEMENTS", 5)
    with pytest.raises(DataError, match="limit of 5 elements"):
        texts(write("c.xml", REVIEWS))


def test_damage_is_named_with_its_line(write):
    with pytest.raises(DataError, match="a.xml is truncated or damaged.*line 4"):
        texts(write("a.xml", REVIEWS[:-3]))
