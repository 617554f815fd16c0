"""Made-up reviews, which a classifier can learn but not perfectly."""

import random

WORDS = {
    "bad": "awful broken leaking rude crashes".split(),
    "good": "lovely working delights friendly shines".split(),
    "mixed": "average middling passable adequate tolerable".split(),
}
FILLER = "the a parcel kettle shop was is and very today".split()


def reviews(**sizes):
    """Texts and their labels, shuffled, with so many of each label."""
    rng = random.Random(0)
    labels = [label for label, size in sizes.items() for _ in range(size)]
    rng.shuffle(labels)
    texts = []
    for label in labels:
        stray = rng.choice(WORDS[rng.choice(list(sizes))])
        words = [*rng.choices(WORDS[label], k=2), stray, *rng.choices(FILLER, k=4)]
        texts.append(" ".join(rng.sample(words, len(words))))
    return texts, labels
