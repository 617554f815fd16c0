import numpy as np
import pytest
from support import generated

import termbag

HOBBIES = ["I love dogs", "I hate dogs and knitting", "Knitting is my hobby and my passion"]


def test_the_worked_example_through_both_doors(command, write):
    assert termbag.keywords(HOBBIES, top=1)["term"][:2] == ["love", "hate"]
    printed = command("keywords", write("x.txt", "\n".join(HOBBIES)), "--top", 1)
    assert (list(printed.rows[0]), printed.column("term")[:2]) == (
        ["id", "rank", "term", "score"],
        ["love", "hate"],
    )


@pytest.mark.parametrize("top", [1, 4, 1000])
def test_each_row_is_ranked_by_weight_with_ties_to_the_earlier_term(small_shares, top):
    texts = generated.prose(80)
    bag = termbag.Vectorizer().fit_transform(texts)
    expected = [
        (name, bag.terms[column], row[column])
        for name, row in zip(bag.ids, bag.matrix.toarray(), strict=True)
        for column in np.argsort(-row, kind="stable")[:top]
        if row[column]
    ]
    found = termbag.keywords(texts, top=top, language=None)
    assert list(zip(found["id"], found["term"], found["score"], strict=True)) == expected


def test_inflections_show_their_commonest_spelling_and_phrases_stay_whole():
    texts = [
        "Rising prices, rising prices and a rising price in 2024",
        "the companies. Company companies",
    ]
    found = termbag.keywords(texts, ngrams=(1, 2), weighting="count")
    assert dict(zip(found["term"], found["score"], strict=True)) == {
        "prices": 3,
        "rising": 3,
        "rising prices": 3,
        "companies": 3,
        "company companies": 1,
    }


def test_groups_come_from_a_column_or_from_subfolders(command, write):
    write("in/cats/1.txt", "the cat purrs")
    write("in/dogs/1.txt", "the dog purrs")
    write("x.csv", "text,Kind\nthe cat purrs,cats\nthe dog purrs,dogs\n")
    for arguments in (["in", "--by", "label"], ["x.csv", "--by", "kind"]):
        rows = command("keywords", *arguments).rows
        assert [(row["id"], row["term"]) for row in rows] == [("cats", "cat"), ("dogs", "dog")]
    assert "Its columns are 'text', 'Kind'" in command("keywords", "x.csv", "--by", "nope").err


@pytest.mark.parametrize(
    ("by", "message"),
    [
        (["a", "a"], "two groups"),
        ("kind", "no column 'kind'"),
    ],
)
def test_bad_groups(by, message):
    with pytest.raises(termbag.DataError, match=message):
        termbag.keywords(["cat", "dog"], by)
