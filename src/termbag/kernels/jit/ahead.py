"""Compiling every kernel before it is needed: into the user's cache, or into a package.

The build hook runs `python -m termbag.kernels.jit.ahead FOLDER`.
"""

import importlib
import multiprocessing
import os
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from termbag import kernels
from termbag.kernels.jit import cache, target
from termbag.kernels.jit.decorators import KERNELS, Kernel, Variant


def every_variant() -> list[tuple[Kernel, Variant]]:
    """The usual variants of each kernel in `termbag.kernels`."""
    for module in pkgutil.iter_modules(kernels.__path__):
        importlib.import_module(f"{kernels.__name__}.{module.name}")
    return [(kernel, variant) for kernel in KERNELS for variant in sorted(kernel.variants())]


def fill_cache() -> int:
    """Compile what is neither built nor cached, and return how many kernels that was."""
    missing = [
        (kernel, variant)
        for kernel, variant in every_variant()
        if cache.load(kernel.name(variant)) is None
    ]
    for kernel, variant in missing:
        cache.store(kernel.name(variant), kernel.compile(variant, target.level()))
    return len(missing)


def build(root: Path) -> None:
    """Write a folder of kernels for each level. Each has a process, since Numba tunes for one."""
    levels = target.BUILT_LEVELS
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(len(levels), fresh, max_tasks_per_child=1) as pool:
        list(pool.map(_build_level, [root] * len(levels), levels))


def _build_level(root: Path, level: str) -> None:
    os.environ.update(NUMBA_CPU_NAME=level, NUMBA_CPU_FEATURES="")  # before Numba is imported
    folder = root / cache.folder_name(level)
    folder.mkdir()
    for kernel, variant in every_variant():
        (folder / kernel.name(variant)).write_bytes(cache.sealed(kernel.compile(variant, level)))


if __name__ == "__main__":
    build(Path(sys.argv[1]))
