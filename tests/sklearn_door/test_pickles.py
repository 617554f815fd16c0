import io
import pickle

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.exceptions import InconsistentVersionWarning
from support.released import FIXTURES, PICKLES, TEXTS, input_for

import termbag
from termbag import sklearn as ours

pytestmark = pytest.mark.filterwarnings("error:Trying to", "ignore:Only")


def fitted(name):
    kind, parameters = PICKLES[name]
    return getattr(ours, kind)(**parameters).fit(input_for(kind, TEXTS))


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickle_names_only_the_estimators_class(name):
    named = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    model = fitted(name)
    twin = Recorder(io.BytesIO(pickle.dumps(model))).load()
    assert [name for module, name in named if "termbag" in module] == [type(model).__name__]
    assert vars(twin).keys() == vars(model).keys()
    if hasattr(model, "explain_path"):
        assert twin.explain_path().reason == model.explain_path().reason


@pytest.mark.parametrize("name", PICKLES)
@pytest.mark.parametrize("package", [termbag, sklearn])
def test_another_version_gives_one_warning(name, package, monkeypatch):
    stored = pickle.dumps(fitted(name))
    monkeypatch.setattr(package, "__version__", "99.0")
    with pytest.warns(InconsistentVersionWarning, match="99.0") as caught:
        pickle.loads(stored)
    assert len(caught) == 1


def test_a_pickle_with_no_stamp_is_from_the_first_release():
    with pytest.warns(InconsistentVersionWarning, match="from termbag 0.1.0"):
        pickle.loads((FIXTURES / "pickles-v1" / "count-fitted.pickle").read_bytes())


def test_a_read_only_mapping(tmp_path):
    model = fitted("tfidf-fitted")
    joblib.dump(model, tmp_path / "model")
    mapped = joblib.load(tmp_path / "model", "r")
    assert (mapped.transform(TEXTS) != model.transform(TEXTS)).nnz == 0
    assert mapped.vocabulary_ == model.vocabulary_


@pytest.mark.parametrize(
    ("data", "offsets"),
    [
        (b"aabb", [0, 2, 10**9]),
        (b"aabb", [0, 10**9, 4]),
        (b"aabb", [-9, 2, 4]),
        (b"aabb", [0.0, 2.0, 4.0]),
        (b"aabb", [[0, 2, 4]]),
        (b"aabb", [0]),
        (b"aaaa", [0, 2, 4]),
        (b"aa\xffb", [0, 2, 4]),
    ],
)
def test_a_damaged_vocabulary_is_refused(data, offsets):
    state = ours.CountVectorizer().fit(["aa bb"]).__getstate__()
    state["_columns"] = np.frombuffer(data, np.uint8), np.array(offsets)
    with pytest.raises(termbag.DataError, match="damaged"):
        ours.CountVectorizer().__setstate__(state)
