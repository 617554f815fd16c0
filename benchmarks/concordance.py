"""A concordance of one word, beside the plain matrix of the same texts."""

import csv
import functools
import re

import numpy as np

import termbag
from benchmarks import corpora
from benchmarks.measure import TERMBAG, check, duration, process_time, speedup, timed_warm

RANKS = (10_000, 1000, 100, 1)  # of the words to find, from the commonest
_CHECKED_DOCUMENTS = 2000


def _matrix(texts):
    return termbag.Vectorizer().fit_transform(texts)


def _words(bag):
    terms = [bag.terms[column] for column in np.argsort(-bag.counts.sum(axis=0).A1)[: max(RANKS)]]
    words = [term for term in terms if term.isalpha()]
    return [words[min(rank, len(words)) - 1] for rank in RANKS]


def _check_hits(texts, word, hits):
    check(all(hit["left"] + hit["match"] + hit["right"] in texts[hit["id"]] for hit in hits), word)
    plain = [row for row, text in enumerate(texts) if re.fullmatch(r"[a-zA-Z\s,.;()-]*", text)]
    counts = np.bincount(hits["id"], minlength=len(texts))
    for row in plain[:_CHECKED_DOCUMENTS]:
        expected = len(re.findall(rf"\b{word}\b", texts[row], re.IGNORECASE))
        check(counts[row] == expected, f"hits of {word!r} in document {row}")


def kwic(inputs):
    path = inputs.long[-1]
    texts = corpora.texts(path)
    in_library, bag = timed_warm(_matrix, texts)
    in_command = process_time([*TERMBAG, "matrix", path, "-o", inputs.scratch / "plain.npz"], 3)
    output = inputs.scratch / "hits.csv"
    for word in _words(bag):
        ours, hits = timed_warm(functools.partial(termbag.kwic, pattern=word), texts)
        _check_hits(texts, word, hits)
        job = f"kwic, {len(hits):,} hits, {corpora.name(path)}"
        yield [
            job,
            "fit_transform",
            duration(in_library),
            duration(ours),
            speedup(in_library, ours),
        ]
        ours = process_time([*TERMBAG, "kwic", path, word, "-o", output], 3)
        with output.open(encoding="utf-8", newline="") as written:
            check(len(list(csv.DictReader(written))) == len(hits), "the command's hits")
        row = [duration(in_command), duration(ours), speedup(in_command, ours)]
        yield [f"{job}, command", "termbag matrix", *row]
