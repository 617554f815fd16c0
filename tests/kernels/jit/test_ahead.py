"""Building a wheel, from a copy of the project that has one small kernel."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.processes import run_python

from termbag.kernels.jit import ahead, target

CHECKOUT = Path(__file__).parents[3]
NO_CACHE = f"{os.devnull}/cache"
KERNEL = """
from termbag.base.arrays import Numbers
from termbag.kernels.jit.decorators import kernel

@kernel
def first(values: Numbers) -> int:
    return values[0]
"""
JOB = """
import logging, sys
logging.basicConfig(stream=sys.stdout, format="%(message)s")
import numpy as np
from termbag.kernels.small import first
print(first(np.array([7], "{}")), "numba" in sys.modules)
"""


def install(folder, **modules):
    """Build and unpack a wheel. Return its name, what the build said, and where it is."""
    project = folder / "project"
    shutil.copytree(CHECKOUT / "src", project / "src")
    for name in ["pyproject.toml", "hatch_build.py", "README.md", "LICENSE"]:
        shutil.copy(CHECKOUT / name, project)
    kernels = project / "src/termbag/kernels"
    for module in kernels.glob("[a-z]*.py"):
        module.unlink()
    for name, source in modules.items():
        (kernels / f"{name}.py").write_text(source)
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    said = subprocess.run(build, cwd=project, capture_output=True, text=True, check=True).stderr
    (wheel,) = project.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return wheel.name, said, folder / "site"


def test_a_wheel_holds_its_kernels_and_compiles_only_unusual_ones(tmp_path):
    name, _, site = install(tmp_path, small=KERNEL)
    assert f"-cp{sys.version_info.major}{sys.version_info.minor}-" in name
    assert not name.endswith("any.whl")
    assert len(list(site.glob("termbag/kernels/jit/built/*/*"))) == 2 * len(target.BUILT_LEVELS)
    installed = {"PYTHONPATH": str(site), "TERMBAG_CACHE_DIR": NO_CACHE, "NUMBA_BOUNDSCHECK": "0"}
    is_older = target.level() not in target.BUILT_LEVELS
    assert run_python(JOB.format("int64"), **installed) == f"7 {is_older}"
    assert run_python(JOB.format("int8"), **installed) == "7 True"


def test_a_build_that_cannot_compile_says_so_and_still_works(tmp_path):
    name, said, site = install(tmp_path, small=KERNEL, broken="raise OSError('no room')")
    assert name.endswith("py3-none-any.whl")
    assert "no room" in said
    installed = {"PYTHONPATH": str(site), "TERMBAG_CACHE_DIR": str(tmp_path / "cache")}
    warning, answer = run_python(JOB.format("int64"), **installed).splitlines()
    assert "termbag compile" in warning
    assert answer == "7 True"


def test_the_command_fills_the_cache(command, monkeypatch, folder):
    few = [each for each in ahead.every_variant() if each[0].function.__name__ == "longest_row"]
    monkeypatch.setattr(ahead, "every_variant", lambda: few)
    monkeypatch.setenv("TERMBAG_CACHE_DIR", NO_CACHE)
    refused = command("compile")
    assert refused.status == 1
    assert NO_CACHE in refused.err
    monkeypatch.setenv("TERMBAG_CACHE_DIR", str(folder))
    assert "Compiled 2 kernels" in command("compile").err
    assert "already" in command("compile").err


def test_finding_every_kernel_imports_no_numba():
    code = "import sys, termbag.kernels.jit.ahead as ahead; ahead.every_variant(); "
    assert run_python(code + "print('numba' in sys.modules)") == "False"


@pytest.mark.skipif(target.level() == "generic", reason="only x86-64 has levels")
@pytest.mark.parametrize(
    ("lacking", "ceiling", "level"),
    [
        ("", "", "x86-64-v4"),
        ("", "x86-64-v3", "x86-64-v3"),
        ("avx512vl", "x86-64-v4", "x86-64-v3"),
        ("bmi2", "", "x86-64-v2"),
        ("popcnt", "", "x86-64"),
    ],
)
def test_the_level_needs_all_its_features(monkeypatch, lacking, ceiling, level):
    features = {name: name != lacking for name in target.llvm.get_host_cpu_features()}
    monkeypatch.setattr(target.llvm, "get_host_cpu_features", lambda: features)
    monkeypatch.setenv("TERMBAG_PROCESSOR", ceiling)
    assert target.level.__wrapped__() == level
