import numpy as np
import pytest
import scipy

import termbag
from termbag.tasks.classification.scoring import Scorer


def test_calibration_recovers_the_true_odds():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=(20_000, 3))
    favours = np.array([1.0, 1.0, 4.0])
    codes = (2.5 * margins - np.log(favours) + rng.gumbel(size=margins.shape)).argmax(1)
    scorer = Scorer(False, favours).calibrated(margins, scipy.sparse.csr_matrix(np.eye(3)[codes]))
    assert scorer.sharpness == pytest.approx(2.5, rel=0.03)


def test_calibration_recovers_the_true_odds_of_several_labels():
    rng = np.random.default_rng(0)
    margins = rng.normal(size=(20_000, 3))
    members = scipy.sparse.csr_matrix(2.5 * margins - 1 + rng.logistic(size=margins.shape) > 0)
    scorer = Scorer(True, np.ones(3)).calibrated(margins, members)
    assert (scorer.sharpness, scorer.offset) == pytest.approx((2.5, -1), rel=0.05)


def with_a_rare_class(count, seed):
    """In 3% of the texts, 30 of the 2,000 words are much commoner."""
    rng = np.random.default_rng(seed)
    is_rare = rng.random(count) < 0.03
    words = rng.integers(0, 2000, (count, 20))
    is_telling = is_rare[:, None] & (rng.random(words.shape) < 0.2)
    words[is_telling] %= 30
    return [" ".join(f"w{word}" for word in row) for row in words], is_rare


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_a_rare_class_is_found_and_its_probability_is_true(kind):
    model = termbag.Classifier(kind).fit(*with_a_rare_class(4000, 0))
    texts, is_rare = with_a_rare_class(4000, 1)
    assert model.evaluate(texts, is_rare).per_class["recall"][1] > 0.5
    shares = model.probabilities(texts)
    assert shares[:, 1].mean() == pytest.approx(is_rare.mean(), abs=0.012)
    found = model.predict(texts)
    codes = np.array(found["label"], int)
    np.testing.assert_allclose(found["score"], shares[np.arange(len(texts)), codes])
    is_favoured = codes != shares.argmax(1)
    assert codes[is_favoured].all()
    assert min(found["score"]) >= 0.2
    assert f"so {is_favoured.sum()} texts got one" in found.note
