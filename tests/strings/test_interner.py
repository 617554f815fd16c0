import pickle
import random

import pytest
from sklearn.utils import murmurhash3_32

from termbag.counting.columns import HashedColumns
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings


def near_twins(seed, count):
    """Strings of every length around the inline limit, which differ in one place at most."""
    rng = random.Random(seed)
    sizes = rng.choices([*range(40), 300], k=count)
    return ["".join(rng.choices("a\0é\ud800", [30, 1, 1, 1], k=size)) for size in sizes]


@pytest.mark.parametrize("seed", range(3))
def test_strings_are_numbered_as_a_dict_would_while_the_table_grows(seed):
    strings, expected = near_twins(seed, 5000), {}
    interner = Interner(1, 0)
    numbers = interner.add(Strings.of(strings))
    assert numbers.tolist() == [expected.setdefault(each, len(expected)) for each in strings]
    assert interner.strings().to_list() == list(expected)
    others = near_twins(seed + 100, 2000)
    found = pickle.loads(pickle.dumps(interner)).find(Strings.of(others))
    assert found.tolist() == [expected.get(each, -1) for each in others]


def test_hashed_columns_are_scikit_learns():
    strings = [each.replace("\ud800", "我") for each in near_twins(0, 500)] + ["akqlrggi"]
    expected = [abs(murmurhash3_32(each)) % 1_000_003 for each in strings]
    assert HashedColumns(1_000_003).find(Strings.of(strings)).tolist() == expected
