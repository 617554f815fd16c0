"""From a list of strings to a matrix, beside scikit-learn, Polars and lenlp."""

import functools
import statistics
import sys
import time
from pathlib import Path

import pyarrow as pa
from sklearn.feature_extraction import text as theirs

import termbag
from benchmarks import corpora, measure, peers
from benchmarks.measure import Report, check, check_same, duration, speedup, timed, timed_warm
from termbag import sklearn as ours
from termbag.base import threads

PATTERNS = [
    r"(?u)\b[a-zA-Z_][a-zA-Z0-9_]+\b",
    r"(?u)\b\w+",
    r"\w",
    r"\w+(?:'\w+)?",
    r"(?u)[#@]*\b\w\w+\b",
    r"\b[a-zA-Z][a-zA-Z']+\b",
    r"\b\d+[a-z]?\b",
]
BY_WORDS = ("words", "word 1-2-grams")
BY_CHARACTERS = ("char_wb 3-5-grams", "char 2-4-grams")
SETTINGS = {
    "words": {},
    "pattern, stop words, min_df": {
        "token_pattern": r"\b[a-z]{3,}\b",
        "stop_words": "english",
        "min_df": 3,
    },
    "word 1-2-grams": {"ngram_range": (1, 2)},
    "char_wb 3-5-grams": {"analyzer": "char_wb", "ngram_range": (3, 5)},
    "char 2-4-grams": {"analyzer": "char", "ngram_range": (2, 4)},
    "own tokenizer": {"tokenizer": str.split, "token_pattern": None},
    **{f"`{pattern}`": {"token_pattern": pattern} for pattern in PATTERNS},
    "pattern that needs re": {"token_pattern": r"\b\w*\b"},
}
WITHOUT_AVX512 = {
    "TERMBAG_PROCESSOR": "x86-64-v3",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}
THREE = ["I love dogs", "I hate dogs and knitting", "Knitting is my hobby and my passion"]


def unchanged(document):
    return document


FOR_TOKEN_LISTS = {
    "token lists, own analyzer": {"analyzer": unchanged},
    "token lists, own tokenizer": {
        "tokenizer": unchanged,
        "preprocessor": unchanged,
        "token_pattern": None,
    },
}


def fitting(module, **settings):
    return lambda texts: module.TfidfVectorizer(**settings).fit_transform(texts)


def compare(what, mine, reference, texts):
    (slow, expected), (fast, found) = timed(reference, texts), timed_warm(mine, texts)
    check_same(found, expected, what)
    return slow, fast


@functools.cache
def fit_times(path, work):
    """scikit-learn's time and ours. A job is timed once, whichever tables it is in."""
    settings = SETTINGS[work]
    texts = corpora.texts(path)
    return compare(work, fitting(ours, **settings), fitting(theirs, **settings), texts)


def _row(work, corpus, slow, fast):
    return [work, corpus, duration(slow), duration(fast), speedup(slow, fast)]


def _file_row(path, work):
    slow, fast = fit_times(path, work)
    corpus = f"{corpora.name(path)} ({corpora.megabytes(corpora.texts(path)):.2g} MB)"
    return _row(work, corpus, slow, fast)


def _headline_rows(inputs):
    jobs = [(path, work) for work in BY_WORDS for path in inputs.long]
    jobs += [(inputs.long[0], work) for work in BY_CHARACTERS]
    for path, work in jobs:
        slow, _ = fit_times(path, work)
        first_calls = [measure.in_new_process(first_fit, path, work) for _ in range(7)]
        yield [*_file_row(path, work), speedup(slow, statistics.median(first_calls))]


def _fit_rows(inputs):
    first = corpora.texts(inputs.long[0])
    first_name = corpora.name(inputs.long[0])
    for work in SETTINGS:
        if work not in BY_WORDS + BY_CHARACTERS:
            yield _file_row(inputs.long[0], work)
    short = corpora.sentences(first)
    by_words = {
        f"{len(short):,} sentences": short,
        "the sentences with emoji": corpora.with_emoji(short),
    }
    for path in inputs.other_scripts:
        for label, group in corpora.by_label(path).items():
            by_words[f"{corpora.name(path)} {label}".strip()] = [each["text"] for each in group]
    for corpus, texts in by_words.items():
        slow, fast = compare("words", fitting(ours), fitting(theirs), texts)
        yield _row("words", f"{corpus} ({corpora.megabytes(texts):.2g} MB)", slow, fast)
    lists = [text.split() for text in first]
    for work, settings in FOR_TOKEN_LISTS.items():
        slow, fast = compare(work, fitting(ours, **settings), fitting(theirs, **settings), lists)
        yield _row(work, f"{first_name} ({corpora.megabytes(first):.2g} MB)", slow, fast)


def _transform_rows(inputs):
    texts, corpus = corpora.texts(inputs.long[0]), corpora.name(inputs.long[0])
    for work, kind in [
        ("HashingVectorizer", "HashingVectorizer"),
        ("transform", "TfidfVectorizer"),
    ]:
        mine, reference = (getattr(module, kind)().fit(texts) for module in (ours, theirs))
        yield _row(work, corpus, *compare(work, mine.transform, reference.transform, texts))
    singles = [[sentence] for sentence in corpora.sentences(texts, 1000)]
    for work, settings in {
        "transform": {},
        "transform, stop words and 1-2-grams": {"stop_words": "english", "ngram_range": (1, 2)},
    }.items():
        mine, reference = (m.TfidfVectorizer(**settings).fit(texts[:3000]) for m in (ours, theirs))
        for single in singles[:100]:
            check_same(mine.transform(single), reference.transform(single), work)
        times = [measure.per_call(each.transform, singles) for each in (reference, mine)]
        yield _row(work, "one sentence", *times)
    check_same(fitting(ours)(THREE), fitting(theirs)(THREE), "three sentences")
    times = [measure.per_call(fitting(module), [THREE] * 300) for module in (theirs, ours)]
    yield _row("fit_transform", "three sentences", *times)


def _peer_rows(inputs):
    texts = corpora.texts(inputs.long[0])
    for work in ("words", "word 1-2-grams", "char_wb 3-5-grams"):
        settings = SETTINGS[work]
        slow, fast = fit_times(inputs.long[0], work)
        polars = "-"
        if "analyzer" not in settings:
            seconds, matrix = timed(
                functools.partial(peers.with_polars, pairs=bool(settings)), texts
            )
            check(abs(matrix.nnz / fitting(ours, **settings)(texts).nnz - 1) < 0.01, "Polars")
            polars = speedup(slow, seconds)
        lenlp = timed(functools.partial(peers.with_lenlp, **settings), texts)[0]
        yield [work, polars, speedup(slow, lenlp), speedup(slow, fast)]


def time_fit(path, work):
    return timed_warm(fitting(ours, **SETTINGS[work]), corpora.texts(path))[0]


def first_fit(path, work):
    """The first call of a process: it loads the kernels, and has no memory to reuse."""
    texts, fit = corpora.texts(path), fitting(ours, **SETTINGS[work])
    return timed(fit, texts, most_runs=1)[0]


def serial_share(texts, settings):
    """The share of a fit's time that is spent outside the sections that run on every thread."""
    parallel, original = [0.0], threads.in_parallel

    def watched(work, items, count=None):
        jobs, start = list(items), time.perf_counter()
        results = original(work, jobs, count)
        parallel[0] += (time.perf_counter() - start) * (len(jobs) > 1 and count != 1)
        return results

    users = [m for m in sys.modules.values() if vars(m).get("in_parallel") is original]
    column, shares = pa.array(texts, pa.large_string()), []
    for module in users:
        module.in_parallel = watched
    for _ in range(5):
        parallel[0], start = 0.0, time.perf_counter()
        bag = termbag.Vectorizer(**settings).fit_transform(column)
        shares.append(1 - parallel[0] / (time.perf_counter() - start))
        del bag
    for module in users:
        module.in_parallel = original
    return sorted(shares)[2]


def _variant_column(path, work):
    texts, settings = corpora.texts(path), SETTINGS[work]
    library = {"ngrams": settings.get("ngram_range", 1)}

    def with_names(given):
        vectorizer = ours.TfidfVectorizer(**settings)
        matrix = vectorizer.fit_transform(given)
        return matrix, vectorizer.get_feature_names_out(), vectorizer.vocabulary_

    slow, _ = fit_times(path, work)
    times = {
        "`termbag.Vectorizer`": timed_warm(
            lambda t: termbag.Vectorizer(**library).fit_transform(t).matrix, texts
        )[0],
        "with feature names and `vocabulary_`": timed(with_names, texts)[0],
        "one thread": measure.in_new_process(time_fit, path, work, NUMBA_NUM_THREADS="1"),
    }
    if "avx512" in Path("/proc/cpuinfo").read_text():
        times["without AVX-512"] = measure.in_new_process(time_fit, path, work, **WITHOUT_AVX512)
    cells = {name: f"{duration(each)}, {speedup(slow, each)}" for name, each in times.items()}
    return cells | {"time on one thread, Arrow input": f"{serial_share(texts, library):.0%}"}


def added_memory(path, module_name, settings):
    texts, fit = corpora.texts(path), fitting(sys.modules[module_name], **settings)
    fit(THREE * 2)
    return measure.added_peak(lambda: fit(texts))


def _memory_rows(inputs):
    for path in inputs.long:
        for work, settings in [
            ("words", {}),
            ("1-2-grams, min_df=2", {"ngram_range": (1, 2), "min_df": 2}),
        ]:
            large, small = (
                measure.in_new_process(added_memory, path, m.__name__, settings)
                for m in (theirs, ours)
            )
            yield [
                work,
                corpora.name(path),
                f"{large:.0f} MB",
                f"{small:.0f} MB",
                f"{small / large:.2f}",
            ]


def _growth_rows(inputs):
    prose = " ".join(corpora.texts(inputs.long[0])).encode("ascii", "ignore").decode()
    shapes = {
        "one document of 200 MB": lambda n: [
            (prose * (n * 20_000_000 // len(prose) + 1))[: n * 20_000_000]
        ],
        "a million empty documents": lambda n: [""] * n * 100_000 + ["word"],
        "a token of 10 MB": lambda n: ["x" * n * 1_000_000],
        "ten million distinct terms": lambda n: [
            " ".join(f"w{term}" for term in range(row, row + 100))
            for row in range(0, n * 1_000_000, 100)
        ],
    }
    for shape, make in shapes.items():
        tenth = make(1)
        _, small = compare(shape, fitting(ours), fitting(theirs), tenth)
        large = timed_warm(fitting(ours), make(10))[0]
        yield [shape, duration(small), duration(large), speedup(large, small)]


def reports(inputs):
    header = ["work", "input", "scikit-learn", "termbag", "speed-up"]
    yield Report("headline", [*header, "on the first call"], list(_headline_rows(inputs)))
    yield Report("vectorizing", header, [*_fit_rows(inputs), *_transform_rows(inputs)])
    yield Report("peers", ["work", "Polars", "lenlp", "termbag"], list(_peer_rows(inputs)))
    jobs = [(path, work) for path in inputs.long for work in BY_WORDS]
    columns = [_variant_column(*job) for job in jobs]
    header = ["", *(f"{corpora.name(path)}, {work}" for path, work in jobs)]
    yield Report(
        "variants", header, [[name, *(each[name] for each in columns)] for name in columns[0]]
    )
    header = ["work", "input", "scikit-learn adds", "termbag adds", "ratio"]
    yield Report("memory", header, list(_memory_rows(inputs)))
    yield Report(
        "growth", ["input", "a tenth of it", "all of it", "ratio"], list(_growth_rows(inputs))
    )
