import random
from pathlib import Path

import numpy as np
import pytest
from support import generated, twins
from support.saved import corrupted_copies, unpacked
from support.themes import FOREIGN, TEXTS, noisy

import termbag
from termbag import storage

FIXTURE = Path(__file__).parents[2] / "fixtures" / "topics-v2.termbag"
REVIEWS = list(termbag.read(Path(__file__).parents[3] / "examples/reviews.csv"))
PROSE = [*REVIEWS, *generated.prose(120), "Straße STRASSE not running runs", "我喜欢喝茶"]
SETTINGS = [
    {},
    {"ngrams": (1, 2), "weighting": "sublinear", "language": "de,en"},
    {"language": None, "stop_words": ["the", "was"], "max_terms": 40},
    {"unit": "char_wb", "ngrams": 3},
    {"vocabulary": ["colder", "colds", "cold", "fresh", "service"]},
]


@pytest.mark.filterwarnings("ignore:.*can never match")
@pytest.mark.parametrize("settings", SETTINGS)
def test_the_training_texts_get_their_fitted_topics(folder, settings):
    found = termbag.topics(PROSE, 3, **settings)
    found.save("model")
    loaded = termbag.load("model")
    assert list(loaded) == list(found)
    assert loaded.summary["documents"] == found.summary["documents"]
    for model in (found, loaded):
        assigned = model.assign(PROSE)
        assert list(assigned) == list(found.assignments)
        np.testing.assert_array_equal(assigned.mix, found.mix)
    for row in range(0, len(PROSE), 9):
        np.testing.assert_array_equal(loaded.assign([PROSE[row]]).mix[0], found.mix[row])
    loaded.save("again")
    assert Path("again").read_bytes() == Path("model").read_bytes()


def test_new_texts_with_ids_columns_and_a_filter():
    found = termbag.topics(TEXTS, 3)
    sport, money, _ = found.assignments["topic"][:3]
    rows = [
        {"text": "Coaching two TEAMS", "stars": 1},
        {"text": "film", "stars": 5},
        {"text": "a share of the profits", "stars": 2},
    ]
    assigned = found.assign(rows, ids=["a", "b", "c"], keep="stars", where="stars<3")
    assert assigned.columns == ["id", "topic", "score", "words", "stars"]
    assert (assigned["id"], assigned["topic"]) == (["a", "c"], [sport, money])
    assert (len(found.assign([])), found.assign([]).mix.shape) == (0, (0, 3))


def test_a_text_that_fits_no_topic_gets_none():
    texts, _ = noisy(900)
    found = termbag.topics(texts[:600], 3)
    off_topic = (
        "The boundary layer on a heated flat plate thickens downstream until laminar flow breaks "
        "into turbulent eddies, which match wind tunnel measurements of skin friction"
    )
    assigned = found.assign(["", "zzz", f"{FOREIGN} film", off_topic, "film"])
    assert [topic is None for topic in assigned["topic"]] == [True] * 4 + [False]
    assert "No topic for 4 documents" in assigned.note
    assert found.assign(["", "the"])["topic"] == [None, None]
    assert found.assign(texts[600:])["topic"].count(None) <= 6


def test_topics_of_a_bag_assign_bags(folder):
    vectorizer = termbag.Vectorizer(stop_words=["the"])
    bag = vectorizer.fit_transform(TEXTS)
    found = termbag.topics(bag, 3)
    assert found.summary.columns == ["topic", "documents", "words", "id"]
    found.save("model")
    loaded = termbag.load("model")
    assert list(loaded.assign(bag)) == list(found.assignments)
    other_terms = termbag.Vectorizer().fit_transform(["ant film", "coach"])
    assert loaded.assign(other_terms)["topic"] == found.assignments["topic"][2::-2]
    with pytest.raises(termbag.TermbagError, match="found in a Bag"):
        loaded.assign(TEXTS)
    with pytest.raises(termbag.TermbagError, match="not a Bag"):
        termbag.topics(TEXTS, 3).assign(bag)


def test_topics_of_cooccurrences_are_not_saved(folder):
    found = termbag.topics(termbag.cooccurrences(TEXTS), 3, weighting="ppmi")
    assert sum(found.summary["documents"]) >= 12
    with pytest.raises(termbag.DataError, match="co-occurrences"):
        found.save("model")


def test_the_file_holds_no_text_or_id(folder):
    texts = {f"name{at}": text for at, text in enumerate([*TEXTS, "goal secret"])}
    found = termbag.topics(texts, 3)
    found.save("model")
    content = Path("model").read_bytes()
    for private in ["name1", "secret", *found.summary["example"]]:
        assert private.encode() not in content


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
def test_a_stored_file_keeps_its_answers():
    assigned = termbag.load(FIXTURE).assign(
        ["Coaching the teams", "bank profits from a film", "scenes", f"{FOREIGN} goal", ""]
    )
    assert assigned["topic"] == [1, 2, 3, None, None]
    assert assigned["score"][:3] == pytest.approx([1.0, 0.6187, 1.0], abs=1e-4)


def test_another_class_names_the_way_to_open_it():
    with pytest.raises(termbag.DataError, match="saved topic model.*Open it with termbag.load"):
        termbag.Index.load(FIXTURE)


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
def test_every_array_is_checked(folder):
    facts, arrays = unpacked(FIXTURE.read_bytes())
    for name in [name for name in arrays if name.startswith(("topics.", "words."))]:
        out_of_range = arrays[name].copy()
        out_of_range[0] = 2 if name == "topics.cores" else -1
        for bad in (arrays[name][:-1], out_of_range):
            storage.save("bad", "topics", facts, arrays | {name: bad})
            with pytest.raises(termbag.DataError, match="truncated or altered"):
                termbag.load("bad")


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
def test_generated_damage_under_a_valid_checksum_is_refused_or_harmless(write):
    refused = 0
    for each in corrupted_copies(FIXTURE.read_bytes(), random.Random(0), 300 * twins.ROUNDS):
        try:
            model = termbag.load(write("bad", each))
        except termbag.DataError:
            refused += 1
            continue
        assert repr(model)
        assert set(model.assign(TEXTS[:9]).mix.sum(1).round(6)) <= {0, 1}
    assert refused > 50


def test_the_commands_save_describe_and_predict(command, write, folder):
    name = write("x.txt", "\n".join(TEXTS))
    fitted = command("topics", name, "--topics", 3, "--assign", "--save", "model")
    assert command("predict", "model", name).rows == fitted.rows
    facts = {row["name"]: row["value"] for row in command("info", "model").rows}
    assert facts["kind"] == "topics"
    assert facts["topic_3"].startswith("50 documents: ")
    for mistake in (
        ("predict", "model", name, "--explain"),
        ("predict", "model", name, "--label", "1"),
        ("topics", name, "--topics", 3, "--save", name),
        ("topics", name, "--topics", 3, "--save", "out.csv", "-o", "out.csv"),
    ):
        assert command(*mistake).status == 2
    assert (folder / name).read_text() == "\n".join(TEXTS)
