"""The text between an XML element's tags."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

# What XHTML, TEI, JATS and DocBook call the markup that may stand inside a word.
_STYLES = frozenset("b bold em emph emphasis hi i italic sc span strong sub sup u".split())


def has_own_text(element: Element) -> bool:
    """Whether it holds text that is in no child."""
    own_texts = [element.text, *(child.tail for child in element)]
    return any(text and not text.isspace() for text in own_texts)


def _running_text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        edge = "" if child.tag in _STYLES else " "
        pieces += [edge, _running_text(child), edge, child.tail or ""]
    return "".join(pieces)


def paragraphs_in(element: Element) -> Iterator[str]:
    """An element that has text of its own is a paragraph, with all that it holds."""
    if not has_own_text(element) and any(child.tag not in _STYLES for child in element):
        for child in element:
            yield from paragraphs_in(child)
    elif words := _running_text(element).split():
        yield " ".join(words)
