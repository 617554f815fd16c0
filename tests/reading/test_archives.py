"""Archives as different programs pack them."""

import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
import zstandard

import termbag
from termbag.errors import DataError

FILES = {"avis/négatif/a.txt": "cold soup", "avis/positif/b.txt": "warm bread"}
SKIPPABLE_FRAME = b"\x50\x2a\x4d\x18\x04\0\0\0size"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def zipped_with_raw_names(encoding, separator):
    """`zipfile` would flag or mend such names, so they take the place of stand-ins."""
    files = {"avis/": "", **FILES}
    names = [name.replace("/", separator).encode(encoding) for name in files]
    stand_ins = [letter * len(name) for letter, name in zip("XYZ", names, strict=True)]
    content = zipped(dict(zip(stand_ins, files.values(), strict=True)))
    for stand_in, name in zip(stand_ins, names, strict=True):
        content = content.replace(stand_in.encode(), name)
    return content


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


PACKED = {
    "x.tar.zst": zstandard.compress(tarred(FILES)),
    "parallel.tar.zst": SKIPPABLE_FRAME + zstandard.compress(tarred(FILES)),
    "x.zip.gz": gzip.compress(zipped(FILES)),
    "x.zip.xz": lzma.compress(zipped(FILES)),
    "mac.zip": zipped_with_raw_names("utf-8", "/"),
    "dos.zip": zipped_with_raw_names("cp437", "/"),
    "backslashes.zip": zipped_with_raw_names("utf-8", "\\"),
}


@pytest.mark.parametrize("name", PACKED)
def test_texts_ids_and_labels_survive(write, name):
    documents = termbag.read(write(name, PACKED[name]))
    assert list(documents) == list(FILES.values())
    bag = termbag.Vectorizer().fit_transform(documents)
    assert list(bag.ids) == ["négatif/a.txt", "positif/b.txt"]
    assert list(bag.labels) == ["négatif", "positif"]


@pytest.mark.parametrize("name", ["x.tar.zst", "x.zip.gz"])
def test_a_cut_in_the_compression_is_damage(write, name):
    with pytest.raises(DataError, match="truncated or damaged|Cannot read"):
        list(termbag.read(write(name, PACKED[name][:-5])))
