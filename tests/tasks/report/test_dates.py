"""Finding a report's column of dates, and its periods."""

from datetime import date, timedelta

import pytest
from support.reports import summary_of

import termbag


@pytest.fixture
def dates_of(folder):
    def report(columns, **options):
        rows = zip(*columns.values(), strict=True)
        table = [{"text": "green tea", **dict(zip(columns, row, strict=True))} for row in rows]
        termbag.report(table, "r.html", **options)
        return summary_of(folder / "r.html")["dates"]

    return report


def volumes(dates):
    return {period["name"]: period["documents"] for period in dates["periods"]}


@pytest.mark.parametrize(
    ("days", "unit", "periods"),
    [(9, "day", 10), (60, "week", 9), (300, "month", 10), (900, "quarter", 10), (4000, "year", 11)],
)
def test_the_period_suits_the_span_and_none_is_skipped(dates_of, days, unit, periods):
    first = date(2024, 1, 1)
    dates = dates_of({"when": [first, first + timedelta(days), None]})
    assert (dates["unit"], dates["undated"]) == (unit, 1)
    assert list(volumes(dates).values()) == [1, *[0] * (periods - 2), 1]


def test_a_telling_name_wins_and_other_numbers_are_no_dates(dates_of):
    numbers = {"zip": ["45001", "45900"], "price": [1999, 2005]}
    assert dates_of(numbers) is None
    assert dates_of(numbers | {"Year": [2019, 2020]})["unit"] == "year"
    days = ["2026-03-01", "2026-03-02"]
    assert dates_of({"born": days, "Created at": days})["column"] == "Created at"
    assert dates_of({"born": days, "Created at": days}, date="born")["column"] == "born"


def test_months_are_not_shown_as_days(dates_of):
    assert volumes(dates_of({"m": ["2026-01", "2026-02"]})) == {"2026-01": 1, "2026-02": 1}


def test_one_period_is_nothing_to_show(dates_of):
    assert dates_of({"date": ["2026-03-01", "2026-03-01 10:00"]}) is None


def test_the_order_of_day_and_month_is_never_guessed(dates_of):
    doubtful = {"date": ["01/02/2026", "01/03/2026"]}
    with pytest.warns(termbag.TermbagWarning, match="shows no dates.*date:dmy"):
        assert dates_of(doubtful) is None
    assert volumes(dates_of(doubtful, date="date:dmy:month")) == {"2026-02": 1, "2026-03": 1}


@pytest.mark.parametrize(
    ("name", "message"),
    [("colour", "has no dates: it holds"), ("nope", "no column"), ("date:day", "2,000 days")],
)
def test_a_named_column_that_will_not_do_is_an_error(dates_of, name, message):
    with pytest.raises(termbag.DataError, match=message):
        dates_of({"colour": ["red", "blue"], "date": ["1990-01-01", "2026-01-01"]}, date=name)
