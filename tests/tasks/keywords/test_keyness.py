import math
import random
from collections import Counter

import numpy as np
import pytest
from support import generated

import termbag


def slow_shared_uses(counts, lengths):
    total = sum(counts)
    if len(counts) == 1:
        return total
    words = sum(lengths)
    members = list(zip(counts, lengths, strict=True))
    excess = max(
        count - max((total - count + 1) * length / (words - length), 1) for count, length in members
    )
    deviations = sum((count - total * length / words) ** 2 for count, length in members)
    variance = deviations / (1 - sum((length / words) ** 2 for length in lengths))
    margin = 3 * math.sqrt(max(variance - total, 0))
    holders = sum(count > 0 for count in counts)
    at_lowest_rate = words * min(count / length for count, length in members)
    return min(total - excess, max(total - margin, holders, at_lowest_rate))


def slow_keyness(texts, groups):
    documents = [Counter(text.split()) for text in texts]
    expected = {}
    for group in set(groups):
        members = [each for each, its in zip(documents, groups, strict=True) if its == group]
        inside = sum(members, Counter())
        outside = sum(documents, Counter()) - inside
        for term, count in inside.items():
            shared = slow_shared_uses(
                [member[term] for member in members], [member.total() for member in members]
            )
            cells = [(shared, inside.total()), (outside[term], outside.total())]
            rate = sum(uses for uses, _ in cells) / sum(words for _, words in cells)
            if cells[0][0] / cells[0][1] > cells[1][0] / cells[1][1]:
                score = 2 * sum(uses * math.log(uses / rate / size) for uses, size in cells if uses)
                expected[group, term] = pytest.approx((score, count, outside[term]))
    return expected


@pytest.mark.parametrize(("documents", "longest"), [(90, 9), (6, 400), (4, 50)])
def test_scores_and_counts_agree_with_a_slow_twin(documents, longest):
    random = np.random.default_rng(documents)
    words = [f"w{number}" for number in range(30)]
    texts = [
        " ".join(random.choice(words, random.integers(1, longest), p=random.dirichlet([0.3] * 30)))
        for _ in range(documents)
    ]
    groups = (list("abc") * 30)[:documents]
    found = termbag.keywords(texts, groups, 99, language=None)
    assert {
        (row["id"], row["term"]): (row["score"], row["count"], row["count_elsewhere"])
        for row in found
    } == slow_keyness(texts, groups)


def test_six_books_are_told_apart_by_habits_and_not_by_a_name():
    prose = " ".join(generated.prose(300))
    books = [prose + " manners" * 90 + " ball" * 40 + " moor" * 5 + " adieus"] * 3
    books += [prose + " manners" * 9 + " ball" * 5 + " moor" * 60] * 3
    books[3] += " Heathcliff" * 500
    found = termbag.keywords(books, ["Austen"] * 3 + ["Brontë"] * 3, 2, language="en")
    assert found["term"][:3] == ["manners", "ball", "moor"]
    assert (found["count"][0], found["count_elsewhere"][0]) == (270, 27)
    assert found["score"][3] < 2


def books_with(term, counts):
    """A group of books that all have a mild habit, and three books that have neither."""
    prose = "tea " * 20_000
    books = [prose + "manners " * 20 + f"{term} " * count for count in counts]
    return termbag.keywords(books + [prose] * 3, [0] * len(books) + [1] * 3, 1)["term"][0]


@pytest.mark.parametrize("counts", [(300, 290, 1), (600, 90, 0), (300, 300, 0, 0, 0, 0)])
def test_a_name_that_fills_two_books_does_not_lead(counts):
    assert books_with("jane", counts) == "manners"


@pytest.mark.parametrize("counts", [(900, 500, 100), (200, 100), (100,) * 9 + (0,)])
def test_a_habit_leads_though_the_books_differ_in_it(counts):
    assert books_with("sister", counts) == "sister"


def test_two_reviews_that_repeat_themselves_do_not_lead():
    texts = ["cold soup"] * 20 + ["fine soup today"] * 200 + ["spam " * 50] * 2 + ["fine soup"] * 99
    found = termbag.keywords(texts, [0] * 222 + [1] * 99, 2, language=None)
    assert found["term"][:2] == ["today", "cold"]


def test_an_empty_document_changes_no_score():
    texts = ["whale " * 90 + "sea " * 10, "whale " * 30 + "sea " * 70, "sea " * 100]
    expected = termbag.keywords(texts, [0, 0, 1])["score"]
    assert list(termbag.keywords([*texts, ""], [0, 0, 1, 0])["score"]) == list(expected)


def test_one_review_that_repeats_itself_does_not_lead():
    texts = ["cold soup"] * 20 + ["spam " * 200] + ["warm soup"] * 200
    assert termbag.keywords(texts, [0] * 21 + [1] * 200, 1)["term"] == ["cold", "warm"]


def test_a_short_note_does_not_overrule_the_book_in_its_group():
    texts = ["whale sea " * 200, "postscript", "garden sea " * 200]
    assert termbag.keywords(texts, [0, 0, 1], 1)["term"] == ["whale", "garden"]


def test_the_note_names_no_weighting():
    note = termbag.keywords(["cat", "dog"], [0, 1], weighting="bm25", k1=2).note
    assert "log-likelihood" in note
    assert "weighting" not in note
    assert "k1" not in note


@pytest.mark.parametrize("ngrams", [1, (1, 2)])
@pytest.mark.parametrize("texts", [["cat", "cat"], ["cat", "the"]])
def test_groups_with_nothing_to_tell_apart(texts, ngrams):
    found = termbag.keywords(texts, [0, 1], examples=1, ngrams=ngrams)
    assert list(found) == []
    assert "No keywords for 2 groups" in found.note


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["New York Times"] * 5, {"new york times"}),
        (["rising prices"] * 5 + ["price"], {"rising prices"}),
        (["rising prices"] * 5 + ["price"] * 5, {"rising prices", "price"}),
        (["big New York Times"] * 5, {"new york times"}),
        (["not good"] * 5 + ["good"], {"not good", "good"}),
        (["ha ha ha ha ha ha ha ha ha ha ha"] * 5, {"ha ha ha"}),
    ],
)
def test_a_phrase_stands_for_its_pieces(texts, expected):
    found = termbag.keywords(
        [*texts, "tea " * 30], [0] * len(texts) + [1], ngrams=(1, 3), language="en"
    )
    assert {row["term"] for row in found if row["id"] == 0} == expected


def test_the_note_names_the_groups_whose_words_may_be_chance():
    rng = random.Random(0)
    words = [f"word{number}" for number in range(300)]
    texts = [" ".join(rng.choices(words, k=10)) for _ in range(300)]
    notes = [termbag.keywords(texts, rng.choices("abc", k=300)).note for _ in range(20)]
    assert sum("No word of any group stands out beyond chance" in note for note in notes) >= 18
    labels = list("abc") * 100
    marked = [f"{text} mark{label}" for text, label in zip(texts, labels, strict=True)]
    assert "chance" not in termbag.keywords(marked, labels).note
    one_marked = [text.replace("markb", "").replace("markc", "") for text in marked]
    assert "No word of 'b', 'c' stands out" in termbag.keywords(one_marked, labels).note
