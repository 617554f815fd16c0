"""The kernels that parse CSV and JSON Lines, against the strict parsers."""

import collections
import csv
import io
import itertools
import json
import os
import random
import sys
import threading

import numpy as np
import pytest
from support.generated import awkward_text

import termbag
from termbag.base import threads
from termbag.documents.chunks import values_as_list
from termbag.documents.documents import chunks_of
from termbag.kernels.parsing import is_utf8
from termbag.reading import decoding
from termbag.reading.formats import json_records, packed_pages
from termbag.reading.formats.grids import delimited

ROUNDS = int(os.environ.get("TERMBAG_TEST_ROUNDS", "1"))
ENCODINGS = ["utf-8"] * 5 + ["utf-8-sig", "utf-16", "cp1252"]
CELLS = ["", "", " ", "\u3000\xa0", "007", "a b", '5" disk', "x,y;z", "one\ntwo", '"', "\uffff"]
VALUES = [
    *("null", "true", "false", "0", "-0", "7", "7.0", "-1.5e-3", "1E+400", "9" * 30, '""', "[]"),
    *("{ }", '[1, [2,{"a" : [null]}], "]"]', '{"a":{},"b":"\\""}', '"\\u00E9\\/\\b\\f\\r\\t"'),
]
ODD_VALUES = [
    *("NaN", "01", "1.", "-", "+1", "1e", "tru", "nulll", "[1,]", "[1}", "{]", '{"a"}', "{1:2}"),
    *('{"a":1,}', "[1 2]", "[,]", '"\\ud83d"', '"\\ude00\\ud83d"', '"\\ud83d\\u0041"', '"\\x"'),
    *('"\\u12"', '"\t"', '"\\', "[" * 70 + "]" * 70, "9" * 5000, "", '["a", "b"]'),
]


def damaged(rng, text, marks):
    for _ in range(rng.choice([0, 0, 1, 3])):
        at = rng.randrange(len(text) // 3, len(text))
        text = text[:at] + rng.choice(["", *marks]) + text[at + rng.randrange(2) :]
    return text


def generated_csv(rng):
    header = rng.choice([["text"], ["id", "text"], ["note", "text", "label", ""]])
    separator = rng.choice(",;\t|")
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(out, delimiter=separator, quoting=quoting)
    writer.writerows(rng.choice([[], [], [["A title"], []]]))
    writer.writerow(header)
    for _ in range(rng.randrange(10, 60)):
        writer.writerow([rng.choice([*CELLS, *[awkward_text(rng)] * 5]) for _ in header])
        if rng.random() < 0.1:
            plain = separator.join(rng.choices(["a", ' "b"', 'c"', " d "], k=len(header)))
            out.write(rng.choice(["", " ", separator, plain, plain + separator]) + "\n")
    return damaged(rng, out.getvalue(), ['"', '""', separator, "\n", " "])


def generated_json_lines(rng):
    lines = ['{"text": "first", "note": 1, "é": 2}']
    for _ in range(rng.randrange(10, 60)):
        text = json.dumps(awkward_text(rng), ensure_ascii=rng.random() < 0.5)
        pairs = [("text", rng.choice([text, text, text, "null"]))]
        for key in rng.choices(["note", "id", "label", "é", "\\u00e9"], k=rng.randrange(4)):
            pairs.append((key, rng.choice(ODD_VALUES if rng.random() < 0.01 else [*VALUES, text])))
        if rng.random() < 0.03:
            pairs.append((rng.choice(["text", "TEXT", "new"]), rng.choice(['"again"', "5"])))
        rng.shuffle(pairs)
        gap = rng.choice(["", " ", "\t "])
        fields = f"{gap},{gap}".join(f'"{key}"{gap}:{gap}{value}' for key, value in pairs)
        lines.append(f"{gap}{{{gap}{fields}{gap}}}{gap}")
        if rng.random() < 0.05:
            lines.append(rng.choice(["", " ", "{}", '"bare"', "\xa0"]))
    return damaged(rng, "\n".join(lines) + "\n", '"\\{},:\n')


def outcome(name, wanted, **options):
    documents = termbag.read(name, **options)
    rows = []
    try:
        for batch, columns in chunks_of(documents, wanted):
            lists = {str(key): values_as_list(values) for key, values in columns.items()}
            for at, text in enumerate(batch.to_list()):
                cells = {key: repr(values[at]) for key, values in lists.items()}
                rows.append((text, {key: cell for key, cell in cells.items() if cell != "None"}))
    except termbag.TermbagError as error:
        return str(error)
    return rows, str(documents.summary)


@pytest.fixture
def packed(monkeypatch):
    """Makes even a tiny file reach the kernels, and lists the pages that they gave."""
    sizes = []
    take_page = packed_pages._take_page

    def noting(waiting):
        page = take_page(waiting)
        sizes.append(len(page.columns[page.choice.texts[0]]))
        return page

    monkeypatch.setattr(packed_pages, "_take_page", noting)
    monkeypatch.setattr(packed_pages, "_OPENING", 1)
    monkeypatch.setattr(delimited, "_JUDGED_ROWS", 1)
    return sizes


@pytest.mark.parametrize(
    ("name", "generate"), [("x.csv", generated_csv), ("x.jsonl", generated_json_lines)]
)
def test_generated_files_are_the_same_to_both_parsers(write, monkeypatch, packed, name, generate):
    seen = collections.Counter()
    for seed in range(300 * ROUNDS):
        rng = random.Random(seed)
        text = generate(rng).replace("\r\n", "\n").replace("\n", rng.choice(["\n", "\r\n", "\r"]))
        encoding = rng.choice(ENCODINGS)
        write(name, text[: rng.choice([None, -1])].encode(encoding, "replace"))
        options = {"encoding": encoding.removesuffix("-sig")}
        wanted = rng.choice([(), "all"])
        monkeypatch.setattr(decoding, "_BLOCK", rng.choice([40, 300, 1 << 22]))
        monkeypatch.setattr(packed_pages, "_PAGE_BYTES", rng.choice([1, 1 << 22]))
        packed.clear()
        fast = outcome(name, wanted, **options)
        seen[type(fast), bool(packed)] += 1
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "_parse_packed", lambda *_: None)
            patch.setattr(json_records._Pager, "_parse_packed", lambda *_: None)
            patch.setattr(delimited, "_cut_at_rows", lambda blocks: iter([b"".join(blocks)]))
            assert fast == outcome(name, wanted, **options), seed
    assert seen[tuple, True] > 30
    assert seen[str, True] > 10


@pytest.mark.parametrize("wanted", [(), "all"])
def test_each_json_value_is_taken_or_left_to_the_strict_parser(write, packed, wanted):
    for value in VALUES + ODD_VALUES:
        packed.clear()
        write("x.jsonl", f'{{"text": "a", "note": 0}}\n{{"note": {value}, "text": "b"}}')
        found = outcome("x.jsonl", wanted)
        assert bool(packed) == (value in [*VALUES, '["a", "b"]']), value
        if packed and wanted and json.loads(value) not in (None, ""):
            assert found[0][1][1]["note"] == repr(json.loads(value))


def test_a_row_is_blank_exactly_when_python_would_strip_it(write, packed):
    letters = [chr(point) for point in range(1, 0x3100) if chr(point) not in '\n\r",']
    assert not any(chr(point).isspace() for point in range(0x3100, sys.maxunicode))
    write("x.csv", "id,text\n" + "1,a\n" * 9 + "".join(f",{letter}\n" for letter in letters))
    assert list(termbag.read("x.csv"))[9:] == list(filter(str.strip, letters))
    assert sum(packed) > 0x3000


def test_every_kind_of_line_end_becomes_a_newline():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["\r", "\n", "\r\n", "é", "x" * 63], k=rng.randrange(12)))
        assert decoding._unix_bytes(text.encode()).decode() == io.StringIO(text, None).read()


def test_utf8_is_what_python_decodes():
    edges = b"a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xed\xef\xf0\xf4\xf5"
    for start, rest in itertools.product(itertools.product(edges, repeat=3), [b"", b"\x80"]):
        for padding in (b"", b"x" * 70):
            content = padding + bytes(start) + rest + padding
            expected = content.decode(errors="ignore").encode() == content
            assert is_utf8(np.frombuffer(content, np.uint8)) == expected, content


def test_the_first_fault_is_named_though_later_blocks_are_read_ahead(write, monkeypatch, packed):
    monkeypatch.setattr(decoding, "_BLOCK", 8)
    write("x.csv", b"id,text\n" + b"1,sound\n" * 30 + b"2,one,more\n3,sound\n4,bad \xff\n")
    assert "line 32: the row has 3 cells" in outcome("x.csv", (), encoding="utf-8")


def test_working_ahead_draws_few_jobs_and_only_on_the_callers_thread():
    drawn = []

    def jobs():
        for number in itertools.count():
            drawn.append(threading.get_ident())
            yield number

    results = threads.mapped_ahead(str, jobs(), 3)
    assert list(itertools.islice(results, 5)) == list("01234")
    results.close()
    assert len(drawn) <= 5 + 3
    assert set(drawn) == {threading.get_ident()}


def test_two_records_on_a_line_are_refused_even_beside_a_blank_line(write):
    assert "line 1" in outcome(write("x.jsonl", '{"text": "a"} {"text": "b"}\n\n'), ())
