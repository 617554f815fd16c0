"""A public class offers what docs/api.md lists, and a type checker knows what it gives."""

import re
from pathlib import Path

import pytest

import termbag

ROOT = Path(__file__).parents[1]
TEXTS = ["fine film", "fine cast", "dull film", "dull cast"]
LABELS = ["good", "good", "bad", "bad"]
IDS = ["a", "b", "c", "d"]
MAKERS = {
    "Bag": lambda: termbag.Vectorizer().fit_transform(TEXTS),
    "Classifier": lambda: termbag.Classifier().fit(TEXTS, LABELS),
    "Documents": lambda: termbag.read(ROOT / "examples/reviews.csv"),
    "Index": lambda: termbag.Index(TEXTS),
    "Table": lambda: termbag.Vectorizer().tokens(TEXTS),
    "Vectorizer": lambda: termbag.Vectorizer().fit(TEXTS),
}
SAVED_KINDS = ["Classifier", "Index", "Vectorizer"]


def listed_members(name):
    """The names in the first column of the table under the class's heading."""
    sections = (ROOT / "docs/api.md").read_text("utf-8").split("\n## ")
    (section,) = (each for each in sections if re.match(rf"`{name}\b", each))
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return set(re.findall(r"`(\w+)[(`]", " ".join(cells)))


def test_every_public_class_is_pinned():
    exported = {name: getattr(termbag, name) for name in termbag.__all__}
    classes = {name for name, each in exported.items() if isinstance(each, type)}
    assert {name for name in classes if not issubclass(exported[name], Exception)} == set(MAKERS)


@pytest.mark.parametrize("name", MAKERS)
def test_members_are_those_of_the_manual(name):
    offered = {member for member in dir(MAKERS[name]()) if not member.startswith("_")}
    assert offered == listed_members(name)


@pytest.mark.parametrize("name", SAVED_KINDS)
def test_a_class_loads_its_own_kind_only(name, folder):
    original = MAKERS[name]()
    original.save("saved")
    loaded = getattr(termbag, name).load("saved", threads=1)
    assert repr(getattr(termbag, name).load("saved")) == repr(original)
    assert loaded.settings.threads == 1
    for other in set(SAVED_KINDS) - {name}:
        with pytest.raises(termbag.DataError, match=f"not a saved {other.lower()}.*{name}.load"):
            getattr(termbag, other).load("saved")


def test_ids_and_labels_reach_every_result(folder):
    vectorizer = termbag.Vectorizer()
    named = {"ids": IDS, "labels": LABELS}
    fitted = vectorizer.fit_transform(TEXTS, **named)
    for bag in (fitted, vectorizer.transform(TEXTS, **named), *vectorizer.stream(TEXTS, **named)):
        assert (bag.ids, bag.labels) == (IDS, LABELS)
    assert next(vectorizer.batches(TEXTS, 4, **named)).labels.tolist() == [1, 1, 0, 0]
    vectorizer.write_matrix(TEXTS, "out.svmlight", **named)
    lines = Path("out.svmlight").read_text().splitlines()
    rows = [(line[0], line[-3:]) for line in lines if not line.startswith("#")]
    assert rows == [("1", '"a"'), ("1", '"b"'), ("0", '"c"'), ("0", '"d"')]
    assert vectorizer.tokens(TEXTS, ids=IDS)["id"] == IDS
    assert termbag.Index(TEXTS).search(TEXTS, 1, ids=IDS)["query_id"] == IDS
    assert MAKERS["Classifier"]().predict(TEXTS, ids=IDS)["id"] == IDS
    with pytest.warns(termbag.TermbagWarning) as said:
        termbag.Classifier().fit(TEXTS, [*LABELS[:3], None], ids=IDS)
    assert "the first with id 'd'" in str(said[0].message)


def test_mypy_knows_the_results(folder, monkeypatch):
    from mypy import api

    expected = {
        "bag.matrix": "csr_matrix[",
        "bag.counts": "csr_matrix[",
        "termbag.load('x')": "Vectorizer | termbag.tasks.search.index.Index | ",
        "termbag.Index.load('x')": "index.Index",
    }
    lines = ["import termbag", "bag = termbag.Vectorizer().fit_transform(['a'])"]
    lines += [f"reveal_type({expression})" for expression in expected]
    Path("user.py").write_text("\n".join(lines))
    monkeypatch.setenv("MYPYPATH", str(ROOT / "src"))
    cache = ROOT / ".mypy_cache/user"
    output, _, status = api.run(["user.py", "--follow-imports=silent", f"--cache-dir={cache}"])
    assert status == 0, output
    revealed = re.findall(r'Revealed type is "(.*)"', output)
    for wanted, found in zip(expected.values(), revealed, strict=True):
        assert wanted in found
