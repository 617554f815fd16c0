"""Texts with planted topics."""

import random

THEMES = [
    "goal match team coach".split(),
    "bank shares profit market".split(),
    "film actor oscar scene".split(),
]
TEXTS = [" ".join(random.Random(at).choices(THEMES[at % 3], k=6)) + " the" for at in range(150)]
TEXTS.append("the")
FOREIGN = (
    "Der alte Hund schläft seit gestern unter dem Tisch, weil draußen ein kalter Wind über die "
    "leeren Felder zieht und niemand mit ihm spazieren geht"
)


def noisy(count):
    """Texts of themes in the ratio 3:2:1, and their themes. Half the words belong to no theme."""
    rng = random.Random(0)
    themes = [(0, 0, 0, 1, 1, 2)[at % 6] for at in range(count)]
    odds = [1 / rank for rank in range(3, 63)]
    texts = []
    for theme in themes:
        own = [*THEMES[theme], *(f"t{theme}x{at}" for at in range(56))]
        words = rng.choices(own, odds, k=5) + [f"w{rng.randrange(80)}" for _ in range(5)]
        texts.append(" ".join(words))
    return texts, themes
