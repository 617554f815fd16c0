"""A command's help lists the settings that it takes, and none that it always refuses."""

import re

import pytest

FLAGS = {
    "--dictionary": ["themes.csv"],
    "--hashing": ["64"],
    "--ngrams": ["1-2"],
    "--unit": ["char_wb"],
    "--negation": [],
    "--loose": [],
    "--phrases": [],
    "--norm": ["l1"],
    "--pivot": ["2"],
}
COMMANDS = {
    "matrix": [],
    "keywords": [],
    "topics": ["--topics", "2"],
    "report": ["-o", "page.html"],
    "similar": [],
    "search": ["film"],
    "index": ["-o", "saved"],
    "train": ["--label", "label", "-o", "saved"],
    "collocations": [],
    "cooccurrences": [],
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_flag_is_listed_if_it_is_taken(command, write, name):
    write("themes.csv", "art,film\n")
    write("x.csv", "text,label\n" + "fine film cast,good\ndull plot story,bad\n" * 5)
    listed = re.findall(r"^  (--[\w-]+)", command(name, "--help").out, re.MULTILINE)
    for flag, value in FLAGS.items():
        status = command(name, "x.csv", *COMMANDS[name], flag, *value).status
        assert status == (0 if flag in listed else 2), flag
