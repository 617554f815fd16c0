"""EPUB books."""

import pytest
from support.packages import zipped

import termbag
from termbag.errors import DataError, UnreadableError


def chapter(body):
    return f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'


BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
    "book/all.opf": """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
        <item id="a" href="a.xhtml"/><item id="z" href="text/z%201.xhtml"/>
        <item id="unused" href="unused.xhtml"/>
        </manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></package>""",
    "book/a.xhtml": chapter("<p>Café last</p>").encode("utf-16"),
    "book/text/z 1.xhtml": chapter('<nav>Contents</nav><h1>First</h1><p>se<a id="p2"/>cond</p>'),
    "book/unused.xhtml": chapter("<p>unused</p>"),
}


def encrypting(path):
    listed = f'<encryption><CipherReference URI="{path}"/></encryption>'
    return zipped(BOOK | {"META-INF/encryption.xml": listed})


@pytest.mark.parametrize("name", ["a.epub", "download"])
def test_chapters_come_in_the_order_of_the_spine(write, name):
    assert list(termbag.read(write(name, zipped(BOOK)))) == ["First", "second", "Café last"]


def test_drm_is_named_but_an_encrypted_font_is_no_bar(write):
    assert len(termbag.read(write("a.epub", encrypting("book/font.otf")))) == 3
    with pytest.raises(UnreadableError, match="b.epub is locked by DRM"):
        list(termbag.read(write("b.epub", encrypting("book/a.xhtml"))))


def test_a_chapter_is_looked_for_only_inside_the_book(write):
    write("outside.xhtml", chapter("<p>private</p>"))
    contents = BOOK["book/all.opf"].replace("a.xhtml", "../outside.xhtml")
    with pytest.raises(DataError, match="'outside.xhtml' is missing"):
        list(termbag.read(write("a.epub", zipped(BOOK | {"book/all.opf": contents}))))
