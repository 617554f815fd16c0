import math

import pytest

import termbag

TEXTS = ["a a a b", "b c", "c", "c d", "d"]
# The weight of "a" in the first text: its count is 3, df is 1, N is 5 and the mean length is 2.
BY_HAND = {
    "textbook": lambda log: 3 / 4 * log(5),
    "tfidf": lambda log: 3 * (log(6 / 2) + 1),
    "sublinear": lambda log: (1 + log(3)) * (log(6 / 2) + 1),
    "bm25": lambda log: 3 / (3 + 1.5 * (0.25 + 0.75 * 4 / 2)) * log(1 + 4.5 / 1.5),
    "smart:lfn": lambda log: (1 + log(3)) * log(5),
    "smart:dtn": lambda log: (1 + log(1 + log(3))) * log(6),
    "smart:Lpn": lambda log: (1 + log(3)) / (1 + log(2)) * log(4),
}


@pytest.mark.parametrize("weighting", BY_HAND)
@pytest.mark.parametrize("log_base", [None, "e", 2, 10, 3.5])
def test_every_logarithm_takes_the_base(weighting, log_base):
    usual = 2 if weighting.startswith("smart") else math.e
    base = {None: usual, "e": math.e}.get(log_base, log_base)
    counted = termbag.Vectorizer().fit_transform(TEXTS)
    bag = counted.reweight(weighting, norm="none", log_base=log_base)
    assert bag.matrix[0, 0] == pytest.approx(BY_HAND[weighting](lambda x: math.log(x, base)))


@pytest.mark.parametrize(
    ("flags", "formulas"),
    [
        ([], "tf = 1 + log2(count); idf = log2(N / df)"),
        (["--log-base", "10"], "tf = 1 + log10(count); idf = log10(N / df)"),
        (["--log-base", "e"], "tf = 1 + ln(count); idf = ln(N / df)"),
    ],
)
def test_explain_names_the_base(command, write, flags, formulas):
    texts = write("x.txt", "\n".join(TEXTS))
    assert formulas in command("explain", texts, "--doc=1", "--weighting=smart:lfn", *flags).err


def test_the_base_is_saved(folder):
    termbag.Vectorizer(weighting="textbook", log_base=10).fit(TEXTS).save("model")
    assert termbag.load("model").transform(["a"]).matrix[0, 0] == pytest.approx(math.log10(5))


def test_search_takes_the_base():
    natural = termbag.Index(TEXTS).search("b")["score"][0]
    decimal = termbag.Index(TEXTS, log_base=10).search("b")["score"][0]
    assert decimal == pytest.approx(natural / math.log(10))


@pytest.mark.parametrize("log_base", [1, 0.5, 0, -2, math.inf, math.nan, "ten", True])
def test_a_base_is_above_one(log_base):
    with pytest.raises(termbag.SettingError, match="log_base=.*above 1"):
        termbag.Vectorizer(log_base=log_base)
