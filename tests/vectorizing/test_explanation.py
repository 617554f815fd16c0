import math

import pytest

import termbag

WALK = ["the man went out for a walk", "the children sat around the fire"]


def test_the_steps_of_the_textbook(command, write):
    outcome = command(
        "explain", write("x.txt", "\n".join(WALK)), "--doc", 2, "--weighting", "textbook"
    )
    steps = {row.pop("term"): list(map(float, row.values())) for row in outcome.rows}
    assert steps["fire"] == pytest.approx([1, 6, 1, 1 / 6, math.log(2), 1, 0.115525], abs=1e-6)
    assert steps["the"] == pytest.approx([2, 6, 2, 1 / 3, 0, 1, 0])
    assert "idf = ln(N / df)" in outcome.err
    assert command("explain", "x.txt", "--doc", 3).status == 1


@pytest.mark.parametrize(
    "weighting", ["count", "frequency", "tfidf", "sublinear", "bm25", "smart:Ltu"]
)
def test_the_steps_multiply_out_to_the_matrix(weighting):
    bag = termbag.Vectorizer(weighting=weighting).fit_transform([*WALK, ""])
    assert (len(bag.explain(1)), len(bag.explain(id=2))) == (5, 0)
    for row in bag.explain(1):
        assert row["weight"] == bag.matrix[1, bag.terms.index(row["term"])]
        assert row["weight"] == pytest.approx(row["tf"] * row["idf"] / row["norm"])
