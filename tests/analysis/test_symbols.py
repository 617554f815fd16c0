import pickle
import random
import re

import pytest
from support import twins

import termbag
from termbag.strings.batches import Texts
from termbag.vectorizing.vectorizer import pipeline_of


def tokens(texts, **settings):
    return termbag.Vectorizer(symbols=True, **settings).tokens(texts)["tokens"]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("C, C++/C#. g++ a+b c++11 #tag no#", None, "c c++ c# g++ a b c++11 tag no"),
        ("v3.2.1, 1,2,3 end.Next", None, "3.2.1 1 2 3 end next"),
        ("1,000.50 12,345,678th", None, "1000.50 12345678th"),
        ("1.000 1,5 1.234,56 3.2.1", "de", "1000 1,5 1234,56 3.2.1"),
        ("o'clock o’clock oʼclock", None, "o'clock o'clock o'clock"),
        ("'quoted' dogs' 5'10", None, "quoted dogs 5 10"),
        ("the dog's l'eau jusqu’ici aujourd'hui", None, "the dog l eau jusqu ici aujourd'hui"),
        ("vent'anni dell'arte", "it", "vent anni dell arte"),
        ("Ankara'da 2019’un", "tr", "ankara 2019"),
        ("м'ясо пʼять", "uk", "м'ясо п'ять"),
        ("the U.S. army", None, "the u.s army"),
        ("good😍😍猫 ❤️ 👍🏽 🤦\u200d♂️ 👩\u200d💻 © #️⃣", None, "good 😍 😍 猫 ❤ 👍 🤦 👩 💻"),
        ("🇫🇷🇩🇪 🇫 🇷", None, "🇫🇷 🇩🇪 🇫 🇷"),
    ],
)
def test_symbols_are_terms(text, language, expected):
    found = tokens([text], language=language, stop_words=None, stem=None)
    assert found == [expected.split()]


def test_contractions_are_dropped_whole_and_their_pieces_are_words():
    texts = ["I'd say I’m sure", "Don Quixote", "the haven", "it won't work", "it's what we've won"]
    expected = [["say", "sure"], ["don", "quixote"], ["haven"], ["work"], ["won"]]
    assert tokens(texts, stop_words="en") == expected
    assert tokens(["Don doesn’t"], stop_words=["don't", "Doesn't"]) == [["don"]]
    assert set(termbag.keywords(texts[:4])["term"]) == {
        "say",
        "sure",
        "don",
        "quixote",
        "haven",
        "not work",
    }


def test_the_full_stop_of_a_title_or_initial_ends_no_phrase():
    assert "mr darcy" in termbag.keywords(["Mr. Darcy bowed. Mr. Darcy left."], ngrams=2)["term"]
    texts = ["J. Austen wrote. Dr. No", "А. Пушкин писал. Он"]
    expected = [["j austen", "austen wrote", "dr no"], ["а пушкин", "пушкин писал"]]
    assert tokens(texts, ngrams=2, phrases=True) == expected


@pytest.mark.parametrize("blanks", [0, 62, 63, 64, 65, 128, 200])
def test_punctuation_anywhere_in_a_long_gap_ends_a_phrase(blanks):
    gap = " " * blanks
    texts = [f"aa{gap}; bb", f"aa;{gap}bb", f"aa {gap}bb;"]
    assert tokens(texts, ngrams=2, phrases=True) == [[], [], ["aa bb"]]


def test_numbers_are_dropped_and_other_symbols_are_not():
    assert tokens(["3.2.1 1,000 😍 🇫🇷 C++ ❶"], drop_numbers=True) == [["😍", "🇫🇷", "c++"]]


@pytest.mark.parametrize(
    ("query", "best", "marked"),
    [
        ("м'ясо", 1, "м'ясо"),
        ("п'ять", 2, "пʼять"),
        ("C", 3, "C"),
        ("C#", 4, "C#"),
        ("C++", 5, "C++"),
        ("3.2.1", 7, "3.2.1"),
        ("1000", 8, "1,000"),
        ("eau", 9, "eau"),
        ("dog", 10, "dog's"),
    ],
)
def test_search_finds_only_the_right_document(query, best, marked):
    texts = ["м'яч новий", "м'ясо свіже", "пʼять книг"]
    texts += [f"We hire {name} developers" for name in ("C", "C#", "C++")]
    texts += ["Fixed in release 1.2.3", "Fixed in release 3.2.1.", "Costs 1,000 dollars"]
    texts += ["l'eau", "the dog's bowl"]
    index = termbag.Index(texts, language="en")
    assert list(index.search(query)["text"]) == [texts[best]]
    assert [piece for piece, is_hit in index.snippet(query, texts[best]) if is_hit] == [marked]


def test_a_classifier_tells_emoji_apart(tmp_path):
    texts = ["new menu 😍", "new menu 😡"]
    termbag.Classifier().fit(texts * 5, ["glad", "cross"] * 5).save(tmp_path / "model")
    assert list(termbag.load(tmp_path / "model").predict(texts)["label"]) == ["glad", "cross"]


_TWIN = re.compile(
    r"""[🇦-🇿]{1,2} | [😍❤] |
    (?: (?<![\w+#'.])[a-z]\#(?!\w)
      | (?<![\w'])(?<!\+\+)(?<![a-z]\#)[a-zя]\.(?=[a-z](?!\w))
      | \d\.(?=\d)
      | [a-z]\+\+(?![^\W\d])
      | \w
      | (?<=\w)'(?=[^\W\d])
    )+""",
    re.VERBOSE,
)


def slow_words(text):
    """The rules for English, as replacements and one regular expression."""
    text = re.sub("[’ʼ]", "'", text.lower()).replace("🏽", " ")
    grouped = r"(?<!\d)(?<!\d[.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)"
    text = re.sub(grouped, lambda number: number[0].replace(",", ""), text)
    text = re.sub(r"(?<=\w)'s(?!\w)", " ", text)
    text = re.sub(r"(?<![\w'])(l|qu|c|s)'(?=[^\W\d])", r"\1 ", text)
    return _TWIN.findall(text)


def generated_text(rng):
    words = ["dog", "Qu", "l", "C", "x", "s", "я", "été", "7", "12", "345", "000", "😍", "❤", "🇫"]
    between = ["'", "’", "ʼ", ".", ",", ",", "++ ", "+", "# ", "-", "🏽", ". ", " '"]
    chunks = []
    for _ in range(rng.randrange(12)):
        first, second, third = rng.choices(words, k=3)
        mark = rng.choice(between)
        chunk = first + mark + second
        if first.isdigit() and second.isdigit() and third.isdigit():
            chunk += rng.choice(".,") + third
        chunks.append(rng.choice([chunk, chunk, first + mark, mark + first, first + "🇷"]))
    return " ".join(chunks)


def test_generated_text_gives_the_words_of_the_slow_twin():
    rng = random.Random(0)
    texts = [generated_text(rng) for _ in range(3000 * twins.ROUNDS)]
    analyzer = pickle.loads(pickle.dumps(pipeline_of(termbag.Vectorizer(symbols=True)).analyzer))
    for text, found in zip(texts, tokens(texts, threads=2), strict=True):
        assert found == slow_words(text), text
        terms, _ = analyzer.short_terms(Texts.of([text]))
        assert terms.to_list() == found
