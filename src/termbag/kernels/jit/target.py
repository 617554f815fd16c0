"""What kernels are compiled for: a level of processor, with or without bounds checks.

A level is a set of instructions that many processors share, so code for it can be built on one
machine and run on another.
"""

import functools
import os
import platform
from typing import Any

from llvmlite import binding as llvm

BOUNDS_CHECKED = os.environ.get("NUMBA_BOUNDSCHECK", "") not in ("", "0")

_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
# Each level, by LLVM's name, and the features that it adds to the one before.
_X86_LEVELS = {
    "x86-64": "",
    "x86-64-v2": "cx16 popcnt sahf sse3 sse4.1 sse4.2 ssse3",
    "x86-64-v3": "avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave",
    "x86-64-v4": "avx512bw avx512cd avx512dq avx512f avx512vl",
}
BUILT_LEVELS = ("x86-64-v3", "x86-64-v4") if _IS_X86 else ("generic",)


@functools.cache
def level() -> str:
    """The highest level that this processor runs, up to TERMBAG_PROCESSOR if that names one."""
    if not _IS_X86:
        return "generic"
    features = llvm.get_host_cpu_features()
    for name, added in _X86_LEVELS.items():
        if not all(map(features.get, added.split())):
            break
        highest = name
        if name == os.environ.get("TERMBAG_PROCESSOR"):
            break
    return highest


def machine(level: str) -> Any:
    """LLVM's code generator for a level. Its code may be loaded at any address."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    family = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if _IS_X86 else "default"
    return family.create_target_machine(level, opt=3, reloc=relocation, jit=True)
