"""Object code as a Python function. LLVM links it into the process, and Numba is not needed."""

import builtins
import ctypes
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding as llvm

from termbag.kernels.jit import target

_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))


@functools.cache
def _engine() -> Any:
    """It owns the machine code, so it lives as long as the process."""
    # In Numba's code such a symbol is the exception itself. In CPython it is a pointer to it.
    for name, value in vars(builtins).items():
        if isinstance(value, type) and issubclass(value, BaseException):
            llvm.add_symbol(f"PyExc_{name}", id(value))
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine(target.level()))


def load(name: str, code: bytes) -> Callable[..., Any]:
    """The function whose `PyMethodDef` the code exports as `name`. See `entry.py`."""
    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    function: Callable[..., Any] = _new_function(
        engine.get_global_value_address(name), np.ndarray, None
    )
    return function
