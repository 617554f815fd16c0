"""The table that `keywords` gives."""

import os
from typing import TYPE_CHECKING

from termbag.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Keywords(Table):
    """`id, rank, term, score`: a table of keywords, which can draw itself."""

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Bars of the scores, with a panel for each group or document.

        With a `path`, the figure is also saved as .png, .svg or .pdf.
        """
        from termbag.tables.charts.figures import saved
        from termbag.tables.charts.keyness import keyword_bars

        return saved(keyword_bars(self), path)
