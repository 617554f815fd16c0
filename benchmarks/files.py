"""Whole processes: from a file to a saved matrix, beside a pandas and scikit-learn script."""

import os
import sys
from pathlib import Path
from unittest import mock

import pandas as pd
import scipy.sparse

import termbag
from benchmarks import corpora
from benchmarks.measure import (
    TERMBAG,
    Report,
    check_same,
    duration,
    process_time,
    run,
    speedup,
    timed_warm,
)
from termbag.analysis.rules import Rule

SCRIPT = """
import pathlib, sys
import pandas as pd, scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer
path = sys.argv[1]
texts = {read}
scipy.sparse.save_npz(sys.argv[2], TfidfVectorizer().fit_transform(texts), compressed=False)
"""
READERS = {
    "in.jsonl": "pd.read_json(path, lines=True)['text']",
    "in.csv": "pd.read_csv(path, keep_default_na=False)['text']",
    "in.parquet": "pd.read_parquet(path)['text']",
    "folder": "[file.read_text('utf-8') for file in sorted(pathlib.Path(path).iterdir())]",
}
SMALL_FILES = 20_000
CHECKOUT = Path(__file__).parents[1]


def _file_rows(texts, scratch):
    corpora.write(scratch / "in.jsonl", texts)
    pd.DataFrame({"text": texts}).to_csv(scratch / "in.csv", index=False)
    pd.DataFrame({"text": texts}).to_parquet(scratch / "in.parquet")
    (scratch / "folder").mkdir()
    for number, text in enumerate(texts[:SMALL_FILES]):
        (scratch / "folder" / f"{number:06}.txt").write_text(text, "utf-8")
    for name, reader in READERS.items():
        given = texts[:SMALL_FILES] if name == "folder" else texts
        command = [*TERMBAG, "matrix", scratch / name, "-o", scratch / "ours.npz"]
        run(command)
        expected = termbag.Vectorizer().fit_transform(given).matrix
        check_same(scipy.sparse.load_npz(scratch / "ours.npz"), expected, name)
        script = [
            sys.executable,
            "-c",
            SCRIPT.format(read=reader),
            scratch / name,
            scratch / "theirs.npz",
        ]
        slow, fast = process_time(script), process_time(command)
        what = f"{len(given):,} small files" if name == "folder" else Path(name).suffix
        yield [what, duration(slow), duration(fast), speedup(slow, fast)]


def _reading_rows(texts, scratch):
    """Uses the files that `_file_rows` wrote."""
    from_list, expected = timed_warm(termbag.Vectorizer().fit_transform, texts)
    for name in ("in.jsonl", "in.csv", "in.parquet"):
        from_file, bag = timed_warm(
            lambda path=scratch / name: termbag.Vectorizer().fit_transform(termbag.read(path))
        )
        check_same(bag.matrix, expected.matrix, name)
        ratio = f"{from_file / from_list:.1f} times"
        yield [Path(name).suffix, duration(from_list), duration(from_file), ratio]


def _start_rows(scratch):
    (scratch / "three.txt").write_text("I love dogs\nI hate dogs\nI love knitting\n")
    matrix = [*TERMBAG, "matrix", scratch / "three.txt"]
    site = scratch / "site"
    run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, CHECKOUT])
    installed = {"PYTHONPATH": str(site), "TERMBAG_CACHE_DIR": f"{os.devnull}/cache"}
    yield [
        "`termbag matrix` on three lines: a new install's first run, with no cache",
        duration(process_time(matrix, 1, **installed)),
    ]
    yield ["the same, later runs", duration(process_time(matrix, **installed))]
    yield ["`termbag --help`", duration(process_time([*TERMBAG, "--help"]))]
    importing = "import sklearn.feature_extraction.text"
    yield [f"`{importing}`", duration(process_time([sys.executable, "-c", importing]))]


def _library_time(texts, **settings):
    return timed_warm(lambda given: termbag.Vectorizer(**settings).fit_transform(given), texts)[0]


def _stemming_rows(inputs):
    for path in inputs.long:
        texts = corpora.texts(path)
        plain, stemmed = _library_time(texts), _library_time(texts, stop_words="en", stem="en")
        yield [
            corpora.name(path),
            duration(plain),
            duration(stemmed),
            f"{stemmed / plain - 1:+.0%}",
        ]


def _script_rows(inputs):
    for path in inputs.other_scripts:
        for label, group in corpora.by_label(path).items():
            texts = [record["text"] for record in group]
            speed = corpora.megabytes(texts) / _library_time(texts)
            with mock.patch.object(
                Rule, "normalize", autospec=True, side_effect=Rule.normalize
            ) as slow:
                termbag.Vectorizer().fit(texts)
            yield [
                f"{corpora.name(path)} {label}".strip(),
                f"{speed:.0f} MB/s",
                f"{slow.call_count / len(texts):.1%}",
            ]


def reports(inputs):
    header = [f"input ({corpora.name(inputs.long[-1])})", "script", "`termbag matrix`", "speed-up"]
    texts = corpora.texts(inputs.long[-1])
    yield Report("files", header, list(_file_rows(texts, inputs.scratch)))
    header = [header[0], "`fit_transform(texts)`", "`fit_transform(read(file))`", "as long"]
    yield Report("reading", header, list(_reading_rows(texts, inputs.scratch)))
    yield Report("start", ["process", "time"], list(_start_rows(inputs.scratch)))
    header = ["input", "plain", "with stop words and stems", "change"]
    yield Report("stemming", header, list(_stemming_rows(inputs)))
    yield Report(
        "scripts",
        ["input", "`termbag.Vectorizer`", "texts that Python had to compose first"],
        list(_script_rows(inputs)),
    )
