import pytest

import termbag


def test_the_bars_are_the_commonest_terms():
    axes = termbag.Vectorizer().fit_transform(["b a b", "b c a"]).plot().axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["b", "a", "c"]
    assert [bar.get_width() for bar in axes.patches] == [3, 2, 1]


@pytest.mark.parametrize("chart", ["terms", "rank", "heatmap"])
def test_each_chart_is_saved(folder, chart):
    termbag.Vectorizer(token_pattern=r"\S+").fit_transform([r"$\nope$ a", "a"]).plot(chart, "x.png")
    assert (folder / "x.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_draws_and_still_prints(command, write, folder):
    assert command("terms", write("x.txt", "tea tea 茶"), "--plot", "x.svg").column("count") == [
        "2",
        "1",
    ]
    assert ">茶<" in (folder / "x.svg").read_text("utf-8")
