"""Search by brute force, over texts of plain words with blanks between them."""

import math
import re
from collections import Counter

import Stemmer

STOP_WORDS = ["the", "of", "to"]
SETTINGS = {"language": "en", "stop_words": STOP_WORDS, "k1": 1.2, "b": 0.75}
_WORDS = "run runs running runner oil oils oily price prices priced tea cake cakes a1 b2 c3 d4"
WORDS = [*_WORDS.split(), *STOP_WORDS, *STOP_WORDS]
_stem = Stemmer.Stemmer("english", 0).stemWord


def text(rng):
    weights = range(1, len(WORDS) + 1)
    return " ".join(rng.choices(WORDS, weights, k=rng.choice([0, 1, 3, 8, 8, 30])))


def query(rng):
    """A list of (sign, kind, words), and the same as a person types it."""
    clauses = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice(["word", "word", "word", "phrase", "prefix"])
        words = rng.choices(WORDS, k=rng.randint(1, 3) if kind == "phrase" else 1)
        if kind == "prefix":
            words = [words[0][: rng.randint(1, 4)]]
        clauses.append((rng.choice(["", "", "", "+", "-"]), kind, words))
    forms = {"word": "{}", "phrase": '"{}"', "prefix": "{}*"}
    typed = (sign + forms[kind].format(" ".join(words)) for sign, kind, words in clauses)
    return clauses, " ".join(typed)


def _terms(words):
    return [_stem(word) for word in words if word not in STOP_WORDS]


class Twin:
    def __init__(self, texts):
        self.texts = texts
        self.terms = [Counter(_terms(each.split())) for each in texts]
        self.mean_length = sum(each.total() for each in self.terms) / len(texts) or 1

    def _bm25(self, counts):
        holders = sum(count > 0 for count in counts)
        idf = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
        lengths = (each.total() / self.mean_length for each in self.terms)
        pairs = zip(counts, lengths, strict=True)
        return [idf * count / (count + 1.2 * (0.25 + 0.75 * length)) for count, length in pairs]

    def _term_counts(self, term):
        return [each[term] for each in self.terms]

    def _literal_counts(self, words, is_prefix=False):
        pattern = rf"\b(?={' '.join(words)}" + (")" if is_prefix else r"\b)")
        return [len(re.findall(pattern, each)) for each in self.texts]

    def scores(self, clauses):
        is_allowed = [True] * len(self.texts)
        scored = []
        plain_words = []
        for sign, kind, words in clauses:
            terms = [] if kind == "prefix" else _terms(words)
            if kind == "word" and terms:
                counts = self._term_counts(terms[0])
            else:
                counts = self._literal_counts(words, kind == "prefix")
            if sign or kind == "phrase":
                meets = [(count > 0) != (sign == "-") for count in counts]
                is_allowed = list(map(min, is_allowed, meets))
            if sign == "-":
                continue
            scored += map(self._term_counts, terms)
            if not terms and (sign or kind != "word"):
                scored.append(counts)
            elif not terms:
                plain_words += words
        if not scored:
            scored = [self._literal_counts([word]) for word in set(plain_words)]
            scored += [self._literal_counts(plain_words)] * (len(plain_words) > 1)
        parts = [self._bm25(counts) for counts in scored]
        return [sum(part[row] for part in parts) * ok for row, ok in enumerate(is_allowed)]
