"""The one saved format: a safetensors file of flat arrays, with JSON in its metadata.

A file is the header's length (8 bytes), the header, and the arrays, widest elements first so that
each is aligned. The checksum is the SHA-256 of the whole file with the checksum's own digits set to
zero. An index's large arrays are compressed. Loading runs no code. docs/format.md has the details.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termbag.base import guard, s3
from termbag.base.atomic import replacing
from termbag.base.compressed_arrays import Compressed, compressed, expanded
from termbag.base.limits import EXPANSION_FACTOR
from termbag.base.state import lazy
from termbag.base.wording import without_secrets
from termbag.errors import (
    DataError,
    MissingExtraError,
    MissingInputError,
    SavedFileError,
    SettingError,
)
from termbag.kernels.jit.instructions import SLACK
from termbag.strings.packed import Strings

FORMAT_VERSION = 2
SMALLEST_COMPRESSED = 1 << 16  # bytes; a small file is not worth importing pyarrow for

_OPENING = b'{"__metadata__":{"format":"termbag","sha256":"'
_CHECKSUM = slice(8 + len(_OPENING), 8 + len(_OPENING) + 64)
_KIND_IS_WITHIN = 256  # bytes
_DTYPES = {"I64": "<i8", "F64": "<f8", "I32": "<i4", "F32": "<f4", "U8": "|u1"}
# What each kind is called, and what opens it.
_KINDS = {
    "vectorizer": ("vectorizer", "Vectorizer.load or termbag.load"),
    "index": ("index", "Index.load or termbag.load"),
    "classifier": ("classifier", "Classifier.load or termbag.load"),
    "topics": ("topic model", "termbag.load"),
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}

Arrays = Mapping[str, NDArray[Any] | Strings]


def _compact(value: Any, sort_keys: bool = False) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=sort_keys, allow_nan=False)


def _flattened(arrays: Arrays) -> dict[str, NDArray[Any]]:
    flat: dict[str, NDArray[Any]] = {}
    for name, value in arrays.items():
        if isinstance(value, Strings):
            tight = Strings.concatenate([value])
            flat |= {f"{name}.data": tight.data, f"{name}.offsets": tight.offsets}
        else:
            flat[name] = np.ascontiguousarray(value).ravel()
    return flat


def _compress_large(flat: dict[str, NDArray[Any]], threads: int | None) -> dict[str, Any]:
    """Put `NAME.zstd` in the place of each large array, and say what each was."""
    described = {}
    for name in [name for name, array in flat.items() if array.nbytes >= SMALLEST_COMPRESSED]:
        array = flat.pop(name)
        flat[f"{name}.zstd"], sizes = compressed(array, threads)
        described[name] = {"dtype": _CODES[array.dtype.str], "length": len(array), "blocks": sizes}
    return described


def save(
    path: str | os.PathLike[str],
    kind: str,
    facts: Mapping[str, Any],
    arrays: Arrays,
    threads: int | None = None,
) -> None:
    """Write a file, whole or not at all. `facts` is whatever JSON can hold."""
    flat = _flattened(arrays)
    if kind == "index" and (described := _compress_large(flat, threads)):
        facts = {**facts, "compressed": described}
    ordered = sorted(flat.items(), key=lambda item: (-item[1].itemsize, item[0]))
    metadata = {
        "format": "termbag",
        "sha256": "0" * 64,
        "version": str(FORMAT_VERSION),
        "kind": kind,
    }
    header: dict[str, Any] = {
        "__metadata__": {**metadata, "facts": _compact(facts, sort_keys=True)}
    }
    end = 0
    for name, array in ordered:
        start_byte = end
        end += array.nbytes
        header[name] = {
            "dtype": _CODES[array.dtype.str],
            "shape": [len(array)],
            "data_offsets": [start_byte, end],
        }
    encoded = _compact(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    start = bytearray(len(encoded).to_bytes(8, "little") + encoded)
    digest = hashlib.sha256(start)
    for _, array in ordered:
        digest.update(array.data)
    start[_CHECKSUM] = digest.hexdigest().encode()
    with replacing(path, is_saved_file) as draft, draft.open("wb") as file:
        file.writelines([start, *(array.data for _, array in ordered)])


def is_saved_file(path: str | os.PathLike[str]) -> bool:
    """Whether the file begins as those of `save` do."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(_CHECKSUM.start)[8:] == _OPENING


def holds(path: str | os.PathLike[str], kind: str) -> bool:
    """Whether a file says that it is of this kind. Only its first bytes are read."""
    with contextlib.suppress(OSError):  # loading it will say what is wrong
        if is_saved_file(path):
            with open(path, "rb") as file:
                return f'"kind":"{kind}"'.encode() in file.read(_KIND_IS_WITHIN)
    return False


class Saved:
    """An open file. What it hands out has been checked, since kernels trust their input."""

    def __init__(self, path: str | os.PathLike[str], threads: int | None = None) -> None:
        self.path = os.fspath(path)
        self._threads = threads
        self._content = self._read()
        self._start = 8 + int.from_bytes(self._content[:8], "little")
        try:
            self._header = json.loads(bytes(self._content[8 : self._start]))
            metadata = self._header["__metadata__"]
            self.version = int(metadata["version"])
            self.kind = str(metadata["kind"])
            self.facts: dict[str, Any] = json.loads(metadata["facts"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self.damaged("its header cannot be read") from None
        if self.version > FORMAT_VERSION:
            raise self.too_new(f"format version {self.version}")
        digest = hashlib.sha256(bytes(self._content[: _CHECKSUM.start]) + b"0" * 64)
        digest.update(self._content[_CHECKSUM.stop :])
        if digest.hexdigest().encode() != self._content[_CHECKSUM]:
            raise self.damaged("its checksum does not match")

    def _read(self) -> memoryview:
        """A copy, since a mapping would crash the process if the file were later overwritten."""
        shown = without_secrets(self.path)
        if s3.is_address(self.path):
            raise SavedFileError(f"Cannot load {shown}: it is not on disk. Download it first.")
        if not os.path.exists(self.path):
            raise MissingInputError(f"There is no file named {shown!r}. Check the path.")
        try:
            if not is_saved_file(self.path):
                raise SavedFileError(
                    f"{self.path} is not a file that termbag saved, or is cut short. Give a "
                    "file made by fit, index, train, topics --save or save."
                )
            with open(self.path, "rb") as file:
                status = os.fstat(file.fileno())
                guard.note_input(status, os.path.abspath(self.path))
                content = np.empty(status.st_size, np.uint8).data
                return content[: file.readinto(content)].toreadonly()
        except OSError as error:
            raise DataError(f"Cannot read {self.path}: {error.strerror}.") from None

    def damaged(self, how: str) -> SavedFileError:
        return SavedFileError(
            f"{self.path} is truncated or altered: {how}. Restore it, or make it anew."
        )

    def too_new(self, what: str) -> SavedFileError:
        return SavedFileError(
            f"{self.path} was saved by a newer termbag ({what}). Upgrade termbag."
        )

    @contextlib.contextmanager
    def known_settings(self) -> Iterator[None]:
        """In a file whose checksum is right, a setting that is refused comes from the future."""
        try:
            yield
        except SettingError as error:
            cause = str(error).partition(". ")[0]
            raise self.too_new(f"{cause[0].lower()}{cause[1:]}") from None

    def require(self, condition: Any, what: str) -> None:
        if not condition:
            raise self.damaged(f"{what} is not valid")

    def whole_number(self, name: str) -> int:
        value = self.facts[name]
        self.require(type(value) is int and 0 <= value < 1 << 62, name)
        return int(value)

    def has(self, array: str) -> bool:
        return array in self._header or array in self._compressed

    @lazy
    def _compressed(self) -> dict[str, Any]:
        """What the compressed arrays were. Their size is checked before any is expanded."""
        described: dict[str, Any] = self.facts.get("compressed", {})
        size = 0
        for name, entry in described.items():
            self.require(type(entry["length"]) is int and entry["length"] >= 0, name)
            size += entry["length"] * np.dtype(_DTYPES[entry["dtype"]]).itemsize
        if size > EXPANSION_FACTOR * len(self._content):
            raise self.damaged(f"it would expand to over {EXPANSION_FACTOR} times its size")
        return described

    def array(self, name: str, dtype: Any, length: int | None = None) -> NDArray[Any]:
        read = self._expanded if name in self._compressed else self._raw
        array = read(name, np.dtype(dtype), length)
        self.require(array.dtype.kind != "f" or np.isfinite(array).all(), name)
        return array

    def _expanded(self, name: str, dtype: np.dtype[Any], length: int | None) -> NDArray[Any]:
        entry = self._compressed[name]
        count = entry["length"]
        self.require(_DTYPES[entry["dtype"]] == dtype.str and length in (None, count), name)
        packed = Compressed(self._raw(f"{name}.zstd", np.dtype(np.uint8), None), entry["blocks"])
        return expanded(packed, dtype, count, self._threads)

    def _raw(self, name: str, dtype: np.dtype[Any], length: int | None) -> NDArray[Any]:
        entry = self._header[name]
        start, stop = entry["data_offsets"]
        (count,) = entry["shape"]
        self.require(_DTYPES[entry["dtype"]] == dtype.str and length in (None, count), name)
        self.require(0 <= start <= stop == start + count * dtype.itemsize, name)
        self.require((self._start + start) % dtype.itemsize == 0, name)
        return np.frombuffer(self._content, dtype, count, self._start + start)

    def within(
        self, name: str, dtype: Any, length: int | None, low: float, high: float
    ) -> NDArray[Any]:
        """An array whose every value is from `low` to `high`."""
        array = self.array(name, dtype, length)
        self.require(not len(array) or low <= array.min() <= array.max() <= high, name)
        return array

    def offsets(self, name: str, count: int | None, end: int) -> NDArray[np.int64]:
        """The bounds of `count` ranges that run from 0 to `end`."""
        offsets = self.array(name, np.int64, None if count is None else count + 1)
        self.require(
            offsets[0] == 0 and offsets[-1] == end and (offsets[1:] >= offsets[:-1]).all(), name
        )
        return offsets

    def strings(self, name: str, count: int | None = None, check_utf8: bool = True) -> Strings:
        data = self.array(f"{name}.data", np.uint8)
        offsets = self.offsets(f"{name}.offsets", count, len(data) - SLACK)
        if check_utf8:
            str(data.data, "utf-8", "surrogatepass")
            self.require((data[offsets] & 0xC0 != 0x80).all(), name)
        return Strings(data, offsets)


@contextlib.contextmanager
def opened(
    path: str | os.PathLike[str], kind: str | None = None, threads: int | None = None
) -> Iterator[Saved]:
    """A saved file, of this kind if one is given. A failure within the block is the file's."""
    saved = Saved(path, threads)
    if kind not in (None, saved.kind) and saved.kind in _KINDS:
        name, opener = _KINDS[saved.kind]
        raise SavedFileError(
            f"{saved.path} holds a saved {name}, not a saved {kind}. Open it with {opener}."
        )
    if saved.kind not in _KINDS:
        raise saved.too_new(f"it holds a {saved.kind!r:.30}")
    try:
        with saved.known_settings():
            yield saved
    except (SavedFileError, MissingExtraError):
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise saved.damaged(f"it does not hold what it should ({error!r:.100})") from error
