"""What editors, type checkers and `help()` see. Run this file to write settings/arguments.py."""

import dataclasses
import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import pytest

import termbag
from termbag.settings import Settings, arguments

ROOT = Path(__file__).parents[2]
HEAD = '''\
"""The settings as keyword arguments, for editors and type checkers, which run no code.

Do not edit: `python tests/settings/test_arguments.py` writes this from `Settings`.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TypedDict
'''
TAKE_SETTINGS = ["Vectorizer", "Index", "Classifier", "keywords", "topics", "similar", "report"]
USERS_FILE = """\
from pathlib import Path

import termbag
from termbag import *

texts = ["a b", "b c"]
Vectorizer(min_df=2, max_df=0.5, ngrams=(1, 2), stop_words=["a"], norm=None, k1=2)
termbag.Vectorizer(ngrams="1-2", stop_words="en", stop_words_file=Path("stop.txt"), threads=None)
termbag.Vectorizer(vocabulary={"a": 0}, weighting="smart:ltc").fit_transform(texts)
termbag.Vectorizer(vocabulary="terms.txt", stop_words={"a"}, token_pattern="[a-z]+")
termbag.Index(texts, ids=[1, 2], language=None, weighting="tfidf")
termbag.Classifier("neural", language="en", max_terms=100)
termbag.keywords(texts, ["x", "y"], 3, stem=None, phrases=False)
termbag.topics(texts, 2, lemmatize="en")
termbag.similar(texts, against=texts, unit="char_wb", ngrams=3)
termbag.report(texts, "page.html", title="Ours", min_count=2)

termbag.Vectorizer(min_dff=2)  # wrong
termbag.Vectorizer(min_df="2")  # wrong
termbag.Index(texts, weighting=3)  # wrong
termbag.Classifier(keep_case="yes")  # wrong
termbag.keywords(texts, stemm="en")  # wrong
termbag.topics(texts, 2, max_terms=0.5)  # wrong
termbag.similar(texts, ngram_range=(1, 2))  # wrong
termbag.report(texts, "page.html", stem=True)  # wrong
termbag.Vectoriser  # wrong
termbag.Vectorizer().fit_transform(texts).reweight(k2=1)  # wrong
"""


WEIGHT_CLASS = '''

class WeightArguments(TypedDict, total=False):
    """The settings that adjust a weighting."""
'''
SETTING_CLASS = '''

class SettingArguments(WeightArguments, total=False):
    """What `**settings` may hold."""
'''


def arguments_source():
    weights, others = WEIGHT_CLASS, SETTING_CLASS
    for field in dataclasses.fields(Settings):
        annotation = inspect.formatannotation(field.type).replace("collections.abc.", "")
        lines = f'\n    {field.name}: {annotation}\n    """{field.metadata["about"]}"""\n'
        if field.metadata["group"] == "weights" and field.name != "weighting":
            weights += lines
        else:
            others += lines
    return HEAD + weights + others


def test_the_arguments_follow_the_declaration():
    assert inspect.getsource(arguments) == arguments_source(), f"Run python {__file__}"


@pytest.mark.parametrize("name", TAKE_SETTINGS)
def test_help_lists_every_setting(name):
    public = getattr(termbag, name)
    shown = pydoc.render_doc(public, renderer=pydoc.plaintext)
    for setting in Settings.__dataclass_fields__:
        assert setting in inspect.signature(public).parameters
        assert re.search(rf"\b{setting}: ", shown)


def test_mypy_rejects_just_the_mistakes_in_a_users_file(tmp_path):
    pytest.importorskip("mypy")
    script = tmp_path / "script.py"
    script.write_text(USERS_FILE)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", script]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    rejected = {int(number) for number in re.findall(r"script\.py:(\d+): error", report)}
    lines = enumerate(USERS_FILE.splitlines(), 1)
    assert rejected == {number for number, line in lines if line.endswith("# wrong")}, report


if __name__ == "__main__":
    Path(arguments.__file__).write_text(arguments_source(), "utf-8", newline="\n")
