"""One file, cut among tasks, gives what one process gives: the model, the rows, or the error."""

import gzip
import io
import json
import warnings
from pathlib import Path

import dask
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import generated

import termbag
import termbag.dask
from termbag.reading import partitioning
from termbag.reading.pieces import Piece

TEXTS = [f"{' '.join(text.split())} w{row}" for row, text in enumerate(generated.prose(80))]
ROWS = [{"text": text, "stars": row % 5} for row, text in enumerate(TEXTS)]
FRENCH = "Le café était très bon, et la crème brûlée à côté était délicieuse.\n"


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(partitioning, "_SMALLEST_PIECE", 1)
    monkeypatch.setattr("termbag.reading.formats.packed_pages._OPENING", 200)
    monkeypatch.setattr("termbag.reading.decoding._BLOCK", 1024)
    with dask.config.set(scheduler="synchronous"):
        yield


def lines(rows, end="\n"):
    return "".join(json.dumps(row, ensure_ascii=False) + end for row in rows)


def parquet(rows, group=7):
    pq.write_table(pa.Table.from_pylist(rows), content := io.BytesIO(), row_group_size=group)
    return content.getvalue()


def dated(first, last):
    days = [first] + ["01/02/2026"] * 78 + [last]
    return lines({"text": text, "day": day} for text, day in zip(TEXTS, days, strict=True))


def outcome(fit, write_rows, documents, **settings):
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            vectorizer = fit(termbag.Vectorizer(**settings))
        except termbag.DataError as error:
            return str(error)
        summary = str(documents.summary)
        vectorizer.save("model")
        rows = pd.read_parquet(write_rows(vectorizer)).to_csv()
    return Path("model").read_bytes(), rows, summary, {str(each.message) for each in heard}


def compare(name, options, **settings):
    """The outcome, which must be that of one process, and whether the file was read in pieces."""

    def write_whole(vectorizer):
        vectorizer.transform(alone).write("whole.parquet")
        return "whole.parquet"

    def write_parts(vectorizer):
        termbag.dask.write_parquet(vectorizer, parts, "parts")
        return "parts"

    alone, shared = termbag.read(name, **options), termbag.read(name, **options)
    parts = termbag.dask.Partitions.of(shared)
    expected = outcome(lambda each: each.fit(alone), write_whole, alone, **settings)
    found = outcome(lambda each: termbag.dask.fit(each, parts), write_parts, shared, **settings)
    assert found == expected
    return found, parts.has_pieces


NAMED = [{**row, "id": f"n{at}", "label": "ab"[at % 2]} for at, row in enumerate(ROWS)]
PLAIN = "\n".join(TEXTS)
CUT = {
    "records": ("a.jsonl", lines(ROWS), {}),
    "as Windows saves them": ("a.jsonl", "\ufeff" + lines(ROWS, "\r\n\r\n").strip(), {}),
    "no suffix": ("a", lines(ROWS), {}),
    "ids and labels": ("a.jsonl", lines(NAMED), {}),
    "ids in the middle only": ("a.jsonl", lines(ROWS[:30] + NAMED[30:50] + ROWS[50:]), {}),
    "named columns": ("a.jsonl", lines(NAMED), {"id": "stars", "label": "id"}),
    "a filter": ("a.jsonl", lines(ROWS), {"where": "stars<2"}),
    "a filter on labels": ("a.jsonl", lines(NAMED), {"where": "label=a"}),
    "nested": ("a.jsonl", lines({"a": row} for row in ROWS), {"text": "a.text"}),
    "prose that moves": (
        "a.jsonl",
        lines([{"a": FRENCH, "b": "x"}] * 40 + [{"a": "y", "b": FRENCH}] * 40),
        {},
    ),
    "parts of rows": ("a.jsonl", lines(ROWS, "\n\n"), {"split": "paragraph"}),
    "lines": ("a.txt", PLAIN, {}),
    "blank lines and CRLF": ("a.txt", "\ufeff" + "\r\n \r\n".join(TEXTS), {}),
    "a mark on every line": ("a.txt", "\ufeff\n" * 200 + "tea", {}),
    "numbered lines": ("a.txt", "\n\r\r\n".join(TEXTS), {"split": "line"}),
    "a line longer than a piece": ("a.txt", f"tea\n{'cake ' * 9000}\n{PLAIN}", {"split": "line"}),
    "only CR": ("a.txt", "\r".join(TEXTS), {}),
    "a named encoding": ("a.txt", FRENCH.encode("cp1252") * 80, {"encoding": "cp1252"}),
    "row groups": ("a.parquet", parquet(ROWS), {"where": "stars>2"}),
    "row groups with ids": ("a.parquet", parquet(NAMED), {}),
    "parts of Parquet rows": ("a.parquet", parquet(ROWS), {"split": "line"}),
    "one row group": ("a.parquet", parquet(ROWS, 100), {}),
}
WHOLE = {
    "gzip": ("a.jsonl.gz", gzip.compress(lines(ROWS).encode()), {}),
    "CSV": ("a.csv", pd.DataFrame(ROWS).to_csv(), {}),
    "paragraphs": ("a.txt", PLAIN, {"split": "paragraph"}),
    "a late legacy letter": ("a.txt", b"tea\n" * 500 + FRENCH.encode("cp1252") * 3, {}),
    "UTF-16": ("a.txt", PLAIN.encode("utf-16"), {}),
    "UTF-16 with no mark": ("a.txt", "hot tea\n".encode("utf-16-le") * 200, {}),
    "named UTF-16": ("a.txt", PLAIN.encode("utf-16"), {"encoding": "utf-16"}),
    "a list": ("a.jsonl", json.dumps(ROWS, indent=1), {}),
    "a late text key": ("a.jsonl", lines([{"body": FRENCH}] * 40 + ROWS[:9]), {}),
    "dates that only the end settles": (
        "a.jsonl",
        dated("01/03/2026", "31/01/2026"),
        {"where": "day<2026-02-15"},
    ),
}
BAD = {
    "JSON": ("a.jsonl", lines(ROWS, "\n\n") + "{\n" + lines(ROWS), {}, "line 161,"),
    "two faults": ("a.jsonl", (lines(ROWS) + "{\n") * 2, {}, "line 81,"),
    "a byte": ("a.txt", FRENCH.encode() * 70 + b"\xff\n" + FRENCH.encode() * 9, {}, "line 71:"),
    "a value": ("a.jsonl", lines([*ROWS, {"text": {"a": 1}}]), {}, "line 81,"),
    "a column": ("a.parquet", parquet(ROWS), {"text": "body"}, "no column named 'body'"),
    "truncated": ("a.parquet", parquet(ROWS)[:-99], {}, "truncated or damaged"),
    "rival keys": (
        "a.jsonl",
        lines([*ROWS, {"text": "a", "ID": 1}, *ROWS, {"text": "a", "Id": 2}]),
        {},
        "2 columns named 'id'",
    ),
    "both orders of date": (
        "a.jsonl",
        lines(
            [{"text": "tea", "day": "31/01/2026"}] * 40
            + [{"text": "tea", "day": "01/31/2026"}] * 40
        ),
        {"where": "day<2026-02-15"},
        "Write every date the same way",
    ),
}


@pytest.mark.parametrize("case", [*CUT, *WHOLE])
def test_a_sound_file_gives_the_same_model_rows_and_summary(write, case):
    name, content, options = (CUT | WHOLE)[case]
    found, is_cut = compare(write(name, content), options)
    assert not isinstance(found, str)
    assert is_cut == (case in CUT)


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_gives_the_same_error(write, case):
    name, content, options, words = BAD[case]
    assert words in compare(write(name, content), options)[0]


def test_a_folder_cuts_only_the_files_that_are_large_and_sound(write):
    write("in/a/1.txt", "tea")
    write("in/a/2.txt", PLAIN)
    write("in/b/3.bin", b"\x80\0\1\2\n" * (len(PLAIN) // 5))
    write("in/b/4.jsonl", lines(ROWS))
    (_, _, summary, _), is_cut = compare("in", {"split": "line"})
    assert "161 documents from 3 files" in summary
    assert is_cut


def test_the_language_is_chosen_from_the_same_sample(write, monkeypatch):
    samples = []
    monkeypatch.setattr("termbag.dask.jobs.identify", lambda seen: samples.append(seen) or "en")
    name = write("a.txt", "\n".join(f"text {number}" for number in range(2000)))
    termbag.dask.fit(termbag.Vectorizer(language="auto"), termbag.read(name))
    monkeypatch.setattr(partitioning, "_SMALLEST_PIECE", 1 << 20)
    termbag.dask.fit(termbag.Vectorizer(language="auto"), termbag.read(name))
    cut, whole = samples
    assert cut == whole


@pytest.mark.parametrize("content", [PLAIN, PLAIN.encode("utf-16")], ids=["cut", "whole"])
def test_rows_are_right_with_no_fit_before(write, content):
    documents = termbag.read(write("a.txt", content), split="line")
    vectorizer = termbag.Vectorizer().fit(TEXTS)
    matrix = termbag.dask.transform(vectorizer, documents).compute()
    assert (matrix != vectorizer.transform(TEXTS).matrix).nnz == 0
    termbag.dask.write_parquet(vectorizer, documents, "parts")
    assert list(pd.read_parquet("parts")["id"].unique()) == [f"a.txt:{n}" for n in range(1, 81)]


@pytest.mark.parametrize("total", range(1, 20))
def test_pieces_hold_each_line_and_row_group_once(total):
    content = b"\na\r\n\nlonger\nb"
    sizes = [0, 5, 1, 0, 9, 1, 0]
    pieces = [Piece(number, total) for number in range(total)]
    found = [piece.lines(io.BytesIO(content), len(content), "a").read(99) for piece in pieces]
    assert [line for each in found for line in each.splitlines(True)] == content.splitlines(True)
    assert [group for piece in pieces for group in piece.row_groups(sizes)] == list(range(7))
