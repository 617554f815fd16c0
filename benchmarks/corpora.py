"""The texts to measure on: the user's JSON Lines files, or seeded stand-ins."""

import gzip
import itertools
import json
import re
from pathlib import Path

import numpy as np

LATIN, CYRILLIC = "etaoinshrdlcumwfgypbvk", "оеаинтсрвлкмдпуяыьгзбч"


def records(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rb") as lines:
        return list(map(json.loads, lines))


def texts(path):
    return [record["text"] for record in records(path)]


def name(path):
    return Path(path).name.partition(".")[0]


def by_label(path):
    groups = {}
    for record in records(path):
        groups.setdefault(record.get("label", ""), []).append(record)
    return groups


def write(path, documents):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in documents)
    return str(path)


def generated(documents, words, letters=LATIN):
    """Words drawn by Zipf's law from a made-up lexicon."""
    rng = np.random.default_rng(0)
    lexicon = np.array(
        ["".join(rng.choice(list(letters), n)) for n in rng.integers(2, 11, 60_000)], object
    )
    odds = 1 / np.arange(2, len(lexicon) + 2) ** 1.1
    drawn = rng.choice(lexicon, (documents, words), p=odds / odds.sum())
    return [" ".join(row).capitalize() + "." for row in drawn]


def sentences(documents, count=100_000):
    cut = (piece for text in documents for piece in re.split(r"(?<=\.)\s+", text))
    return [piece for piece, _ in zip(cut, range(count), strict=False)]


def with_emoji(documents):
    faces = "😀😂❤️🎉👍🏽"
    return [
        f"{text[:40]} {faces[at % len(faces)]} {text[40:]} 🔥" for at, text in enumerate(documents)
    ]


def megabytes(documents):
    return sum(len(text.encode()) for text in documents) / 1e6


def about(documents, size):
    """The first documents, repeated if need be, up to `size` MB."""
    taken, total = [], 0
    for text in itertools.cycle(documents):
        if total >= size * 1e6:
            break
        taken.append(text)
        total += len(text.encode())
    return taken
