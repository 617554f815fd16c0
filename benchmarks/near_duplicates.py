"""Groups of near-duplicates: how the time grows with log lines, and a million short texts."""

import random

import numpy as np

import termbag
from benchmarks import corpora
from benchmarks.measure import Report, added_peak, check, duration, in_new_process, timed

_CHECKED_ROWS = 100
_FEW_LINES = 10_000
_MANY_TEXTS = 1_000_000
_ANALYSIS = {"strip_markup": True, "fold": True, "symbols": True}  # as `similar` has it
_GRAMS = {"unit": "char_wb", "ngrams": 3, "symbols": False}


def _log_lines(count, templates):
    rng = random.Random(0)
    messages = corpora.generated(templates, 10)
    draw = rng.randrange
    return [
        f"2026-03-{draw(1, 29):02} {draw(24):02}:{draw(60):02}:{draw(60):02} INFO "
        f"{rng.choice(messages)} user u{draw(500)} from 10.0.{draw(256)}.{draw(256)}"
        for _ in range(count)
    ]


def _check_groups(found, texts, min_score, settings):
    """By brute force for a sample: a text's close ones are in its group, and a member has some."""
    groups = np.arange(len(texts))
    groups[found["id"]] = found["group"]
    sizes = np.bincount(groups)
    matrix = termbag.Vectorizer(norm="l2", **_ANALYSIS | settings).fit_transform(texts).matrix
    rng = np.random.default_rng(0)
    members = rng.permutation(found["id"])[: _CHECKED_ROWS // 2].astype(int)
    for row in [*members, *rng.integers(len(texts), size=_CHECKED_ROWS - len(members))]:
        close = np.flatnonzero(matrix @ matrix[row].toarray().ravel() >= min_score - 1e-12)
        check((groups[close] == groups[row]).all(), f"a near-duplicate of text {row} is missed")
        check((len(close) > 1) == (sizes[groups[row]] > 1), f"text {row} has no near-duplicate")


def _timed_groups(texts, min_score, settings):
    def group(given):
        return termbag.similar(given, min_score=min_score, groups=True, **settings)

    seconds, found = timed(group, texts, most_runs=3)
    _check_groups(found, texts, min_score, settings)
    return seconds, found


def _log_rows():
    termbag.similar(_log_lines(_FEW_LINES, 1), groups=True)  # loads the compiled code
    for templates in (1, 100):
        lines = _log_lines(10 * _FEW_LINES, templates)
        for min_score in (0.8, 0.5, 0.3):
            few, _ = _timed_groups(lines[:_FEW_LINES], min_score, {})
            many, found = _timed_groups(lines, min_score, {})
            grouped = f"{len(found) / len(lines):.0%}"
            yield [templates, min_score, grouped, *map(duration, [few, many]), f"{many / few:.0f}x"]


def _with_edited_copies(texts):
    """The texts, and for one in fifty a copy that lacks a word."""
    rng = random.Random(0)
    copies = []
    for text in rng.sample(texts, len(texts) // 50):
        words = text.split()
        dropped = rng.randrange(len(words) or 1)
        copies.append(" ".join(words[:dropped] + words[dropped + 1 :]))
    return (texts + copies)[-_MANY_TEXTS:]


def _sentences(paths):
    documents = [text for path in paths for text in corpora.texts(path)]
    return list(dict.fromkeys(corpora.sentences(documents, 2 * _MANY_TEXTS)))[:_MANY_TEXTS]


def _recombined_names(path):
    """Two words of real names, and the ending of a third."""
    rng = random.Random(0)
    names = [name.split() for name in corpora.texts(path) if name.strip()]
    return [
        " ".join([rng.choice(names)[0], rng.choice(rng.choice(names)), *rng.choice(names)[1:][-2:]])
        for _ in range(_MANY_TEXTS)
    ]


def peak_of_groups(path, settings):
    texts = corpora.texts(path)
    return added_peak(lambda: termbag.similar(texts, groups=True, **settings))


def _scale_row(what, texts, settings, scratch):
    texts = _with_edited_copies(texts)
    seconds, found = _timed_groups(texts, 0.8, settings)
    peak = in_new_process(peak_of_groups, corpora.write(scratch / "short.jsonl", texts), settings)
    return [f"{len(texts):,} {what}", f"{len(found):,}", duration(seconds), f"{peak:,.0f} MB"]


def _scale_rows(inputs):
    yield _scale_row("sentences", _sentences(inputs.long + inputs.unseen), {}, inputs.scratch)
    for path in inputs.names:
        yield _scale_row("names, char_wb 3-grams", _recombined_names(path), _GRAMS, inputs.scratch)


def reports(inputs):
    counts = [f"{count:,} lines" for count in (_FEW_LINES, 10 * _FEW_LINES)]
    header = ["templates", "min_score", "in groups", *counts, "growth"]
    yield Report("log-groups", header, list(_log_rows()))
    header = ["groups of", "in groups", "time", "added memory"]
    yield Report("many-groups", header, list(_scale_rows(inputs)))
