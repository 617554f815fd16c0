import numpy as np
import pytest
from support import twins

import termbag

TEXTS = {"x": "a b b", "y": "b c", "z": "<i>c</i> c d"}


@pytest.fixture
def bag():
    return termbag.Vectorizer().fit_transform(TEXTS)


@pytest.mark.parametrize(
    "rows", [slice(1, None), [1, 2], ["y", "z"], [False, True, True], [-2, -1]]
)
def test_a_slice_keeps_its_weights(bag, rows):
    assert bag[rows].ids == ["y", "z"]
    np.testing.assert_array_equal(bag[rows].matrix.toarray(), bag.matrix.toarray()[1:])


def test_an_unknown_id_is_named(bag):
    with pytest.raises(termbag.DataError, match="'w'"):
        bag["w"]


@pytest.mark.parametrize("weighting", ["count", "textbook", "bm25"])
def test_reweighting_and_summing_equal_counting_again(bag, weighting):
    vectorize = termbag.Vectorizer(weighting=weighting).fit_transform
    twins.assert_same_bag(bag.reweight(weighting), vectorize(TEXTS))
    summed = bag.reweight(weighting).sum_by(["odd", "even", "odd"])
    assert summed.ids == ["even", "odd"]
    twins.assert_same_bag(summed, vectorize([TEXTS["y"], f"{TEXTS['x']} {TEXTS['z']}"]))


def test_changing_the_matrix_in_place_leaves_the_counts_alone(bag):
    before = bag.counts.toarray()
    bag.matrix.data[:2] = 0
    bag.matrix.eliminate_zeros()
    np.testing.assert_array_equal(bag.counts.toarray(), before)


@pytest.mark.parametrize("dense", [False, True])
def test_conversions(bag, dense):
    frame = bag.to_pandas(dense=dense)
    assert (list(frame.index), list(frame.columns)) == (bag.ids, bag.terms)
    np.testing.assert_array_equal(frame.to_numpy(), bag.matrix.toarray())
    assert bag.to_polars().rows()[0] == ("x", "a", bag.matrix[0, 0])
    assert bag.to_arrow().num_rows == bag.matrix.nnz


def test_it_shows_as_a_table_with_markup_as_text():
    bag = termbag.Vectorizer(weighting="count").fit_transform({"<b>\x1b": "b a b"})
    assert repr(bag) == "_id      a  b\n<b>\\x1b  1  2\n1 document x 2 terms, count."
    assert "<td>&lt;b&gt;\\x1b</td><td>1</td><td>2</td>" in bag._repr_html_()
