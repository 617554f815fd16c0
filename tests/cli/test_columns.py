"""--where, --by and --keep, as someone with a spreadsheet uses them."""

import csv
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import termbag
from termbag.cli.main import termbag_command

SURVEY = Path(__file__).parents[2] / "examples" / "survey.csv"
ROWS = list(csv.DictReader(SURVEY.read_text().splitlines()))
INPUT = (SURVEY, "--text", "comment")


@pytest.fixture(params=["csv", "xlsx"])
def survey(request, folder):
    if request.param == "csv":
        return INPUT
    book = openpyxl.Workbook()
    book.active.append(list(ROWS[0]))
    for row in ROWS:
        day = datetime.fromisoformat(row["date"])
        book.active.append([day, int(row["rating"]), row["region"] or None, row["comment"]])
    book.save("survey.xlsx")
    return ("survey.xlsx", "--text", "comment")


def test_from_a_sheet_to_a_sheet_with_each_rows_topic(command, survey):
    flags = ("--topics", 4, "--top", 3, "--assign", "--keep", "all", "-o", "out.xlsx")
    assert command("topics", *survey, *flags).status == 0
    header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    assert header == ("id", "topic", "score", "words", "date", "rating", "region", "comment")
    assert [row[4:] for row in rows] == [
        (datetime.fromisoformat(day), int(rating), region or None, comment)
        for day, rating, region, comment in map(dict.values, ROWS)
    ]
    assert all(("refund" in row[3]) == ("refund" in row[7]) for row in rows)


def test_what_unhappy_customers_say_month_by_month(command, survey):
    outcome = command("keywords", *survey, "--where", "rating<=2", "--by", "date:month", "--top", 1)
    assert outcome.column("id") == ["2026-01", "2026-02", "2026-03"]
    assert outcome.column("term") == ["late", "broken", "charged"]
    assert "kept 12 of 20 rows" in outcome.err


def test_terms_and_matrix_add_up_each_combination(command, survey):
    expected = Counter(
        (f"{row['region'] or '(blank)'}, {row['date'][:7]}", word)
        for row in ROWS
        for word in re.findall(r"\w+", row["comment"].lower())
    )
    by = ("--by", "region", "--by", "date:month")
    terms = command("terms", *survey, *by).rows
    assert {(row["group"], row["term"]): int(row["count"]) for row in terms} == expected
    assert (terms[-1]["region"], terms[-1]["date:month"]) == ("(blank)", "2026-02")
    cells = command("matrix", *survey, *by, "--long", "--weighting", "count").rows
    assert {(row["id"], row["term"]): int(row["weight"]) for row in cells} == expected


def test_a_topics_share_is_its_mean_in_the_group():
    found = termbag.topics(termbag.read(SURVEY, text="comment"), 3, by="rating")
    for share in found.shares:
        members = [at for at, row in enumerate(ROWS) if row["rating"] == share["group"]]
        assert share["share"] == pytest.approx(found.mix[members, share["topic"] - 1].mean())
    assert sum(found.shares["documents"]) == len(ROWS)


def test_groups_sort_as_numbers_and_lists_of_groups_are_no_columns(write):
    documents = termbag.read(write("a.csv", "text,size\naa,10\nbb,\ncc,9\n"))
    assert termbag.keywords(documents, by="size")["id"] == ["9", "10", "(blank)"]
    lines = termbag.read(write("a.txt", "aa\nbb\n"))
    for texts in (lines, ["aa", "bb"], termbag.Vectorizer().fit_transform(lines)):
        assert termbag.keywords(texts, by=["y", "x"])["term"] == ["bb", "aa"]


def test_subfolders_are_the_column_label(command, write):
    for name in ("a/one", "b/two", "c/three"):
        write(f"notes/{name}.txt", name[2:])
    outcome = command("terms", "notes", "--by", "label", "--where", "label!=b")
    assert (outcome.column("group"), outcome.column("term")) == (["a", "c"], ["one", "three"])
    for flag in ("--by", "--keep"):
        assert "no column 'size'" in command("keywords", "notes", flag, "size").err


def test_similar_keeps_both_sides(command):
    for more, other in [((), "other"), (("--against", SURVEY), "other"), (("--groups",), "group")]:
        flags = ("--keep", "date", "--min-score", 0.4, "--where", "rating<3", *more)
        rows = command("similar", *INPUT, *flags).rows
        assert rows
        for row in rows:
            assert row["date"] == ROWS[int(row["id"]) - 1]["date"]
            assert row[f"{other}_date"] == ROWS[int(row[other]) - 1]["date"]


def test_blank_labels_are_left_out_and_kept_names_overwrite_nothing(command, write):
    path = write(
        "a.csv", "text,label,score\ngood,up,007\ngood one,up,1\nbad,no,2\nbad one,no,3\nx,,4\n"
    )
    assert "1 row with a blank label" in command("train", path, "-o", "model").err
    assert command("predict", "model", path).column("label")[-1] == ""
    rows = command("predict", "model", path, "--keep", "all", "--label", "no").rows
    assert list(rows[0]) == ["id", "label", "score", "text", "input_label", "input_score"]
    assert (rows[0]["input_label"], rows[-1]["input_score"]) == ("no", "4")
    assert command("tokens", path, "--keep", "score").column("score")[0] == "007"


def test_a_streamed_matrix_keeps_the_numbers_of_its_rows(write):
    documents = termbag.read(SURVEY, write("copy.csv", SURVEY.read_text()), text="comment")
    vectorizer = termbag.Vectorizer(hashing=8, weighting="count")
    bags = vectorizer.stream(documents, where="rating=3")
    assert [name for bag in bags for name in bag.ids] == ["13", "33"]


@pytest.mark.parametrize("name", termbag_command.commands)
def test_no_repeated_flag_is_dropped(command, name):
    for parameter in termbag_command.commands[name].params:
        if parameter.param_type_name == "option" and not parameter.multiple:
            once = [parameter.opts[0], *([] if parameter.is_flag else ["1"])]
            outcome = command(name, *once, *once)
            assert (outcome.status, "given 2 times" in outcome.err) == (2, True)


def test_a_kept_negative_number_stays_one_and_a_formula_is_guarded(command, write):
    path = write("a.csv", 'text,change\na,-5\nb,"-1,5"\nc,-1+A1\n')
    assert command("tokens", path, "--keep", "change").column("change") == ["-5", "-1,5", "'-1+A1"]


def test_names_at_the_command_are_never_taken_for_groups(command, write):
    outcome = command("keywords", write("a.txt", "aa\nbb\n"), "--by", "x", "--by", "y")
    assert "no column 'x'" in outcome.err


def test_a_frame_keeps_its_index_and_types():
    import pandas as pd

    frame = pd.read_csv(SURVEY, parse_dates=["date"]).set_axis(range(100, 120))
    where = ["date>=2026-02", {"rating": [1, 2]}]
    found = termbag.topics(frame, 2, where=where, keep=["date", "rating"], by=["rating", "region"])
    expected = frame[(frame.date >= "2026-02") & (frame.rating <= 2)]
    assert found.assignments["id"] == expected.index.tolist()
    assert found.assignments["date"] == expected.date.tolist()
    assert found.assignments["rating"] == expected.rating.tolist()
    assert found.shares["rating"] == [1] * 6 + [2] * 6
    bag = termbag.Vectorizer().fit_transform(frame, keep="rating", where="rating=3")
    assert list(bag.kept) == [{"id": 112, "rating": 3}]


def test_a_topics_words_read_as_plain_text_and_a_workbook_has_the_summary(command):
    flags = (*INPUT, "--topics", 4, "--top", 3)
    words = "charged, support, no refund"
    assert words in command("topics", *flags, "--assign").column("words")
    assert command("topics", *flags, "--save", "topics.termbag", "-o", "out.xlsx").status == 0
    terms, summary = openpyxl.load_workbook("out.xlsx").worksheets
    assert next(terms.values) == ("topic", "rank", "term", "score")
    header, *rows = summary.values
    assert header == ("topic", "documents", "words", "id", "example")
    assert rows[-1][:3] == (4, 4, words)
    assert rows[-1][4] == ROWS[int(rows[-1][3]) - 1]["comment"]
    assigned = command("predict", "topics.termbag", "-", stdin=b"qwerty\ncharged by support\n")
    assert assigned.column("words") == ["", words]


def test_examples_read_as_plain_text(command, write):
    sheet = write("a.csv", "text,label\nCold soup. Cold fish.,bad\nFine tea.,good\n")
    found = command("keywords", sheet, "--by", "label", "--top", 1, "--examples", 2)
    assert found.column("examples") == ["Cold soup. | Cold fish.", "Fine tea."]


def test_a_message_shows_a_date_as_a_date():
    days = [datetime(2026, 1, 12).date(), datetime(2026, 1, 13).date()]
    assert "such as '2026-01-12'." in termbag.keywords(["", "tea"], by=days).note
    with pytest.raises(termbag.DataError, match="in the group '2026-01-12'"):
        termbag.keywords(["tea"], by=days[:1])
