"""The decorators that mark compiled code. They only take notes, and import no Numba.

A `kernel` is called from Python, takes its signature from its annotations, and is loaded or
compiled on first use. It allocates nothing: when it runs out of room it says so, and Python calls
it again. A `helper` or `inline` function is called from kernels. An `instruction` emits LLVM IR.
"""

import contextlib
import functools
import logging
import os
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from llvmlite import ir

from termbag.base.arrays import Numbers
from termbag.kernels.jit import cache, loader, target
from termbag.kernels.jit.buffers import cgutils

Function = TypeVar("Function", bound=Callable[..., Any])
Variant = tuple[str, ...]  # the dtype of each `Numbers` parameter

KERNELS: list["Kernel"] = []

_log = logging.getLogger("termbag.compile")
_lock = threading.RLock()
# Each of these tells the compiler of one helper or instruction, once there is a compiler.
_declarations: list[Callable[[Any], None]] = []

if hasattr(os, "register_at_fork"):
    # A child forked while another thread compiles would wait for that thread for ever.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


class Kernel:
    """A function that Python calls, and its machine code for each variant."""

    def __init__(self, function: Callable[..., Any], nogil: bool) -> None:
        self.function = function
        self.nogil = nogil
        annotations = function.__annotations__.values()
        self.varying = [index for index, each in enumerate(annotations) if each is Numbers]
        self.loaded: dict[Variant, Callable[..., Any]] = {}

    def variants(self) -> set[Variant]:
        """Those that are compiled ahead."""
        indices = {(dtype,) * len(self.varying) for dtype in ("int32", "int64")}
        return getattr(self.function, "variants", indices)

    def name(self, variant: Variant) -> str:
        module = self.function.__module__
        short = module.rpartition(".")[2]
        return "-".join([short, self.function.__name__, *variant, cache.module_digest(module)])

    def compile(self, variant: Variant, level: str) -> bytes:
        """Object code for a level of processor."""
        with _lock:
            from termbag.kernels.jit import compiler

            while _declarations:
                _declarations.pop()(compiler)
            name = self.name(variant)
            return compiler.compile_kernel(self.function, variant, self.nogil, name, level)

    def entry(self, variant: Variant) -> Callable[..., Any]:
        with _lock:
            if variant not in self.loaded:
                name = self.name(variant)
                code = cache.load(name) or self._compile_and_keep(variant)
                self.loaded[variant] = loader.load(name, code)
            return self.loaded[variant]

    def _compile_and_keep(self, variant: Variant) -> bytes:
        _report_failed_build()
        _log.info("Compiling for this machine. This takes a few seconds, once for each feature.")
        code = self.compile(variant, target.level())
        with contextlib.suppress(OSError):
            cache.store(self.name(variant), code)
        return code


@functools.cache
def _report_failed_build() -> None:
    """Installers hide what a build prints, so it is said again where it costs the user time."""
    if cache.BUILD_FAILURE.exists():
        _log.warning(
            "termbag's kernels could not be compiled when it was installed: see %s. "
            "Run `termbag compile` to compile them all now.",
            cache.BUILD_FAILURE,
        )


def kernel(function: Function, nogil: bool = True) -> Function:
    """Compile a function that Python calls. It releases the GIL while it runs."""
    compiled = Kernel(function, nogil)
    KERNELS.append(compiled)
    varying = compiled.varying
    entries: dict[Any, Callable[..., Any]] = {}

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        key: Any = None
        for index in varying:
            key = key, arguments[index].dtype
        if (entry := entries.get(key)) is None:
            variant = tuple(arguments[index].dtype.name for index in varying)
            entry = entries[key] = compiled.entry(variant)
        return entry(*arguments)

    return cast(Function, call)


def python_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL, because it touches Python objects."""
    return kernel(function, nogil=False)


def built_for(*variants: str) -> Callable[[Function], Function]:
    """Under `@kernel`: the dtypes of its `Numbers` to compile ahead, such as "int32 float64".

    Without it they are all int32, and all int64.
    """

    def note(function: Function) -> Function:
        vars(function)["variants"] = {tuple(variant.split()) for variant in variants}
        return function

    return note


def helper(function: Function) -> Function:
    """Compile a function that kernels call."""
    _declarations.append(lambda compiler: compiler.declare_helper(function, inline=False))
    return function


def inline(function: Function) -> Function:
    """A helper whose code is copied into each caller."""
    _declarations.append(lambda compiler: compiler.declare_helper(function, inline=True))
    return function


class Code(NamedTuple):
    """Where an instruction writes its IR."""

    context: Any
    builder: Any

    def call(self, name: str, returns: Any, *values: Any) -> Any:
        """Call an LLVM intrinsic or a C function by name."""
        shape = ir.FunctionType(returns, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, shape, name)
        return self.builder.call(function, values)


def instruction(returns: Any = int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `emit(code, *operands)` callable from kernels, without its first argument.

    A buffer arrives as a `Memory`, and an integer as an LLVM i64. `returns` is an annotation, such
    as `None`, `bool`, `tuple[int, int]` or `Bytes`.
    """

    def note(emit: Callable[..., Any]) -> Callable[..., Any]:
        _declarations.append(lambda compiler: compiler.declare_instruction(emit, returns, Code))
        return emit

    return note
