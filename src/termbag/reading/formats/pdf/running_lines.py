"""Running headers, footers and page numbers: lines that recur at the edges of printed pages."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

_EDGE_LINES = 3  # at the top of a page, and at its foot
_LONGEST_LINE = 200
_FEWEST_REPEATS = 3  # of a line with no page number in it
_NEARBY = (-2, -1, 1, 2)  # left and right pages may have a header each
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_ROMAN_NUMBER = re.compile(r"(?=[ivx])x{0,3}(ix|iv|v?i{0,3})")

# A line with one number cut out: the text before it and after it, and the number less the page's.
_Template = tuple[str, str, int]


def _templates(line: str, page: int) -> Iterator[_Template]:
    """Lines that differ only in the number of their page share one of these."""
    if len(line) <= _LONGEST_LINE:
        for number in _NUMBER.finditer(line):
            yield line[: number.start()], line[number.end() :], int(number[0]) - page


class _Edges:
    """The pages on which each line, and each template, is near the top or the foot."""

    def __init__(self, pages: list[list[str]]) -> None:
        self._page_count = len(pages)
        self._pages_with: dict[str | _Template, set[int]] = defaultdict(set)
        middles = (lines[_EDGE_LINES:-_EDGE_LINES] for lines in pages)
        self._elsewhere = Counter(line.strip() for middle in middles for line in middle)
        for page, lines in enumerate(pages, 1):
            for line in map(str.strip, lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]):
                self._pages_with[line].add(page)
                for template in _templates(line, page):
                    self._pages_with[template].add(page)

    def _is_running(self, line: str, page: int) -> bool:
        is_page_number = line == str(page) or _ROMAN_NUMBER.fullmatch(line)
        if is_page_number or any(len(self._pages_with[key]) > 1 for key in _templates(line, page)):
            return True
        pages = self._pages_with[line]
        if self._elsewhere[line] >= len(pages):  # a refrain, which is at an edge by chance
            return False
        is_frequent = len(pages) >= min(_FEWEST_REPEATS, self._page_count)
        return is_frequent and any(page + step in pages for step in _NEARBY)

    def running_count(self, lines: list[str], page: int) -> int:
        """How many of these lines are running, counted from the first."""
        edge = map(str.strip, lines[:_EDGE_LINES])
        return len(list(itertools.takewhile(lambda line: self._is_running(line, page), edge)))


def without_running_lines(pages: list[str]) -> list[str]:
    lines_by_page = [page.split("\n") for page in pages]
    edges = _Edges(lines_by_page)
    bodies = []
    for page, lines in enumerate(lines_by_page, 1):
        start = edges.running_count(lines, page)
        stop = len(lines) - edges.running_count(lines[::-1], page)
        bodies.append("\n".join(lines[start:stop]))
    # Where such lines are most of the text, as on tickets or labels, they are its content.
    is_mostly_kept = sum(map(len, bodies)) * 4 > sum(map(len, pages))
    return bodies if is_mostly_kept else pages
