"""Text files, folders, archives and office documents."""

import gzip
import shutil
import sys

import docx
import pytest
from matplotlib.figure import Figure

import termbag
from termbag.reading import compression, decoding

NOTES = "Mr. Fox came\r\nhome. He slept.\r\n \r\n\r\n  The end.\r\n"


def read_pairs(*inputs, **options):
    documents = termbag.read(*inputs, **options)
    return list(zip(documents.ids, documents, strict=True))


@pytest.mark.parametrize("block", [1 << 22, 7, 1])
@pytest.mark.parametrize(
    ("split", "expected"),
    [
        (None, {"1": "Mr. Fox came", "2": "home. He slept.", "3": "  The end."}),
        ("line", {"n.md:1": "Mr. Fox came", "n.md:2": "home. He slept.", "n.md:5": "  The end."}),
        ("paragraph", {"n.md:1": "Mr. Fox came\nhome. He slept.", "n.md:5": "The end."}),
        (
            "sentence",
            {"n.md:1:1": "Mr. Fox came home.", "n.md:2:7": "He slept.", "n.md:5:3": "The end."},
        ),
        ("file", {"n.md": NOTES.replace("\r", "")}),
    ],
)
def test_splitting_gives_ids_that_lead_back(write, monkeypatch, block, split, expected):
    monkeypatch.setattr(decoding, "_BLOCK", block)
    assert read_pairs(write("n.md", NOTES), split=split) == list(expected.items())


def test_the_rows_of_a_table_can_be_split(write):
    name = write("x.csv", "id,text,label\na,One. Two.,x\nb,,y\n")
    assert read_pairs(name, split="sentence") == [("a#1.1", "One."), ("a#1.2", "Two."), ("b", "")]
    assert termbag.read(name, split="sentence").labels == ["x", "x", "y"]


def test_several_files_are_a_document_each(write):
    assert read_pairs(write("b.txt", "x\ny"), write("a.txt", "")) == [
        ("b.txt", "x\ny"),
        ("a.txt", ""),
    ]


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_gives_labels_and_names_what_it_skips(write, packing):
    write("mail/spam/deep/1", "buy")
    write("mail/ham/2.txt.gz", gzip.compress(b"hello"))
    write("mail/ham/photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    write("mail/.DS_Store", "x")
    write("mail/top.html", "<p>page")
    documents = termbag.read(
        shutil.make_archive("m", packing, base_dir="mail") if packing else "mail"
    )
    assert list(zip(documents.ids, documents, documents.labels, strict=True)) == [
        ("ham/2.txt.gz", "hello", "ham"),
        ("spam/deep/1", "buy", "spam"),
        ("top.html", "page", None),
    ]
    assert "skipped 2 files" in str(documents.summary)
    assert "photo.png" in str(documents.summary)


def test_a_link_back_up_the_folder_is_not_followed(write, folder):
    write("in/a.txt", "x")
    (folder / "in/again").symlink_to(folder / "in")
    assert list(termbag.read("in")) == ["x"]


def test_word_documents_with_their_tables(folder):
    document = docx.Document()
    document.add_paragraph("First ").add_run("part").bold = True
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = "cell"
    document.save("x.docx")
    assert read_pairs("x.docx") == [("x.docx#1", "First part"), ("x.docx#2", "cell")]


def test_pdf(folder):
    figure = Figure()
    figure.text(0.1, 0.5, "Hello from a page")
    figure.savefig("x.pdf")
    assert read_pairs("x.pdf", split="file") == [("x.pdf", "Hello from a page")]


@pytest.mark.parametrize("name", ["x.pdf", "x.docx"])
def test_a_damaged_document_is_named(write, name):
    with pytest.raises(termbag.DataError, match=f"{name} is truncated or damaged"):
        list(termbag.read(write(name, "not really")))


def test_a_missing_extra_gives_its_install_command(command, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert 'pip install ".[documents]"' in command("terms", write("x.pdf", "%PDF-")).err


def test_a_file_that_expands_too_far_is_refused(write, monkeypatch):
    monkeypatch.setattr(compression, "FREE_EXPANSION", 1000)
    with pytest.raises(termbag.DataError, match="expands past"):
        list(termbag.read(write("x.txt.gz", gzip.compress(b"a\n" * 3_000_000))))


@pytest.mark.parametrize("split", ["line", "file"])
def test_a_text_past_the_limit_is_refused(write, monkeypatch, split):
    monkeypatch.setattr(decoding, "LARGEST_TEXT", 100)
    with pytest.raises(termbag.DataError, match="past the limit of 100 bytes"):
        list(termbag.read(write("x.txt.gz", gzip.compress(b"a" * 101)), split=split))


@pytest.mark.parametrize(
    "inner", ["<picture><source><img></picture> hot", "<x-tip>hot</x-tip>", "<o:p>hot</o:p>"]
)
def test_an_unusual_element_does_not_end_a_sentence(write, inner):
    assert list(termbag.read(write("a.html", f"<p>Some {inner} tea</p>"))) == ["Some hot tea"]
