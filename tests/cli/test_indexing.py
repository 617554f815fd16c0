import subprocess
from pathlib import Path

import pytest
from support.processes import TERMBAG

import termbag

NEWS = "id,text,year\na,Oil prices rose,2024\nb,The price of tea,2025\nc,Rain,2026\n"
MORE = "id,text,year\nb,Green tea,2027\nd,Snow,2028\n"


@pytest.fixture
def saved(command, write):
    write("more.csv", MORE)
    assert command("index", write("news.csv", NEWS), "-o", "saved", "--keep", "year").status == 0


def test_upsert_replaces_and_adds(command, saved):
    done = command("index", "more.csv", "-o", "saved", "--upsert", "--keep", "Year")
    assert "4 documents (1 replaced, 1 added)" in done.err
    assert termbag.load("saved")["b"] == {"id": "b", "text": "Green tea", "year": "2027"}
    done = command("index", "more.csv", "-o", "saved", "--upsert", "--where", "year=2028")
    assert "(1 replaced, 0 added)" in done.err


def test_upsert_needs_ids_from_the_first_run(command, write):
    assert command("index", write("a.txt", "tea\nrain\n"), "-o", "new", "--upsert").status == 1
    assert not Path("new").exists()
    done = command("index", write("a.csv", NEWS), "-o", "new", "--upsert", "--keep", "year")
    assert "(0 replaced, 3 added)" in done.err
    assert termbag.load("new")["c"]["year"] == "2026"


@pytest.mark.parametrize(
    ("flags", "stdin", "left", "said"),
    [
        (["--remove", "a", "--remove", "c", "--remove", "a"], b"", ["b"], "(2 removed)"),
        (["--remove-from", "-", "--remove", "c"], b"a\r\n\r\nb\r\n", [], "(3 removed)"),
        (["--remove-from", "-"], b"", ["a", "b", "c"], "(0 removed)"),
        (["more.csv", "--add", "--remove", "b"], b"", list("acbd"), "(1 removed, 2 added)"),
    ],
)
def test_remove(command, saved, flags, stdin, left, said):
    assert said in command("index", "-o", "saved", *flags, stdin=stdin).err
    assert termbag.load("saved").ids == left


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["--remove", "a", "--remove", "x", "--remove", "y"], 1, "lacks 2 ids: 'x', 'y'"),
        (["more.csv", "--add"], 1, "'b'"),
        (["more.csv", "--add", "--remove", "a"], 1, "'b'"),
        (["more.csv", "--add", "--upsert"], 2, "Give one"),
        (["--remove", "a", "b"], 2, "Repeat it"),
        (["--remove", "a", "--where", "year=2024"], 2, "ids alone"),
        (["--remove", "a", "--keep", "year"], 2, "ids alone"),
        (["--remove", "a", "--stem", "fr"], 2, "its own settings"),
        (["--remove", "a", "--upsert"], 2, "Give an input"),
        ([], 2, "Give an input"),
        (["-", "--add", "--remove-from", "-"], 2, "only once"),
        (["more.csv", "--upsert", "--keep", "all"], 2, "keeps 'year'"),
        (["more.csv", "--upsert", "--keep", "year", "--keep", "text"], 2, "keeps 'year'"),
    ],
)
def test_a_refused_change_loses_nothing(command, saved, flags, status, said):
    before = Path("saved").read_bytes()
    failed = command("index", "-o", "saved", *flags)
    assert (failed.status, Path("saved").read_bytes()) == (status, before)
    assert said in failed.err


def test_removing_needs_an_index(command, folder):
    assert "no index absent" in command("index", "-o", "absent", "--remove", "a").err
    assert list(folder.iterdir()) == []


def test_ids_that_are_numbers_are_named_as_they_are_printed(command, write):
    termbag.Index(["tea", "green tea", "rain"]).save("saved")
    assert command("search", "saved", "tea", "--among", 1).column("id") == ["1"]
    command("index", write("a.csv", "id,text\n1,snow\n"), "-o", "saved", "--upsert")
    assert termbag.load("saved")[1]["text"] == "snow"
    command("index", "-o", "saved", "--remove", 1)
    assert termbag.load("saved").ids == [0, 2]


def test_changes_at_the_same_time_lose_nothing(saved, write):
    changes = [
        [write("x.csv", "id,text,year\nx,word,1\n"), "--add"],
        [write("y.csv", "id,text,year\ny,word,1\n"), "--upsert"],
        ["--remove", "a"],
        ["--remove", "b"],
    ]
    processes = [subprocess.Popen([*TERMBAG, "index", "-o", "saved", *each]) for each in changes]
    assert [process.wait() for process in processes] == [0] * 4
    assert sorted(termbag.load("saved").ids) == list("cxy")
