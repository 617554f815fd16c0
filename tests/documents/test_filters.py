import operator
import random

import pytest

import termbag
from termbag.documents.chunks import Chunk, Role
from termbag.documents.conditions import conditions_of
from termbag.documents.filters import Filter, Tally
from termbag.strings.batches import Texts

SHEET = """text;Star Rating;day;code;region
a;10;01/02/2026 09:00;007;north
b;2,5;13/02/2026 23:30;7;a<b
c;;01/03/2026;8;
d;2,0;;9; north
"""


def kept(chunks, where):
    row_filter = Filter(conditions_of(where), Tally())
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
        ("day<01/02/2026", "Write 2026-02-01 or 2026-01-02"),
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
