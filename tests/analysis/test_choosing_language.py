import functools
import itertools
import pickle
import random
import subprocess
import sys

import pytest

import termbag
from termbag.analysis import languages
from termbag.analysis.sampling import SAMPLE_SIZE, Sample
from termbag.strings.batches import Texts
from termbag.vectorizing import choosing

TEXTS = {
    "en": ["The trains were late because of the snow", "She sells her old books at the market"],
    "de": ["Die Züge wurden wegen des Schnees verspätet", "Sie verkauft unsere alten Bücher"],
    "fr": ["Les trains sont en retard à cause de la neige", "Elle vend tous ses vieux livres"],
    "ru": ["Это поезда, которые опоздали из-за снега", "Она продаёт свои старые книги на рынке"],
    "zh": ["我们的火车因为大雪晚点了", "她在市场上卖她的旧书"],
    "ja": ["電車は雪のために遅れました", "彼女は市場で古い本を売っています"],
    "th": ["รถไฟมาช้าเพราะหิมะตก", "เธอขายหนังสือเก่าของเธอที่ตลาด"],
}
GERMAN = TEXTS["de"]
ENGLISH = TEXTS["en"]


def tokens(text, **settings):
    return termbag.Vectorizer(**settings).tokens([text])["tokens"][0]


def chosen(texts, **settings):
    return termbag.Vectorizer(language="auto", **settings).fit(texts).settings.language


def test_a_language_sets_what_is_not_given():
    text = "unsere alten Bücher und"
    assert tokens(text, language="German") == ["alt", "buch"]
    assert tokens(text, language="de", stem=None) == ["alten", "bücher"]
    assert tokens(text, language="de", stop_words="de", stem=None) == ["unsere", "alten", "bücher"]
    assert tokens("the Bücher und", language="de,en") == ["buch"]


def test_an_unknown_language_is_named():
    with pytest.raises(termbag.SettingError, match="language='klingon' is not a language"):
        termbag.Vectorizer(language="de,klingon")


def test_every_stop_list_drops_its_own_words():
    codes = languages.codes_with_stop_list()
    assert len(codes) >= 35
    for code in codes:
        text = " ".join(languages.stop_list(code + "+"))
        if code not in ("ja", "th", "zh"):  # their longer entries are cut into pairs
            assert tokens(text, language=code, fold=True) == [], code


def test_the_pieces_of_a_long_stop_word_are_kept():
    assert tokens("ทำ", stop_words="th") == tokens("的", stop_words="zh") == []
    assert tokens("อย่า", stop_words="th") == tokens("อย่า")  # the start of อย่าง


@pytest.mark.parametrize("language", TEXTS)
def test_each_task_finds_the_language(language):
    texts = TEXTS[language]
    assert termbag.Index(texts).settings.language == language
    assert f"language={language}," in termbag.topics(texts, 2).note
    found = termbag.keywords(texts)
    assert f"language={language}," in found.note
    assert found["term"] == termbag.keywords(texts, language=language)["term"]
    assert not set(found["term"]) & set(languages.stop_list(language + "+"))


def test_other_tasks_choose_when_asked():
    assert "language=de," in termbag.similar(GERMAN, language="auto").note
    classifier = termbag.Classifier(language="auto").fit(GERMAN * 2, list("abab"))
    assert classifier.settings.language == "de"


@pytest.mark.parametrize("texts", [["1 2", "3 4"], ["Die hard", "Man at war", "Car hat"], ["x"]])
def test_when_unsure_it_is_english(texts):
    assert chosen(texts) == "en"


@pytest.mark.parametrize(
    ("language", "answers"),
    [
        ("de", "gut|teuer|zu teuer|super|ok|Preis|Service|Lieferzeit|k.A.|Personal"),
        ("fr", "bien|trop cher|rapide|livraison|accueil|prix|super|lent|personnel|choix"),
        ("nl", "goed|te duur|snel|levertijd|prijs|vriendelijk|prima|bezorging|personeel"),
        ("en", "good|pricey|super|ok|price|service|delivery|n/a|staff|slow"),
    ],
)
def test_short_answers_are_judged_together(language, answers):
    assert chosen(answers.split("|")) == language


@pytest.mark.parametrize(
    "task",
    [termbag.keywords, termbag.collocations, functools.partial(termbag.keywords, ngrams=(1, 2))],
)
def test_a_note_says_when_english_is_only_assumed(task):
    assert "English is assumed" in task(["gut", "Preis"]).note
    for texts, settings in [(ENGLISH, {}), (GERMAN, {}), (["gut", "Preis"], {"language": "en"})]:
        assert "assumed" not in task(texts, **settings).note


def test_english_does_not_load_the_model():
    program = (
        "import sys, termbag; termbag.Index(['Oil prices rose', 'A café in Paris', 'Rain again']);"
        "assert 'py3langid' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_mixed_corpus_gets_its_main_languages_in_any_order():
    in_blocks = ENGLISH * 1000 + GERMAN * 2000 + TEXTS["fr"] * 20
    assert chosen(in_blocks) == chosen(iter(in_blocks), threads=1) == "de,en"
    assert chosen([GERMAN[0], GERMAN[0], GERMAN[0], ENGLISH[0]] * 2000) == "de,en"


def test_a_corpus_too_large_to_hold(monkeypatch):
    monkeypatch.setattr(choosing, "_MOST_HELD", 10)
    texts = ENGLISH * 10 + GERMAN * 30
    named = termbag.Vectorizer(language="de,en").fit(texts)
    for given in (texts, iter(texts)):
        fitted = termbag.Vectorizer(language="auto").fit(given)
        assert list(fitted.term_table()) == list(named.term_table())


@pytest.mark.parametrize("seed", range(5))
def test_the_sample_is_that_of_its_slow_twin_however_it_is_batched(seed):
    rng = random.Random(seed)
    texts = [rng.choice(["", f"text {number}"]) for number in range(rng.randrange(10, 2000))]
    cuts = [0, *sorted(rng.choices(range(len(texts)), k=6)), len(texts)]
    sample = Sample.of(Texts.of(texts[start:stop]) for start, stop in itertools.pairwise(cuts))
    numbered = enumerate(filter(None, texts))
    ordered = sorted(numbered, key=lambda pair: pair[0] * (5**0.5 - 1) / 2 % 1)
    assert sample.excerpts() == [text for _, text in ordered[:SAMPLE_SIZE]]


def test_an_empty_index_chooses_at_its_first_documents(tmp_path):
    termbag.Index(stop_words=["Bücher"]).save(tmp_path / "empty")
    index = termbag.load(tmp_path / "empty").add([])
    assert index.settings.language == "auto"
    index.add(GERMAN).add(ENGLISH * 9).save(tmp_path / "full")
    index = termbag.load(tmp_path / "full")
    assert (index.settings.language, index.settings.stem) == ("de", "de")
    assert index.search("Zug")["id"] == [0]
    assert index.search("Zug Bücher")["id"] == [0]


def test_a_fit_chooses_anew_and_a_partial_fit_once(tmp_path):
    vectorizer = termbag.Vectorizer(language="auto").partial_fit(GERMAN).partial_fit(ENGLISH * 9)
    assert vectorizer.settings.language == "de"
    vectorizer.save(tmp_path / "saved")
    assert termbag.load(tmp_path / "saved").tokens(["unsere Bücher"])["tokens"] == [["buch"]]
    assert pickle.loads(pickle.dumps(vectorizer)).fit(ENGLISH).settings.language == "en"


def test_only_like_choices_merge():
    def fitted(texts):
        return termbag.Vectorizer(language="auto").fit(texts)

    merged = termbag.Vectorizer(language="auto").merge(fitted(GERMAN), fitted(GERMAN))
    assert (merged.settings.language, merged.documents) == ("de", 4)
    with pytest.raises(termbag.SettingError, match="differ in language"):
        merged.merge(fitted(ENGLISH))


def test_dask_chooses_once_for_all_partitions():
    import dask
    import dask.bag

    from termbag.dask import fit

    texts = ENGLISH * 100 + GERMAN * 300
    with dask.config.set(scheduler="synchronous"):
        fitted = fit(termbag.Vectorizer(language="auto"), dask.bag.from_sequence(texts, 200))
    assert fitted.settings.language == "de,en"
    assert fitted.terms == termbag.Vectorizer(language="de,en").fit(texts).terms


def test_sentences_end_by_the_rules_of_their_language(write, command):
    sentences = ["Wir treffen uns am 3. Oktober bzw. Ende des Monats.", "Das ist nicht sehr früh."]
    name = write("brief.txt", " ".join(sentences))
    assert list(termbag.read(name, split="sentence")) == sentences
    assert list(termbag.read([{"text": " ".join(sentences)}], split="sentence")) == sentences
    in_english = list(termbag.read(name, split="sentence", language="en"))
    assert len(in_english) > 2
    rows = command("tokens", name, "--split", "sentence", "--language", "en").rows
    assert len(rows) == len(in_english)
