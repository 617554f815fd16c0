"""The decorators that own every JIT option.

A `kernel` is called from Python, takes its signature from its annotations, and is compiled or
loaded on first use. It allocates nothing: when it runs out of room it says so, and Python calls it
again. A `helper` or `inline` function is called from kernels. An `instruction` emits LLVM IR.
"""

import functools
import inspect
import logging
import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast, get_args

import numba
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, register_jitable

from termbag.base.arrays import Numbers
from termbag.kernels.jit import cache
from termbag.kernels.jit.buffers import Buffer, Memory

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
_log = logging.getLogger("termbag.compile")

if hasattr(os, "register_at_fork"):
    # A child forked while another thread compiles would wait for that thread for ever.
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=lambda: setattr(global_compiler_lock, "_lock", threading.RLock()),
    )


def _numba_type(annotation: Any, argument: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if inspect.isclass(annotation):
        fields = map(_numba_type, annotation.__annotations__.values(), argument)
        return types.BaseTuple.from_types(list(fields), annotation)
    dtype = argument.dtype.name if annotation == Numbers else get_args(annotation)[1]
    return Buffer(getattr(types, dtype))


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...], nogil: bool) -> Any:
    declared = [each.annotation for each in inspect.signature(function).parameters.values()]
    kinds = tuple(map(_numba_type, declared, arguments))
    dtypes = [
        str(kind.dtype) for kind, each in zip(kinds, declared, strict=True) if each == Numbers
    ]
    name = "-".join([function.__module__, function.__name__, *dtypes])
    name += f"-{cache.module_digest(function.__module__)}"
    with global_compiler_lock:
        if (compiled := cache.load(name)) is None:
            _log.info(
                "Compiling for this machine. This takes a few seconds, once for each feature."
            )
            # Kernels cannot run as plain Python, so NUMBA_DISABLE_JIT is not for them.
            disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
            try:
                compiled = numba.njit(kinds, nogil=nogil, **_OPTIONS)(function).overloads[kinds]
            finally:
                numba.config.DISABLE_JIT = disabled
            cache.store(name, compiled)
    return compiled


def kernel(function: Function, nogil: bool = True) -> Function:
    """Compile a function that Python calls. It releases the GIL while it runs."""
    parameters = inspect.signature(function).parameters.values()
    varying = [index for index, each in enumerate(parameters) if each.annotation == Numbers]
    compiled: dict[Any, Any] = {}  # it owns the machine code
    entries: dict[Any, Callable[..., Any]] = {}

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        key: Any = None
        for index in varying:
            key = key, arguments[index].dtype
        if (entry := entries.get(key)) is None:
            with global_compiler_lock:
                if key not in compiled:
                    compiled[key] = _compile(function, arguments, nogil)
                entry = entries[key] = compiled[key].entry_point
        return entry(*arguments)

    return cast(Function, call)


def python_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL, because it touches Python objects."""
    return kernel(function, nogil=False)


def helper(function: Function) -> Function:
    """Compile a function that kernels call."""
    # Unlike `njit`, this does not compile a copy for each constant that it is called with.
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A helper whose code is copied into each caller."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


class Code(NamedTuple):
    """Where an instruction writes its IR."""

    context: Any
    builder: Any

    def call(self, name: str, returns: Any, *values: Any) -> Any:
        """Call an LLVM intrinsic or a C function by name."""
        shape = ir.FunctionType(returns, [value.type for value in values])
        return self.builder.call(get_or_insert_function(self.builder.module, shape, name), values)


def instruction(returns: Any = types.int64) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(code, *operands)` callable from kernels, without its first argument.

    A buffer arrives as a `Memory`, and an integer as an LLVM i64.
    """

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        class Typing(AbstractTemplate):
            key = emit

            def generic(self, kinds: Any, _: Any) -> Any:
                widened = [types.int64 if isinstance(k, types.Integer) else k for k in kinds]
                return signature(returns, *widened)

        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            operands = [
                Memory(context, builder, kind, value) if isinstance(kind, Buffer) else value
                for kind, value in zip(call.args, values, strict=True)
            ]
            result = emit(Code(context, builder), *operands)
            return context.get_dummy_value() if returns is types.none else result

        infer_global(emit, types.Function(Typing))
        lower_builtin(emit, types.VarArg(types.Any))(lower)
        return emit

    return register
