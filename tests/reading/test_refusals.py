"""Formats that are known and not read are refused by name."""

import docx
import pytest
from support.packages import zipped

import termbag
from termbag.errors import TermbagWarning, UnreadableError


def old_office(stream):
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1016) + stream.encode("utf-16-le")


FILES = {
    "rtf": (rb"{\rtf1\ansi Green tea\par}", "an RTF document"),
    "doc": (old_office("WordDocument"), "an old Word document"),
    "ppt": (old_office("PowerPoint Document"), "a PowerPoint presentation"),
    "pptx": (
        zipped({"[Content_Types].xml": "<Types/>", "ppt/presentation.xml": "<p/>"}),
        "a PowerPoint presentation",
    ),
    "odt": (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "an OpenDocument"),
}
WRONG = ["", ".txt", ".csv", ".json", ".html", ".xml", ".docx", ".pdf", ".xlsx", ".eml", ".srt"]


@pytest.mark.parametrize("kind", FILES)
def test_under_any_name_alone_or_in_a_folder(write, kind):
    content, description = FILES[kind]
    names = [write(f"corpus/a{suffix}", content) for suffix in [f".{kind}", *WRONG]]
    for name in names:
        with pytest.raises(UnreadableError, match=f"{name} is {description}"):
            list(termbag.read(name))
    write("corpus/z.txt", "tea")
    documents = termbag.read("corpus")
    with pytest.warns(TermbagWarning, match=f"Skipped {len(names)} files: .* is {description}"):
        assert list(documents) == ["tea"]


@pytest.mark.parametrize("name", ["a.txt", "a.doc"])
def test_a_readable_file_under_a_wrong_name_is_told_the_right_one(folder, name):
    docx.Document().save(name)
    with pytest.raises(UnreadableError, match=f"{name} is a .docx file under another name"):
        list(termbag.read(name))


def test_word_saved_as_xml(write):
    name = write("a.xml", '<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?><a/>')
    with pytest.raises(UnreadableError, match="an Office file saved as XML"):
        list(termbag.read(name))


def test_through_a_pipe(command):
    outcome = command("terms", "-", stdin=FILES["rtf"][0])
    assert outcome.status != 0
    assert "an RTF document, which termbag does not read. Save it as .docx." in outcome.err


def test_text_can_be_read_despite_its_name(write):
    assert list(termbag.read(write("read.doc", "tea"), input_format="text")) == ["tea"]
