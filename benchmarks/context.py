"""Words in context: concordances, collocations, co-occurrences and keyphrases."""

from benchmarks import concordance, dictionaries, keyphrases, phrases
from benchmarks.measure import Report

# Each takes the inputs, and yields rows under HEADER.
MEASURES = [
    concordance.kwic,
    phrases.collocations,
    phrases.cooccurrences,
    dictionaries.dictionary,
    keyphrases.agreement,
]
HEADER = ["job", "beside", "theirs", "termbag", "ratio"]


def reports(inputs):
    yield Report("context", HEADER, [row for measure in MEASURES for row in measure(inputs)])
