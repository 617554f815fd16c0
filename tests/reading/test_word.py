"""All the text that a reader of a Word document sees, once."""

import docx
import pytest
from support.packages import zipped

import termbag
from termbag.errors import DataError, UnreadableError
from termbag.reading.formats import packages

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def tag(names, *content):
    """`tag("p r", text)` is a run in a paragraph."""
    xml = "".join(content)
    for name in reversed(names.split()):
        xml = f"<w:{name}>{xml}</w:{name}>"
    return xml


def run(text):
    return tag("r t", text)


def links(**targets):
    each = (f'<Relationship Type="{KINDS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(each)}</Relationships>"


def document(body, prolog="", **parts):
    files = {
        "_rels/.rels": links(officeDocument="word/document.xml"),
        "word/document.xml": f"{prolog}<w:document {SPACES}>{tag('body', body)}</w:document>",
        "word/_rels/document.xml.rels": links(**{kind: f"{kind}.xml" for kind in parts}),
    }
    for kind, xml in parts.items():
        files[f"word/{kind}.xml"] = f"<w:{kind} {SPACES}>{xml}</w:{kind}>"
    return zipped(files)


BOX = tag("txbxContent p", run("boxed"))
FORMS = f"<mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"
SEEN = {
    "moved": (tag("moveFrom", run("tea")) + run("hot ") + tag("moveTo", run("tea")), ["hot tea"]),
    "deleted": (tag("del r delText", "cold") + tag("ins", run("hot")), ["hot"]),
    "insertion in a link": (tag("hyperlink ins", run("tea")), ["tea"]),
    "link in a control": (tag("sdt sdtContent hyperlink", run("tea")), ["tea"]),
    "ruby": (tag("r ruby", tag("rt", run("ねこ")), tag("rubyBase", run("猫"))), ["猫"]),
    "page break": (run("end") + '<w:r><w:br w:type="page"/></w:r>' + run("start"), ["end\nstart"]),
    "field": (tag("r instrText", "HYPERLINK x") + run("tea"), ["tea"]),
    "hidden": (tag("r", tag("rPr vanish"), tag("t", "secret")) + run("tea"), ["tea"]),
    "text box": (
        run("be") + f"<w:r><mc:AlternateContent>{FORMS}</mc:AlternateContent></w:r>" + run("side"),
        ["beside", "boxed"],
    ),
}


@pytest.mark.parametrize("case", SEEN)
def test_what_a_paragraph_shows(write, case):
    xml, paragraphs = SEEN[case]
    assert list(termbag.read(write("a.docx", document(tag("p", xml))))) == paragraphs


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_notes_are_read_unless_their_mark_was_deleted(write, kind):
    marks = [f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>' for number in (1, 2)]
    notes = "".join(
        f'<w:{kind} w:id="{number}">{tag("p", run(text))}</w:{kind}>'
        for number, text in [(1, "kept"), (2, "gone")]
    )
    body = tag("p", run("tea"), marks[0], tag("del", marks[1]))
    name = write("a.docx", document(body, **{f"{kind}s": notes}))
    assert list(termbag.read(name)) == ["tea", "kept"]


def test_merged_cells_and_headers_count_once_with_no_suffix(folder):
    made = docx.Document()
    table = made.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 1)).text = "merged"
    made.sections[0].header.paragraphs[0].text = "Draft"
    made.sections[0].first_page_header.paragraphs[0].text = "Draft"
    made.save("letter")
    assert list(termbag.read("letter")) == ["merged", "Draft"]


def test_entities_are_not_expanded(write):
    content = document(tag("p", run("&a;")), '<!DOCTYPE d [<!ENTITY a "tea">]>')
    with pytest.raises(UnreadableError, match="declares the XML entity 'a'"):
        list(termbag.read(write("a.docx", content)))


def test_limits(write, monkeypatch):
    name = write("a.docx", document(tag("sdt " * 300, run("tea"))))
    with pytest.raises(DataError, match="nests past the limit of 200"):
        list(termbag.read(name))
    monkeypatch.setattr(packages, "LARGEST_TEXT", 1000)
    with pytest.raises(DataError, match="unpacked, is past the limit of 1,000 bytes"):
        list(termbag.read(name))
