"""A dictionary of 5,000 entries, beside the plain matrix."""

import random

import termbag
from benchmarks import corpora
from benchmarks.measure import check, duration, speedup, timed_warm

_SHAPES = ["{}", "{}", "{}*", "{}*", "*{}", "*{}*", "the {}", "not {}* *"]


def dictionary(inputs):
    for path in inputs.long:
        texts = corpora.texts(path)
        plain = termbag.Vectorizer(weighting="count")
        plain_time, _ = timed_warm(plain.fit_transform, texts)
        commonest = plain.term_table()[:20_000]
        chance = random.Random(0)
        themes = {"commonest": commonest["term"][:1]}
        for number in range(50):
            words = chance.choices(commonest["term"], k=100)
            themes[f"theme {number}"] = [chance.choice(_SHAPES).format(word) for word in words]

        def count(texts, themes=themes):
            return termbag.Vectorizer(dictionary=themes, weighting="count").fit_transform(texts)

        our_time, bag = timed_warm(count, texts)
        check(bag.matrix[:, 0].sum() == commonest["count"][0], "a category's count")
        job = f"a dictionary of 5,000 entries, {corpora.name(path)}"
        times = duration(plain_time), duration(our_time), speedup(plain_time, our_time)
        yield [job, "the plain matrix", *times]
