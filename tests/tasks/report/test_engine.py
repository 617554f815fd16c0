"""The page's counts and marks, in Chromium, against the library's."""

import random
import re
from collections import Counter

import pytest
from support.chromium import offline_chromium
from support.reports import Engine, marks_of, text_of

import termbag
from termbag.base import limits
from termbag.tasks.report import holding

PARTS = {
    "en": "The Tory analysts|a factory|it is not good|good games|I don't really like GAMES|"
    "the Bank of England|C++ and C#|an analyst's café|prime minister|never reliable|3.2.1|😍",
    "de": "Die Straße ist gesperrt|auf den Straßen|STRASSE|das ist nicht gut|ein gutes Haus|"
    "die Häuser der Stadt|Vereinigte Staaten|keine Änderung|über die Änderungen|1.000 Bücher|"
    "die Größe passt nicht|es passt|kein Rückruf erhalten|z. B. per E-Mail",
    "ar": "أخبار اليوم|اخبار المدينة|مرحـــبا بكم|لا يعمل الهاتف|يعمل الطالب في المدرسة|"
    "الولايات المتحدة|كِتَاب جديد|الكتاب في البيت|رئيس الوزراء",
    "ja": "東京の天気は晴れです|私はコーヒーを飲む|ｺｰﾋｰが好きです|ＵＳＢケーブルを買った|"
    "大統領が演説した|猫が公園で遊ぶ|日本政府の発表|京都に行きました",
}
SAMPLE = 70


def corpus_in(language):
    chance = random.Random(0)
    parts = PARTS[language].split("|")
    ends = ["。", "、", "\n\n"] if language == "ja" else [". ", ", ", "\n\n", " "]
    return [
        "".join(part + chance.choice(ends) for part in chance.choices(parts, k=number % 7))
        for number in range(200)
    ]


@pytest.fixture(scope="module")
def page():
    with offline_chromium() as browser:
        yield browser.new_page(offline=True, bypass_csp=True)


@pytest.fixture
def explore(page, folder):
    def write_and_open(texts, **options):
        termbag.report(texts, "report.html", **options)
        return Engine(page, folder / "report.html")

    return write_and_open


def cards_of(summary):
    """Each selection that the summary gives a count for, with that count."""
    terms = [*summary["words"], *summary["phrases"]]
    for facet, parts, field in (("topic", "topics", "words"), ("group", "groups", "keywords")):
        for code, part in enumerate(summary[parts]):
            yield {facet: code}, part["documents"]
            terms += part[field]
            for term in part[field]:
                yield {facet: code, "query": term["query"]}, term["inside"]
    for term in terms:
        yield {"query": term["query"]}, term["documents"]
    for code, size in enumerate(summary["duplicates"]["sizes"][:50]):
        yield {"duplicates": code}, size
    for code, period in enumerate(summary["dates"]["periods"] if summary["dates"] else []):
        yield {"period": code}, period["documents"]
        for topic, size in enumerate(period["topics"]):
            yield {"period": code, "topic": topic}, size
    if summary["topics"]:
        yield {"topic": -1}, summary["unassigned"]


def check_cards(engine):
    cards = list(cards_of(engine.summary))
    answers = engine.find_each(selection for selection, _ in cards)
    for (selection, count), found in zip(cards, answers, strict=True):
        assert found["total"] == count, selection
        assert found["partial"] == (len(found["rows"]) != count), selection
    return cards


def users_of_terms(texts, **settings):
    """The library's terms, each with its count in each document that has it."""
    users = {}
    for row in termbag.keywords(texts, top=10_000, weighting="count", **settings):
        users.setdefault(row["term"], {})[row["id"]] = row["score"]
    return users


@pytest.mark.parametrize("is_sample", [False, True])
@pytest.mark.parametrize("language", PARTS)
def test_counts_and_marks_are_the_librarys(explore, monkeypatch, language, is_sample):
    if is_sample:
        monkeypatch.setattr(limits, "MOST_DOCUMENTS_IN_REPORT", SAMPLE)
    texts = corpus_in(language)
    table = [
        {"text": text, "size": len(text) // 40, "date": f"2026-{1 + row % 9:02}-11"}
        for row, text in enumerate(texts)
    ]
    engine = explore(table, by="size", date="date:month", language=language)
    held = engine.find()["rows"]
    assert len(held) == engine.summary["held"] == (SAMPLE if is_sample else len(texts))
    assert engine.summary["texts"] == ("sample" if is_sample else "whole")
    assert [text_of(entry) for entry in engine.read(held)] == [texts[row] for row in held]
    assert len(check_cards(engine)) > 100

    users = users_of_terms(texts, language=language)
    answers = engine.find_each({"query": term} for term in users)
    for (term, counts), found in zip(users.items(), answers, strict=True):
        assert sorted(found["rows"]) == sorted(counts.keys() & held), term
        assert found["total"] == len(counts) or (is_sample and " " in term), term
        marked = [len(marks_of(entry)) for entry in engine.read(found["rows"], query=term)]
        assert marked == [counts[row] for row in found["rows"]] == sorted(marked, reverse=True)
        months = Counter(row % 9 for row in found["rows"])
        assert [share["found"] for share in found["spread"]["periods"]] == [
            months[month] for month in range(9)
        ]

    phrases = termbag.collocations(texts, (2, 3), top=1000, language=language, negation=True)
    uses = dict(zip(phrases["phrase"], phrases["count"], strict=True))
    assert engine.summary["phrases"]
    for phrase in engine.summary["phrases"]:
        assert phrase["count"] == uses[phrase["query"].strip('"')]
        assert not re.search("[ぁ-龥] [ぁ-龥]", phrase["text"])

    topics = termbag.topics(texts, len(engine.summary["topics"]), language=language)
    assert [entry["topic"] + 1 for entry in engine.read(held)] == [
        topics.assignments["topic"][row] or 0 for row in held
    ]


@pytest.mark.parametrize(
    ("language", "query"),
    [
        ("en", '"bank of england"'),
        ("de", '"vereinigte staaten"'),
        ("ar", '"رئيس الوزراء"'),
        ("ja", "日本政府"),
    ],
)
def test_a_phrase_is_marked_where_the_concordance_has_it(explore, language, query):
    texts = corpus_in(language)
    engine = explore(texts, language=language)
    entries = engine.read(sorted(engine.find(query)["rows"]), query=query)
    hits = termbag.kwic(texts, query.strip('"'), language=language)
    assert len(hits) > 20
    assert [(entry["row"], mark) for entry in entries for mark in marks_of(entry)] == list(
        zip(hits["id"], hits["match"], strict=True)
    )


TYPED = {
    "en": [
        ("A Tory's factory. TORIES!", "tory", ["Tory's", "TORIES"]),
        ("Not a good one, but good games", "NOT good", ["Not a good"]),
        ("It wasn’t really reliable", "not reliable", ["wasn’t really reliable"]),
        ("We do not like it", "don’t like", ["not like"]),
        ("C, C# and C++", "c++", ["C++"]),
        ("Costs 1,000 in v3.2.1", "1,000 v3.2.1", ["1,000", "3.2.1"]),
        ("The ﬁnal ＵＳＢ 😍", "ｆｉｎａｌ usb😍", ["ﬁnal", "ＵＳＢ 😍"]),
        ("Slow.<br />The caf&eacute; <a href='cafe'>x</a>", "cafe\u0301", ["café"]),
        ("See https://x.org/kettle for a kettle", "the kettle's", ["kettle"]),
        ("An e-mail, a well-known e", "e-mail well-known", ["mail", "well-known"]),
        ("Cold tea; cold, tea; cold\n\ntea", '"cold tea', ["Cold tea"]),
        ("To be or to go", "to be", ["To", "be", "to"]),
    ],
    "de": [
        ("Die Straße, die Straßen", "STRASSE", ["Straße", "Straßen"]),
        ("Passt gar nicht. Es passt. Hat nicht gepasst", "passt nicht", ["Passt gar nicht"]),
        ("Kein Rückruf erhalten. Rückruf erhalten", '"rückruf erhalten"', ["Rückruf erhalten"]),
    ],
    "fr": [
        ("De l'eau, un château", "l’eau", ["l'eau"]),
        ("Il ne marche plus. Il marche", "ne marche plus", ["marche plus"]),
    ],
    "tr": [("KIRMIZI Işık", "ışık kırmızı", ["KIRMIZI", "Işık"])],
    "ar": [("مرحـــبا أخبار", "مرحبا اخبار", ["مرحـــبا", "أخبار"])],
    "ja": [("東京でｺｰﾋｰを飲む", "コーヒーを飲む", ["ｺｰﾋｰを飲む"]), ("京都の猫", "京都", ["京都"])],
}


@pytest.mark.parametrize("language", TYPED)
def test_what_is_typed_is_read_as_the_texts_were(explore, language):
    cases = TYPED[language]
    engine = explore([text for text, _, _ in cases], language=language)
    for row, (_, query, marks) in enumerate(cases):
        assert engine.find(query)["rows"] == [row], query
        assert marks_of(engine.read([row], query=query)[0]) == marks


def test_it_says_what_it_did_not_find_or_left_out(explore):
    engine = explore(["The analysts were good", "An analyst is not good", "C code"])
    found = engine.find("the good")
    assert (found["rows"], found["ignored"], found["related"]) == ([0], ["the"], ["not good"])
    assert sorted(engine.find("analyst")["forms"]) == ["analyst", "analysts"]
    assert engine.find("analysing")["related"] == ["analyst"]
    for query in ("zebra", "C++", "not code", '"good analyst"', "?!", "constructor"):
        found = engine.find(query)
        assert (found["rows"], found["total"], found["missing"]) == ([], 0, [query])


@pytest.mark.parametrize(
    "settings",
    [
        {"ngrams": (1, 2)},
        {"unit": "char_wb", "ngrams": (3, 4)},
        {"token_pattern": r"\S+"},
        {"token_pattern": r"[^.,\n]+"},
        {"keep_case": True, "stop_words": None, "stem": None},
        {"symbols": False, "fold": False, "segment": False, "strip_accents": True},
        {"vocabulary": ["games", "factory", "zebra"], "topics": 2},
    ],
    ids=str,
)
def test_cards_agree_with_lists_and_texts_are_whole_under_any_settings(explore, settings):
    texts = [*corpus_in("en"), *corpus_in("ja")[:20], '\ufeff"q" \x00 a < b', " \n", "?"]
    engine = explore(texts, by=[len(text) // 40 for text in texts], **settings)
    assert check_cards(engine)
    assert [text_of(entry) for entry in engine.read(range(len(texts)))] == texts


def test_an_older_browser_reads_a_page_of_many_elements(page, folder, monkeypatch):
    monkeypatch.setattr(holding, "_RUN_BYTES", 2000)
    monkeypatch.setattr(holding, "_BLOCK_BYTES", 100)
    texts = corpus_in("de")
    termbag.report(texts, "report.html")
    older = page.context.browser.new_page(offline=True, bypass_csp=True)
    older.add_init_script("delete Uint8Array.fromBase64")
    engine = Engine(older, folder / "report.html")
    assert check_cards(engine)
    assert [text_of(entry) for entry in engine.read(range(len(texts)))] == texts


def test_lists_of_tokens_are_searched_and_shown(explore):
    engine = explore([["New York", "tea"], [], ["tea", "cake"]])
    assert engine.find("New York")["rows"] == [0]
    assert [text_of(entry) for entry in engine.read(range(3))] == ["New York tea", "", "tea cake"]


def test_a_snippet_is_around_the_first_match_and_a_document_has_its_cells(explore):
    long_text = f"{'Word ' * 30_000}\n\nthe Kettle boiled {'again ' * 100}kettle"
    table = [
        {"text": long_text, "who": "Ann", "date": "2026-03-01 10:00"},
        {"text": "tea \ud800", "who": None, "date": "2026-03-04"},
    ]
    engine = explore(table, keep="who", ids=["a", "b"])
    first, second = engine.snippets([0, 1], query="kettle")
    assert (marks_of(first), first["matches"]) == (["Kettle"], 2)
    assert text_of(first) == f"… {'Word ' * 11}the Kettle boiled {'again ' * 26}…"
    assert (first["id"], first["date"], first["period"]) == ("a", "2026-03-01", 0)
    assert first["columns"] == [{"name": "who", "value": "Ann"}]
    assert (text_of(second), second["columns"][0]["value"]) == ("tea \ufffd", "")
    assert engine.read([2]) == [None]


def test_a_page_without_texts_has_counts_and_no_documents(explore):
    texts = corpus_in("en")
    engine = explore(texts, by=[len(text) // 40 for text in texts], with_texts=False)
    assert check_cards(engine)
    found = engine.find("factory")
    assert (found["rows"], found["total"]) == ([], len(users_of_terms(texts)["factory"]))
    assert engine.find("zebra")["total"] is None
    assert engine.read([1]) == [None]


def test_a_survey_keeps_its_complaints_and_loses_its_non_answers(explore):
    answers = [
        "Größe passt nicht",
        "kein Rückruf erhalten",
        "k. A.",
        "",
        "-",
        "Per E-Mail bestellt",
    ]
    engine = explore(answers * 5, language="de")
    phrases = {phrase["text"] for phrase in engine.summary["phrases"]}
    assert phrases == {"größe passt nicht", "kein rückruf erhalten", "mail bestellt"}
    assert engine.find('"größe passt"')["rows"] == []
    assert len(engine.find('"Größe passt nicht"')["rows"]) == 5
    assert len(engine.find("E-Mail")["rows"]) == 5
    assert [text_of(entry) for entry in engine.read(range(6))] == answers
