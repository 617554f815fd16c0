import operator
import random

import pytest

import termbag
from termbag.documents.chunks import Chunk, Role
from termbag.documents.conditions import clauses_of
from termbag.documents.filters import Filter, Tally
from termbag.strings.batches import Texts

SHEET = """text;Star Rating;day;code;region
a;10;01/02/2026 09:00;007;north
b;2,5;13/02/2026 23:30;7;a<b
c;;01/03/2026;8;
d;2,0;;9; north
"""


def kept(chunks, where):
    row_filter = Filter(clauses_of(where), Tally())
    pieces = (Chunk(Texts.of(cells), {"x": cells}) for cells in chunks)
    return [row for chunk in row_filter.chunks(pieces, ()) for row in chunk.columns[Role.POSITION]]


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("star  rating <= 2.5", "24"),
        ("Star Rating=2", "4"),
        ("Star Rating!=2", "123"),
        ("Star Rating=", "3"),
        ("day<=2026-02-13", "12"),
        ("day>2026-02-13 12:00", "23"),
        ("day=2026-02", "12"),
        ("day>=2026", "123"),
        ("day:week=2026-W07", "2"),
        ("code=007", "1"),
        ("region=a<b", "2"),
        (["region=north", "code>8"], "4"),
        ({"region": ["a<b", None]}, "23"),
        ({"code": 7}, "2"),
        ("region!=a<b and code>7", "34"),
        ("region=north AND code>8 and day=", "4"),
        ("region= or region=a<b or Star Rating>9", "123"),
        (["code=8 or code=9", "region=north"], "4"),
        ("day<02/03/2026 and day>01/02/2026", "23"),
        ("day>=01.03.2026", "3"),
        ("day>=03.2026", "3"),
        ("day:month=2/2026", "12"),
    ],
)
def test_rows_that_meet_the_conditions_keep_their_numbers(write, where, ids):
    path = write("sheet.csv", SHEET)
    assert termbag.read(path, where=where).ids == list(ids)
    vectorizer = termbag.Vectorizer()
    assert vectorizer.fit_transform(termbag.read(path), where=where).ids == list(ids)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("stars<2", "Its columns are 'text', 'Star Rating'"),
        ("Star Rating>10", "runs from 2.0 to 10"),
        ("region=North", "holds 'a<b', 'north'"),
        (["code=8", "region=north"], "1 for 'code=8', 2 for 'region=north'"),
        ("code", "is not a condition"),
        ("code=<2", "is not a condition"),
        ("code<two", "needs one number or date"),
        ("code<1,000", "Write 1000 or 1.000"),
        ("region!=North", "case counts. Write 'north'"),
        ("region=x or region=y", "No row has 'region=x or region=y'. The column 'region' holds"),
        ("code=8 or stars=1", "no column named 'stars'"),
        ("code=8 or code=9 and region=north", "both 'and' and 'or'"),
        ("region!=north && code>8", "Join them with 'and' or 'or'"),
        ("region!=north und code>8", "Join them with 'and' or 'or'"),
        ({"code": {"$gte": 8}}, "Write a comparison as text"),
        ({"$or": [{"code": 8}, {"code": 9}]}, "Write a comparison as text"),
    ],
)
def test_a_filter_that_cannot_work_shows_what_there_is(write, where, message):
    with pytest.raises(termbag.TermbagError, match=message):
        list(termbag.read(write("sheet.csv", SHEET), where=where))


def test_a_later_chunk_may_settle_the_order_of_day_and_month():
    assert kept([["01/02/2026"], ["02/01/2026"], ["31/01/2026"]], "x=2026-01") == [1, 2]
    assert kept([["01/02/2026"], ["02/01/2026"]], "x:mdy=2026-01") == [0]
    with pytest.raises(termbag.DataError, match="write 'x:dmy'"):
        kept([["01/02/2026"], ["02/01/2026"]], "x=2026-01")
    with pytest.raises(termbag.DataError, match="the same way"):
        kept([["31/01/2026"], ["01/31/2026"]], "x=2026-01")


@pytest.mark.parametrize(("sign", "compare"), [("<", operator.lt), (">=", operator.ge)])
def test_numbers_compare_as_python_compares_them(sign, compare):
    rng = random.Random(0)
    values = [rng.randrange(-500_000, 500_000) / 100 for _ in range(300)]
    chunks = [[f"{value:,}" for value in values[at : at + 7]] for at in range(0, 300, 7)]
    expected = [row for row, value in enumerate(values) if compare(value, 999.5)]
    assert kept(chunks, f"x{sign}999.5") == expected


def test_cells_that_cannot_be_compared_are_counted(write):
    with pytest.warns(termbag.TermbagWarning, match="left out 1 row .* 'n/a'"):
        assert list(termbag.read(write("a.csv", "text,x\na,1\nb,n/a\n"), where="x<2")) == ["a"]


def test_an_index_numbers_on_past_the_rows_that_were_left_out(write):
    documents = termbag.read(write("sheet.csv", SHEET))
    index = termbag.Index(documents, where="code=7").add(documents, where="code<8")
    assert index.ids == ["1", "2", "3", "4"]
    assert termbag.Index(documents, where="code=8").add(documents).ids == list("34567")


@pytest.mark.parametrize(
    ("where", "parts"),
    [
        ("dish=salt and pepper", [("dish", "salt and pepper")]),
        ("dish=salt and pepper and n<3", [("dish", "salt and pepper"), ("n", "3")]),
        ("n<3 or dish=this or that", [("n", "3"), ("dish", "this or that")]),
        ("terms and rules=yes and n<3", [("terms and rules", "yes"), ("n", "3")]),
        ("n<3 and 'terms and rules'=yes", [("n", "3"), ("terms and rules", "yes")]),
        ('sum="a and b=c"', [("sum", "a and b=c")]),
        ("sum = 'a or b=c' and n=3", [("sum", "a or b=c"), ("n", "3")]),
        ("who=O'Brien or who=D'Arcy", [("who", "O'Brien"), ("who", "D'Arcy")]),
        ("who='Al' or who='Bo'", [("who", "Al"), ("who", "Bo")]),
        ("state=OR or state=WA", [("state", "OR"), ("state", "WA")]),
        ("state = OR and n<3", [("state", "OR"), ("n", "3")]),
    ],
)
def test_a_word_joins_only_where_a_condition_follows(where, parts):
    conditions = [each for clause in clauses_of(where) for each in clause.conditions]
    assert [(each.reference.column, *each.values) for each in conditions] == parts


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("region!=north or south", "leaves out no row. The column 'region' holds 'a<b', 'north'"),
        ("region=north or region=suoth", "No row has 'region=suoth'"),
    ],
)
def test_a_condition_that_does_nothing_is_named(write, where, message):
    with pytest.warns(termbag.TermbagWarning, match=message):
        list(termbag.read(write("sheet.csv", SHEET), where=where))


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("region!=north and code>7", "3"),
        ("region=a<b or code>8", "24"),
        (["code=8 or code=9", "region=north"], "4"),
        ("day>01/02/2026", "23"),
        ("day<03.2026", "12"),
    ],
)
def test_a_search_reads_conditions_alike(write, where, ids):
    index = termbag.Index(termbag.read(write("sheet.csv", SHEET)), keep="all", language=None)
    assert sorted(index.search("a b c d", where=where)["id"]) == list(ids)


def test_a_date_in_a_condition_is_read_as_the_column_is():
    assert kept([["2026-01-20"], ["01/31/2026"], ["01/01/2026"]], "x>01/02/2026") == [0, 1]
    with pytest.raises(termbag.SettingError, match="Write 2026-02-01 or 2026-01-02"):
        kept([["2026-01-20"]], "x>01/02/2026")


def test_a_dotted_date_has_the_day_first_unless_told_otherwise():
    assert kept([["2026-03-01", "2026-06-01"]], "x>=01.05.2026") == [1]
    assert kept([["01.02.2026"], ["02.01.2026"]], "x=2026-01") == [1]
    assert kept([["01.02.2026"], ["02.01.2026"]], "x:mdy=01.02.2026") == [0]
    assert kept([["01.02.2026"], ["01.31.2026"]], "x=2026-01") == [0, 1]


def test_a_month_with_a_dot_is_a_number_among_numbers():
    assert kept([["30.09.2026", "01.10.2026"]], "x>=10.2026") == [1]
    assert kept([["10.1", "10.3"]], "x>=10.2026") == [1]


def test_a_message_quotes_a_condition_as_it_was_typed(command, write):
    outcome = command("terms", write("a.csv", "text,label\na,b\n"), "--where", "label=x or label=y")
    assert "No row has 'label=x or label=y'" in outcome.err
