"""What a reader sees and does, in Chromium."""

import re
from collections import Counter

import pytest
from support.chromium import Reader, offline_chromium
from support.news import ARTICLES, having, write_news
from support.themes import noisy

import termbag
from termbag.base import limits

PHONE = {"width": 390, "height": 800}
VIEWS = [
    *("overview", "words", "phrases", "topics", "groups", "time", "duplicates", "documents"),
    *("documents?query=tory&group=1", "document?query=tory&row=1", "pair?duplicates=1"),
]


@pytest.fixture(scope="module")
def browser():
    with offline_chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails if the page logs an error or asks for anything."""
    readers = []

    def open_report(path, address="", **options):
        readers.append(Reader(browser.new_page(offline=True, **options)))
        readers[-1].open(path.as_uri() + address)
        return readers[-1]

    yield open_report
    for reader in readers:
        reader.page.close()
        assert reader.trouble == []


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return write_news(tmp_path_factory.mktemp("news") / "news.csv")


@pytest.fixture(scope="module")
def news(table):
    path = table.with_suffix(".html")
    termbag.report(termbag.read(table), path, by="rating", topics=3, keep="all")
    return path


def report_of(texts, folder, **options):
    termbag.report(texts, folder / "report.html", **options)
    return folder / "report.html"


def first_number(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


def total(reader):
    return first_number(reader.text(".tally"))


def test_a_search_marks_whole_words(visit, news):
    reader = visit(news)
    reader.search("tory")
    assert total(reader) == len(having("tory"))
    assert reader.texts(".entries mark") == ["Tory"] * 20


def test_the_pages_of_a_list_hold_every_document_that_has_the_word(visit, news):
    reader = visit(news)
    reader.search("analysts")
    listed = reader.texts(".entries h2")
    while reader.link("Next").count():
        reader.follow(reader.link("Next"))
        listed += reader.texts(".entries h2")
        assert set(reader.texts(".entries mark")) == {"analysts"}
    assert sorted(listed) == sorted(each["id"] for each in having("analysts"))


@pytest.mark.parametrize(
    ("view", "item", "count"),
    [
        ("words", "tbody tr", "td:last-child"),
        ("phrases", "tbody tr", "td:last-child"),
        ("topics", ".card", "header .quiet"),
        ("groups", ".card", "header .quiet"),
        ("groups", "tbody tr", "td:nth-child(2)"),
        ("duplicates", ".entries li", "a >> nth=0"),
    ],
)
def test_a_count_leads_to_as_many_documents(visit, news, view, item, count):
    reader = visit(news, f"#/{view}")
    for position in (0, -1):
        chosen = reader.page.locator(f"main {item}").nth(position)
        promised = first_number(chosen.locator(count).inner_text())
        reader.follow(chosen.locator("a").first)
        assert total(reader) == promised
        reader.back()


def test_a_topic_opens_with_documents_that_have_its_words(visit, folder):
    texts, _ = noisy(300)
    reader = visit(report_of(texts, folder, topics=3), "#/documents?topic=1")
    assert reader.page.locator(".entries li:has(mark)").count() == 20
    example = termbag.topics(texts, 3).summary["example"][0]
    assert example in reader.texts(".entries p")[:3]


def test_a_phrase_has_no_space_that_its_language_does_not_write(visit, folder):
    texts = [f"共和党の{noun}です。" for noun in ("議員", "候補", "政策", "大会", "支持", "代表")]
    reader = visit(report_of(texts, folder, language="ja"), "#/phrases")
    reader.follow(reader.link("共和党"))
    assert total(reader) == len(texts)
    assert reader.page.locator(".entries p[lang=ja]").count() == len(texts)


def test_a_document_is_shown_whole_with_its_columns(visit, news):
    reader = visit(news, "#/documents?query=analysts")
    reader.follow(reader.page.locator(".entries a").first)
    [article] = [each for each in ARTICLES if each["id"] == reader.text("h1")]
    assert reader.text(".text").split() == article["text"].split()
    shown = dict(zip(reader.texts("dt"), reader.texts("dd"), strict=True))
    assert shown["desk"] == article["desk"]
    assert shown["rating"] == str(article["rating"])


def test_a_book_is_read_from_mark_to_mark_and_its_address_keeps_the_place(visit, folder):
    chapter = "It rained all day.\n\n" * 200 + "Then the whale rose.\n\n"
    path = report_of([chapter * 3, "A short note."], folder)
    reader = visit(path, "#/document?query=whale&row=1")
    for name in ("Previous match", "Next match", "Next match"):
        reader.page.get_by_role("button", name=name).click()
    copy = visit(path, reader.page.evaluate("location.hash"))
    for each in (reader, copy):
        assert each.text("output") == "Match 2 of 3"
        assert 0 < each.page.locator("mark").nth(1).bounding_box()["y"] < 720


def test_a_pair_is_side_by_side_with_its_differences_marked(visit, news):
    reader = visit(news, "#/duplicates")
    reader.follow(reader.page.locator(".entries li", has_text="filler0").locator("a").last)
    left, right = (card.bounding_box() for card in reader.page.locator(".pair .card").all())
    assert left["y"] == right["y"]
    assert reader.texts("mark") == ["alpha", "omega"]
    reader.follow(reader.link("Next pair"))
    assert "exactly the same" in reader.text("main")


def test_a_word_over_time_has_the_corpus_counts(visit, news):
    reader = visit(news, "#/time")
    reader.search("tory", box="A word to follow over time")
    chart = reader.page.locator("section", has_text="A word of your choice")
    chart.locator("summary").click()
    counts = [first_number(cell) for cell in chart.locator("tbody td").all_inner_texts()]
    assert sum(counts) == len(having("tory"))
    reader.follow(chart.locator(".plot a").first)
    assert total(reader) == counts[0]


def test_groups_are_all_there_in_order_with_counts_inside_and_outside(visit, news, table, folder):
    reader = visit(news, "#/groups")
    assert reader.texts(".card h2") == ["1", "2", "3", "5", "10"]
    card = reader.page.locator(".card:has(tbody tr)").first
    word, inside, outside = card.locator("tbody tr").first.locator("th, td").all_inner_texts()
    ratings = Counter(str(each["rating"]) for each in having(word))
    assert first_number(inside) == ratings[card.locator("h2").inner_text()]
    assert first_number(inside) + first_number(outside) == ratings.total()

    desks = visit(report_of(termbag.read(table), folder, by="desk"), "#/groups")
    assert desks.texts(".card h2") == sorted({each["desk"] for each in ARTICLES})


def test_back_and_forward_keep_the_list_the_box_and_the_place(visit, news):
    reader = visit(news, "#/documents")
    reader.search("tory")
    last = reader.page.locator(".entries a").last
    last.scroll_into_view_if_needed()
    place = (reader.page.evaluate("scrollY"), last.inner_text())
    assert place[0] > 0
    reader.follow(last)
    assert reader.page.evaluate("scrollY") == 0
    reader.back()
    assert (reader.page.evaluate("scrollY"), reader.text(":focus")) == place
    reader.reload()
    assert reader.page.evaluate("scrollY") == place[0]
    reader.back()
    assert (reader.query(), total(reader)) == ("", len(ARTICLES))
    reader.forward()
    assert (reader.query(), total(reader)) == ("tory", len(having("tory")))


def test_a_copied_address_opens_the_same_page_of_the_same_list(visit, news):
    reader = visit(news)
    reader.search('"prime minister"')
    reader.follow(reader.link("Next"))
    copy = visit(news, reader.page.evaluate("location.hash"))
    assert copy.query() == '"prime minister"'
    assert copy.text("main") == reader.text("main")


def test_an_address_that_leads_nowhere_says_so(visit, news):
    reader = visit(news)
    for address in ("constructor", "documents?topic=99", "document?row=9999", "document", "pair"):
        reader.go(f"#/{address}")
        assert reader.text("h1") == "Not in this report"


def test_a_sample_says_so_beside_each_list_and_keeps_the_corpus_counts(visit, folder, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_REPORT", 40_000)
    texts, _ = noisy(3000)
    reader = visit(report_of(texts, folder, topics=3), "#/topics")
    promised = first_number(reader.text(".card .quiet"))
    reader.follow(reader.link("Topic 1"))
    assert total(reader) == promised
    assert 0 < first_number(reader.text(".listing .notice").split("So")[1]) < promised
    reader.search("goal w1")
    assert "in the sample" in reader.text(".tally")
    assert "sample" in reader.text(".listing .notice")


def test_without_texts_there_is_no_search_and_no_link_that_leads_nowhere(visit, table, folder):
    reader = visit(report_of(termbag.read(table), folder, by="rating", with_texts=False))
    assert "without the texts" in reader.text(".notice")
    assert "Documents" not in reader.texts("#sections a")
    for name in reversed(reader.texts("#sections a")):
        reader.follow(reader.page.locator("#sections").get_by_text(name))
        assert reader.page.locator("input, a[href^='#/document'], a[href^='#/pair']").count() == 0
        assert reader.page.locator("main .bar, main .column, main td").count() > 0


def test_markup_stays_text_in_every_view(visit, write, folder):
    markup = "</title></script><img src=x><b>"
    rows = [f"{markup}{row},{markup} green tea,{markup}{row % 2}" for row in range(4)]
    documents = termbag.read(write("a.csv", "\n".join([f"id,text,{markup}", *rows])), text="text")
    options = {"by": markup, "title": markup, "keep": "all", "strip_markup": False}
    reader = visit(report_of(documents, folder, **options))
    assert reader.page.title() == reader.text("h1") == markup
    for view in (
        "groups",
        "duplicates",
        "pair?duplicates=1",
        "document?row=1",
        "documents?group=1",
    ):
        reader.go(f"#/{view}")
        assert markup in reader.text("main")
        assert reader.page.locator("img, b").count() == 0
    reader.search(markup)
    assert markup in reader.text("h1")


def test_a_search_that_finds_nothing_says_why(visit, news):
    reader = visit(news)
    reader.search("tory analyzts")
    assert reader.text(".tally") == "No documents."
    assert "No document has “analyzts”" in reader.text("main")


def test_a_list_is_narrowed_by_a_group_and_widened_again(visit, news):
    reader = visit(news, "#/documents?query=tory")
    reader.follow(reader.link("10"))
    assert total(reader) == sum(each["rating"] == 10 for each in having("tory"))
    reader.follow(reader.link("Remove “tory”"))
    assert total(reader) == sum(each["rating"] == 10 for each in ARTICLES)


def test_a_long_word_is_not_broken_on_a_phone(visit, folder):
    word = "bundesregierungen"
    reader = visit(report_of([f"{word} tea"] * 2, folder), "#/words", viewport=PHONE)
    assert reader.link(word).bounding_box()["height"] == reader.link("tea").bounding_box()["height"]


def test_endless_names_do_not_widen_a_phone(visit, folder):
    endless = "W" * 150
    rows = [each | {"text": f"{endless} {each['text']}", endless: endless} for each in ARTICLES]
    groups = [f"{row % 2}{endless}" for row in range(len(rows))]
    path = report_of(rows, folder, by=groups, title=endless, keep="all")
    reader = visit(path, viewport=PHONE)
    for view in VIEWS:
        reader.go(f"#/{view}")
        assert reader.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], view


def test_three_sentences_show_only_what_means_something(visit, folder):
    reader = visit(report_of(["I love dogs", "I hate dogs and knitting", "My hobby"], folder))
    assert reader.texts("#sections a") == ["Overview", "Words", "Documents"]
    assert reader.texts("h2") == ["Documents", "Commonest words"]
    assert reader.text(".lead").startswith("These are 3 documents")


def test_every_view_fits_a_phone_and_has_one_heading(visit, news):
    reader = visit(news, "#/nowhere", viewport=PHONE)
    for view in VIEWS:
        reader.go(f"#/{view}")
        assert reader.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], view
        assert reader.texts("h1") == reader.texts(":focus") != ["Not in this report"]
        assert not re.search(r"undefined|NaN|null|\[object", reader.text("body")), view
    reader.search("tory")
    assert reader.page.locator(".entries li").nth(2).bounding_box()["y"] < PHONE["height"]


def test_the_keyboard_alone_searches_and_opens_a_document(visit, news):
    reader = visit(news)
    reader.page.keyboard.press("/")
    reader.page.keyboard.type("omega")
    reader.press("Enter")
    while not reader.page.locator(".entries :focus").count():
        reader.page.keyboard.press("Tab")
    reader.press("Enter")
    assert reader.text("h1:focus") == having("omega")[0]["id"]


def test_dark_mode_is_dark_but_prints_on_white(visit, news):
    reader = visit(news, color_scheme="dark")
    paper = "getComputedStyle(document.documentElement).backgroundColor"
    assert first_number(reader.page.evaluate(paper)) < 50
    reader.page.emulate_media(media="print")
    assert reader.page.evaluate(paper) == "rgb(255, 255, 255)"
    assert reader.page.get_by_role("searchbox").count() == 0


def test_each_paragraph_runs_in_its_own_direction(visit, folder):
    reader = visit(report_of(["أخبار اليوم.\n\nToday's news."], folder), "#/document?row=1")
    directions = "all => all.map(each => getComputedStyle(each).direction)"
    assert reader.page.locator(".text p").evaluate_all(directions) == ["rtl", "ltr"]


def test_without_javascript_it_says_what_it_needs(browser, news):
    page = browser.new_page(offline=True, java_script_enabled=False)
    page.goto(news.as_uri())
    assert "needs JavaScript" in page.inner_text("main")
    page.close()


def test_it_says_what_has_no_words_and_which_groups_may_differ_by_chance(visit, folder):
    texts = ["cold soup"] * 30 + ["tea", "cake", "", "-", "n/a", "cold tea"]
    reader = visit(report_of(texts, folder, by=["many"] * 30 + list("aabbbb")))
    assert "1 is empty. 2 have text but no word that counts" in reader.text(".lead")
    assert "No word stands out beyond chance." in reader.text("main")
    reader = visit(report_of(["soup"] * 30 + ["tea"] * 30, folder, by=["a"] * 30 + ["b"] * 30))
    assert "chance" not in reader.text("main")
