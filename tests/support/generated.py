"""Seeded random text."""

import random
import sys

import numpy as np

AWKWARD = [
    *"abcdeABCDE",
    *"aab  ccd  019_",
    *".,'’:-!\t\n\r\x00\x1c\x1f\x85\xa0\u2003\u3000\u200b\u200d\xad\ufeff\ufe0f",
    *"éÉñÅßẞİıIKȺⱥǅŉǰ™ﬁ½²ªʰ—≠=",
    *"ΣΣΣσςΟΔάΐᾳͅ",
    *"\u0301\u0307\u0323\u030c\u0338\u0344\u034f\u20e3",
    *"привЕТйЁ",
    *"किऩज़्ाেোொா",
    *"أإَّٓـשָׁ",
    *"我喜欢茶々かが\u3099ｶﾞ﨑",
    *"กน้ำุ่๓",
    *"한글\u1112\u1161\u11ab하",
    *"😀❤𐐀𝐀𠮷ﷺ㌀",
    "the ",
    "The ",
    " and ",
    "  ",
    "a" * 15,
    "plain ascii words, long enough to fill a whole block of sixty-four bytes and more ",
]


def awkward_text(rng, longest=60, surrogates=False):
    pieces = [*rng.sample(AWKWARD, rng.choice([3, 8, 30])), " "]
    if rng.random() < 0.3:
        points = (rng.randrange(rng.choice([0x250, 0x3100, sys.maxunicode])) for _ in range(5))
        pieces += [chr(point) for point in points if not 0xD800 <= point < 0xE000]
    if surrogates and rng.random() < 0.2:
        pieces += ["\ud83d", "\ude00"]
    return "".join(rng.choices(pieces, k=rng.randrange(longest)))


def awkward_corpus(rng, **options):
    return [awkward_text(rng, **options) for _ in range(rng.choice([1, 3, 12, 30]))]


def prose(documents, seed=0, words=500, longest=40):
    """Lower-case words with a Zipf-like distribution."""
    rng = random.Random(seed)
    lexicon = ["".join(rng.choices("abcdefghé", k=rng.randint(2, 9))) for _ in range(words)]
    weights = np.cumsum(1 / np.arange(1, words + 1)).tolist()
    return [
        " ".join(rng.choices(lexicon, cum_weights=weights, k=rng.randrange(longest)))
        for _ in range(documents)
    ]
