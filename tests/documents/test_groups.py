"""`by` with a condition."""

import pickle

import pytest

import termbag
from termbag.documents.groups import Grouping

SHEET = """text;rating;region;a<b
late parcel;1;north;x
late courier;2,5;south;x
fine coffee;4;north;y
fine tea;5;;y
no answer;k.A.;south;y
no idea;;north;y
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*cannot compare")


@pytest.fixture
def survey(write):
    return termbag.read(write("survey.csv", SHEET))


@pytest.mark.parametrize(
    ("by", "sizes"),
    [
        ("rating<3", {"rating<3": 2, "rating>=3": 2, "(blank)": 2}),
        ("Rating != 5", {"Rating != 5": 3, "Rating = 5": 1, "(blank)": 2}),
        ("region=north", {"region=north": 3, "region!=north": 2, "(blank)": 1}),
        ("region=", {"region=": 1, "region!=": 5}),
        (
            "rating<3 and region=north",
            {"rating<3 and region=north": 1, "not (rating<3 and region=north)": 4, "(blank)": 1},
        ),
        (
            "rating<3 or region=south",
            {"rating<3 or region=south": 3, "not (rating<3 or region=south)": 1, "(blank)": 2},
        ),
        ("a<b", {"x": 2, "y": 4}),
        (
            ["a<b", "rating>4"],
            {"x, rating<=4": 2, "y, rating>4": 1, "y, rating<=4": 1, "y, (blank)": 2},
        ),
    ],
)
def test_a_condition_gives_its_rows_and_the_rest(survey, by, sizes):
    wanted = pickle.loads(pickle.dumps(Grouping.of(by).wanted))
    for keep in ("all", wanted):
        summed = termbag.Vectorizer().fit_transform(survey, keep=keep).sum_by(by)
        assert list(zip(summed.ids, summed.lengths // 2, strict=True)) == list(sizes.items())


def test_every_task_takes_a_condition(survey, command):
    groups = ["rating<3", "rating>=3", "(blank)"]
    found = termbag.keywords(survey, by="rating<3", where="region!=", top=1)
    assert (found["id"][0], found["term"][0]) == ("rating<3", "late")
    assert termbag.topics(survey, 1, by="rating<3", keep="region").shares["group"] == groups
    by = ("survey.csv", "--by", "rating<3")
    assert command("terms", *by, "--top", 1).column("group") == groups
    outcome = command("matrix", *by)
    assert outcome.column("_id") == groups
    assert "gives (blank) for 1 row that it cannot compare, such as 'k.A.'" in outcome.err
    assert command("report", *by, "--date", "none", "-o", "page.html").status == 0


def test_subfolders_and_tables_in_memory_take_one_too(write):
    for name in ("a", "b", "c"):
        write(f"shelf/{name}/1.txt", "tea" if name == "a" else "coffee")
    assert termbag.keywords(termbag.read("shelf"), by="label=a")["id"] == ["label=a", "label!=a"]
    rows = [{"text": "tea", "n": 1}, {"text": "coffee", "n": 2}]
    assert termbag.keywords(rows, by="n>1")["term"] == ["coffee", "tea"]


@pytest.mark.parametrize("groups", [["age<18", "age>=18"], ["<18", ">=18"]])
def test_a_group_for_each_text_may_look_like_a_condition(groups):
    texts = ["tea", "coffee"]
    assert termbag.keywords(texts, by=groups)["id"] == groups
    assert termbag.Vectorizer().fit_transform(texts).sum_by(groups).ids == groups


@pytest.mark.parametrize(
    ("by", "message"),
    [
        ("stars<3", "no column (named )?'stars'"),
        ("rating<low", "needs one number or date"),
        ("region=North", "holds 'north', 'south'"),
        ("rating:Monat", r"a period \(year, quarter, month, week, day\)"),
    ],
)
def test_groups_that_cannot_be_made_show_what_there_is(survey, by, message):
    for texts in (survey, termbag.Vectorizer().fit_transform(survey, keep="all")):
        with pytest.raises(termbag.TermbagError, match=message):
            termbag.keywords(texts, by=by)
