import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.processes import needs_posix, output_of, run_python, start_python

from termbag.kernels.jit import cache

COMPILED = "termbag.compile\n5"
SMALL_JOB = """
import logging, sys
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(name)s")
import numpy as np
from termbag.kernels.rows import longest_row
print(longest_row(np.array([0, 2, 7])))
"""


def test_a_kernel_is_compiled_once_even_by_two_processes_at_a_time(tmp_path):
    both = [start_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    outputs = [output_of(process) for process in both]
    assert COMPILED in outputs
    assert all(output.endswith("5") for output in outputs)
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path)) == "5"


def test_a_damaged_cache_file_is_replaced(tmp_path):
    run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path))
    (stored,) = tmp_path.glob("*/*")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path)) == COMPILED


@pytest.mark.parametrize("source", ["kernels/rows.py", "kernels/jit/blocks.py", "base/arrays.py"])
def test_an_edit_to_a_kernels_source_changes_its_path(tmp_path, monkeypatch, source):
    package = Path(cache.__file__).parents[2]
    for folder in ["kernels", "base"]:
        shutil.copytree(package / folder, tmp_path / folder)
    monkeypatch.setattr(cache, "_KERNELS", tmp_path / "kernels")

    def path():
        module = cache.module_digest.__wrapped__("termbag.kernels.rows")
        return cache.folder_name.__wrapped__("generic"), module

    before = path()
    assert path() == before
    with (tmp_path / source).open("a") as file:
        file.write("# edited\n")
    assert path() != before


def test_no_cache_folder_is_needed():
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=f"{os.devnull}/cache") == COMPILED


def test_numbas_own_settings(tmp_path):
    settings = {"TERMBAG_CACHE_DIR": "", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    assert run_python(SMALL_JOB, **settings) == COMPILED
    assert len(list(tmp_path.glob("termbag/*/*"))) == 1


def stored_kernel(root):
    """Compile into `root` under a umask that lets anyone write."""
    run_python(f"import os; os.umask(0){SMALL_JOB}", TERMBAG_CACHE_DIR=str(root))
    (stored,) = root.glob("*/*")
    return stored


@needs_posix("file modes")
def test_a_cache_that_another_user_could_write_is_not_loaded(tmp_path, monkeypatch):
    root = tmp_path / "cache"
    stored = stored_kernel(root)
    modes = [path.stat().st_mode & 0o777 for path in (root, stored.parent, stored)]
    assert modes == [0o755, 0o755, 0o644]
    monkeypatch.setenv("TERMBAG_CACHE_DIR", str(root))
    assert cache.load(stored.name) is not None
    for path, mode in [(stored.parent, 0o770), (stored.parent, 0o707), (stored, 0o620)]:
        private = path.stat().st_mode
        path.chmod(mode)
        assert cache.load(stored.name) is None
        path.chmod(private)
    stored.chmod(0o666)
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(root)) == COMPILED
    assert cache.load(stored.name) is not None


@needs_posix("user ids")
@pytest.mark.parametrize(
    ("owner", "mode", "trusted"),
    [(1000, 0o644, True), (0, 0o644, True), (1001, 0o644, False), (0, 0o664, False)],
)
def test_only_this_user_and_root_are_trusted(monkeypatch, owner, mode, trusted):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert cache._is_trusted(SimpleNamespace(st_uid=owner, st_mode=mode)) == trusted
