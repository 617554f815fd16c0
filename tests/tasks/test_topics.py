import random

import numpy as np
import pytest

import termbag
from termbag.tasks import topics

THEMES = [
    "goal match team coach".split(),
    "bank shares profit market".split(),
    "film actor oscar scene".split(),
]
TEXTS = [" ".join(random.Random(at).choices(THEMES[at % 3], k=6)) + " the" for at in range(150)] + [
    "the"
]


@pytest.mark.parametrize("learned_from", [30_000, 60])
def test_planted_topics_are_found_repeatably(monkeypatch, learned_from):
    monkeypatch.setattr(topics, "_MOST_TO_LEARN_FROM", learned_from)
    found = termbag.topics(TEXTS, 3, top=4)
    assert sorted(sorted(found["term"][at : at + 4]) for at in (0, 4, 8)) == sorted(
        map(sorted, THEMES)
    )
    main = found.assignments["topic"]
    assert (main, sorted(main[:3])) == (main[:3] * 50 + [None], [1, 2, 3])
    np.testing.assert_allclose(found.mix.sum(1), [1] * 150 + [0])
    assert list(termbag.topics(TEXTS, 3, top=4)) == list(found)


def test_the_command_marks_a_text_with_no_topic(command, write):
    name = write("x.txt", "\n".join(TEXTS))
    assert list(command("topics", name, "--topics", 3).rows[0]) == [
        "topic",
        "rank",
        "term",
        "score",
    ]
    assert command("topics", name, "--topics", 3, "--assign").rows[-1] == {
        "id": "151",
        "topic": "",
        "score": "",
        "words": "",
    }


def test_more_topics_than_documents():
    with pytest.raises(termbag.DataError, match="topics=3 .* Use 2 or fewer"):
        termbag.topics(["cat dog", "fish bird"], 3)


def test_a_large_corpus_with_no_word_in_common_still_has_topics():
    assert termbag.topics([f"w{at}" for at in range(120)], 1).mix.shape == (120, 1)
