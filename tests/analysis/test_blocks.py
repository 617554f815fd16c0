"""The scanner works a block at a time. A word must not care where in a block it lies."""

import random
import re

import pytest

from termbag.sklearn import CountVectorizer


@pytest.mark.parametrize("pattern", [r"\b\w\w+\b", r"\w+", r"\w{3,}", r"\b[a-zя]{2,}\b"])
@pytest.mark.parametrize("letters", ["aB", "aé", "aЯя", "Яя我", "aя我𐐀", "ЯяяяяяяяяяяΣİ"])
def test_generated_short_and_long_words_match_re(pattern, letters):
    rng = random.Random(0)

    def word():
        return "".join(rng.choices(letters, k=rng.choice([0, 1, 1, 1, 2, 2, 3, 8, 16, 17, 70])))

    texts = [" ".join(word() for _ in range(rng.randrange(40))) for _ in range(300)]
    found = CountVectorizer(token_pattern=pattern)
    matrix = found.fit_transform(texts)
    terms = found.get_feature_names_out()
    for text, row in zip(texts, matrix.toarray(), strict=True):
        assert list(terms.repeat(row)) == sorted(re.findall(pattern, text.lower()))
