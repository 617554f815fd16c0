import subprocess
from pathlib import Path

from support.processes import TERMBAG, on_terminal

import termbag

NEWS = "id,text\na,Oil prices rose\nb,The price of tea\nc,Rain\n"


def test_a_saved_index_answers_as_the_file_does(command, write):
    built = command("index", write("news.csv", NEWS), "-o", "saved")
    assert "Used --language en, --weighting bm25" in built.err
    direct = command("search", "news.csv", "tea prices")
    assert list(direct.rows[0]) == ["query_id", "rank", "id", "score", "text"]
    assert direct.column("text") == ["The price of tea", "Oil prices rose"]
    assert command("search", "saved", "tea prices").out == direct.out
    many = command("search", "saved", "--queries", write("q.txt", "rain\nsnow\noil\n"), "--top", 99)
    assert [(row["query_id"], row["id"]) for row in many.rows] == [("1", "c"), ("3", "a")]
    assert "No match for 1 of the queries" in many.err
    assert [command("search", "saved", *more).status for more in ([], ["x", "--stem", "fr"])] == [
        2,
        2,
    ]


def test_a_failed_add_loses_nothing(command, write):
    command("index", write("news.csv", NEWS), "-o", "saved")
    before = Path("saved").read_bytes()
    failed = command(
        "index", write("more.csv", "id,text\nd,Snow\nb,Again\n"), "-o", "saved", "--add"
    )
    assert (failed.status, Path("saved").read_bytes()) == (1, before)
    assert "'b'" in failed.err


def test_adds_at_the_same_time_lose_nothing(command, write):
    command("index", write("news.csv", NEWS), "-o", "saved")
    adds = [
        [*TERMBAG, "index", write(f"{n}.csv", f"id,text\n{n},word\n"), "-o", "saved", "--add"]
        for n in "wxyz"
    ]
    assert [process.wait() for process in list(map(subprocess.Popen, adds))] == [0] * 4
    assert sorted(termbag.load("saved").ids) == list("abcwxyz")


def test_a_terminal_keeps_asking_and_marks_the_words(write):
    page = write("page.html", "<p>Tea is a drink. Dogs \x1b[2J bark loudly. Rain falls.")
    shown = on_terminal(
        ["search", page, "--split", "sentence"], "why does a dog bark\nrain\nzzz\n\n"
    )
    assert "\x1b[1;33mDogs\x1b[0m \\x1b[2J" in shown
    assert "page.html#1.3" in shown
    assert "No match" in shown


def test_similar_names(command, write):
    ours, theirs = (
        write("a.csv", "name\nAcme Corp\nZenith\nACME Corp.\n"),
        write("b.csv", "name\nZenith Ltd\n"),
    )
    flags = ["--id", "name", "--unit", "char_wb", "--ngrams", 3, "--min-score", 0.5]
    assert command("similar", ours, *flags).column("other") == ["ACME Corp.", "Acme Corp"]
    assert command("similar", ours, *flags, "--against", theirs).column("id") == ["Zenith"]
    assert command("similar", ours, *flags, "--groups").column("group") == ["Acme Corp"] * 2
