"""A small table of made-up news, whose counts a test can work out for itself."""

import csv
import re

from support.themes import noisy

_FILLER = " ".join(f"filler{number}" for number in range(60))


def _article(number, words):
    sentences = [
        words,
        "The factory has a history." if number % 3 == 0 else "",
        "A Tory spoke to the prime minister." if number % 4 == 0 else "",
        # Far past the start of the text.
        f"\n\n{'and so on ' * 30}say analysts." if number % 2 == 0 else "",
    ]
    return " ".join(sentences).strip()


_TEXTS = [_article(number, words) for number, words in enumerate(noisy(180)[0])]
_TEXTS += [f"{_FILLER} {ending}" for ending in ("alpha", "omega", "alpha")]
ARTICLES = [
    {
        "id": f"a{number}",
        "text": text,
        "rating": (5, 1, 2, 10, 3, 5, 5)[number % 7],
        "date": f"{2023 + number % 2}-{1 + number % 11:02}-{1 + number % 28:02}",
        "desk": f"desk {number % 60:02}",
    }
    for number, text in enumerate(_TEXTS)
]


def having(word):
    return [each for each in ARTICLES if re.search(rf"\b{word}\b", each["text"], re.IGNORECASE)]


def write_news(path):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ARTICLES[0])
        writer.writeheader()
        writer.writerows(ARTICLES)
    return path
