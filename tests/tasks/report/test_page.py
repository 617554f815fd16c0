"""What goes into a report's file, and what must not."""

import random
import re

import pytest
from support.news import ARTICLES, write_news
from support.reports import decoded, everything_in, summary_of

import termbag
from termbag.base import limits


@pytest.fixture
def page(folder):
    return folder / "r.html"


def test_the_facts_are_the_librarys_and_the_settings_are_returned(page):
    texts = [article["text"] for article in ARTICLES] + [""]
    assert termbag.report(texts=texts, path=page).startswith("Used language=en")
    bag = termbag.Vectorizer(weighting="count", symbols=True).fit_transform(texts)
    assert summary_of(page)["facts"] == {
        "documents": len(texts),
        "words": bag.lengths.sum(),
        "distinctWords": bag.shape[1],
        "wordsUsedOnce": (bag.term_counts == 1).sum(),
        "medianWords": sum(sorted(bag.lengths)[len(texts) // 2 - 1 :][:2]) // 2,
        "mostWords": bag.lengths.max(),
        "emptyDocuments": 1,
        "wordlessDocuments": 1,
        "languages": ["English"],
        "languageCodes": ["en"],
    }


def test_every_group_is_there_in_order_with_the_librarys_keywords(page):
    termbag.report(ARTICLES, page, by="desk")
    assert len(summary_of(page)["groups"]) == 60
    termbag.report(ARTICLES, page, by="rating")
    groups = summary_of(page)["groups"]
    assert [group["name"] for group in groups] == ["1", "2", "3", "5", "10"]
    shown = [(group["name"], each["text"]) for group in groups for each in group["keywords"]]
    expected = termbag.keywords(ARTICLES, by="rating", top=12)
    assert shown == [(str(row["id"]), row["term"]) for row in expected]


def test_three_sentences_have_only_what_means_something(page):
    termbag.report(["I love dogs.", "I hate dogs and knitting.", "Knitting is my hobby."], page)
    summary = summary_of(page)
    assert [word["text"] for word in summary["words"]] == ["dogs", "knitting"]
    assert not any(summary[name] for name in ("phrases", "topics", "unassigned", "groups", "dates"))


@pytest.mark.parametrize(
    "inputs",
    [
        ["private/x.txt"],
        ["private/x.txt", "private/more/"],
        ["./private/x.txt", "./private//more"],
    ],
)
def test_no_path_goes_into_the_page(command, write, folder, page, inputs):
    write("private/x.txt", "hello")
    write("private/more/y.txt", "hello again")
    paths = [f"{folder}/{name}" for name in inputs]
    outcome = command("report", *paths, "--split", "sentence", "-o", "r.html")
    assert "holds the whole text of" in outcome.err
    assert "hello" in everything_in(page)
    assert "x.txt" in everything_in(page)
    assert "private" not in everything_in(page)
    assert folder.name not in everything_in(page)


def test_a_column_goes_in_only_if_it_is_asked_for(command, folder, page):
    write_news(folder / "news.csv")
    assert "from the column 'date'" in command("report", "news.csv", "-o", "r.html").err
    assert "desk 07" not in everything_in(page)
    command("report", "news.csv", "--keep", "all", "-o", "r.html")
    assert "desk 07" in everything_in(page)
    assert summary_of(page)["columns"] == ["rating", "date", "desk"]
    command("report", "news.csv", "--date", "none", "-o", "r.html")
    assert "2023-01" not in everything_in(page)


def test_columns_of_one_name_do_not_stop_it(command, write, page):
    outcome = command("report", write("a.csv", "text,a,a\nhello,1,2\nthere,3,4\n"), "-o", "r.html")
    assert outcome.status == 0
    assert summary_of(page)["held"] == 2


def test_a_page_without_texts_gives_no_document_away(command, write, page):
    chance = random.Random(0)
    common = ["kettle", "teapot", "saucer", "biscuit", "napkin", "trolley", "doily", "scone"]
    rows = [f"ident{n},crowd,{' '.join(chance.sample(common, 3))} rare{n}x" for n in range(60)]
    rows += [f"copy{n},crowd,Zebedee embezzled everything" for n in range(9)]
    rows += ["Quentin,alone,kettle scone Xanthippe Xanthippe Xanthippe"]
    table = write("a.csv", "\n".join(["id,team,text", *rows]))
    outcome = command("report", table, "--by", "team", "--no-texts", "-o", "r.html")
    assert "It holds no text of any document." in outcome.err
    assert not re.search(r"(?i)ident\d|rare\d|zebedee|embezz|quentin|xanth", everything_in(page))
    elements = decoded(page)
    assert elements.keys() == {"summary", "dictionary", "documents"}
    assert not any(elements["documents"])
    assert len(elements["dictionary"][1]) == len("".join(common))
    summary = summary_of(page)
    assert {word["text"] for word in summary["words"]} == set(common)
    assert summary["groups"][0] == {
        "name": "alone",
        "documents": 1,
        "keywords": [],
        "mayBeChance": False,
    }


def test_kept_columns_need_texts(page):
    with pytest.raises(termbag.SettingError, match="Drop one of the two"):
        termbag.report(ARTICLES, page, keep="desk", with_texts=False)
    assert not page.exists()


def test_past_its_size_a_page_holds_a_sample_and_says_so(command, write, page, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_REPORT", 100_000)
    chance = random.Random(0)
    lines = [" ".join(f"w{chance.randrange(3000)}" for _ in range(50)) for _ in range(2000)]
    outcome = command("report", write("a.txt", "\n".join(lines)), "-o", "r.html")
    summary = summary_of(page)
    assert f"a sample: {summary['held']:,} of 2,000 documents" in outcome.err
    assert summary["facts"]["words"] == 100_000
    data = re.findall(r'id="data-[\w-]+">([^<]*)', page.read_text("utf-8"))
    assert 80_000 < len("".join(data)) < 100_000
