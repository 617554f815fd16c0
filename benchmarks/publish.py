"""Putting results into the manual."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def write_table(report):
    """Replace what stands between the report's two markers, in whichever page has them."""
    between = re.compile(rf"(<!-- {report.name} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in DOCS.glob("*.md"):
        text = page.read_text("utf-8")
        page.write_text(between.sub(lambda m: f"{m[1]}{report.markdown()}\n{m[2]}", text), "utf-8")


def draw_peers(report):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 2.3), layout="constrained")
    names = ["scikit-learn", *report.header[1:]]
    for axes, (work, *cells) in zip(
        figure.subplots(1, len(report.rows), sharex=True, sharey=True), report.rows, strict=True
    ):
        cells = ["1x", *cells]
        values = [0 if cell == "-" else float(cell.removesuffix("x")) for cell in cells]
        bars = axes.barh(names, values, color=["#b8bec6"] * (len(names) - 1) + ["#1f6feb"])
        axes.bar_label(bars, cells, padding=3)
        axes.set(title=work, xticks=[])
        axes.margins(x=0.2)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.supxlabel("TF-IDF fit_transform: times scikit-learn's speed", fontsize=10)
    figure.savefig(DOCS / "speed.png", dpi=130)
