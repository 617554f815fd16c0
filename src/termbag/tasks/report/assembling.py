"""Joins the template, the style sheets, the script's modules and a payload into one HTML page."""

import base64
import hashlib
import posixpath
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from importlib import resources

import jinja2

_FILES = resources.files("termbag.tasks.report")
_ENTRY = "main.js"
# In the order of the cascade.
_STYLE_SHEETS = ("base.css", "frame.css", "content.css", "charts.css", "print.css")
# The script keeps to these two forms: named imports, and `export` before a declaration.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)


def _source(module: str) -> str:
    return (_FILES / "script" / module).read_text("utf-8")


def _resolved(path: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), path))


def _in_import_order(entry: str) -> list[str]:
    """The entry and all that it imports, each module after those that it needs."""
    needs: dict[str, list[str]] = {}
    pending = [entry]
    while pending:
        module = pending.pop()
        if module not in needs:
            paths = [path for _, path in _IMPORT.findall(_source(module))]
            needs[module] = [_resolved(path, module) for path in paths]
            pending += needs[module]
    return list(TopologicalSorter(needs).static_order())


def _scoped(module: str) -> str:
    """The module as a function that returns its exports, so that its other names stay its own."""
    source = _source(module)
    exports = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", source)
    body = _IMPORT.sub(
        lambda found: f'const {found[1]} = modules["{_resolved(found[2], module)}"];', body
    )
    return f'modules["{module}"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n'


def _script() -> str:
    return "const modules = {};\n" + "".join(map(_scoped, _in_import_order(_ENTRY)))


def _style() -> str:
    return "".join((_FILES / "style" / name).read_text("utf-8") for name in _STYLE_SHEETS)


def _policy_hash(code: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()


def assemble(title: str, payload: Mapping[str, str]) -> bytes:
    """The whole page. A browser runs its own script and style, and loads nothing.

    Args:
        title: The page's heading.
        payload: The text of each data element, by the element's id. It is written as it is, so it
            is base64, or JSON in which "<" is escaped.
    """
    if any("<" in text for text in payload.values()):
        raise ValueError('A payload must hold no "<", which could end its element.')
    script = _script()
    style = _style()
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((_FILES / "template.html").read_text("utf-8"))
    page = template.render(
        title=title,
        payload=payload,
        script=script,
        script_hash=_policy_hash(script),
        style=style,
        style_hash=_policy_hash(style),
    )
    return page.encode(errors="replace")
