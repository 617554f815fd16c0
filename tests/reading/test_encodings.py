"""Bytes into text: detected, declared, doubtful and damaged."""

import codecs
import warnings

import pytest

import termbag
from termbag.errors import DataError, TermbagWarning

pytestmark = pytest.mark.filterwarnings("error::termbag.errors.TermbagWarning")

FRENCH = [
    "Le café était très bon et la crème brûlée délicieuse",
    "Nous sommes déçus par la qualité du service à l’hôtel",
    "La chambre était propre mais la fenêtre ne fermait pas",
    "Un séjour agréable près de la gare et des musées",
    "Le petit déjeuner est servi dès sept heures même en été",
    "Le personnel de la réception a été d’une grande gentillesse",
    "Il faut réserver à l’avance pour dîner sur la terrasse",
    "Nous reviendrons l’année prochaine avec les enfants et leur grand-mère",
]
RUSSIAN = [
    "Очень хороший магазин и быстрая доставка",
    "Товар пришёл вовремя но упаковка была повреждена",
    "Больше никогда не буду здесь ничего заказывать",
]
JAPANESE = ["今日はとても良い天気ですね。散歩に行きましょう。", "この店の料理はおいしかったです。"]
CHINESE = ["这家餐厅的菜很好吃，服务也非常周到。", "我们下个星期还会再来，因为价格不贵。"]


def table(rows):
    return "".join(f"{line}\n" for line in ["text", *rows])


@pytest.mark.parametrize(
    ("rows", "encoding"),
    [
        (FRENCH, "mac_roman"),
        (FRENCH, "cp1252"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8_r"),
        (JAPANESE, "shift_jis"),
        (CHINESE, "gbk"),
        (FRENCH, "utf-16"),
        (FRENCH, "utf-16-le"),
        (RUSSIAN, "utf-16-be"),
        (CHINESE, "utf-32"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 2000])
def test_a_few_sentences_tell_the_encoding(write, rows, encoding, repeats):
    name = write("x.csv", table(rows * repeats).encode(encoding))
    assert list(termbag.read(name)) == rows * repeats


def test_it_is_told_after_many_rows_of_ascii(write):
    rows = ["plain words"] * 9000 + RUSSIAN
    assert list(termbag.read(write("x.csv", table(rows).encode("cp1251")))) == rows


def test_a_word_is_too_little_to_be_sure(write, command):
    write("x.csv", table(["mañana"]).encode("cp1252"))
    outcome = command("terms", "x.csv")
    assert outcome.column("term") == ["mañana"]
    assert outcome.err.count("'x.csv' is hard to tell") == 1
    assert "--encoding NAME" in outcome.err
    assert "Warning" not in command("terms", "x.csv", "--encoding", "cp1252").err


@pytest.mark.parametrize("english_rows", [0, 30, 3000])
@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        ("it’s", "cp1252"),
        ("Ærø", "cp1252"),
        ("Müller Straße", "cp1252"),
        ("naïve £5", "cp1252"),
        ("I don’t know", "mac_roman"),
        ("it cost £5", "mac_roman"),
        ("café crème", "mac_roman"),
        ("Müller Straße", "cp850"),
        (RUSSIAN[0], "cp1251"),
        (CHINESE[0], "gbk"),
    ],
)
def test_a_wrong_guess_is_not_silent(write, row, encoding, english_rows):
    rows = ["The staff were friendly and the room was very clean"] * english_rows + [row]
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        texts = list(termbag.read(write("x.csv", table(rows).encode(encoding))))
    assert texts == rows or "encoding=NAME" in str(said[0].message)


@pytest.mark.parametrize("damage", [b"\xff", b"\xe9", b"\xc3", b"\x80\x80"])
@pytest.mark.parametrize("line", [1, 2, 5])
@pytest.mark.parametrize("name", ["x.txt", "x.html"])
def test_a_damaged_byte_in_utf8_is_reported_with_its_line(write, name, line, damage):
    lines = [each.encode() for each in FRENCH]
    lines[line - 1] = lines[line - 1].replace(b" ", b" " + damage + b" ", 1)
    with pytest.raises(DataError, match=f"{name}, line {line}: .* not valid utf-8"):
        list(termbag.read(write(name, b"\n".join(lines))))


def test_a_stray_nul_does_not_change_the_encoding_of_what_follows(write):
    lines = ["a\0b", *["plain words " * 100] * 2000, "café"]
    assert list(termbag.read(write("x.txt", "\n".join(lines)))) == lines


def test_utf16_in_a_pipe_needs_no_mark(command):
    outcome = command("terms", "-", stdin="crème brûlée\ncrème\n".encode("utf-16-le"))
    assert outcome.column("term") == ["crème", "brûlée"]


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ("<meta charset=iso-8859-2>", "książka", "iso8859_2"),
        ("<meta charset=ISO-8859-1>", "cœur", "cp1252"),
        ("<meta charset=gb2312>", "朱镕基", "gbk"),
        ('<meta http-equiv=Content-Type content="text/html; charset=koi8-r">', "да", "koi8_r"),
        ("<!-- <meta charset=koi8-r> --><meta charset=windows-1251>", "да", "cp1251"),
        ("<meta charset=utf-16>", "cœur", "utf-8"),
        ("<meta charset=no-such>", "cœur", "utf-8"),
        ("<meta charset=iso-8859-2>", "cœur", "utf-8-sig"),
        ("<meta charset=iso-8859-2>", "cœur", "utf-16"),
        ("<meta charset=iso-8859-2>", "cœur", "utf-32"),
        ("", RUSSIAN[0], "cp1251"),
    ],
)
def test_a_page_is_read_as_a_browser_reads_it(write, head, text, encoding):
    assert list(termbag.read(write("x.html", f"{head}<p>{text}".encode(encoding)))) == [text]


def test_a_page_that_belies_its_declaration_is_doubted(write):
    write("x.html", "<meta charset=iso-8859-1><p>café")
    with pytest.warns(TermbagWarning, match="encoding=NAME"):
        assert list(termbag.read("x.html")) == ["cafÃ©"]
    assert list(termbag.read("x.html", encoding="utf-8")) == ["café"]


def test_a_byte_order_mark_does_not_hide_damage(write):
    with pytest.raises(DataError, match="line 2"):
        list(termbag.read(write("x.txt", codecs.BOM_UTF8 + b"one\ntw\xff\nthr\xffe\n")))
