import sys
from datetime import datetime

import pytest

import termbag
from termbag.tables.charts import cloud, figures


def test_the_bars_are_the_commonest_terms():
    axes = termbag.Vectorizer().fit_transform(["b a b", "b c a"]).plot().axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["b", "a", "c"]
    assert [bar.get_width() for bar in axes.patches] == [3, 2, 1]


@pytest.mark.parametrize("chart", ["terms", "rank", "heatmap", "cloud"])
def test_each_chart_is_saved(folder, chart):
    termbag.Vectorizer(token_pattern=r"\S+").fit_transform([r"$\nope$ a", "a"]).plot(chart, "x.png")
    assert (folder / "x.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_draws_and_still_prints(command, write, folder):
    assert command("terms", write("x.txt", "tea tea 茶"), "--plot", "x.svg").column("count") == [
        "2",
        "1",
    ]
    assert ">茶<" in (folder / "x.svg").read_text("utf-8")


def bag_of(texts, **settings):
    return termbag.Vectorizer(**settings).fit_transform(texts)


def names_of(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def widths_of(axes):
    return [bar.get_width() for bar in axes.patches]


def texts_of(axes):
    return [text.get_text() for text in axes.texts]


@pytest.fixture
def drawn(command, monkeypatch):
    """Runs a command with --plot, and gives the figure that it wrote."""
    rendered = []
    monkeypatch.setattr(figures, "render", lambda figure, _: rendered.append(figure) or b"")

    def draw(*arguments):
        outcome = command(*arguments, "--plot", "x.png")
        assert outcome.status == 0, outcome.err
        return rendered.pop()

    return draw


def test_a_bad_plot_path_is_refused_before_anything_is_written(command, write, folder):
    write("x.svg", "tea")
    for path in ("x.svg", "x.gif", "missing/x.png"):
        outcome = command("terms", "x.svg", "--input-format=text", "--plot", path, "-o", "t.csv")
        assert (outcome.status != 0, path in outcome.err) == (True, True)
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("x.svg", "tea")]


def test_a_cloud_sizes_words_by_count_and_is_always_the_same(drawn, write):
    text = "tea " * 9 + "чай " * 4 + "milk"
    layout = cloud.laid_out(bag_of([text]).term_table(), None).layout_
    sizes = {word: size for (word, _), size, *_ in layout}
    assert sizes["tea"] > sizes["чай"] > sizes["milk"]
    (image,) = bag_of([text]).plot("cloud").axes[0].images
    (again,) = drawn("terms", write("x.txt", text), "--cloud").axes[0].images
    assert image.get_array().min() < 255
    assert (image.get_array() == again.get_array()).all()


def test_a_cloud_finds_a_font_or_says_that_there_is_none():
    # Matplotlib ships with this letter only in its STIX and DejaVu Serif fonts.
    terms = bag_of(["\U0001d44e \U0010fffd"], token_pattern=r"\S+").term_table()
    with pytest.warns(termbag.TermbagWarning, match="leaves out 1 term"):
        assert list(cloud.laid_out(terms, None).words_) == ["\U0001d44e"]


def test_a_cloud_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "wordcloud", None)
    with pytest.raises(ImportError, match=r"termbag\[cloud\]"):
        bag_of(["tea"]).plot("cloud")


def test_shares_count_pruned_words_too():
    bag = bag_of(["a b c d", "a a e", "a", ""], min_df=2)
    (axes,) = bag.plot(by=["x", "$y$", "$y$", "z"]).axes
    assert dict(zip(names_of(axes), widths_of(axes), strict=True)) == {
        "x": 0.25,
        "$y$": 0.75,
        "z": 0,
    }
    assert texts_of(axes) == ["75%", "25%", "0%"]


def test_long_names_keep_their_ends():
    figure = bag_of(["a", "a"]).plot(by=[f"{'folder/' * 9}{name}" for name in ("one", "two")])
    assert names_of(figure.axes[0]) == ["folder/folde…er/folder/one", "folder/folde…er/folder/two"]


def test_of_many_groups_the_largest_are_drawn():
    figure = bag_of(["a " * size for size in range(1, 41)]).plot(by=range(1, 41))
    assert names_of(figure.axes[0]) == list(map(str, range(11, 41)))
    assert "30 of 40" in figure.get_suptitle()


@pytest.mark.parametrize(
    ("by", "starts"),
    [
        ("date:year", ["2024-01-01", "2026-01-01"]),
        ("date:quarter", ["2024-01-01", "2026-07-01"]),
        ("date:month", ["2024-02-01", "2026-08-01"]),
        ("date:week", ["2024-02-12", "2026-08-17"]),
        ("date:day", ["2024-02-14", "2026-08-20"]),
        ("date", ["2024-02-14", "2026-08-20"]),
    ],
)
def test_dates_are_lines_on_a_time_axis(drawn, write, by, starts):
    rows = "date,text\n2026-08-20,late tea\n2024-02-14,late tea tea _x\n,no date here\n"
    flags = ["--text=text", "--by", by, "--term=_x", "--term=late", r"--token-pattern=\S+"]
    (axes,) = drawn("terms", write("x.csv", rows), *flags).axes
    assert [text.get_text() for text in axes.get_legend().texts] == ["_x", "late"]
    assert [list(line.get_ydata()) for line in axes.lines] == [[0.25, 0], [0.25, 0.5]]
    assert list(axes.lines[0].get_xdata()) == list(map(datetime.fromisoformat, starts))
    assert "3 words with no date" in axes.get_xlabel()


def test_an_unknown_term_is_refused_with_the_nearest():
    with pytest.raises(termbag.DataError, match="'Delivvery'. Nearest: 'deliveri'"):
        bag_of(["delivery", "tea"], stem="en").plot(by=[1, 2], terms="Delivvery")


@pytest.mark.parametrize("flags", [["--cloud"], ["--term=a"], ["--term=a", "--plot=x.png"]])
def test_a_flag_that_would_do_nothing_is_refused(command, write, flags):
    assert "--plot" in command("terms", write("x.txt", "a"), *flags).err


def test_keyness_bars_are_the_scores(drawn, write):
    rows = "text,shop\n" + "tea tea tea milk,$a$\n" * 3 + "beer beer wine tea milk,b\n" * 3
    path = write("x.csv", rows)
    table = termbag.keywords(termbag.read(path, text="text"), "shop")
    for figure in (table.plot(), drawn("keywords", path, "--text=text", "--by=shop")):
        assert [axes.get_title("left") for axes in figure.axes] == ["$a$", "b"]
        first, second = figure.axes
        assert names_of(first) + names_of(second) == table["term"]
        assert widths_of(first) + widths_of(second) == table["score"]
        assert first.get_xlim() == second.get_xlim()
        assert texts_of(first)[0].endswith("(9 / 3)")


def test_of_many_documents_the_first_have_their_keywords_drawn():
    figure = termbag.keywords([f"word{number}" for number in range(20)]).plot()
    assert list(map(names_of, figure.axes)) == [[f"word{number}"] for number in range(12)]
    assert "first 12 of 20 documents" in figure.get_suptitle()


def test_no_keywords_is_said():
    (axes,) = termbag.keywords(["tea", "tea"], by=[1, 2]).plot().axes
    assert texts_of(axes) == ["There are no keywords."]


def marks_of(axes):
    """Each mark's position and row."""
    return [tuple(ends.mean(axis=0).round(6)) for ends in axes.collections[0].get_segments()]


def test_dispersion_marks_each_hit_on_its_documents_strip(drawn, write, small_shares):
    texts = ["Tea, and the teapot", "no hit in this text", "a cup of tea"]
    by_library = termbag.kwic(texts, "tea*", ids=[1, 2, 3]).plot()
    for figure in (by_library, drawn("kwic", write("x.txt", "\n".join(texts)), "tea*")):
        (axes,) = figure.axes
        assert (names_of(axes), widths_of(axes)) == (["1", "2", "3"], [4, 5, 4])
        assert marks_of(axes) == [(0, 0), (3, 0), (3, 2)]


def test_of_many_documents_those_with_most_hits_have_a_strip():
    (axes,) = termbag.kwic(["tea " * size for size in range(50)], "tea").plot().axes
    assert widths_of(axes) == list(range(10, 50))
    assert marks_of(axes) == [(at, row) for row in range(40) for at in range(row + 10)]
    assert "40 of 50 documents" in axes.get_title("left")


def test_no_hits_is_said(folder):
    (axes,) = termbag.kwic(["milk"], r"$\nope$").plot("x.png").axes
    assert texts_of(axes) == ["There are no hits."]


def test_a_cloud_finds_a_font_that_matplotlib_has_not_listed(monkeypatch):
    fonts = cloud.font_manager.fontManager
    files = [entry.fname for entry in fonts.ttflist if entry.name == "STIXGeneral"]
    listed = [entry for entry in fonts.ttflist if entry.name == "cmr10"]
    monkeypatch.setattr(fonts, "ttflist", listed)
    monkeypatch.setattr(cloud.font_manager, "findSystemFonts", lambda: [*files, __file__])
    assert list(cloud.laid_out(bag_of(["чай"]).term_table(), None).words_) == ["чай"]


def test_a_cloud_says_when_it_cannot_join_letters(monkeypatch):
    monkeypatch.setattr(cloud.features, "check", lambda _: False)
    with pytest.warns(termbag.TermbagWarning, match="1 term unjoined.*FriBiDi"):
        cloud.laid_out(bag_of(["كتاب tea"]).term_table(), None)


def test_a_term_of_a_chart_is_analyzed_as_the_text_is():
    texts = ["Schnelle Lieferungen", "Der Streik"]
    bag = termbag.Vectorizer(language="de", ngrams=(1, 2)).fit_transform(texts)
    typed = ["Lieferung", "schnelle Lieferung", "Streik"]
    panels = [axes for axes in bag.plot(by=["a", "b"], terms=typed).axes if axes.patches]
    widths = [[bar.get_width() for bar in axes.patches] for axes in panels]
    assert widths == [[0.5, 0], [0.5, 0], [0, 1]]
