"""Noticing the names of files where their texts were meant."""

import os
import re
import warnings

from termbag.errors import TermbagWarning

_LONGEST_PATH = 260
# Two slashes at the start name another machine, which Windows would call.
_FILE_NAME = re.compile(r"(?![/\\]{2}).+\.[A-Za-z]\w{0,7}")


def warn_of_file_names(texts: object) -> None:
    """The disk is asked only if every text looks like a name."""
    if not isinstance(texts, list | tuple) or not texts:
        return
    if all(map(_looks_like_name, texts)) and all(map(os.path.isfile, texts)):
        warnings.warn(
            f"Every text is the name of a file, such as {texts[0]!r}, and the names themselves "
            "are analysed. To read the files, give termbag.read(names).",
            TermbagWarning,
            stacklevel=4,
        )


def _looks_like_name(text: object) -> bool:
    return isinstance(text, str) and len(text) <= _LONGEST_PATH and bool(_FILE_NAME.fullmatch(text))
