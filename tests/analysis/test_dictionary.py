"""The `dictionary` setting, against a slow twin and as people use it."""

import fnmatch
import itertools
import json
import pickle
import random
import re

import pytest
import Stemmer

import termbag
from termbag import Vectorizer
from termbag.analysis.patterns.reach import may_give
from termbag.errors import DataError, SettingError, TermbagWarning
from termbag.strings.packed import Strings

THEMES = {"late": ["delay*", "not on time", "late"], "food": ["meal", "cold *"], "none": ["zebra"]}
TEXTS = ["Delayed, and NOT on time. Late!", "Not, on time: a cold meal", "", "fine"]
COUNTS = [[3, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 0]]
WORDS = ["a", "ab", "aba", "abab", "ba", "the", "will", "willing", "run", "runs", "éa", "жук"]
WILDCARDS = ["*", "a*", "*a", "*b*", "a*a", "a**b", "*a*a*", "run*", "ж*", "é*", "will*g"]
STOP_WORDS = ["a", "the", "will"]


def counts(texts, dictionary, **settings):
    vectorizer = Vectorizer(dictionary=dictionary, weighting="count", **settings)
    return vectorizer.transform(texts).matrix.toarray().tolist()


def slow_count(text, entries, stem):
    """Marks of punctuation are tokens here, which no pattern fits."""

    def fits(token, pattern):
        if "*" in pattern:
            return token.isalpha() and fnmatch.fnmatchcase(token, pattern)
        if token in STOP_WORDS or pattern in STOP_WORDS:
            return token == pattern
        return stem(token) == stem(pattern)

    tokens = re.findall(r"\w+|[,.]", text.lower())
    phrases = [entry.split() for entry in entries]
    count = at = 0
    while at < len(tokens):
        rest = tokens[at:]
        sizes = [
            len(each) for each in phrases if len(each) <= len(rest) and all(map(fits, rest, each))
        ]
        count += bool(sizes)
        at += max(sizes, default=1)
    return count


@pytest.mark.parametrize("seed", range(40))
def test_generated_counts_agree_with_a_slow_twin(seed):
    chance = random.Random(seed)

    def some(choices, least, most):
        return " ".join(chance.choices(choices, k=chance.randint(least, most)))

    dictionary = {
        name: [some(WORDS + WILDCARDS, 1, 3) for _ in range(chance.randint(1, 8))]
        for name in "zyxw"
    }
    texts = [some([*WORDS, "AB", "Runs", ",", "."], 0, 40) for _ in range(15)]
    language = "en" if seed % 2 else None
    stem = Stemmer.Stemmer("english").stemWord if language else str
    expected = [[slow_count(text, each, stem) for each in dictionary.values()] for text in texts]
    assert counts(texts, dictionary, stem=language, stop_words=STOP_WORDS) == expected


@pytest.mark.parametrize(
    ("entry", "text", "settings", "expected"),
    [
        ("self-harm*", "self-harming, self harm; self", {}, 2),
        ("self-*", "self-made selfish", {}, 1),
        ("don't care", "I don't care. Don’t care", {}, 2),
        ("don't care", "I don't care. Don’t care", {"symbols": True}, 2),
        ("c++", "C++ or C", {"symbols": True}, 1),
        ("Straß*", "STRASSE Straßen", {"fold": True}, 2),
        ("Straß*", "STRASSE Straßen", {"fold": True, "lemmatize": "de"}, 2),
        ("US", "us US", {"keep_case": True}, 1),
        ("happi*", "happy happiness", {"stem": "en"}, 1),
        ("we", "we were", {"language": "en"}, 1),
        ("喝茶", "我喜欢喝茶", {}, 1),
        ("喜*", "我喜欢喝茶", {"segment": True}, 1),
        ("an a*", "an apple, an egg", {"token_pattern": r"\w\w+"}, 1),
        ("#a*", "#any any", {"token_pattern": r"#?\w+"}, 1),
        ("b", "<b>a</b> b", {"strip_markup": True}, 1),
    ],
)
def test_entries_are_analyzed_as_the_text_is(entry, text, settings, expected):
    assert counts([text], {"theme": [entry]}, **settings) == [[expected]]


def test_a_length_is_every_word_of_the_text():
    vectorizer = Vectorizer(dictionary=THEMES, weighting="textbook", language="en")
    steps = vectorizer.fit_transform(TEXTS).explain(0)
    assert (steps["term"], steps["length"], steps["tf"]) == (["late"], [6], [0.5])


def test_tokens_are_categories_and_no_match_is_no_fault():
    assert Vectorizer(dictionary=THEMES).tokens(TEXTS)["tokens"] == [["late"] * 3, ["food"], [], []]
    assert counts(["fine"], THEMES) == [[0, 0, 0]]
    assert counts([["not", "on", "time"]], THEMES) == [[1, 0, 0]]
    assert Vectorizer(dictionary=THEMES).fit(["fine"]).terms == list(THEMES)


def test_threads_and_steps_give_the_same_model():
    texts = TEXTS * 20_000
    whole = Vectorizer(dictionary=THEMES, threads=2, language="auto")
    assert whole.fit_transform(texts).terms == list(THEMES)
    steps = Vectorizer(dictionary=THEMES, threads=1).partial_fit(texts[:3]).partial_fit(texts[3:])
    assert whole.term_counts.tolist() == steps.term_counts.tolist() == [60_000, 20_000, 0]


def test_a_saved_model_holds_the_entries(tmp_path):
    path = tmp_path / "themes.json"
    path.write_text(json.dumps(THEMES))
    vectorizer = Vectorizer(dictionary=path, weighting="count", language="en").fit(TEXTS)
    vectorizer.save(tmp_path / "model")
    path.unlink()
    assert b"themes.json" not in (tmp_path / "model").read_bytes()
    for copy in (termbag.load(tmp_path / "model"), pickle.loads(pickle.dumps(vectorizer))):
        assert copy.transform(TEXTS).matrix.toarray().tolist() == COUNTS


EXPECTED = (("late", ("late", "not on time")), ("café", ("thé*",)))
ROWS = [(name, entry) for name, entries in EXPECTED for entry in entries]
RECORDS = [{"pattern": entry, "category": name} for name, entry in ROWS]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "late,late\nlate, not on time\n\ncafé,thé*"),
        ("a.csv", "\ufeffCategory;Pattern\r\nlate;late\r\n;not on time\r\ncafé;thé*\r\n"),
        ("a.csv", "My themes,,\nword,note,theme\nlate,,late\nthé*,x,café\nnot on time,,late\n"),
        ("a.txt", "late\tlate\nlate\tnot on time\ncafé\tthé*\n"),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({key: [row[key] for row in RECORDS] for key in RECORDS[0]})),
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert Vectorizer(dictionary=tmp_path / name).settings.dictionary == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_tables_that_termbag_writes(tmp_path, name):
    names, entries = map(Strings.of, zip(*ROWS, strict=True))
    termbag.Table({"category": names, "pattern": entries}).write(tmp_path / name)
    assert Vectorizer(dictionary=tmp_path / name).settings.dictionary == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "one or more categories"),
        ("a.csv", "late\ndelay*\n", "row 1"),
        ("a.csv", "late,late\nlate,a,b\n", "row 2"),
        ("a.json", '{"a": [1]}', "list of strings"),
        ("a.json", '{"a": ["x"], "a": ["y"]}', "distinct names"),
        ("a.json", '{"a": ', "not valid JSON"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(DataError, match=message):
        Vectorizer(dictionary=tmp_path / name)


@pytest.mark.parametrize(
    "other",
    [{"vocabulary": ["a"]}, {"hashing": 8}, {"min_df": 2}, {"ngrams": "1-2"}, {"unit": "char"}],
)
def test_conflicts_are_refused(other):
    with pytest.raises(SettingError, match=f"dictionary.*{next(iter(other))}"):
        Vectorizer(dictionary=THEMES, **other)


@pytest.mark.parametrize("task", ["keywords", "similar", "Index"])
def test_tasks_refuse_it(task):
    with pytest.raises(SettingError, match="drop dictionary"):
        getattr(termbag, task)(TEXTS, dictionary=THEMES)


def test_an_entry_that_can_never_match_is_named():
    with pytest.warns(TermbagWarning, match=r"never match: '?:-\)"):
        assert counts(["glad :-)"], {"joy": ["glad", ":-)"]}) == [[1]]


@pytest.mark.parametrize(
    ("pattern", "possible", "impossible"),
    [
        ("[a-z]+", "Covid*", "covid-*"),
        ("[a-z]+", "in *", "in 19*"),
        (r"\b\w{2,5}\b", "delay*", "delayed*"),
        (r"#(\w+)", "tag*", "#tag*"),
        (r"(?<=#)[a-z]+", "tag", "19"),
        (r"\d+%|[a-z]+", "*%", "a*%"),
    ],
)
def test_an_entry_that_the_token_pattern_rules_out_is_named(pattern, possible, impossible):
    with pytest.warns(TermbagWarning, match=f"match: '{re.escape(impossible)}'. .*token_pattern"):
        Vectorizer(dictionary={"a": [possible, impossible]}, token_pattern=pattern)


@pytest.mark.parametrize("pattern", ["[ab]+", "a{3}b?", "(?:ab){1,2}|-", "a+(?:-b+)*", "[^a]{2,}"])
def test_possible_wildcards_are_those_that_some_word_fits(pattern):
    def spellings(letters, longest):
        sizes = range(1, longest + 1)
        return ["".join(each) for n in sizes for each in itertools.product(letters, repeat=n)]

    words = [word for word in spellings("ab-", 7) if re.fullmatch(pattern, word)]
    for wildcard in spellings("ab-*", 4):
        assert may_give(pattern, wildcard) == bool(fnmatch.filter(words, wildcard)), wildcard


@pytest.mark.filterwarnings("error")
def test_a_pattern_that_cannot_be_analyzed_raises_no_alarm():
    assert counts(["abab"], {"a": ["ab*"]}, token_pattern=r"(?>ab)+") == [[1]]


def test_every_group_has_every_category():
    bag = Vectorizer(dictionary=THEMES).fit_transform(TEXTS)
    table = bag.term_table(by=["a", "b", "c", "a"])
    assert table["group"] == [*"aaabbbccc"]
    assert table["term"] == ["late", "food", "none", "food", "late", "none", "late", "food", "none"]
    assert table["count"] == [3, 0, 0, 1, 0, 0, 0, 0, 0]
    assert table["documents"] == [1, 0, 0, 1, 0, 0, 0, 0, 0]
    assert bag.term_table(by=["a", "b", "c", "a"], top=1)["count"] == [3, 1, 0]


@pytest.mark.parametrize(
    ("first_row", "categories"),
    [
        ("Kategorie;Muster", ["spät"]),
        ("THÈMES;Mots", ["spät"]),
        ("Cate\u0301gorie;Motif", ["spät"]),
        ("Категория;Слово", ["spät"]),
        ("类别;关键词", ["spät"]),
        ("Kategorie;Keyword", ["spät"]),
        ("code;schema", ["code", "spät"]),
        ("Thema;Wetter", ["Thema", "spät"]),
        ("Sprache;Wort", ["Sprache", "spät"]),
    ],
)
def test_a_header_in_another_language(write, first_row, categories):
    path = write("themes.csv", f"{first_row}\nspät;verspät*\n")
    assert Vectorizer(dictionary=path).fit_transform(["verspätet"]).terms == categories
