"""Headers of several rows, and tables that have none."""

import csv
import json
import warnings

import openpyxl
import pytest

import termbag

QUESTION = "What should we improve?"
ANSWERS = ["We need more parking", "Quieter desks would help"]
IMPORT_IDS = [json.dumps({"ImportId": each}) for each in ("startDate", "_recordId", "QID1", "QID2")]
CODES = ["StartDate", "ResponseId", "Q1", "Q2"]
CAPTIONS = ["Start Date", "Response ID", "Your team?", QUESTION]
RESPONSES = [["2026-01-05", "R_1", "Sales", ANSWERS[0]], ["2026-01-06", "R_2", "Desk", ANSWERS[1]]]
HEADERS = {
    "Qualtrics": [CODES, CAPTIONS, IMPORT_IDS],
    "Qualtrics in Excel": [CODES, CAPTIONS],
    "Qualtrics in German": [CODES, ["Startdatum", "Antwort-ID", "Ihr Team", QUESTION]],
    "legacy Qualtrics": [["V8", "V1", "Q1", "Q2"], ["StartDate", "ResponseID", "Team", QUESTION]],
    "titled": [["Staff survey"], [], CODES, CAPTIONS, IMPORT_IDS],
    "closely titled": [["Staff survey", "", "", ""], CODES, [], CAPTIONS, IMPORT_IDS],
    "SurveyMonkey": [
        ["Start Date", "Respondent ID", "Q1", QUESTION],
        ["", "", "Response", "Open-Ended Response"],
    ],
    "trimmed SurveyMonkey": [["When", "Who", "Q1", QUESTION], ["", "", "", "Open-Ended Response"]],
}


@pytest.fixture(params=["csv", "tsv", "xlsx"])
def save(request, folder):
    def save_rows(rows):
        name = f"x.{request.param}"
        if request.param == "xlsx":
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(name)
            return name
        is_csv = request.param == "csv"
        with open(name, "w", newline="", encoding="utf-8" if is_csv else "utf-16") as file:
            csv.writer(file, delimiter="," if is_csv else "\t").writerows(rows)
        return name

    return save_rows


@pytest.fixture(autouse=True)
def no_unexpected_doubt():
    with warnings.catch_warnings():
        warnings.simplefilter("error", termbag.TermbagWarning)
        yield


@pytest.mark.parametrize("tool", HEADERS)
def test_a_surveys_header_gives_no_respondent(save, tool):
    name = save(HEADERS[tool] + RESPONSES)
    for text in (None, QUESTION.upper()):
        documents = termbag.read(name, text=text, label="q1")
        assert list(documents) == ANSWERS
        assert documents.labels == ["Sales", "Desk"]
        assert f"to {len(HEADERS[tool])}" in str(documents.summary)


def test_a_surveys_header_is_skipped_in_a_large_file_too(write):
    header = f'Q1\n{QUESTION * 4000}\n"{{""ImportId"":""QID1""}}"\n'
    assert list(termbag.read(write("x.csv", header + "yes\n" * 50_000))) == ["yes"] * 50_000


def test_codes_and_questions_through_the_command(save, command):
    name = save(HEADERS["Qualtrics"] + RESPONSES)
    found = command("keywords", name, "--text", "Q2", "--id", "Response ID", "--where", "Q1=Desk")
    assert set(found.column("id")) == {"R_2"}
    assert f"'Q2' ('{QUESTION}')" in command("terms", name, "--text", "Q3").err


def test_the_choices_of_a_question_have_names(save):
    name = save(
        [
            ["Respondent ID", "Fruit?", "", "", "Drink?", "", ""],
            ["", "Response", "Why", "Other", "Response", "Other", "Where"],
            ["1", "pear", "ripe", "fig", "tea", "mate", "home"],
        ]
    )
    assert list(termbag.read(name, text="Drink? - Other")) == ["mate"]
    assert list(termbag.read(name, text="Why", label="Fruit?")) == ["ripe"]
    with pytest.raises(termbag.DataError, match=r"of 'Fruit\? - Other', 'Drink\? - Other'"):
        list(termbag.read(name, text="Other"))


@pytest.mark.parametrize(
    "rows",
    [
        [CODES, ["2026-01-05", "R_abc", "Start Date", "Response"], *RESPONSES],
        [CODES, ["", "", "", "Why so few desks?"], *RESPONSES],
        [["Respondent ID", "Q2"], ["", "No id here"], ["2", "Fine"]],
        [["Q2", "Kind"], ["Say why", "Open-Ended Response"], ["Pick one", "Response"]],
        [["StartDate", "EndDate", "Q2"], ["TBD", "TBD", "Paint"], ["2026", "2027", "Roof"]],
    ],
)
def test_a_real_answer_is_never_taken_for_a_header(save, rows):
    at = rows[0].index("Q2")
    assert list(termbag.read(save(rows), text="Q2")) == [row[at] for row in rows[1:]]


def test_header_rows_settles_what_cannot_be_known(save):
    name = save([["a", "b", "c", "d"], ["When?", "Who?", "Team?", QUESTION], *RESPONSES])
    with pytest.warns(termbag.TermbagWarning, match="header_rows=2"):
        assert list(termbag.read(name, text="d")) == [QUESTION, *ANSWERS]
    assert list(termbag.read(name, text=QUESTION, header_rows=2)) == ANSWERS
    assert list(termbag.read(name, text="d", header_rows=3)) == ANSWERS[1:]
    name = save([CODES, CAPTIONS, *RESPONSES])
    assert list(termbag.read(name, text="Q2", header_rows=1)) == [QUESTION, *ANSWERS]


def test_with_no_header_columns_are_numbers(save, command):
    name = save(RESPONSES)
    documents = termbag.read(name, header_rows=0, text="4", id="2")
    assert dict(zip(documents.ids, documents, strict=True)) == {
        "R_1": ANSWERS[0],
        "R_2": ANSWERS[1],
    }
    assert "Read 2 documents" in command("terms", name, "--header-rows", 0).err
    assert list(termbag.read(save([["text"], ["more"]]), header_rows=0)) == ["text", "more"]


def test_commas_in_a_lone_column_with_no_header_are_text(write, command):
    lines = ["Good, but slow", "Fine", "Far too dear"]
    write("x.csv", "\n".join(lines))
    assert list(termbag.read("x.csv", header_rows=0)) == lines
    assert "--input-format text" in command("terms", "x.csv").err


@pytest.mark.parametrize(
    "rows",
    [
        [["More parking"], ["Quieter desks"], ["Tea"]],
        [["送货太慢了不会再买"], ["很好"]],
        [["1", "The parcel came late"], ["2", "Would not order again"]],
        [["bad", "The parcel came late"], ["bad", "Would not order again"]],
    ],
)
def test_a_first_row_that_is_an_answer_is_a_document(save, rows):
    with pytest.warns(termbag.TermbagWarning, match="read as a document.*header_rows=1"):
        assert list(termbag.read(save(rows))) == [row[-1] for row in rows]


@pytest.mark.parametrize("first", ["Great", "No comment", QUESTION])
def test_a_first_row_that_could_be_either_is_never_lost_silently(save, first):
    name = save([[first], *([answer] for answer in ANSWERS)])
    with pytest.warns(termbag.TermbagWarning, match="header_rows=0"):
        assert list(termbag.read(name)) == ANSWERS
    assert list(termbag.read(name, text=first)) == ANSWERS
    assert list(termbag.read(name, header_rows=1)) == ANSWERS


@pytest.mark.parametrize("header", [["Comments"], ["Q2"], ["0"], ["Stars", "Tell us about it"]])
def test_an_evident_header_raises_no_doubt(save, header):
    rows = [["5", answer][-len(header) :] for answer in ANSWERS]
    assert list(termbag.read(save([header, *rows]))) == ANSWERS


@pytest.mark.parametrize("count", [-1, True, "2", 1001])
def test_header_rows_is_a_count(count):
    with pytest.raises(termbag.SettingError, match="header_rows"):
        termbag.read("x.csv", header_rows=count)


def test_a_table_in_memory_has_no_header_rows():
    with pytest.raises(termbag.SettingError, match="header_rows is for files"):
        termbag.read([{"text": "a"}], header_rows=0)
