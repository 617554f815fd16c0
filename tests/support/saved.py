"""Saved files that are damaged but carry a valid checksum."""

import hashlib
import json
import re

import numpy as np
import pyarrow as pa
import safetensors.numpy

_TYPES = {"I64": np.int64, "F64": np.float64, "I32": np.int32, "F32": np.float32, "U8": np.uint8}


def unpacked(content):
    """A file's facts and its arrays, expanded as docs/format.md says and without termbag."""
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    facts = json.loads(header["__metadata__"]["facts"])
    arrays = safetensors.numpy.load(content)
    for name, entry in facts.pop("compressed", {}).items():
        packed = pa.BufferReader(arrays.pop(f"{name}.zstd").tobytes())
        dtype = np.dtype(_TYPES[entry["dtype"]])
        elements = b""
        for size in entry["blocks"]:
            block = pa.CompressedInputStream(pa.BufferReader(packed.read(size)), "zstd").read()
            elements += np.frombuffer(block, np.uint8).reshape(dtype.itemsize, -1).T.tobytes()
        arrays[name] = np.frombuffer(elements, dtype)
    return facts, arrays


def resaved(content):
    zeroed = re.sub(rb'(?s)(?<="sha256":").{64}', b"0" * 64, content, count=1)
    return zeroed.replace(b"0" * 64, hashlib.sha256(zeroed).hexdigest().encode(), 1)


def corrupted_copies(content, rng, count):
    header_end = 8 + int.from_bytes(content[:8], "little")
    digits = [found.start() for found in re.finditer(rb"\d", content[:header_end])]
    for _ in range(count):
        changed = bytearray(content)
        if rng.random() < 0.3:
            changed[rng.choice(digits)] = rng.choice(b"0123456789-")
        else:
            changed[rng.randrange(header_end, len(content))] = rng.choice([0, 1, 127, 128, 255])
        yield resaved(bytes(changed))
