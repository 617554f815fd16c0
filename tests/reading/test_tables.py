"""Tables as people really save them."""

import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

import termbag
from termbag.reading import decoding

ROWS = [
    ["007", 'Le café est très bon, "vraiment"; oui', "NA"],
    ["8", "première ligne\ndeuxième ligne", "b"],
    ["9", "", "b"],
]
HEADER = ["id", "text", "label"]


def delimited(rows, separator=",", newline="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=newline).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def read_all(*inputs, **options):
    documents = termbag.read(*inputs, **options)
    labels = documents.labels or [None] * len(documents)
    return list(map(list, zip(documents.ids, documents, labels, strict=True)))


CLEAN = delimited([HEADER, *ROWS])
FRAME = pd.DataFrame(ROWS, columns=HEADER)
RECORDS = FRAME.to_dict("records")
SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": delimited([HEADER, *ROWS], ";"),
    "tabs.csv": delimited([HEADER, *ROWS], "\t"),
    "tabs.TSV": delimited([HEADER, *ROWS], "\t"),
    "pipes.csv": delimited([HEADER, *ROWS], "|"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16le.csv": CLEAN.encode("utf-16-le"),
    "windows.csv": CLEAN.encode("cp1252"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "blank rows.csv": delimited([[], HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []]),
    "title.csv": delimited([["Reviews, 2024"], ["Text"], [], HEADER, *ROWS], ";"),
    "padded title.csv": delimited([["Reviews", "", ""], HEADER, *ROWS]),
    "excel hint.csv": "sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "loud header.csv": delimited([[" ID", "TEXT ", " Label "], *ROWS]),
    "trailing separator.csv": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "pandas.csv": FRAME.to_csv(),
    "no suffix": CLEAN,
    "x.csv.gz": gzip.compress(CLEAN.encode()),
    "x.csv.bz2": bz2.compress(CLEAN.encode()),
    "x.csv.xz": lzma.compress(CLEAN.encode()),
    "x.csv.zst": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "x.jsonl": "".join(json.dumps(record) + "\r\n\r\n" for record in RECORDS),
    "utf16.jsonl": FRAME.to_json(orient="records", lines=True, force_ascii=False).encode("utf-16"),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "rows": RECORDS}),
    "columns.json": FRAME.to_json(),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "x.parquet": FRAME.to_parquet(),
    "x.xlsx": workbook(
        notes=[["see next"]], data=[["Title"], [], HEADER, ROWS[0], [], [8, *ROWS[1][1:]], ROWS[2]]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_documents(write, name):
    assert read_all(write(name, SAVED[name])) == ROWS


def test_a_huge_cell_and_an_accent_after_megabytes_of_ascii(write):
    rows = [["1", "word " * 1_100_000 + "end", "a"], ["2", "le café est très bon", "a"]]
    for encoding in ("utf-8", "cp1252"):
        assert read_all(write("x.csv", delimited([HEADER, *rows]).encode(encoding))) == rows


@pytest.mark.parametrize("word", ["crème", "año", "São João"])
def test_a_single_western_accent_is_not_read_as_another_alphabet(write, word):
    assert list(termbag.read(write("x.csv", f"id,text\n1,{word}\n".encode("cp1252")))) == [word]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет, как дела у тебя сегодня утром", "cp1251"),
        ("Zażółć gęślą jaźń, proszę pana, będzie już późno", "cp1250"),
        ("今日はとても良い天気ですね。散歩に行きましょう。", "cp932"),
    ],
)
def test_other_code_pages(write, text, encoding):
    assert list(termbag.read(write("x.txt", text.encode(encoding)))) == [text]


def test_the_only_column_is_the_text_whatever_it_holds(write):
    content = 'review\ngood, really; good\n""\n\n"Hi" she said\n'
    assert list(termbag.read(write("x.csv", content))) == [
        "good, really; good",
        "",
        '"Hi" she said',
    ]


def test_a_row_that_says_text_is_not_taken_for_the_header(write):
    assert list(termbag.read(write("x.csv", "word\nfirst\ntext\nlast\n"))) == [
        "first",
        "text",
        "last",
    ]
    assert (
        next(iter(termbag.read(write("x.csv", "text\nmore, text\nend\nof it\n")))) == "more, text"
    )
    titled = termbag.read(write("x.csv", "My notes\n\ntext\nfirst\n"))
    assert (list(titled), "header on line 3" in str(titled.summary)) == (["first"], True)


def test_several_columns_are_joined(write):
    name = write("x.csv", "key,title,body\nk,Big,news\nm,,more\n")
    expected = [["k", "Big\n\nnews", None], ["m", "more", None]]
    assert read_all(name, text=["Title", "body"], id="key") == expected


def test_rows_without_ids_are_numbered_across_inputs(write):
    names = (
        write("a.csv", "text\nx\ny\n"),
        write("b.jsonl", '{"text": "z"}\n{"id": 7}\n{"text": NaN}\n'),
    )
    assert [row[:2] for row in read_all(names)] == [
        ["1", "x"],
        ["2", "y"],
        ["3", "z"],
        ["7", ""],
        ["5", ""],
    ]


@pytest.mark.parametrize("block", [1, 20, 1 << 22])
def test_keys_may_come_late_or_in_another_case(write, monkeypatch, block):
    monkeypatch.setattr(decoding, "_BLOCK", block)
    records = [
        {"text": "é"},
        {"text": "b"},
        {"text": "c", "id": 9, 'a"': [1]},
        {"TEXT": "d"},
        {"text": "e"},
    ]
    name = write(
        "x.jsonl", "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)
    )
    assert [row[:2] for row in read_all(name)] == [
        ["1", "é"],
        ["2", "b"],
        ["9", "c"],
        ["4", "d"],
        ["5", "e"],
    ]


def test_the_summary_says_what_was_read(command, write):
    said = command("terms", write("x.csv", (CLEAN + ",,\n").encode("utf-16"))).err
    assert (
        "Read 3 documents from 1 file; column 'text'; 1 empty; 1 blank row passed over; encoding "
        "UTF-16." in said
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.csv", 'id,text\n1,a\n2,"open\n3,b\n', "x.csv, line 3: a quote opens"),
        ("x.csv", 'id,text\n1,"open\n2,"b"\n3,c\n', "x.csv, line 2: a quote opens"),
        (
            "x.csv",
            'id,text\n1,"a\nb"\n2,c,d\n',
            "x.csv, line 4: the row has 3 cells and the header 2",
        ),
        ("x.csv", "id,text,label\n1,a,b\n2,c\n", "x.csv, line 3: the row has 2 cells"),
        ("x.csv", "Title\na;b\n1;x\n2;y\n", "no column named 'text'. Its columns are 'a', 'b'"),
        ("x.csv", "a,b\n1,x,y\n2,y,z\n", "no column named 'text'. Its columns are 'a', 'b'"),
        ("x.csv", "id,type,body\n\n1,text,hi\n2,text,yo\n", "columns are 'id', 'type', 'body'"),
        ("x.csv", ",type,body\n0,text,hi\n1,image,yo\n", "columns are 'type', 'body'"),
        ("x.csv", "text,text\na,b\n", "2 columns named 'text'"),
        ("x.csv", "text\ncafé naïve\n".encode() + b"bad \xff\n", "x.csv, line 3: the bytes ff"),
        ("x.csv.gz", gzip.compress(CLEAN.encode())[:-9], "x.csv.gz is truncated"),
        ("x.csv.zst", SAVED["x.csv.zst"][:-9], "x.csv.zst is truncated"),
        ("x.csv", bytes(range(256)) * 9, "x.csv is a binary file"),
        ("x.jsonl", '{"text": "a"} {"text": "b"}\n', "x.jsonl, line 1"),
        ("x.jsonl", '{"text": "a"}\n' + "[" * 100_000, "line 2: the JSON is nested too deeply"),
        ("x.json", '[\n{"text": "a"},\n]', "x.json, line"),
        ("x.parquet", SAVED["x.parquet"][:-20], "x.parquet is truncated"),
        ("x.parquet", pd.DataFrame({"text": [1]}).to_parquet(), "x.parquet, row 1"),
        ("x.xlsx", SAVED["x.xlsx"][:-50], "x.xlsx is truncated"),
        ("x.xlsx", workbook(one=[HEADER], two=[HEADER]), "Choose one with sheet="),
        ("x.zip", b"PK\x03\x04 cut short", "x.zip is truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 70 else "",
)
def test_a_bad_file_is_refused_with_its_place_and_cause(write, name, content, message):
    with pytest.raises(termbag.DataError) as caught:
        list(termbag.read(write(name, content)))
    assert message in str(caught.value)
