"""A web page's visible text, as paragraphs."""

from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from termbag.errors import DataError, SettingError
from termbag.reading.decoding import page_text
from termbag.reading.options import ReadOptions
from termbag.reading.source import Source
from termbag.reading.summary import Summary

_NEVER_SHOWN = (
    "script, style, template, noscript, svg, canvas, iframe, object, select, rt, rp, annotation, "
    "audio, video, datalist, "
    "[hidden]:not([hidden=until-found]), [style*='display:none' i], [style*='display: none' i], "
    "[style*='visibility:hidden' i], [style*='visibility: hidden' i]"
)
_NAVIGATION = (
    "head, nav, footer:not(article footer, main footer, blockquote footer), "
    "body > header:has(nav), header ul:has(a), header label, body > a[href^='#'], "
    "[role=navigation], [role=banner], [role=contentinfo], [role=search], "
    ".mw-editsection, .catlinks, .noprint"  # Wikipedia marks its own this way
)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb ruby s samp "
    "small span strike strong sub sup time tt u var wbr".split()
)
_SPACED = frozenset("br td th img picture input button label math mi mn mo mrow".split())
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend "
    "li listing main menu nav ol optgroup option p plaintext pre search section summary table "
    "tbody textarea tfoot thead title tr ul xmp".split()
)
_BREAK = "\0"  # the parser lets no NUL through


def _edge(element: Any) -> str:
    """What parts an element's text from the text around it."""
    tag = element.tag
    if tag == "sup" and getattr(element.child, "tag", None) == "a":  # a footnote's number
        return " "
    if tag == "a" and "noteref" in (element.attributes.get("epub:type") or ""):
        return " "
    if tag in _INLINE:
        return ""
    if tag in _BLOCKS:
        return _BREAK
    if tag in _SPACED:
        return " "
    # Any other element is inline to a browser, but a style sheet may set a row of them apart.
    is_in_row = any(node and node.is_element_node for node in (element.prev, element.next))
    return " " if is_in_row else ""


def _pieces(root: Any, left_out: set[int]) -> Iterator[str]:
    """Text and breaks in reading order. A stack, because pages nest deeper than Python recurses."""
    stack = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield node.text_content or ""
        elif node.is_element_node and (node is root or node.mem_id not in left_out):
            edge = _edge(node)
            yield edge
            stack += [edge, *reversed(list(node.iter(include_text=True)))]


def _outermost(matches: list[Any], hidden: set[int]) -> Iterator[Any]:
    covered = {node.mem_id for node in matches} | hidden
    for node in {node.mem_id: node for node in matches}.values():
        above = node.parent
        while above is not None and above.mem_id not in covered:
            above = above.parent
        if above is None and node.mem_id not in hidden:
            yield node


def _paragraphs(root: Any, left_out: set[int]) -> list[str]:
    blocks = "".join(_pieces(root, left_out)).split(_BREAK)
    texts = (" ".join(block.split()) for block in blocks)
    return list(filter(None, texts))


def markup_paragraphs(markup: str) -> list[str]:
    """For a message or a chapter, whose footer is its own text and not a site's."""
    page = LexborHTMLParser(markup)
    left_out = {node.mem_id for node in page.css(f"{_NEVER_SHOWN}, head, nav")}
    return _paragraphs(page.root, left_out)


def read_html(source: Source, options: ReadOptions, summary: Summary) -> list[str]:
    page = LexborHTMLParser(page_text(source, options.encoding, summary))
    hidden = {node.mem_id for node in page.css(_NEVER_SHOWN)}
    try:
        roots = list(_outermost(page.css(options.select or "html"), hidden))
    except SelectolaxError:
        raise SettingError(f"select={options.select!r} is not a CSS selector. Try 'p'.") from None
    if options.select and not roots:
        raise DataError(
            f"select={options.select!r} matches nothing visible in {source.name}. Try a wider "
            "selector, such as 'p'."
        )
    left_out = hidden | {node.mem_id for node in page.css(_NAVIGATION)}
    paragraphs = []
    for root in roots:
        # What was selected is a row, even if it is empty.
        paragraphs += _paragraphs(root, left_out) or [""]
    return paragraphs
