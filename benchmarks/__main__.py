"""Time termbag beside its peers, and check every answer that is timed.

Corpora are JSON Lines files (or .gz) with a `text` field. Without any, speed is measured on seeded
generated text, and the tables that need labels or relevance judgements are left out.
"""

import argparse
import compileall
import importlib
import tempfile
from pathlib import Path

import termbag
from benchmarks import corpora, publish

SUITES = (
    "vectorizing",
    "files",
    "scale",
    "search",
    "retriever",
    "similar",
    "near_duplicates",
    "answers",
    "report",
    "classification",
    "context",
    "commands",
)


def parse_arguments():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES, help="suites to run")
    parser.add_argument("--publish", action="store_true", help="write the results into docs/")
    for flag, about in {
        "--long": "English documents; n-grams use the first file, and large jobs the last",
        "--other-scripts": "text that is not English, with a `label` for each language if several",
        "--names": "names, such as those of companies",
        "--labelled": "texts with a `label`; topics use the first two files",
        "--more-labelled": "other texts with a `label`, to classify; a `split` may say `test`",
        "--keyphrases": "abstracts, each with the `keyphrases` that people gave it",
        "--unseen": "50 MB of text to time every command on; by default the last of --long",
        "--judged": "pairs of files: documents with `id`, and queries with the `relevant` ids",
        "--questions": "documents with `id`, `label` (the language) and the `questions` they "
        "answer",
    }.items():
        parser.add_argument(flag, nargs="+", default=[], metavar="FILE", help=about)
    return parser.parse_args()


def main():
    inputs = parse_arguments()
    compileall.compile_dir(Path(termbag.__file__).parent, quiet=1)  # as pip does on installing
    with tempfile.TemporaryDirectory() as scratch:
        inputs.scratch = Path(scratch)
        if not inputs.long:
            prose = corpora.generated(20_000, 130)
            inputs.long = [corpora.write(inputs.scratch / "generated.jsonl", prose)]
        if not inputs.other_scripts:
            prose = corpora.generated(20_000, 30, corpora.CYRILLIC)
            inputs.other_scripts = [corpora.write(inputs.scratch / "cyrillic.jsonl", prose)]
        for suite in inputs.only:
            for report in importlib.import_module(f"benchmarks.{suite}").reports(inputs):
                print(f"\n## {report.name}\n\n{report.markdown()}", flush=True)
                if inputs.publish:
                    publish.write_table(report)
                    if report.name == "peers":
                        publish.draw_peers(report)


if __name__ == "__main__":
    main()
