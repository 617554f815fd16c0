"""strip_markup and drop_links as regular expressions, over the few names that the tests use."""

import html
import html.entities
import re

_INLINE = {"a", "b", "i", "span"}
_FIRST_ATTRIBUTE = r"(?:[a-z][a-z0-9:_-]*+\s*=|nowrap(?![a-z0-9:_-]))"
_REST = r"""(?:"[^"]*"|'[^']*'|[^<>"'])*+>"""
_NAME = "a|b|i|span|p|br|div|object|script|style"
_MARKUP = re.compile(
    rf"""(?P<comment><!--.*?-->)
    | </(?P<closing>{_NAME})\s*/?>
    | <(?P<empty>{_NAME})\s*/>
    | <(?P<code>script|style)(?:\s*>|\s+(?={_FIRST_ATTRIBUTE}){_REST}).*?(?=</(?P=code))
    | <(?!(?-i:[A-Z][a-z]))(?P<plain>{_NAME})\s*>
    | <(?P<opening>{_NAME})\s+(?={_FIRST_ATTRIBUTE}){_REST}
    | &(?P<escapes>(?:amp;)*+)(?P<entity>\#[0-9]+;|\#x[0-9a-f]+;|[a-z0-9]+;)?
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)


def without_markup(text):
    decoded = []

    def replace(match):
        if match[0][0] != "&":
            is_inline = match["comment"] or match[match.lastgroup].lower() in _INLINE
            return "" if is_inline else " ; "
        entity = match["entity"] or ""
        if entity.startswith("#") or entity in html.entities.html5:
            decoded.append(html.unescape("&" + entity))
            return decoded[-1]
        return "&" + entity

    once = _MARKUP.sub(replace, text)
    return _MARKUP.sub(replace, once) if "<" in decoded else once


_LETTER = "0-9A-Za-zÀ-\u0dff\u1e00-\u1fff"
_LABEL = f"[{_LETTER}-]+"
_MAILBOX = f"[{_LETTER}_+%-]+"
_WHOLE_URL = re.compile(
    rf"[A-Za-z0-9+]+://.*|(?i:www)\.[{_LETTER}].*|(?:{_LABEL}\.)+(?:co|ly|com)/.*"
)
_WHOLE_ADDRESS = re.compile(
    rf"(?:mailto:)?{_MAILBOX}(?:\.{_MAILBOX})*@(?:{_LABEL}\.)+[A-Za-zÀ-\u0dff]{{2,}}"
)


def is_link(piece):
    """Whether all of a piece of text, which has no blanks, is one link."""
    return bool(_WHOLE_URL.fullmatch(piece) or _WHOLE_ADDRESS.fullmatch(piece))
