"""Several sheets, hidden sheets and merged cells."""

import zipfile

import openpyxl
import pytest

import termbag

MONTHS = {"Jan": [["text"], ["cold soup"]], "Feb": [["Title"], [], ["n", "text"], [1, "hot tea"]]}


def save(sheets, hidden=(), merges=(), state="hidden"):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if title in hidden:
            sheet.sheet_state = state
        for cells in merges:
            sheet.merge_cells(cells)
    book.active = len(sheets) - 1
    book.save("x.xlsx")
    return "x.xlsx"


def labelled(name, **options):
    documents = termbag.read(name, **options)
    return list(zip(documents.labels, documents, strict=True))


def test_several_sheets_with_the_text_are_chosen_or_all_read(command):
    name = save(MONTHS)
    assert "--sheet all" in command("terms", name).err
    assert list(termbag.read(name, sheet="feb")) == ["hot tea"]
    assert labelled(name, sheet="all", label="sheet") == [("Jan", "cold soup"), ("Feb", "hot tea")]
    groups = command("keywords", name, "--sheet", "all", "--by", "sheet").rows
    assert ("Feb", "tea") in [(row["id"], row["term"]) for row in groups]


def test_all_sheets_leaves_none_out_silently(folder):
    name = save({"Old": MONTHS["Jan"], "Notes": [["see next"]], **MONTHS}, hidden=["Old"])
    documents = termbag.read(name, sheet="all")
    with pytest.warns(termbag.TermbagWarning, match="'Notes' lacks the text column"):
        assert list(documents) == ["cold soup", "hot tea"]
    assert "'Notes', 'Old' not read" in str(documents.summary)


def test_a_workbooks_own_names_win(folder):
    name = save({"Jan": MONTHS["Jan"], "All": [["text", "Sheet"], ["linen", "fitted"]]})
    assert labelled(name, sheet="all", label="sheet") == [("fitted", "linen")]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(folder, state):
    sheets = {"Old": MONTHS["Jan"], "New": [["Stars", "Comment"], [2, "The soup was cold"]]}
    name = save(sheets, hidden=["Old"], state=state)
    documents = termbag.read(name)
    assert list(documents) == ["The soup was cold"]
    assert "sheet 'New'; sheet 'Old' not read" in str(documents.summary)
    assert list(termbag.read(name, sheet="Old")) == ["cold soup"]
    with pytest.raises(termbag.DataError, match="hidden sheet 'Old'"):
        list(termbag.read(name, text="text"))
    with pytest.raises(termbag.DataError, match="hidden sheets 'Old'"):
        list(termbag.read(save(sheets | {"New": []}, hidden=["Old"], state=state)))


@pytest.mark.parametrize("text", ["text", "Remarks"])
def test_a_merged_label_is_every_rows_and_a_merged_text_is_one(folder, text):
    rows = [
        [],
        [None, "A title over the table"],
        [],
        [None, "label", text],
        [None, 5, "it was very good"],
        [None, None, "it was quite fine"],
        [],
        [None, None, "it was so nice"],
        [None, None, "this has no label"],
    ]
    name = save({"S": rows}, merges=["B2:C3", "B5:B8", "C6:C7"])
    texts = [row[2] for row in rows[4:] if row]
    assert labelled(name) == list(zip(["5", "5", "5", None], texts, strict=True))
    assert list(termbag.read(name, where="label>4")) == texts[:3]


def test_a_merged_text_is_not_repeated_for_rows_with_other_values(folder):
    name = save({"S": [["text", "label"], ["cold soup", "a"], [None, "b"]]}, merges=["A2:A3"])
    assert labelled(name) == [("a", "cold soup"), ("b", "")]


def test_a_header_in_merged_tiers(folder):
    rows = [["label", "Answers"], [None, "Likes", "Dislikes"], ["a", "tea", "soup"]]
    name = save({"S": rows}, merges=["A1:A2", "B1:C1"])
    assert labelled(name, text="Likes") == [("a", "tea")]
    assert labelled(name, text="Answers - Dislikes") == [("a", "soup")]


def save_ods(doctype=""):
    def cell(text, spans=""):
        return f'<table:table-cell office:value-type="string" {spans}><text:p>{text}</text:p></table:table-cell>'  # noqa: E501

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        cell("label") + cell("text"),
        cell("a", 'table:number-rows-spanned="2"') + cell("tea"),
        "<table:covered-table-cell/>" + cell("soup"),
        "<table:table-cell/>" + cell("cake"),
    ]
    body = f'<table:table-row table:number-rows-repeated="2">{gap}</table:table-row>'
    body += "".join(f"<table:table-row>{gap}{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text")
    )
    with zipfile.ZipFile("x.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"{doctype}<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return "x.ods"


def test_merged_cells_in_opendocument(folder):
    assert labelled(save_ods()) == [("a", "tea"), ("a", "soup"), (None, "cake")]
    with pytest.raises(termbag.DataError, match="XML entity"):
        list(termbag.read(save_ods('<!DOCTYPE x [<!ENTITY e "e">]>')))
