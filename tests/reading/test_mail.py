"""Mail, as the standard library writes it and as careless programs do."""

import gzip
import mailbox
import shutil
from email.message import EmailMessage

import pytest

import termbag
from termbag.errors import DataError
from termbag.reading.formats.mail import messages


def message(subject="Lunch", body="Soup at noon", **content):
    made = EmailMessage()
    made["From"] = "Zoë <Zoe@example.org>"
    made["Date"] = "Mon, 02 Mar 2026 09:30:00 +0100"
    made["Subject"] = subject
    made["MIME-Version"] = "1.0"
    made.set_content(body, **content)
    return made


def texts(name, **options):
    return list(termbag.read(name, **options))


@pytest.fixture
def inbox(folder):
    box = mailbox.mbox("inbox.mbox")
    box.add(message(body="Soup\n\nFrom here on, bread"))
    box.add(message("Tea", "At four"))
    box.close()
    return folder / "inbox.mbox"


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_subject_and_body_in_any_encoding(write, cte, charset, line_end):
    content = bytes(message("Żółta łódź", "Dobra książka", cte=cte, charset=charset))
    name = write("a.eml", content.replace(b"\n", line_end))
    assert texts(name) == ["Żółta łódź\n\nDobra książka"]


def test_alternatives_count_once_and_attachments_never(write):
    made = message()
    made.add_alternative("<p>Soup at <b>noon</b></p>", subtype="html")
    made.add_attachment("ledger", filename="notes.txt")
    made.add_attachment(b"\x89PNG", maintype="image", subtype="png")
    made.add_attachment(message("Older", "news"))
    assert texts(write("a.eml", bytes(made))) == ["Lunch\n\nSoup at noon"]


def test_a_bad_byte_is_named_and_does_not_stop_the_reading(write):
    write("a.eml", b"From: a@example.org\nContent-Type: text/plain; charset=utf-8\n\nbad \xff byte")
    with pytest.warns(termbag.TermbagWarning, match="'a.eml, message 1' are not valid"):
        assert texts("a.eml") == ["bad \ufffd byte"]


def test_html_alone(write):
    made = message(body="<style>p {}</style><p>Caf&eacute;</p><p>open</p>", subtype="html")
    assert texts(write("a.eml", bytes(made))) == ["Lunch\n\nCafé\n\nopen"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Subject: café\n\ncrème".encode(), "café\n\ncrème"),
        (b"Content-Type: text/plain; charset=iso-8859-1\n\nc\x9cur", "cœur"),
        ("Content-Type: text/plain; charset=unknown-8bit\n\ncrème".encode(), "crème"),
        (b"Content-Disposition: inline; filename=msg.txt\n\ntea", "tea"),
        (b"Content-Type: text/plain; charset=base64\n\ntea", "tea"),
        (b"Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BG-\x1b(B", "猫"),
        (b"Content-Type: text/html\n\n<meta charset=koi8-r>\xcb\xcf\xd4", "кот"),
        (b"Subject: caf\xe9\nContent-Type: text/plain; charset=latin1\n\nx", "café\n\nx"),
        (b"Subject: =?utf-8?q?caf?=\n =?utf-8?b?w6k=?=\nDate: soon\nFrom: <<\n\n", "café"),
    ],
)
def test_careless_messages(write, content, text):
    assert texts(write("a.eml", content)) == [text]


def test_a_mailbox_under_any_name(inbox, write):
    content = inbox.read_bytes()
    for name in (inbox, write("Inbox", content), write("a.mbox.gz", gzip.compress(content))):
        assert texts(name) == ["Lunch\n\nSoup\n\nFrom here on, bread", "Tea\n\nAt four"]


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_mail_with_no_suffix_in_a_folder(inbox, write, packing):
    write("mail/Inbox", inbox.read_bytes())
    write("mail/cur/1772440200.M1P2.host", bytes(message()))
    write("mail/notes", "From: the desk\n\nof nobody")
    name = shutil.make_archive("packed", packing, "mail") if packing else "mail"
    assert sorted(texts(name)) == [
        "From: the desk\n\nof nobody",
        "Lunch\n\nSoup\n\nFrom here on, bread",
        "Lunch\n\nSoup at noon",
        "Tea\n\nAt four",
    ]


def test_sender_and_date_are_columns(inbox, command):
    flags = ["--text", "subject", "--keep", "sender", "--keep", "date"]
    (row,) = command("search", inbox.name, "tea", *flags).rows
    assert (row["id"], row["sender"]) == ("inbox.mbox:2", "zoe@example.org")
    assert row["date"].startswith("2026-03-02 08:30:00")


@pytest.mark.parametrize("depth", [60, 1200])
def test_nesting_has_a_limit(write, depth):
    with pytest.raises(DataError, match="message 1: its parts nest past the limit of 50"):
        texts(write("a.eml", "Content-Type: message/rfc822\n\n" * depth))


def test_a_message_has_a_limit_on_size(inbox, monkeypatch):
    monkeypatch.setattr(messages, "LARGEST_TEXT", 100)
    with pytest.raises(DataError, match="a message is past the limit of 100 bytes"):
        texts(inbox)


@pytest.mark.parametrize("name", ["a.eml", "a.mbox"])
def test_other_text_is_not_taken_for_mail(write, name):
    with pytest.raises(DataError, match=f"{name} does not start with"):
        texts(write(name, "just some words"))
