"""PDF: whole words, no running headers, and files with no text to give."""

import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import termbag
from termbag.errors import TermbagWarning, UnreadableError


def printed(name, *pages):
    with PdfPages(name) as pdf:
        for page in pages:
            figure = Figure()
            for number, line in enumerate(page.splitlines()):
                figure.text(0.1, 0.9 - number * 0.04, line)
            pdf.savefig(figure)
    return name


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("long-\nterm", "long-term"),
        ("govern-\nment", "government"),
        ("with-\nout", "without"),
        ("non-\nEuropean", "non-European"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("co-operate or co-\noperate", "co-operate or co-operate"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(folder, broken, whole):
    assert list(termbag.read(printed("a.pdf", f"the {broken} plan"))) == [f"the {whole} plan"]


def test_running_lines_go_and_a_word_crosses_them(folder):
    bodies = ["It was up to the govern-", "ment to find the money", "and then to spend it all"]
    pages = [f"Annual Report\n{body}\nPage {at} of 3" for at, body in enumerate(bodies, 1)]
    assert list(termbag.read(printed("a.pdf", *pages))) == [
        "It was up to the government",
        "to find the money",
        "and then to spend it all",
    ]


def test_a_refrain_at_the_foot_of_pages_stays(folder):
    pages = ["\n".join([*[word] * 3, "Sing along", *[word] * 3, "Sing along"]) for word in "abc"]
    assert list(termbag.read(printed("a.pdf", *pages))) == pages


def test_pages_that_are_all_alike_keep_their_text(folder):
    assert list(termbag.read(printed("a.pdf", *["Admit one"] * 3))) == ["Admit one"] * 3


def test_a_locked_pdf_and_a_scan_are_named(folder, write):
    write("corpus/a.txt", "tea")
    content = (folder / printed("corpus/scan.pdf", "")).read_bytes()
    keys = b"/O <%b> /U <%b>" % (b"ab" * 32, b"cd" * 32)
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 %b >> /Root" % keys
    write("corpus/locked.pdf", content.replace(b"/Root", lock))
    with pytest.warns(TermbagWarning) as caught:
        assert list(termbag.read("corpus")) == ["tea"]
    assert "locked.pdf is locked by a password" in str(caught[0].message)
    assert "scan.pdf holds no text" in str(caught[1].message)
    with pytest.raises(UnreadableError, match="OCR"):
        list(termbag.read("corpus/scan.pdf"))
