"""Token patterns give what `re.findall` gives, whichever code runs them."""

import random
import re
import sys

import pyarrow as pa
import pytest
from support import generated, twins

import termbag
from termbag import sklearn as ours
from termbag.analysis import scanner
from termbag.analysis.analyzer import Analyzer
from termbag.analysis.patterns import syntax
from termbag.analysis.rules import Rule
from termbag.strings.batches import Texts

CLASSES = [
    *(r"\w", r"\w", r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", ".", "[a-c]", "[^a]", "[a-zA-Z]"),
    *(r"[^\W\d_]", r"[\w'’-]", "[а-яё]", "[^ ,.]", "[一-龥]", r"[\ud800-\udfff]", "[𐐀😀k]", r"\n"),
    *"aabc '_éßΣſİ𐐀",
]
ANCHORS = [r"\b", r"\b", r"\B", "^", "$", r"\A", r"\Z"]
COUNTS = ["+", "+", "*", "?", "{2}", "{2,}", "{1,3}", "{,2}"]
RULES = [
    *(Rule(lower, accents) for lower in (True, False) for accents in (None, "marks")),
    *(Rule(lower, None, canonical=False) for lower in (True, False)),
    *(Rule(True, accents, canonical=False) for accents in ("ascii", "unicode")),
]


def random_part(rng, depth):
    roll = rng.random()
    if roll < 0.15:
        return rng.choice(ANCHORS)
    if roll < 0.2:
        return f"(?<{rng.choice('=!')}{rng.choice(CLASSES)})"
    if roll < 0.27 and depth:
        return f"(?{rng.choice('=!')}{random_series(rng, depth - 1)})"
    part = rng.choice(CLASSES)
    if roll < 0.5 and depth:
        options = [random_series(rng, depth - 1) for _ in range(rng.randint(1, 3))]
        part = f"(?{rng.choice(['', '', '', 'i', 's', 'm', '-i'])}:{'|'.join(options)})"
    if rng.random() < 0.6:
        part += rng.choice(COUNTS) + rng.choice(["", "", "?"])
    return part


def random_series(rng, depth):
    return "".join(random_part(rng, depth) for _ in range(rng.choice([1, 1, 2, 3])))


def random_run(rng):
    letters = rng.choice(CLASSES)
    run = "".join(letters + rng.choice(["", "+?", *COUNTS]) for _ in range(rng.randint(1, 2)))
    return rng.choice(["", r"\b"]) + rng.choice([run, f"({run})"]) + rng.choice(["", r"\b"])


def random_pattern(rng):
    first, second, third = (random_series(rng, depth) for depth in (2, 1, 0))
    shapes = [first, f"{first}|{second}", f"({first}){third}", f"{third}({second})"]
    flags = rng.choice(["", "", "", "(?u)", "(?i)", "(?a)", "(?ai)", "(?m)", "(?s)"])
    return flags + rng.choice([*shapes, random_run(rng), random_run(rng)])


@pytest.fixture
def splitters(monkeypatch):
    """The names of the scanner's entry points, as they are called."""
    called = []

    def watch(name, function):
        monkeypatch.setattr(scanner, name, lambda *given: called.append(name) or function(*given))

    for name in ("scan_words", "scan_matches", "number_tokens"):
        watch(name, getattr(scanner, name))
    return called


def assert_as_re(pattern, texts, rule=RULES[0]):
    found = Analyzer(normalizing=rule, token_pattern=pattern).token_lists([Texts.of(texts)])
    assert list(found) == [re.findall(pattern, rule.normalize(text)) for text in texts], pattern


@pytest.mark.parametrize("seed", range(2))
def test_generated_patterns_and_text(seed, splitters):
    rng = random.Random(seed)
    rounds = 300 * twins.ROUNDS
    for _ in range(rounds):
        pattern = random_pattern(rng)
        rule = rng.choice(RULES)
        if Analyzer(normalizing=rule, token_pattern=pattern).words.why_re_splits:
            continue
        # Short texts, because `re` takes exponential time on some of these patterns.
        texts = [generated.awkward_text(rng, 30, surrogates=True)[:16] for _ in range(25)]
        assert_as_re(pattern, [text for text in texts if len(rule.normalize(text)) < 18], rule)
    assert splitters.count("scan_matches") > 0.45 * rounds
    assert splitters.count("scan_words") > 0.03 * rounds
    assert splitters.count("number_tokens") < 0.01 * rounds


RUNS = [r"(?u)\b\w\w+\b", r"(?u)\b\w+", r"\w{2,}\b", r"(?:[^\s])+", ".+", r"\b(\w\w?)\b", "(?i)k+"]
AUTOMATA = [
    *(r"(?u)\b[a-zA-Z_][a-zA-Z0-9_]+\b", r"\w", r"\w+(?:'\w+)?", r"(?u)[#@]*\b\w\w+\b"),
    *(r"\b[a-zA-Z][a-zA-Z']+\b", r"\b\d+[a-z]?\b", r"\b[\w-]+\b", r"\b(?!\d+\b)\w+", r"\w+$"),
    *(r"(?s)..", r"(?s)^.+?e", r"(?a)\b\w+\b", r"\w(\w+)\w", r"a|ab|abc", r"(?<= )\S{1,40}"),
]


@pytest.mark.parametrize("pattern", RUNS + AUTOMATA)
def test_usual_patterns_run_on_the_scanner(pattern, splitters):
    rng = random.Random(0)
    texts = [generated.awkward_text(rng, surrogates=True) for _ in range(300)]
    assert_as_re(pattern, [*texts, "".join(texts) * 4, "", "abc" * 30_000, "a b\n"])
    assert splitters == ["scan_words" if pattern in RUNS else "scan_matches"]


def test_arrow_input_and_stripped_accents(splitters):
    vectorizer = termbag.Vectorizer(token_pattern=r"\w+(?:'\w+)?", strip_accents=True)
    found = vectorizer.tokens(pa.array(["L'ÉTÉ d'Ан'на", None, "cafe\u0301's"]))["tokens"]
    assert found == [["l'ete", "d'ан", "на"], [], ["cafe's"]]
    assert set(splitters) == {"scan_matches"}


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        (r"(\w)\1", "has a back-reference, an atomic group or the like"),
        (r"\w++", "has a back-reference, an atomic group or the like"),
        (r"\w*", "can match the empty string"),
        (r"a(\w*)", "has a group that can be empty, skipped or repeated"),
        (r"\w+('\w+)?", "has a group that can be empty, skipped or repeated"),
        (r"(?:a*|b)+c", "repeats something that can be empty"),
        (r"(?<=a )\w+", "looks behind at more than one character"),
        (r"(?a:\W)", "sets the flag a or u for a part of itself"),
        (r"\w{1,1000}", "is too large for the automaton"),
        (r".{12}a", "is too large for the automaton"),
    ],
)
def test_other_patterns_fall_back_to_re(pattern, reason, splitters):
    assert_as_re(pattern, ["aab é it's a bc", "", "a long enough text, with an a"])
    assert splitters == ["number_tokens"]
    path = ours.CountVectorizer(token_pattern=pattern).explain_path()
    assert path == ("tokens", f"token_pattern {reason}")


def test_text_that_makes_the_automaton_too_large_falls_back_to_re(splitters):
    for text in ["thirteen letters", "thirteen lettérs", "ещё раз, по-русски é", "plain again"]:
        assert_as_re(r".{12}é|t\w", [text])
    with_re = ["scan_matches", "number_tokens"]
    assert splitters == ["scan_matches", *with_re, *with_re, "scan_matches"]


def test_a_pattern_that_makes_re_backtrack_for_ever_is_one_pass():
    found = termbag.Vectorizer(token_pattern="(?:a+)+b|c").tokens(["a" * 100_000 + "c"])
    assert found["tokens"] == [["c"]]


@pytest.mark.parametrize("parser", [None, object()])
def test_a_change_in_the_private_parser_costs_only_speed(parser, monkeypatch, splitters):
    syntax.parse.cache_clear()
    monkeypatch.setitem(sys.modules, "re._parser", parser)
    assert_as_re(r"\w+", ["some words"])
    assert splitters == ["number_tokens"]


@pytest.mark.parametrize(
    ("pattern", "pairs"),
    [
        (r"\w\w+", ["aa bb"]),
        (r"(?u)\b(\w{2,})\b", ["aa bb"]),
        (r"\b\w\w+", ["aa bb", "bb cc", "cc dd"]),
        (r"\w[\w]+", ["aa bb", "bb cc", "cc dd"]),
        (r"\w\w+(?:'\w+)?", ["aa bb", "bb cc", "cc dd"]),
    ],
)
def test_text_between_tokens_ends_a_phrase_only_under_a_plain_run(pattern, pairs):
    settings = {"ngrams": 2, "phrases": True, "stop_words": ["ee"]}
    vectorizer = termbag.Vectorizer(token_pattern=pattern, **settings)
    assert vectorizer.tokens(["aa bb, cc x dd ee ff"])["tokens"] == [pairs]
