import collections
import math
import random
import re

import pytest
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from sklearn.metrics.pairwise import cosine_similarity

import termbag
from termbag.cli.main import run

STOP_WORDS = ["of", "the"]
PLAIN = {"language": None, "stop_words": STOP_WORDS}
PIECES = "of,the,aa,bb,cc,dd,ee,aa bb,cc of the dd,ee ee ee,bb cc dd ee aa,.,;".split(",")


def generated(seed, count=40):
    rng = random.Random(seed)
    return [" ".join(rng.choices(PIECES, k=rng.randrange(30))) for _ in range(count)]


def ratio(both, first, second, total):
    if both * total <= first * second:
        return 0
    table = [[both, first - both], [second - both, total - first - second + both]]
    return 2 * sum(
        cell * math.log(cell * total / sum(row) / (table[0][at] + table[1][at]))
        for row in table
        for at, cell in enumerate(row)
        if cell
    )


def slow_phrases(texts, sizes, least):
    runs = [run.split() for text in texts for run in re.split("[.;]", text)]
    counts = collections.Counter(
        tuple(run[at : at + size])
        for run in runs
        for size in range(1, 6)
        for at in range(len(run) - size + 1)
    )
    total = sum(map(len, runs))
    found = {}
    for words, count in counts.items():
        if len(words) in sizes and count >= least and not {words[0], words[-1]} & {*STOP_WORDS}:
            parts = [(counts[words[:cut]], counts[words[cut:]]) for cut in range(1, len(words))]
            if score := min(ratio(count, *each, total) for each in parts):
                found[" ".join(words)] = count, score
    return found


def assert_same(table, expected):
    assert dict(zip(table["phrase"], table["count"], strict=True)) == {
        phrase: count for phrase, (count, _) in expected.items()
    }
    scores = list(table["score"])
    assert scores == pytest.approx([expected[phrase][1] for phrase in table["phrase"]])
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(("low", "high"), [(2, 2), (3, 3), (2, 5), (4, 5)])
@pytest.mark.parametrize(("seed", "count", "least"), [(0, 40, 1), (1, 40, 3), (2, 1500, 20)])
def test_generated_phrases_agree_with_a_slow_twin(low, high, seed, count, least):
    texts = generated(seed, count)
    options = {"size": (low, high), "min_count": least, "threads": 3, **PLAIN}
    table = termbag.collocations(texts, top=10**6, **options)
    assert len(table)
    assert_same(table, slow_phrases(texts, range(low, high + 1), least))
    assert termbag.collocations(texts, top=4, **options)["phrase"] == table["phrase"][:4]


def test_pairs_score_as_in_nltk():
    texts = [re.sub("[.;]", "", text) for text in generated(3)]
    finder = BigramCollocationFinder.from_documents(text.split() for text in texts)
    theirs = dict(finder.score_ngrams(BigramAssocMeasures.likelihood_ratio))
    table = termbag.collocations(texts, **PLAIN)
    assert len(table) > 3
    expected = [theirs[tuple(phrase.split())] for phrase in table["phrase"]]
    assert list(table["score"]) == pytest.approx(expected)


@pytest.mark.parametrize(("near", "window"), [("aa", 1), ("dd", 3), ("the", 2)])
def test_generated_companions_agree_with_a_slow_twin(near, window):
    texts = generated(4)
    everywhere = collections.Counter()
    nearby = collections.Counter()
    for words in (re.findall(r"\w+", text) for text in texts):
        for at, word in enumerate(words):
            if word != near:
                everywhere[word] += 1
                nearby[word] += near in words[max(at - window, 0) : at + window + 1]
    expected = {
        word: (count, score)
        for word, count in nearby.items()
        if (score := ratio(count, nearby.total(), everywhere[word], everywhere.total()))
        and word not in STOP_WORDS
    }
    assert expected
    assert_same(termbag.collocations(texts, near=near, window=window, **PLAIN), expected)


def slow_negated_phrases(texts, size):
    """How often each phrase stands where it cuts none of the negations that a regex finds."""
    negation = r"nicht( der)* [a-e]{2}\b|\b[a-e]{2}( der)* nicht(?=( der)*( nicht|$))"
    counts = collections.Counter()
    for clause in (clause.strip() for text in texts for clause in text.split(".")):
        words = clause.split()
        spans = [
            (clause[: match.start()].count(" "), clause[: match.end()].count(" "))
            for match in re.finditer(negation, clause)
        ]
        for first in range(len(words) - size + 1):
            last = first + size - 1
            cuts = any(low < first <= high or low <= last < high for low, high in spans)
            edges = {first, last} - {edge for span in spans for edge in span}
            if not cuts and not {words[edge] for edge in edges} & {"der", "nicht"}:
                counts[" ".join(words[first : last + 1])] += 1
    return counts


@pytest.mark.parametrize("size", [2, 3, 4])
def test_generated_phrases_hold_all_of_a_negation_or_none(size):
    rng = random.Random(size)
    pieces = [
        "aa bb",
        "cc dd nicht",
        "nicht ee",
        "der",
        "nicht",
        "bb",
        "ee aa",
        "nicht der cc",
        ".",
    ]
    texts = [" ".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(300)]
    table = termbag.collocations(texts, size, min_count=1, top=10**6, language="de", negation=True)
    expected = slow_negated_phrases(texts, size)
    assert any("nicht" in phrase for phrase in table["phrase"])
    assert list(table["count"]) == [expected[phrase] for phrase in table["phrase"]]


def test_a_complaint_is_not_listed_as_praise():
    texts = ["Größe passt nicht", "kein Rückruf erhalten", "schnelle Lieferung"] * 3

    def found(size=2, negation=True, near=None):
        table = termbag.collocations(texts, size, near, language="de", negation=negation)
        return set(table["phrase"])

    assert found(2) == {"passt nicht", "kein rückruf", "schnelle lieferung"}
    assert found(3) == {"größe passt nicht", "kein rückruf erhalten"}
    assert found(near="Größe") == {"nicht passt"}
    assert found(near="passt") == {"größe"}
    assert found(negation=False) == {"größe passt", "rückruf erhalten", "schnelle lieferung"}


def test_inflections_count_together_under_a_spelling_that_occurs():
    texts = ["Shared libraries", "shared libraries", "sharing library", "a library", "a library"]
    table = termbag.collocations([*texts, "other words to fill the corpus"], language="en")
    assert (table["phrase"], list(table["count"])) == (["shared libraries"], [3])
    near = termbag.collocations([*texts, "other words here"], near="Library", language="en")
    assert near["phrase"] == ["shared"]
    assert termbag.collocations(["große Straße"] * 3, language="de")["phrase"] == ["große straße"]


@pytest.mark.parametrize("texts", [[""], ["the of"], ["one"], ["red, wine"] * 5])
@pytest.mark.parametrize("options", [{}, {"size": "2-5"}, {"near": "absent"}])
def test_an_empty_result_says_why(texts, options):
    table = termbag.collocations(texts, **options)
    assert len(table) == 0
    assert "at least 3 times" in table.note


@pytest.mark.parametrize(
    "options",
    [
        *({"size": size} for size in (1, 6, "3-2", None)),
        *({"near": near} for near in ("two words", "", 3)),
        {"size": 3, "near": "wine"},
        {"window": 3},
        {"ngrams": 2},
        {"min_df": 2},
        {"weighting": "ppmi"},
    ],
)
def test_unfit_arguments_are_named(options):
    with pytest.raises(termbag.SettingError, match=next(iter(options))):
        termbag.collocations(["red wine"], **options)


def test_the_command_takes_where(folder, capsys):
    with open("in.csv", "w") as file:
        file.write("text,kind\n" + "red wine,a\ngreen tea,b\n" * 2)
    assert run(["collocations", "in.csv", "--min-count", "2", "--where", "kind=b"]) == 0
    assert re.fullmatch(r"phrase,count,score\ngreen tea,2,5\.54\d*\n", capsys.readouterr().out)


@pytest.mark.parametrize("blank_line", ["\n\n", "\r\n\r\n", " \n \t\n\n  "])
@pytest.mark.parametrize("letter", ["e", "é", "ж", "\U00010428"])
def test_a_blank_line_ends_a_phrase_and_a_line_break_does_not(blank_line, letter):
    texts = [text.replace("ee", 2 * letter) for text in generated(4)]
    laid_out = [text.replace(" ", "\n", 5).replace("\n.\n", blank_line) for text in texts]
    laid_out = [text.replace(";", blank_line) for text in laid_out]
    table = termbag.collocations(laid_out, "2-3", min_count=1, top=10**6, **PLAIN)
    assert_same(table, slow_phrases(texts, (2, 3), 1))


def test_a_blank_line_ends_a_segmented_phrase():
    assert termbag.collocations(["经济\n\n北京大学"] * 3, language=None)["phrase"] == ["北京 大学"]


def test_a_blank_line_adds_no_token_and_joins_none():
    table = termbag.collocations(["aa\n\nbb"] * 3, token_pattern=r"[^\n]+", **PLAIN)
    assert table["phrase"] == ["aa bb"]


def test_similar_terms_by_ppmi():
    pairs = termbag.cooccurrences(generated(5), window=1, **PLAIN)
    cosines = cosine_similarity(pairs.reweight("ppmi").matrix)
    table = termbag.similar(pairs, weighting="ppmi")
    assert len(table)
    for row in table:
        cell = pairs.terms.index(row["id"]), pairs.terms.index(row["other"])
        assert row["score"] == pytest.approx(cosines[cell])
    documents = termbag.Vectorizer().fit_transform(["aa bb"])
    for first, second in [(documents, None), (documents, pairs), (pairs, documents)]:
        with pytest.raises(termbag.SettingError, match="rows are documents"):
            termbag.similar(first, against=second, weighting="ppmi")
