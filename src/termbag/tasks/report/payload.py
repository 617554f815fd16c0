"""The form in which a page holds its data. script/engine/payload.js reads it.

Each element is base64 of deflated sections: their count and sizes as 32-bit numbers, and then their
bytes. Numbers are a section of varints. Strings are two: their sizes, and their UTF-8.

    element      sections                                                    written by
    summary      JSON: what the page says, and how to read the rest          page.py
    dictionary   the words, and what each counts as                          dictionary.py
    documents    each held document's row, length, topic, group and so on    holding.py
    words-N      a run of the held documents' words, and a flag for each     holding.py
    texts-N      a block of skeletons (kernels/report.py), ids and columns   holding.py
"""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from termbag.kernels.report import write_varints
from termbag.strings.packed import Strings

Payload: TypeAlias = dict[str, str]  # the text of each element, by the element's id

_LEVEL = 4  # higher levels are much slower, and save little
_LONGEST_VARINT = 10


def numbers(values: NDArray[Any]) -> bytes:
    """A section of whole numbers, none of them negative."""
    data = np.empty(_LONGEST_VARINT * len(values), np.uint8)
    size = write_varints(np.ascontiguousarray(values, np.int64), data)
    return data[:size].tobytes()


def strings(values: Strings) -> tuple[bytes, bytes]:
    return numbers(values.sizes()), values.to_bytes()


def as_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def element(*sections: bytes) -> str:
    header = np.array([len(sections), *map(len, sections)], "<u4").tobytes()
    return base64.b64encode(zlib.compress(b"".join([header, *sections]), _LEVEL)).decode()


def size_of(payload: Mapping[str, str]) -> int:
    return sum(map(len, payload.values()))
