"""XML as a tree of elements. No entity that a file declares is expanded, and nothing is fetched."""

import functools
from html.entities import html5
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from termbag.base.limits import DEEPEST_XML, MOST_XML_ELEMENTS
from termbag.errors import DataError, UnreadableError


@functools.lru_cache(maxsize=1024)  # also, elements then share their names
def _without_prefix(name: str) -> str:
    return name.rpartition(":")[2]


def _past_limit(name: str, what: str) -> DataError:
    return DataError(f"{name}: its XML {what}. Split it up, or save its text in another format.")


class XmlParser:
    """Parses the XML in the file called `name`. All its parts count toward one limit."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._builder = TreeBuilder()
        self._depth = 0
        self._elements = 0

    def parse(self, content: str | bytes) -> Element:
        """The root. Names lose their namespace prefixes, so `w:p` is `p`."""
        self._builder = TreeBuilder()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.specified_attributes = True  # a DTD's defaults would be copied to every element
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._builder.data
        parser.EntityDeclHandler = self._refuse_entity
        parser.SkippedEntityHandler = self._add_named_character
        parser.Parse(content, True)
        return self._builder.close()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth > DEEPEST_XML:
            raise _past_limit(self._name, f"nests past the limit of {DEEPEST_XML} levels")
        if self._elements > MOST_XML_ELEMENTS:
            raise _past_limit(self._name, f"is past the limit of {MOST_XML_ELEMENTS:,} elements")
        plain = {
            _without_prefix(key): value
            for key, value in attributes.items()
            if not key.startswith("xmlns")
        }
        self._builder.start(_without_prefix(tag), plain)

    def _end(self, tag: str) -> None:
        self._depth -= 1
        self._builder.end(_without_prefix(tag))

    def _refuse_entity(self, entity: str, *_: object) -> NoReturn:
        raise UnreadableError(
            f"{self._name} declares the XML entity {entity!r:.50}, and entities are never "
            "expanded. If you trust the file, expand them first: xmllint --noent --dropdtd FILE."
        )

    def _add_named_character(self, entity: str, is_parameter: bool) -> None:
        """An entity from a DTD in another file is nearly always one of HTML's, such as `nbsp`."""
        if not is_parameter:
            self._builder.data(html5.get(f"{entity};", " "))
