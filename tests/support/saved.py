"""Saved files that are damaged but carry a valid checksum."""

import hashlib
import re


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
