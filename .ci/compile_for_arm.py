"""Fills the kernel cache for 64-bit ARM from an x86-64 host, since LLVM is slow when emulated.

The kernels fit a Python of this one's version. Any other compiles its own.
"""

import os
import platform

from llvmlite import binding as llvm

TRIPLE = "aarch64-unknown-linux-gnu"


def pose_as_arm() -> None:
    """Numba and termbag ask what the host is when they are imported."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.get_process_triple = lambda: TRIPLE
    llvm.get_default_triple = lambda: TRIPLE
    platform.machine = lambda: "aarch64"
    os.environ.update(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")


def main() -> None:
    pose_as_arm()
    from termbag.kernels.jit import ahead, cache

    cache.EXTENSION_SUFFIXES = [cache.EXTENSION_SUFFIXES[0].replace("x86_64", "aarch64")]
    ahead.fill_cache()


if __name__ == "__main__":
    main()
