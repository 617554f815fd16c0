"""From a Python function to object code that needs only CPython and the C library.

Numba types the function and turns it into optimized LLVM IR. That is joined to an entry point, and
LLVM emits it for a level of processor. This module is imported only when there is such work.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding as llvm
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, register_jitable

from termbag.base.arrays import Numbers
from termbag.kernels.jit import target
from termbag.kernels.jit.buffers import Memory
from termbag.kernels.jit.entry import entry_module
from termbag.kernels.jit.numba_types import Buffer, buffer_of, numba_type

_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}


def declare_helper(function: Callable[..., Any], inline: bool) -> None:
    # Unlike `njit`, this does not compile a copy for each constant that it is called with.
    register_jitable(forceinline=inline, **_OPTIONS)(function)


def declare_instruction(emit: Callable[..., Any], returns: Any, code: Callable[..., Any]) -> None:
    """`emit` is called with `code(context, builder)` and then its operands."""

    class Typing(AbstractTemplate):
        key = emit

        def generic(self, kinds: Any, _: Any) -> Any:
            widened = [types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds]
            return signature(numba_type(returns), *widened)

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        operands = [
            Memory(context, builder, kind, value) if isinstance(kind, Buffer) else value
            for kind, value in zip(call.args, values, strict=True)
        ]
        result = emit(code(context, builder), *operands)
        return context.get_dummy_value() if call.return_type is types.none else result

    infer_global(emit, types.Function(Typing))
    lower_builtin(emit, types.VarArg(types.Any))(lower)


def compile_kernel(
    function: Callable[..., Any], variant: tuple[str, ...], nogil: bool, name: str, level: str
) -> bytes:
    """Object code that exports only `name`. `variant` has the dtype of each `Numbers` parameter."""
    dtypes = iter(variant)
    kinds = tuple(
        buffer_of(next(dtypes)) if each.annotation is Numbers else numba_type(each.annotation)
        for each in inspect.signature(function).parameters.values()
    )
    machine = target.machine(level)
    with global_compiler_lock:
        compiled = _run_numba(function, kinds)
        module = llvm.parse_assembly(compiled.library.get_llvm_str())
        entry = entry_module(compiled.target_context, compiled.fndesc, nogil, name)
        module.link_in(llvm.parse_assembly(str(entry)))
        _keep_only(name, module, machine)
        return bytes(machine.emit_object(module))


def _run_numba(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    # Kernels cannot run as plain Python, so NUMBA_DISABLE_JIT is not for them.
    disabled = numba.config.DISABLE_JIT
    numba.config.DISABLE_JIT = False
    try:
        return numba.njit(kinds, **_OPTIONS)(function).overloads[kinds]
    finally:
        numba.config.DISABLE_JIT = disabled


def _keep_only(name: str, module: Any, machine: Any) -> None:
    """Hide every other symbol, so that kernels cannot clash, and drop what is then unused."""
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and symbol.name != name:
            symbol.linkage = "internal"
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    # LLVM would end the process that loads code with a symbol that it cannot find.
    for symbol in [*module.functions, *module.global_variables]:
        if symbol.is_declaration and symbol.name.lower().startswith(("numba", "nrt_")):
            raise TypeError(f"{name} needs {symbol.name}, but a kernel must run without Numba.")
