"""Small pieces of messages."""

import re
from collections.abc import Collection
from itertools import islice

# Control characters, the marks that reverse text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A password may hold an unescaped ? or #, but after a port number those begin a query or fragment.
URL_CREDENTIALS = re.compile(r"^(\w+://)(?:[^/?#]*:(?!\d+[?#])[^/]*|[^/?#]*)@")
S3_SCHEME = re.compile(r"^s3:[/\\]+", re.IGNORECASE)  # pathlib makes one slash of the two
# A bucket's name has no colon or @. A secret key may hold a slash, and an object's key a ? or #.
_S3_SECRETS = re.compile(r"^[^/]*[:@](?:.*@|(?<=@)|.*)|\?[\w-]+=.*", re.DOTALL)


def plural(count: int, noun: str) -> str:
    """The count and its noun: "1 term", "2,000 terms"."""
    if count == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{count:,} {noun}{ending}"


def listing(names: Collection[object], most: int = 10) -> str:
    """The first few names in quotes, and how many more there are."""
    shown = ", ".join(f"{name!r:.120}" for name in islice(names, most))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def sentences(*parts: str) -> str:
    """A note made of those parts that say something."""
    return " ".join(filter(None, parts))


def without_secrets(name: str) -> str:
    """A path or URL fit to be shown or stored: a URL loses its password, query and fragment."""
    if S3_SCHEME.match(name):
        return "s3://" + _S3_SECRETS.sub("", S3_SCHEME.sub("", name))
    if "://" not in name:
        return name
    return re.split("[?#]", URL_CREDENTIALS.sub(r"\1", name))[0]


def shortened(text: str, longest: int) -> str:
    """A user's text as a printable label."""
    return printable(text if len(text) <= longest else text[: longest - 1] + "…")


def printable(text: str, keep: str = "") -> str:
    """Spell out whatever could drive a terminal, except the characters in `keep`."""
    return _UNPRINTABLE.sub(lambda hit: hit[0] if hit[0] in keep else ascii(hit[0])[1:-1], text)
