import pandas as pd
import pytest

import termbag
from termbag.documents.prose import holds_prose

COMMENTS = ["The parcel came late again", "Great", "Would not order from here"]
FRAME = pd.DataFrame(
    {
        "Date": ["3 March 2026"] * 3,
        "Rating": [1, 5, 2],
        "Name": ["Ann Lee"] * 3,
        "Comment": COMMENTS,
    }
)
WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "columns.json": lambda frame, path: frame.to_json(path),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_one_column_of_prose_is_the_text(name, tmp_path):
    WRITERS[name](FRAME, tmp_path / name)
    documents = termbag.read(tmp_path / name)
    assert list(documents) == COMMENTS
    assert "column 'Comment', as no other holds prose" in str(documents.summary)
    WRITERS[name](FRAME.assign(Reply=COMMENTS), tmp_path / name)
    with pytest.raises(termbag.DataError, match="several hold free text: 'Comment', 'Reply'"):
        list(termbag.read(tmp_path / name))
    WRITERS[name](FRAME.drop(columns="Comment"), tmp_path / name)
    with pytest.raises(termbag.DataError, match="'Date', 'Rating', 'Name', and none"):
        list(termbag.read(tmp_path / name))


@pytest.mark.parametrize(
    "text", ["送货太慢了，不会再买", "อาหารอร่อยมากบริการดี", "खाना बहुत अच्छा था", "Room 12 was cold"]
)
def test_prose_is_known_in_any_script(text):
    assert holds_prose([text, None, ""])


@pytest.mark.parametrize(
    "text", ["Tue Mar 03 10:00:00 UTC 2026", "https://example.com/a/b", "2026年3月3日", "北京市", 5]
)
def test_dates_links_and_names_are_not_prose(text):
    assert not holds_prose([text])


THINGS = "parcel kettle lid box cable app invoice driver manual refund lamp strap jar fan".split()
LONG = [
    f"I waited two weeks for the {thing}, and nobody told me why it was late." for thing in THINGS
]
SHORT = [
    *("Schneller liefern", "App verbessern", "weiter so", "weiß nicht", "keine Angabe", "nichts"),
    *("Mehr Personal an der Hotline", "Längere Öffnungszeiten", "Versandkosten senken", "nein"),
    *("Weniger Plastik in der Verpackung", "-", "n/a", "Bessere Erreichbarkeit"),
]


def beside_long_texts(heading, cells):
    return termbag.read(pd.DataFrame({"Q1": LONG * 5, heading: (cells * 70)[:70]}))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Q2", SHORT),
        ("Q2", ["no"] * 56 + [f"a better {thing}" for thing in THINGS]),
        ("Q2", [None] * 67 + ["fix the app", "faster please", "nothing"]),
        ("Q2", [f"FIX THE {thing.upper()}" for thing in THINGS]),
        ("Why this title?", [f"I like the {thing}" for thing in THINGS]),
    ],
)
def test_a_second_open_question_is_never_dropped(heading, cells):
    with pytest.raises(termbag.DataError, match=r"free text: 'Q1', '.+'\. Choose one .* To join"):
        list(beside_long_texts(heading, cells))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("reviewTitle", [f"My {thing} came late" for thing in THINGS]),
        ("Customer", [f"Mary Ann van {thing.title()}" for thing in THINGS]),
        ("Ship to", [f"12 Old {thing.title()} Road, Leeds" for thing in THINGS]),
        ("Adresse", [f"3 rue de la {thing}" for thing in THINGS]),
        ("Do you agree?", ["Agree", "Neither agree nor disagree", "Do not agree"]),
    ],
)
def test_a_column_that_describes_the_text_is_passed_over_and_named(heading, cells):
    documents = beside_long_texts(heading, cells)
    assert list(documents) == LONG * 5
    assert f"column 'Q1', as it has longer texts than {heading!r}" in str(documents.summary)


def test_a_title_does_not_win_over_short_answers():
    titles = [f"My {thing} came two weeks late" for thing in THINGS]
    assert list(termbag.read(pd.DataFrame({"Title": titles, "n": 1}))) == titles
    with pytest.raises(termbag.DataError, match="'Title', 'Q2'"):
        list(termbag.read(pd.DataFrame({"Title": titles, "Q2": SHORT})))
