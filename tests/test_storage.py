import hashlib
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from support import generated, twins
from support.saved import corrupted_copies, resaved

import termbag

TEXTS = generated.prose(200)
SETTINGS = [
    {},
    {"ngrams": (1, 2), "min_df": 2, "max_terms": 300, "weighting": "bm25", "stem": "fr"},
    {"stop_words": TEXTS[0].split(), "weighting": "smart:Ltb", "max_df": 0.5},
    {"unit": "char_wb", "ngrams": 3, "strip_accents": True},
    {"vocabulary": ["zz", *dict.fromkeys(TEXTS[0].split())]},
    {"hashing": 50},
]


def saved_bytes(vectorizer):
    vectorizer.save("model")
    return Path("model").read_bytes()


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_loaded_model_transforms_and_saves_alike(folder, settings):
    vectorizer = termbag.Vectorizer(**settings).fit(TEXTS[:150])
    content = saved_bytes(vectorizer)
    loaded = termbag.load("model")
    twins.assert_same_bag(loaded.transform(TEXTS), vectorizer.transform(TEXTS))
    twins.assert_same_bag(
        pickle.loads(pickle.dumps(loaded)).transform(TEXTS), loaded.transform(TEXTS)
    )
    assert saved_bytes(loaded) == content
    assert saved_bytes(loaded.fit(TEXTS[:150])) == content


@pytest.mark.parametrize("settings", SETTINGS)
def test_any_split_gives_the_bytes_of_one_fit(folder, settings):
    expected = saved_bytes(termbag.Vectorizer(threads=1, **settings).fit(TEXTS))
    pieces = [TEXTS[:1], [], TEXTS[1:77], TEXTS[77:]]
    stepwise = termbag.Vectorizer(threads=3, **settings)
    for piece in reversed(pieces):
        stepwise.partial_fit(piece)
    assert saved_bytes(stepwise) == expected
    first, *rest = (termbag.Vectorizer(**settings).partial_fit(piece) for piece in pieces)
    assert saved_bytes(first.merge(*pickle.loads(pickle.dumps(rest)))) == expected
    resumed = termbag.Vectorizer(**settings)
    resumed.fit_transform(TEXTS[:90])
    assert saved_bytes(resumed.partial_fit(TEXTS[90:])) == expected


def test_a_failed_partial_fit_changes_nothing():
    vectorizer = termbag.Vectorizer().partial_fit(["a"])
    with pytest.raises(termbag.DataError):
        vectorizer.partial_fit(iter(["b", 5]))
    assert (vectorizer.terms, vectorizer.documents) == (["a"], 1)


def test_what_cannot_be_exact_is_refused(folder):
    fitted = termbag.Vectorizer(max_df=1.0).fit(TEXTS)
    with pytest.raises(termbag.SettingError, match="differ in max_df"):
        fitted.merge(termbag.Vectorizer(max_df=1).fit(TEXTS))
    fitted.save("model")
    for learn in (lambda loaded: loaded.partial_fit(TEXTS), fitted.merge):
        with pytest.raises(termbag.DataError, match="pruned"):
            learn(termbag.load("model"))


def test_the_file_is_safetensors_with_its_stop_list_and_no_pruned_terms(write, folder):
    stop_file = write("private-name.txt", "the")
    content = saved_bytes(
        termbag.Vectorizer(min_df=2, stop_words_file=stop_file).fit(["the a secret", "a"])
    )
    assert b"secret" not in content
    assert b"private-name" not in content
    assert safetensors.numpy.load(content)["counts"].tolist() == [2]
    with safetensors.safe_open("model", "numpy") as file:
        metadata = file.metadata()
    assert json.loads(metadata["facts"])["stop_list"] == ["the"]
    zeroed = content.replace(metadata["sha256"].encode(), b"0" * 64)
    assert hashlib.sha256(zeroed).hexdigest() == metadata["sha256"]
    (folder / stop_file).unlink()
    assert termbag.load("model").tokens(["the a"])["tokens"] == [["a"]]


@pytest.mark.filterwarnings("ignore:.*PyStemmer")
def test_a_version_1_file_still_opens():
    vectorizer = termbag.load(Path(__file__).parent / "fixtures" / "vectorizer-v1.termbag")
    assert vectorizer.terms == ["dog", "hate", "hobbi", "knit", "love", "passion"]
    idf = np.log(4 / np.array([3, 2])) + 1
    np.testing.assert_allclose(
        vectorizer.transform(["The dogs love"]).matrix.data, idf / np.hypot(*idf)
    )


def test_every_cut_and_every_changed_byte_is_refused(write):
    content = saved_bytes(termbag.Vectorizer().fit(["a b"]))
    damaged = [content[:size] for size in range(0, len(content), 7)]
    damaged += [
        content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :] for at in range(len(content))
    ]
    for each in [
        *damaged,
        content + b"\0",
        pickle.dumps([1]),
        safetensors.numpy.save({"a": np.ones(1)}),
    ]:
        with pytest.raises(termbag.DataError, match="^bad (is|was)"):
            termbag.load(write("bad", each))


def test_a_newer_file_asks_for_an_upgrade(write):
    content = saved_bytes(termbag.Vectorizer().fit(["a b"]))
    newer_analyzer = resaved(content.replace(b'analyzer_version\\":1', b'analyzer_version\\":2'))
    for each in (content.replace(b'"version":"2"', b'"version":"3"'), newer_analyzer):
        with pytest.raises(termbag.DataError, match="newer termbag"):
            termbag.load(write("new", each))


@pytest.mark.parametrize(
    ("old", "new"), [(b"keep_case", b"fold_case"), (b'\\"tfidf\\"', b'\\"other\\"')]
)
def test_an_unknown_setting_or_value_is_from_the_future(write, old, new):
    content = saved_bytes(termbag.Vectorizer().fit(["a b"]))
    with pytest.raises(termbag.DataError, match="newer termbag .*(fold_case|other)"):
        termbag.load(write("new", resaved(content.replace(old, new))))


def test_a_setting_that_an_old_file_lacks_is_off(write):
    content = saved_bytes(termbag.Vectorizer(keep_case=True).fit(["a B"]))
    setting = b'\\"keep_case\\":true,'
    loaded = termbag.load(write("old", resaved(content.replace(setting, b" " * len(setting)))))
    assert loaded.settings == termbag.Vectorizer().settings


def test_a_file_of_an_earlier_analyzer_opens_and_keeps_its_version(folder, monkeypatch):
    content = saved_bytes(termbag.Vectorizer().fit(["a b"]))
    monkeypatch.setattr("termbag.vectorizing.pipeline.ANALYZER_VERSION", 99)
    assert saved_bytes(termbag.load("model")) == content


def test_generated_damage_under_a_valid_checksum_is_refused_or_harmless(write):
    content, refused = saved_bytes(termbag.Vectorizer(ngrams=(1, 2)).fit(TEXTS[:3])), 0
    for each in corrupted_copies(content, random.Random(0), 400 * twins.ROUNDS):
        try:
            assert len(termbag.load(write("bad", each)).transform(TEXTS[:3])) == 3
        except termbag.DataError:
            refused += 1
    assert refused > 100
