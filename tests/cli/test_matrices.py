import gzip
import json

import openpyxl
import pytest

from termbag.tables import matrices

LINES = "b a\n\nc a\n"


def test_every_source_gives_the_same_matrix(command, write):
    records = '{"text": "b a"}\n{"text": "c a"}\n'
    outcomes = [
        command("matrix", write("x.txt", LINES)),
        command("matrix", "-", stdin=LINES.encode()),
        command("matrix", "-", stdin=records.encode()),
        command("matrix", write("x.jsonl", records)),
        command("matrix", write("x.jsonl.gz", gzip.compress(records.encode()))),
    ]
    assert outcomes[0].column("_id") == ["1", "2"]
    assert {outcome.out for outcome in outcomes} == {outcomes[0].out}


def test_layouts(command, write):
    flags = ["matrix", write("x.txt", LINES), "--weighting", "count"]
    assert command(*flags).out == "_id,a,b,c\n1,1,1,0\n2,1,0,1\n"
    assert command(*flags, "--transpose").out == "_term,1,2\na,1,1\nb,1,0\nc,0,1\n"
    assert command(*flags, "--long").out == "id,term,weight\n1,a,1\n1,b,1\n2,a,1\n2,c,1\n"
    assert command(*flags, "--format", "table").out.startswith("_id  a  b  c\n1    1  1  0\n")


def test_tokens_are_a_json_list_wherever_spaces_would_mislead(command, write):
    name = write("x.txt", LINES)
    assert command("tokens", name).column("tokens") == ["b a", "c a"]
    assert json.loads(command("tokens", name, "--ngrams", "1-2").column("tokens")[0]) == [
        "b",
        "a",
        "b a",
    ]
    assert command("tokens", name, "--format", "jsonl").out.startswith(
        '{"id":"1","tokens":["b","a"]}\n'
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.txt"], 1, "no file or folder named 'missing.txt'"),
        (["bad.jsonl"], 1, "bad.jsonl, line 3"),
        (["number.jsonl"], 1, "number.jsonl, line 2, 'text' holds 5"),
        (["number.jsonl", "--text", "body"], 1, "no column named 'body'. Its columns are 'text'"),
        (["x.txt", "--min-df", "9"], 1, "--min-df 9 removed all 3 terms"),
        (["x.txt", "--weighting", "nope"], 2, "--weighting 'nope'"),
        (["x.txt", "--min-df", "few"], 2, "--min-df"),
        (["x.txt", "--nope"], 2, "--help"),
        (["x.txt", "-o", "x.doc"], 2, ".npz"),
        (["x.txt", "-o", "no/x.csv"], 1, "no folder"),
        (["number.jsonl", "-o", "number.jsonl"], 2, "is an input too"),
    ],
)
def test_errors_name_the_cause_and_leave_the_output_alone(
    command, write, folder, arguments, status, message
):
    write("x.txt", LINES)
    write("bad.jsonl", '{"text": "a"}\n\n{"text": \n')
    write("number.jsonl", '{"text": "a"}\n{"text": 5}\n')
    write("out.csv", "old")
    output = [] if "-o" in arguments else ["-o", "out.csv"]
    outcome = command("matrix", *output, *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err
    assert (folder / "out.csv").read_text() == "old"


def test_tokens_stay_apart_in_a_spreadsheet_too(command, write):
    for ngrams, expected in [("1", "b a"), ("1-2", '["b","a","b a"]')]:
        assert (
            command("tokens", write("x.txt", LINES), "--ngrams", ngrams, "-o", "x.xlsx").status == 0
        )
        assert openpyxl.load_workbook("x.xlsx").active["B2"].value == expected


def test_a_failure_while_writing_leaves_the_old_file_and_no_draft(
    command, write, folder, monkeypatch
):
    def fill_disk(*_):
        yield b"half"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(matrices, "matrix_lines", fill_disk)
    outcome = command("matrix", write("x.txt", LINES), "-o", write("out.csv", "old"))
    assert (outcome.status, (folder / "out.csv").read_text()) == (1, "old")
    assert "No space left" in outcome.err
    assert sorted(path.name for path in folder.iterdir()) == ["out.csv", "x.txt"]
