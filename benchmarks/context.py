"""Words in context: concordances, collocations, co-occurrences and keyphrases."""

import re

import Stemmer

import termbag
from benchmarks import concordance, corpora, dictionaries, phrases
from benchmarks.measure import Report


def _f1(records, found):
    """The mean F1 of each document's terms against its keyphrases, compared as stems."""
    stemmer = Stemmer.Stemmer("english")

    def stems(phrase):
        return tuple(stemmer.stemWords(re.findall(r"\w+", phrase.lower())))

    answers = [set() for _ in records]
    for row, term in zip(found["id"], found["term"], strict=True):
        answers[row].add(stems(term))
    total = 0
    for record, ours in zip(records, answers, strict=True):
        wanted = set(map(stems, record["keyphrases"]))
        total += 2 * len(ours & wanted) / (len(ours) + len(wanted))
    return 100 * total / len(records)


def keyphrases(inputs):
    for path in inputs.keyphrases:
        records = corpora.records(path)
        texts = [record["text"] for record in records]
        plain = _f1(records, termbag.keywords(texts, ngrams=(1, 3), weighting="tfidf"))
        ours = _f1(records, termbag.keywords(texts, ngrams=(1, 3)))
        job = f"keyphrases of {corpora.name(path)}: F1 of the top ten"
        yield [job, "TF-IDF of n-grams", f"{plain:.1f}", f"{ours:.1f}", f"{ours / plain:.1f}x"]


# Each takes the inputs, and yields rows under HEADER.
MEASURES = [
    concordance.kwic,
    phrases.collocations,
    phrases.cooccurrences,
    dictionaries.dictionary,
    keyphrases,
]
HEADER = ["job", "beside", "theirs", "termbag", "ratio"]


def reports(inputs):
    yield Report("context", HEADER, [row for measure in MEASURES for row in measure(inputs)])
