import json
import re

import pytest
from support.processes import on_terminal

import termbag

NEWS = "id,text\na,Oil prices rose\nb,The price of tea\nc,Rain\n"
DATED = "id,text,year,desk\na,Oil prices rose,2024,x\nb,The price of tea,2025,y\nc,Rain,2026,x\n"
LONG = "Ahoy " + "calm sea " * 200 + "the whale " + "calm sea " * 200 + "harpoon"
SHORT = "A  <b>whale</b>,\na whale"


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


def test_filters_give_the_same_on_files_as_on_a_saved_index(command, write):
    command("index", write("news.csv", DATED), "-o", "saved", "--keep", "all")
    everything = command("search", "saved", "prices").rows
    (expected,) = [row | {"rank": "1"} for row in everything if row["id"] == "a"]
    assert expected["year"] == "2024"
    ids = write("ids.txt", "a\nx\n")
    for flags in (["--where", "year<2025"], ["--among", "a"], ["--among-from", ids]):
        assert command("search", "saved", "prices", *flags, "--top", 1).rows == [expected]
        assert command("search", "news.csv", "prices", *flags, "--keep", "all").rows == [expected]
    unasked = command("search", "news.csv", "prices", "--where", "year<2025")
    assert list(unasked.rows[0]) == ["query_id", "rank", "id", "score", "text"]
    assert list(command("search", "saved", "oil", "--keep", "year").rows[0])[5:] == ["year"]
    assert "1 unknown id: 'x'" in command("search", "saved", "oil", "--among-from", ids).err
    assert command("search", "saved", "oil", "--among-from", write("none.txt", "")).rows == []


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["prices -oil"], ["b"]),
        (["-oil prices"], ["b"]),
        (["-tea prices", "--top", 5], ["a"]),
        (["--top", 5, "--", "-oil prices"], ["b"]),
        (['-"of tea" prices'], ["a"]),
        (["-oil"], []),
        (["-oil prices", "--plain"], ["a", "b"]),
        (["--among", "-oil", "prices"], []),
        (["--queries", "q.txt"], ["a", "b"]),
        (["--queries", "q.txt", "--operators"], ["b"]),
    ],
)
def test_operators_are_on_for_what_a_person_types(command, write, arguments, ids):
    write("q.txt", "-oil prices\n")
    assert command("search", write("news.csv", NEWS), *arguments).column("id") == ids


def test_expand_gives_what_the_library_does(command, write):
    texts = ["oil barrel crude", "oil barrel well", "crude barrel", "tea", "rain", "snow"]
    path = write("texts.txt", "\n".join(texts))
    expected = termbag.Index(termbag.read(path)).search("oil", expand=True)
    found = command("search", path, "oil", "--expand")
    assert "crude barrel" in found.column("text")
    assert list(map(float, found.column("score"))) == expected["score"]


def test_an_output_may_be_joined_to_its_flag(command, write):
    assert command("search", write("news.csv", NEWS), "rain", "-omy hits.csv").status == 0
    assert list(termbag.read("my hits.csv")) == ["Rain"]


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--format", "table"],
        ["--format", "table", "--whole"],
        ["-o", "a.csv"],
        ["-o", "a.xlsx"],
    ],
)
def test_the_reason_for_no_hit_is_always_given(command, write, flags):
    note = termbag.Index(termbag.read(write("news.csv", NEWS))).search("zzz").note
    found = command("search", "news.csv", "zzz", *flags)
    assert (found.status, found.err.count(note), found.out.count(note)) == (0, 1, 0)


@pytest.fixture
def books(write):
    rows = [{"id": "long", "text": LONG}, {"id": "short", "text": SHORT}]
    return write("books.jsonl", "\n".join(map(json.dumps, rows)))


def test_a_long_text_is_a_snippet_in_a_pipe_and_a_workbook(command, books):
    short, long = command("search", books, "whale").column("text")
    assert short == SHORT
    assert re.fullmatch("…[a-z ]+ the whale [a-z ]+…", long)
    assert 250 < len(long) <= 300
    command("search", books, "whale", "-o", "hits.xlsx")
    assert list(termbag.read("hits.xlsx"))[1] == long


def test_the_whole_text_is_in_other_files_and_on_request(command, books):
    assert command("search", books, "whale", "--whole").column("text") == [SHORT, LONG]
    assert LONG in command("search", books, "whale", "--whole", "--format", "table").out
    for flags in (["a.csv"], ["a.jsonl"], ["a.parquet"], ["a.xlsx", "--whole"]):
        command("search", books, "whale", "-o", *flags)
        assert list(termbag.read(flags[0]))[1] == LONG


def test_a_narrow_table_shows_the_match(command, books, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    *_, line = command("search", books, "whale", "--format", "table").out.splitlines()
    assert "whale" in line
    assert len(line) <= 60


@pytest.mark.parametrize("ids", ["xyz", "xxx"])
def test_each_query_has_its_own_snippet(command, write, books, ids):
    queries = write("q.csv", "id,text\n{},zzz\n{},harpoon\n{},ahoy\n".format(*ids))
    found = command("search", books, "--queries", queries)
    assert found.column("query_id") == list(ids[1:])
    harpoon, ahoy = found.column("text")
    assert harpoon.endswith("harpoon")
    assert ahoy.startswith("Ahoy")


def test_queries_may_come_from_a_pipe(command, books):
    (text,) = command("search", books, "--queries", "-", stdin=b"zzz\nharpoon\n").column("text")
    assert text.endswith("harpoon")


def test_a_terminal_marks_a_phrase_and_shows_kept_columns(write):
    arguments = ["search", write("news.csv", DATED), "--keep", "year"]
    shown = on_terminal(arguments, '"price of tea" -oil\n\n')
    assert "The \x1b[1;33mprice of tea\x1b[0m" in shown
    assert "year: 2025" in shown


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
