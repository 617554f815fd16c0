import pytest

import termbag

TEXTS = ["a a a b", "a b c", "a d d"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"min_df": 2}, "ab"),
        ({"max_df": 2}, "bcd"),
        ({"max_df": 0.5}, "cd"),
        ({"max_df": 1}, "cd"),
        ({"min_count": 2}, "abd"),
        ({"max_terms": 2}, "ab"),
        ({"max_terms": 2, "max_df": 2}, "bd"),
    ],
)
def test_limits(settings, expected):
    assert termbag.Vectorizer(**settings).fit(TEXTS).terms == list(expected)


def test_a_share_is_compared_exactly():
    texts = ["rare"] * 7 + ["mid"] * 29 + ["common"] * 64
    assert termbag.Vectorizer(min_df=0.07, max_df=0.29).fit(texts).terms == ["mid", "rare"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_df": 50}, "min_df=50 removed all 4 terms: the commonest is in 3 documents. Use 3 "),
        ({"min_count": 9}, "min_count=9 removed all 4 terms: the commonest occurs 5 times"),
        ({"max_df": 0.1}, "max_df=0.1 removed all 4 terms: the rarest is in 1 document"),
        ({"min_df": 3, "max_df": 2}, "Together"),
        ({"stop_words": list("abcd")}, "No terms were found in 3 documents"),
    ],
)
def test_limits_that_leave_nothing_are_explained(settings, message):
    with pytest.raises(termbag.DataError, match=message):
        termbag.Vectorizer(**settings).fit(TEXTS)
