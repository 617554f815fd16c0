from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from termbag.notation.columns import DATES, NUMBERS, read_wholly, typed_cells

DAYS = [datetime(2025, 12, 20) + timedelta(days) for days in range(0, 400, 7)]
LAYOUTS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%m-%y"),
    *("%b %d, %Y", "%d %B %Y", "%d-%b-%y", "%A, %B %d, %Y"),
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("clock", ["", " %H:%M", " %I:%M:%S %p", "T%H:%M:%SZ", " %H:%M +0200"])
def test_dates_come_back_as_they_were_written(layout, clock):
    moments = [day.replace(hour=23, minute=5) if clock else day for day in DAYS]
    assert read_wholly([each.strftime(layout + clock) for each in moments], DATES) == moments


@pytest.mark.parametrize("cell", ["May", "Monday", "5", "3.5", "1/2", "2026-02-30", "n/a", "10:30"])
def test_part_of_a_date_is_no_date(cell):
    assert read_wholly([cell], DATES) is None


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,250", "2.5"], ["1250", "2.5"]),
        (["1,250", "2,5"], ["1.25", "2.5"]),
        (["1.234.567,8", "1.250"], ["1234567.8", "1250"]),
        (["1 250,5 €", "−3", "0,125"], ["1250.5", "-3", "0.125"]),
        (["$1,200.50", "(7)", "1e3", ".5", "1,00,000"], ["1200.5", "-7", "1000", "0.5", "100000"]),
    ],
)
def test_the_cells_decide_the_decimal_mark_together(cells, values):
    assert read_wholly(cells, NUMBERS) == list(map(Decimal, values))


def test_only_what_is_sure_and_loses_nothing_is_typed():
    assert typed_cells(["2", "", None, "2,5"]) == [2, None, None, 2.5]
    assert typed_cells(["01/02/2026", "13/02/2026"]) == [date(2026, 2, 1), date(2026, 2, 13)]
    for texts in (
        ["007", "12"],
        ["1234567890123456"],
        ["+4420"],
        ["1.250"],
        ["1", "x"],
        ["01/02/2026"],
        ["13/02/2026", "02/13/2026"],
        ["2026-01-31T10:00:00+02:00"],
    ):
        assert typed_cells(texts) == texts


def test_a_few_other_cells_stay_text_among_numbers_or_dates():
    assert typed_cells(["4,5", "k.A.", "1", "", "1"]) == [4.5, "k.A.", 1, None, 1]
    day = date(2026, 2, 1)
    assert typed_cells(["01.02.2026"] * 3 + ["soon", "0"]) == [day, day, day, "soon", "0"]
    for texts in (["01067", "50667", "80331", "n/a"], ["good", "bad", "5"], ["1.2.10", "1.3.11"]):
        assert typed_cells(texts) == texts
