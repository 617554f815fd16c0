"""A Word document's paragraphs, as a reader sees them once every tracked change is accepted."""

import posixpath
from xml.etree.ElementTree import Element

from termbag.errors import DataError, UnreadableError
from termbag.reading.formats.packages import Package, linked_path
from termbag.reading.options import ReadOptions
from termbag.reading.refusals import OLD_OFFICE, refuse_by_signature
from termbag.reading.source import Source
from termbag.reading.summary import Summary

# Deletions, the old place of what was moved, ruby's readings, and properties.
_UNSEEN = frozenset(["del", "moveFrom", "rt", "pPr", "rPr", "sdtPr"])
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "sym": " "}
_NOTE_PARTS = {"footnoteReference": "footnotes", "endnoteReference": "endnotes"}


def _hides(holder: Element) -> bool | None:
    """Whether a run or a style is set to be hidden. None if it does not say."""
    setting = holder.find("rPr/vanish")
    return None if setting is None else setting.get("val") not in ("0", "false", "off")


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")


def _hidden_styles(sheets: list[Element]) -> set[str]:
    styles = {style.get("styleId"): style for sheet in sheets for style in sheet.iter("style")}
    heirs: dict[str, list[str]] = {}
    hidden = []
    for name, style in styles.items():
        if name and _hides(style):
            hidden.append(name)
        elif name and _hides(style) is None:
            heirs.setdefault(_value(style, "basedOn"), []).append(name)
    for name in hidden:  # the list grows as it is walked
        hidden += heirs.pop(name, [])
    return set(hidden)


class _Walk:
    """Collects the visible text under an element: a body, a note or a header."""

    def __init__(self, root: Element, hidden_styles: set[str]) -> None:
        self.notes: dict[tuple[str, str | None], None] = {}  # the part and id of each one cited
        self._hidden_styles = hidden_styles
        self._paragraphs: list[list[str]] = []
        self._visit(root, [], style="")

    @property
    def paragraphs(self) -> list[str]:
        return list(filter(str.strip, map("".join, self._paragraphs)))

    def _visit(self, element: Element, pieces: list[str], style: str) -> None:
        """`pieces` and `style` are those of the paragraph that holds the element."""
        tag = element.tag
        if tag in _UNSEEN or (tag == "r" and self._is_hidden(element, style)):
            return
        children = list(element)
        if tag == "p":  # one inside another is in a text box, and follows it
            pieces = []
            self._paragraphs.append(pieces)
            style = _value(element, "pPr/pStyle") if self._hidden_styles else ""
        elif tag == "AlternateContent":  # the same thing in several forms
            children = [form for form in element if form.find(".//t") is not None][:1]
        else:
            self._add(element, pieces)
        for child in children:
            self._visit(child, pieces, style)

    def _is_hidden(self, run: Element, paragraph_style: str) -> bool:
        properties = run.find("rPr")
        if properties is None:
            return paragraph_style in self._hidden_styles
        if properties.find("vanish") is not None:
            return bool(_hides(run))
        return not self._hidden_styles.isdisjoint([_value(properties, "rStyle"), paragraph_style])

    def _add(self, element: Element, pieces: list[str]) -> None:
        if element.tag == "t":
            pieces.append(element.text or "")
        elif element.tag in _CHARACTERS:
            pieces.append(_CHARACTERS[element.tag])
        elif element.tag in _NOTE_PARTS:
            self.notes[_NOTE_PARTS[element.tag], element.get("id")] = None


def _linked(package: Package, part: str) -> dict[str, list[str]]:
    """The paths of the parts that `part` links to, by their kind, such as "footnotes"."""
    folder, name = posixpath.split(part)
    links = posixpath.join(folder, "_rels", f"{name}.rels")
    paths: dict[str, list[str]] = {}
    for link in package.tree(links) if links in package else ():
        if link.get("TargetMode") != "External":
            kind = link.attrib["Type"].rpartition("/")[2]
            paths.setdefault(kind, []).append(linked_path(part, link.attrib["Target"]))
    return paths


def _open(source: Source) -> Package:
    content = source.whole_zip()
    if content.getvalue().startswith(OLD_OFFICE):  # also how Word wraps what it encrypts
        refuse_by_signature(content.getvalue(), source.name)
        if "EncryptedPackage".encode("utf-16-le") in content.getvalue():
            raise UnreadableError(f"{source.name} has a password. Save a copy without one.")
    return Package(content, source.name)


def read_docx(source: Source, _options: ReadOptions, _summary: Summary) -> list[str]:
    """The body, the notes that it cites, its diagrams, and each distinct header and footer."""
    package = _open(source)
    main_part = _linked(package, "")["officeDocument"][0]
    linked = _linked(package, main_part)
    if "aFChunk" in linked:
        raise UnreadableError(
            f"{source.name} keeps text in a file that Word has yet to import. Open it in Word "
            "and save it."
        )

    def trees(kind: str) -> list[Element]:
        return [package.tree(path) for path in linked.get(kind, [])]

    # Styles can be far larger than the text, and seldom hide any.
    may_hide = any(b"vanish" in package.read(path) for path in linked.get("styles", []))
    hidden_styles = _hidden_styles(trees("styles")) if may_hide else set()

    def paragraphs_in(roots: list[Element]) -> list[str]:
        return [text for root in roots for text in _Walk(root, hidden_styles).paragraphs]

    document = package.tree(main_part)
    if document.tag != "document":
        raise DataError(f"{source.name} is not a Word document. Give it its right suffix.")
    body = _Walk(document, hidden_styles)
    notes = {
        (kind, note.get("id")): note
        for kind in _NOTE_PARTS.values()
        for tree in trees(kind)
        for note in tree
    }
    cited = paragraphs_in([notes[key] for key in body.notes if key in notes])
    margins = dict.fromkeys(paragraphs_in(trees("header") + trees("footer")))
    worded = [text for text in margins if any(map(str.isalpha, text))]  # not a page's number
    return body.paragraphs + cited + paragraphs_in(trees("diagramData")) + worded
